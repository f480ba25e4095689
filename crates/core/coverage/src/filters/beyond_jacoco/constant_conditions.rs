//! Jumps on a constant. javac makes one for each primitive component of a record pattern, and Groovy for `while (true)`.

use firsthand_classfile::op;

use crate::filters::{Edge, FilterOutput, Method};

pub(super) fn filter(method: &Method<'_>, at: usize, output: &mut FilterOutput) -> Option<()> {
    let never_taken = 1 - usize::from(always_jumps(method, at)?);
    output.rule_out(Edge::new(at, never_taken));
    Some(())
}

/// Whether the conditional jump is always or never taken; `None` if that depends on something.
pub(super) fn always_jumps(method: &Method<'_>, at: usize) -> Option<bool> {
    let jumps = match (method.op(at.checked_sub(1)?)?, method.op(at)?) {
        (op::ICONST_0, op::IFEQ) | (op::ICONST_1, op::IFNE) | (op::ACONST_NULL, op::IFNULL) => true,
        (op::ICONST_1, op::IFEQ) | (op::ICONST_0, op::IFNE) | (op::ACONST_NULL, op::IFNONNULL) => false,
        _ => return None,
    };
    // Another way to the jump brings another value.
    (!method.has_label(at)).then_some(jumps)
}
