//! `suspend` functions and lambdas.

use firsthand_classfile::op;

use crate::filters::pattern::Step::{self, Load, Member, Op, Type};
use crate::filters::pattern::throw_with_message;
use crate::filters::{FilterOutput, Method};

/// Fetches the value that a call returns in place of its result when it has suspended.
const SUSPENDED: Step<'_> = Member(
    op::INVOKESTATIC,
    "kotlin/coroutines/intrinsics/IntrinsicsKt",
    "getCOROUTINE_SUSPENDED",
    "()Ljava/lang/Object;",
);

/// The body is a switch on where to resume. Everything up to its first state goes, as does each suspension with the
/// code that resumes from it, and the state that should never be.
pub(super) fn state_machine(method: &Method<'_>, output: &mut FilterOutput) -> Option<()> {
    let keep = (0..method.insns.len()).find_map(|at| method.fit(at, &[SUSPENDED]))?;
    let marker = method.slot(keep, op::ASTORE);
    let switch = method.fit(keep + 1, &[Op(op::ALOAD), Op(op::GETFIELD)])?;
    let states = method.insn(switch, op::TABLESWITCH)?.switch()?;
    // A lambda that never suspends drops the marker.
    if marker.is_none() && (method.op(keep) != Some(op::POP) || states.cases.len() != 1) {
        return None;
    }
    let body = rethrow_failure(method, switch + 1)?;
    let illegal =
        throw_with_message("java/lang/IllegalStateException", "call to 'resume' before 'invoke' with coroutine");
    output.ignore(states.default..method.fit(states.default, &illegal)?);
    output.ignore(0..body);
    for (_, resume) in states.cases.iter().skip(1) {
        let marker = marker?;
        let start = resume.checked_sub(5)?;
        let test = method.fit(start + 1, &[Load(marker)])?;
        method.fit(test + 1, &[Load(marker), Op(op::ARETURN)])?;
        output.ignore(start..method.target(test, op::IF_ACMPNE)?);
    }
    Some(())
}

/// Throws the exception that the coroutine was resumed with, if any. Kotlin before 1.3.30 has that in line.
fn rethrow_failure(method: &Method<'_>, at: usize) -> Option<usize> {
    const FAILURE: &str = "kotlin/Result$Failure";
    let at = method.fit(at, &[Op(op::ALOAD)])?;
    let call = Member(op::INVOKESTATIC, "kotlin/ResultKt", "throwOnFailure", "(Ljava/lang/Object;)V");
    method.fit(at, &[call]).or_else(|| {
        let at = method.fit(at, &[Op(op::DUP), Type(op::INSTANCEOF, FAILURE), Op(op::IFEQ)])?;
        method.fit(at, &[Type(op::CHECKCAST, FAILURE), Op(op::GETFIELD), Op(op::ATHROW), Op(op::POP)])
    })
}

/// A test for the marker outside a state machine: after a tail call, or to tell a debugger of the suspension.
pub(super) fn suspension_without_state(method: &Method<'_>, test: usize, output: &mut FilterOutput) -> Option<()> {
    let start = test.checked_sub(2)?;
    method.fit(start, &[Op(op::DUP), SUSPENDED])?;
    if let Some(end) = method.fit(test + 1, &[Op(op::ARETURN), Op(op::POP)]) {
        output.ignore(start..end);
        return Some(());
    }
    let at = method.fit(test + 1, &[Op(op::ALOAD)])?;
    let at = method.skip(at, &[Type(op::CHECKCAST, "kotlin/coroutines/Continuation")]);
    let debugger = "kotlin/coroutines/jvm/internal/DebugProbesKt";
    let notify = Member(op::INVOKESTATIC, debugger, "probeCoroutineSuspended", "(Lkotlin/coroutines/Continuation;)V");
    let end = method.fit(at, &[notify])?;
    (method.target(test, op::IF_ACMPNE)? == end).then(|| output.ignore(test..end))
}
