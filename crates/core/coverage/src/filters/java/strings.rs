//! `switch` on a string, which becomes a switch on its hash code with a chain of `equals` behind each case.

use firsthand_classfile::op;

use crate::filters::pattern::STRING_HASH_CODE;
use crate::filters::pattern::Step::{Any, Jump, Load, Member, Op};
use crate::filters::{Edge, FilterOutput, Method};

/// `subject.equals("…")`, up to the jump that uses the result.
pub(in crate::filters) fn compares_with_case(method: &Method<'_>, at: usize, subject: u16) -> Option<usize> {
    let equals = Member(op::INVOKEVIRTUAL, "java/lang/String", "equals", "(Ljava/lang/Object;)Z");
    method.fit(at, &[Load(subject), Op(op::LDC), equals])
}

/// javac's chains only work out the number of the case. A second switch on that number has the source's branches, so
/// the first can go.
pub(super) fn javac(method: &Method<'_>, switch: usize, output: &mut FilterOutput) -> Option<()> {
    let start = switch.checked_sub(4)?;
    let second = method.switch(switch)?.default;
    let number = method.slot(start + 1, op::ISTORE)?;
    let subject = method.slot(start + 2, op::ALOAD)?;
    let mut at = method.fit(start, &[Op(op::ICONST_M1), Any, Any, STRING_HASH_CODE, Any])?;
    if (start + 1..=switch).any(|at| method.starts_line(at)) {
        return None;
    }
    loop {
        let store = method.fit(compares_with_case(method, at, subject)?, &[Op(op::IFEQ), Any])?;
        method.slot(store, op::ISTORE).filter(|slot| *slot == number)?;
        if store + 1 == second {
            break;
        }
        at = method.fit(store + 1, &[Jump(op::GOTO, second)])?;
    }
    method.slot(second, op::ILOAD).filter(|slot| *slot == number).and(method.switch(second + 1))?;
    output.ignore(switch..second);
    Some(())
}

/// ECJ's chains jump straight to the cases, as Kotlin's often do. The store of the subject stands in for the whole
/// dispatch, with one branch for each place that it can end up.
pub(super) fn ecj(method: &Method<'_>, store: usize, output: &mut FilterOutput) -> Option<()> {
    let subject = method.slot(store, op::ASTORE)?;
    let mut edges = Vec::new();
    let mut at = store + 1;
    if method.slot(at, op::ALOAD) == Some(subject) && !method.has_label(at) {
        at += 1;
        // `case null` comes first.
        let null_check = at + usize::from(method.op(at) == Some(op::DUP));
        if let Some(to) = method.target(null_check, op::IFNULL) {
            edges.push((to, Edge::jump(null_check)));
            at = if null_check == at { method.fit(at + 1, &[Load(subject)])? } else { null_check + 1 };
        }
    }
    at = method.fit(at, &[STRING_HASH_CODE])?;
    let switch = method.switch(at).filter(|switch| !switch.cases.is_empty())?;
    let default = switch.default;
    let mut chains_left = switch.cases.len();
    edges.push((default, Edge::default_of(at)));
    at += 1;
    while chains_left > 0 {
        let jump = compares_with_case(method, at, subject)?;
        at = jump + 1;
        if chains_left == 1 && method.target(jump, op::IFEQ) == Some(default) {
            edges.extend([(default, Edge::jump(jump)), (at, Edge::fall_through(jump))]);
            break;
        }
        edges.push((method.target(jump, op::IFNE)?, Edge::jump(jump)));
        if method.op(at) == Some(op::GOTO) && !method.has_label(at) {
            edges.push((default, Edge::jump(at)));
            at += 1;
            chains_left -= 1;
        } else if at == default {
            edges.push((default, Edge::fall_through(jump)));
            chains_left -= 1;
        }
    }
    output.ignore(store + 1..at);
    output.replace_branches(store, edges);
    Some(())
}
