//! A call of a `void` method is removed.

use firsthand_classfile::op;

use crate::edit::Edit;
use crate::operator::{Operator, Site};

pub const OPERATOR: Operator = Operator {
    name: "void_method_calls",
    pit_mutator: "VoidMethodCallMutator",
    edit,
    describe,
    is_often_equivalent: false,
};

fn edit(site: &Site<'_>) -> Option<Edit> {
    let called = site.called?;
    if !called.descriptor.ends_with(")V") || called.name == "<init>" {
        return None;
    }
    Some(Edit::RemoveCall {
        owner: called.owner.into(),
        name: called.name.to_owned(),
        descriptor: called.descriptor.to_owned(),
        is_static: site.insn.op == op::INVOKESTATIC,
    })
}

fn describe(edit: &Edit) -> String {
    let Edit::RemoveCall { name, .. } = edit else { unreachable!("this operator makes no other edit") };
    format!("removed the call to {name}")
}
