//! The null checks behind `lateinit`, `!!` and `as`, whose failing side only throws.

use firsthand_classfile::op;

use crate::filters::pattern::Step::{Member, Op};
use crate::filters::pattern::throw_with_message;
use crate::filters::{FilterOutput, Method};

const INTRINSICS: &str = "kotlin/jvm/internal/Intrinsics";

/// An `ifnonnull` that jumps over the failure.
pub(super) fn failure_in_line(method: &Method<'_>, jump: usize, output: &mut FilterOutput) -> Option<()> {
    let past = method.target(jump, op::IFNONNULL)?;
    // Depending on the version, up to two instructions that can never run follow the call.
    let lateinit = || uninitialized(method, jump + 1).filter(|end| (*end..=end + 2).contains(&past)).and(Some(past));
    let not_null = || method.fit(jump + 1, &[Member(op::INVOKESTATIC, INTRINSICS, "throwNpe", "()V")]);
    let cast = |exception| {
        let throw = throw_with_message(exception, "null cannot be cast to non-null type");
        method.fit(method.skip(jump + 1, &[Op(op::POP)]), &throw).filter(|end| *end == past)
    };
    let exceptions = ["java/lang/NullPointerException", "kotlin/TypeCastException"];
    output.ignore(jump..lateinit().or_else(not_null).or_else(|| exceptions.into_iter().find_map(cast))?);
    Some(())
}

/// An `ifnull` that jumps to the failure, as in the getter of a `lateinit` property.
pub(super) fn failure_out_of_line(method: &Method<'_>, jump: usize, output: &mut FilterOutput) -> Option<()> {
    let failure = method.target(jump, op::IFNULL)?;
    let last = uninitialized(method, failure)? + 1;
    method.op(last).filter(|op| matches!(*op, op::ARETURN | op::ATHROW))?;
    output.ignore_one(jump);
    output.ignore(failure..last + 1);
    Some(())
}

fn uninitialized(method: &Method<'_>, at: usize) -> Option<usize> {
    let throw =
        Member(op::INVOKESTATIC, INTRINSICS, "throwUninitializedPropertyAccessException", "(Ljava/lang/String;)V");
    method.fit(method.skip(at, &[Op(op::POP)]), &[Op(op::LDC), throw])
}
