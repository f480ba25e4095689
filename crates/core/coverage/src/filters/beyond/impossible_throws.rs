//! Exceptions that are thrown only if a class changed after compiling, in the shapes that JaCoCo does not know.

use firsthand_classfile::op;

use crate::filters::pattern::Step::{Member, Op, Type};
use crate::filters::pattern::{construct, throw_new};
use crate::filters::{Method, Verdict};

const MATCH_EXCEPTION: &str = "java/lang/MatchException";
const WITH_CAUSE: &str = "(Ljava/lang/String;Ljava/lang/Throwable;)V";

pub(super) fn filter(method: &Method<'_>, verdict: &mut Verdict) {
    for at in 0..method.insns.len() {
        if method.decides(at) {
            for exit in method.exits(at).into_iter().filter(|exit| no_case_matched(method, exit.to).is_some()) {
                verdict.rule_out(at, exit.branch);
            }
        } else if method.op(at) == Some(op::NEW) {
            no_case_matched(method, at).into_iter().for_each(|end| verdict.ignore(at..end));
            returned_from_nothing(method, at, verdict);
            failed_deconstruction_by_ecj(method, at, verdict);
        }
    }
}

/// The end of the `default` or `else` that a compiler adds to an exhaustive `switch` or `when`.
pub(super) fn no_case_matched(method: &Method<'_>, at: usize) -> Option<usize> {
    let (null, construct) = (Op(op::ACONST_NULL), construct(MATCH_EXCEPTION, WITH_CAUSE));
    let in_java = [Type(op::NEW, MATCH_EXCEPTION), Op(op::DUP), null, null, construct, Op(op::ATHROW)];
    method.fit(at, &in_java).or_else(|| method.fit(at, &throw_new("kotlin/NoWhenBranchMatchedException")))
}

/// What Kotlin puts after the call of a function that returns `Nothing`.
fn returned_from_nothing(method: &Method<'_>, at: usize, verdict: &mut Verdict) -> Option<()> {
    let end = method.fit(at, &throw_new("kotlin/KotlinNothingValueException"))?;
    let drops_result = method.op(at.checked_sub(1)?) == Some(op::POP);
    verdict.ignore(at - usize::from(drops_result)..end);
    Some(())
}

/// The handler around a record's accessors. ECJ keeps the exception on the stack.
fn failed_deconstruction_by_ecj(method: &Method<'_>, at: usize, verdict: &mut Verdict) -> Option<()> {
    let describe = Member(op::INVOKEVIRTUAL, "java/lang/Throwable", "toString", "()Ljava/lang/String;");
    let described =
        method.fit(at, &[Type(op::NEW, MATCH_EXCEPTION), Op(op::DUP_X1), Op(op::SWAP), Op(op::DUP), describe])?;
    let end = method.fit(described, &[Op(op::SWAP), construct(MATCH_EXCEPTION, WITH_CAUSE), Op(op::ATHROW)])?;
    verdict.ignore(at..end);
    Some(())
}
