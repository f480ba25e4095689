//! A call that is made only for its effect is removed. Its receiver and arguments are still computed.

use firsthand_classfile::op;

use crate::edit::Edit;
use crate::operator::{Operator, Site};
use crate::results::ResultUse;

pub const VOID_METHOD_CALLS: Operator = Operator {
    name: "void_method_calls",
    pit_mutator: "VoidMethodCallMutator",
    edit: |site| remove(site, is_void(site)),
    describe,
    is_often_equivalent: false,
};

pub const UNUSED_RESULT_CALLS: Operator = Operator {
    name: "unused_result_calls",
    pit_mutator: "NonVoidMethodCallMutator",
    edit: |site| remove(site, !is_void(site) && site.result_use != Some(ResultUse::Used)),
    describe,
    is_often_equivalent: false,
};

fn is_void(site: &Site<'_>) -> bool {
    site.called.is_some_and(|called| called.descriptor.ends_with(")V"))
}

fn remove(site: &Site<'_>, applies: bool) -> Option<Edit> {
    let called = site.called.filter(|called| applies && called.name != "<init>")?;
    Some(Edit::RemoveCall {
        owner: called.owner.into(),
        name: called.name.to_owned(),
        descriptor: called.descriptor.to_owned(),
        is_static: site.insn.op == op::INVOKESTATIC,
        gives_unit: !is_void(site) && site.result_use == Some(ResultUse::ReturnedAsUnit),
    })
}

fn describe(edit: &Edit) -> String {
    let Edit::RemoveCall { owner, name, .. } = edit else { unreachable!("these operators make no other edit") };
    if owner.starts_with("kotlin/jvm/functions/") {
        return "removed the call of a lambda".to_owned();
    }
    // Kotlin reaches what is private through `access$NAME`, `access$OUTER$LOCAL` or `access$setNAME$p`.
    let accessed = name.strip_prefix("access$").filter(|rest| !rest.starts_with(|first: char| first.is_ascii_digit()));
    let name = accessed.and_then(|rest| rest.trim_end_matches("$p").rsplit('$').next()).unwrap_or(name);
    format!("removed the call to {name}")
}
