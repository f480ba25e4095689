//! `assert`: whether assertions are on is not a branch that tests could take both ways.

use firsthand_classfile::op;

use crate::filters::pattern::Step::{self, Any, Member, Op};
use crate::filters::{FilterOutput, Method};

fn flag<'a>(method: &Method<'a>, op: u8) -> Step<'a> {
    Member(op, method.class.name(), "$assertionsDisabled", "Z")
}

/// The jump over an `assert` statement.
pub(super) fn check(method: &Method<'_>, at: usize, output: &mut FilterOutput) -> Option<()> {
    method.fit(at, &[flag(method, op::GETSTATIC), Op(op::IFNE)])?;
    // Without debug information, JaCoCo misses an `assert` that opens a method.
    (at > 0 || method.has_label(0)).then(|| output.ignore_one(at + 1))
}

/// `$assertionsDisabled = !Outer.class.desiredAssertionStatus()`, which ends at `store`.
pub(super) fn setup(method: &Method<'_>, store: usize, output: &mut FilterOutput) -> Option<()> {
    let start = store.checked_sub(6).filter(|_| method.name() == "<clinit>")?;
    let ask = Member(op::INVOKEVIRTUAL, "java/lang/Class", "desiredAssertionStatus", "()Z");
    let negate = method.fit(start, &[Any, ask])?;
    let assign = method.fit(negate, &[op::IFNE, op::ICONST_1, op::GOTO, op::ICONST_0].map(Op))?;
    output.ignore(start..method.fit(assign, &[flag(method, op::PUTSTATIC)])?);
    Some(())
}
