//! `when`.

use firsthand_classfile::op;

use crate::filters::java::{compares_with_case, drop_default_branch};
use crate::filters::pattern::Step::{Jump, Op};
use crate::filters::pattern::{STRING_HASH_CODE, throw_new};
use crate::filters::{Edge, FilterOutput, Method};

/// The `else` that the compiler adds to an exhaustive `when`, and the last test or the `default` that leads there.
pub(super) fn no_branch_matched(method: &Method<'_>, throw: usize, output: &mut FilterOutput) -> Option<()> {
    let end = method.fit(throw, &throw_new("kotlin/NoWhenBranchMatchedException"))?;
    let otherwise = |at| method.switch(at).map(|switch| switch.default).or(method.target(at, op::IFEQ));
    let decision = method.scan_back(throw).find(|at| otherwise(*at) == Some(throw))?;
    output.ignore(throw..end);
    if drop_default_branch(method, decision, output).is_none() {
        output.ignore_one(decision);
    }
    Some(())
}

/// A nullable enum subject turns into -1 or its number. The switch behind it has the branch for null already.
pub(super) fn nullable_enum(method: &Method<'_>, switch: usize, output: &mut FilterOutput) -> Option<()> {
    let start = switch.checked_sub(9)?;
    let if_null = [Op(op::DUP), Jump(op::IFNONNULL, start + 5), Op(op::POP), Op(op::ICONST_M1), Jump(op::GOTO, switch)];
    let lookup = method.fit(start, &if_null)?;
    let table = method.reference_of(lookup, op::GETSTATIC)?;
    method.fit(lookup + 1, &[op::SWAP, op::INVOKEVIRTUAL, op::IALOAD].map(Op))?;
    (table.owner.ends_with("$WhenMappings") && table.name.starts_with("$EnumSwitchMapping$"))
        .then(|| output.ignore(start..switch))
}

/// A string subject: a switch on the hash code, then chains of `if (subject.equals("…")) goto case`. The switch gets
/// one branch for each place that the chains can end up.
pub(super) fn string(method: &Method<'_>, switch: usize, output: &mut FilterOutput) -> Option<()> {
    let subject = method.slot(switch.checked_sub(2)?, op::ALOAD)?;
    method.fit(switch - 1, &[STRING_HASH_CODE])?;
    let table = method.switch(switch).filter(|table| !table.cases.is_empty())?;
    let default = table.default;
    let mut chains_left = table.cases.len();
    let mut edges = vec![(default, Edge::default_of(switch))];
    let mut at = switch + 1;
    while chains_left > 0 {
        let test = compares_with_case(method, at, subject)?;
        if method.target(test, op::IFEQ)? == default {
            edges.push((default, Edge::jump(test)));
            chains_left -= 1;
        }
        at = test + 1;
        if let Some(case) = method.target(at, op::GOTO) {
            edges.push((case, Edge::jump(at)));
            at += 1;
        } else if chains_left == 0 {
            // The last test falls into its case. JaCoCo counts that as a branch even if others jump to the same case.
            edges.push((usize::MAX, Edge::fall_through(test)));
        } else {
            return None;
        }
    }
    output.ignore(switch + 1..at);
    output.replace_branches(switch, edges);
    Some(())
}
