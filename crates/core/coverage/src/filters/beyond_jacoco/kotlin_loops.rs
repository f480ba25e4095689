//! `for` over a range. The source has one decision, whether to go round again, and Kotlin adds several before the loop.

use firsthand_classfile::op;

use crate::filters::pattern::Step::Type;
use crate::filters::pattern::throw_new;
use crate::filters::{Edge, FilterOutput, Method};

/// No loop takes more instructions to step its counter, nor to build the message about a wrong step.
const MAX_STEP_LENGTH: usize = 6;
const MAX_MESSAGE_LENGTH: usize = 24;

/// `if (first <= last) do { … } while (counter++ != last)`, given the test at the end. The tests for an empty range go.
pub(super) fn empty_range(method: &Method<'_>, end_test: usize, output: &mut FilterOutput) -> Option<()> {
    let end = method.target(end_test, op::IF_ICMPEQ).or(method.target(end_test, op::IFEQ))?;
    let back = method.scan(end_test + 1..end_test + 1 + MAX_STEP_LENGTH).find(|at| method.op(*at) == Some(op::GOTO))?;
    let head = method.target(back, op::GOTO).filter(|head| *head <= end_test)?;
    let steps = (end_test + 1..back).any(|at| matches!(method.insns[at].op, op::IINC | op::IADD | op::LADD));
    if !steps || !method.exits(head.checked_sub(1)?).iter().any(|exit| exit.to == end) {
        return None;
    }
    let is_check = |at: &usize| {
        let insn = &method.insns[*at];
        let compares = match insn.jump_target() {
            Some(to) => (op::IFLT..=op::IF_ICMPLE).contains(&insn.op) && (to == end || (*at..=head).contains(&to)),
            None => matches!(insn.op, op::ICONST_M1..=op::LLOAD | op::LCMP) || method.calls(*at, "compare"),
        };
        compares && method.lines[*at] == method.lines[end_test] && method.spend(1).is_some()
    };
    let start = (0..head).rev().take_while(is_check).last()?;
    output.ignore(start..head);
    Some(())
}

/// `if (step <= 0) throw IllegalArgumentException(…)`, just before the last element is worked out.
pub(super) fn positive_step(method: &Method<'_>, test: usize, output: &mut FilterOutput) -> Option<()> {
    let past = method.target(test, op::IFGT).filter(|past| (test..test + MAX_MESSAGE_LENGTH).contains(past))?;
    method.fit(test + 1, &[Type(op::NEW, "java/lang/IllegalArgumentException")])?;
    let on_this_line = |at: &usize| method.lines[*at] == method.lines[test] && !method.decides(*at);
    let mut after = method.scan(past..method.insns.len()).take_while(on_this_line);
    after.any(|at| method.calls(at, "getProgressionLastElement")).then(|| output.rule_out(Edge::fall_through(test)))
}

/// `maxOf`, `minOf` and their like are inlined under their caller's line, and throw if their hidden iterator is empty.
pub(super) fn no_element(method: &Method<'_>, test: usize, output: &mut FilterOutput) -> Option<()> {
    let past = method.fit(test + 1, &throw_new("java/util/NoSuchElementException"))?;
    let iterator = test.checked_sub(2)?;
    let is_hidden = method.op(iterator) == Some(op::ALOAD) && method.variable_name(iterator).is_none();
    let is_check = method.calls(test - 1, "hasNext") && method.target(test, op::IFNE) == Some(past);
    (is_hidden && is_check).then(|| output.rule_out(Edge::fall_through(test)))
}
