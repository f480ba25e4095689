//! Exceptions that are thrown only if a class changed after compiling, in the shapes that JaCoCo does not know.

use firsthand_classfile::op;

use crate::filters::pattern::Step::{Member, Op, Type};
use crate::filters::pattern::{construct, throw_new};
use crate::filters::{Edge, FilterOutput, Method};

const MATCH_EXCEPTION: &str = "java/lang/MatchException";
const WITH_CAUSE: &str = "(Ljava/lang/String;Ljava/lang/Throwable;)V";

pub(super) fn branch_to_no_case(method: &Method<'_>, decision: usize, output: &mut FilterOutput) -> Option<()> {
    for exit in method.exits(decision) {
        if no_case_matched(method, exit.to).is_some() {
            output.rule_out(Edge::new(decision, exit.branch));
        }
    }
    Some(())
}

pub(super) fn throw_for_no_case(method: &Method<'_>, at: usize, output: &mut FilterOutput) -> Option<()> {
    output.ignore(at..no_case_matched(method, at)?);
    Some(())
}

/// The end of the `default` or `else` that a compiler adds to an exhaustive `switch` or `when`.
pub(super) fn no_case_matched(method: &Method<'_>, at: usize) -> Option<usize> {
    let null = Op(op::ACONST_NULL);
    let construct = construct(MATCH_EXCEPTION, WITH_CAUSE);
    let in_java = [Type(op::NEW, MATCH_EXCEPTION), Op(op::DUP), null, null, construct, Op(op::ATHROW)];
    method.fit(at, &in_java).or_else(|| method.fit(at, &throw_new("kotlin/NoWhenBranchMatchedException")))
}

/// What Kotlin puts after the call of a function that returns `Nothing`.
pub(super) fn returned_from_nothing(method: &Method<'_>, at: usize, output: &mut FilterOutput) -> Option<()> {
    let end = method.fit(at, &throw_new("kotlin/KotlinNothingValueException"))?;
    let drops_result = method.op(at.checked_sub(1)?) == Some(op::POP);
    output.ignore(at - usize::from(drops_result)..end);
    Some(())
}

/// The handler around a record's accessors. ECJ keeps the exception on the stack.
pub(super) fn failed_deconstruction_by_ecj(method: &Method<'_>, at: usize, output: &mut FilterOutput) -> Option<()> {
    let describe = Member(op::INVOKEVIRTUAL, "java/lang/Throwable", "toString", "()Ljava/lang/String;");
    let described =
        method.fit(at, &[Type(op::NEW, MATCH_EXCEPTION), Op(op::DUP_X1), Op(op::SWAP), Op(op::DUP), describe])?;
    let end = method.fit(described, &[Op(op::SWAP), construct(MATCH_EXCEPTION, WITH_CAUSE), Op(op::ATHROW)])?;
    output.ignore(at..end);
    Some(())
}
