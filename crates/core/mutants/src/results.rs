//! What a method returns and what becomes of a call's result, as the source sees it. Kotlin's coroutines hide both.

use firsthand_classfile::{MemberRef, MethodDescriptor, PoolIndex, Result, op};

use crate::body::Body;

pub const UNIT: &str = "Lkotlin/Unit;";
const CONTINUATION: &str = "Lkotlin/coroutines/Continuation<-";
/// No compiler puts more casts and jumps between a call and the use of its result.
const MAX_STEPS_TO_USE: usize = 8;

/// What becomes of the result of a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ResultUse {
    Used,
    Dropped,
    /// It is Kotlin's `Unit`, which the caller passes on as its own.
    ReturnedAsUnit,
}

/// The descriptor of the type that the source declares.
pub fn return_type(body: &Body<'_>) -> Result<String> {
    let returns = MethodDescriptor::parse(body.member.descriptor())?.returns;
    Ok(result_of_coroutine(body).unwrap_or_else(|| returns.to_owned()))
}

/// Such a method returns either its result, or a marker that says that it has suspended.
fn is_suspending(called: MemberRef<'_>) -> bool {
    called.descriptor.ends_with("Lkotlin/coroutines/Continuation;)Ljava/lang/Object;")
}

/// `return_type` is from [`return_type`].
pub fn use_of_result(body: &Body<'_>, call: usize, return_type: &str) -> ResultUse {
    let mut at = call + 1;
    for _ in 0..MAX_STEPS_TO_USE {
        let Some(insn) = body.insns().get(at) else { break };
        let next = match insn.op {
            op::POP | op::POP2 => return ResultUse::Dropped,
            op::ARETURN if return_type == UNIT => return ResultUse::ReturnedAsUnit,
            op::NOP | op::CHECKCAST => Some(at + 1),
            op::GOTO => insn.jump_target(),
            op::DUP => past_suspension(body, at),
            _ => None,
        };
        let Some(next) = next else { break };
        at = next;
    }
    ResultUse::Used
}

/// Whether the instruction returns what a suspending call has just given, which may be the marker.
pub fn passes_on_suspension(body: &Body<'_>, at: usize) -> bool {
    let is_tail_call = |call: &usize| {
        let is_tested = body.has_opcodes(call + 1, &[op::DUP]) && past_suspension(body, call + 1).is_some();
        may_suspend(body, *call) && !is_tested
    };
    body.flow.producers(at, 0).is_some_and(|producers| producers.iter().any(is_tail_call))
}

/// A suspending lambda is called as any other function object.
fn may_suspend(body: &Body<'_>, call: usize) -> bool {
    let Some(called) = body.called(call) else { return false };
    let is_in_coroutine = body.member.descriptor().ends_with("/Continuation;)Ljava/lang/Object;");
    is_suspending(called) || (is_in_coroutine && called.owner.starts_with("kotlin/jvm/functions/"))
}

/// `if (result == COROUTINE_SUSPENDED) return`, given its `dup`. Gives the place where the source goes on.
fn past_suspension(body: &Body<'_>, dup: usize) -> Option<usize> {
    const MARKER: &str = "getCOROUTINE_SUSPENDED";
    let test = body.insns().get(dup + 2).filter(|test| test.op == op::IF_ACMPNE)?;
    let origins = body.flow.origins(dup + 2)?;
    origins.iter().all(|origin| body.names(*origin, MARKER)).then(|| test.jump_target())?
}

/// A `suspend` function or lambda has its result's type only in the generic signature of its continuation.
fn result_of_coroutine(body: &Body<'_>) -> Option<String> {
    let class = body.class;
    let (attribute, end) = match body.member.name() {
        "invokeSuspend" => (class.attribute("Signature")?, ">;Ljava/lang/Object;>;"),
        _ => (body.member.attribute("Signature")?, ">;)Ljava/lang/Object;"),
    };
    let signature = class.pool.utf8(PoolIndex(u16::from_be_bytes(attribute.try_into().ok()?))).ok()?;
    let up_to_result = signature.strip_suffix(end)?;
    // The result may be a suspending function itself, with a continuation of its own.
    let mut candidates =
        up_to_result.rmatch_indices(CONTINUATION).map(|(at, _)| &up_to_result[at + CONTINUATION.len()..]);
    let result = candidates.find(|rest| rest.matches('<').count() == rest.matches('>').count())?;
    let class_name = result.strip_prefix('L')?.split(['<', ';']).next()?;
    Some(format!("L{class_name};"))
}
