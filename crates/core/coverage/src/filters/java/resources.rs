//! try-with-resources. Each compiler closes a resource in a handler and once more on the ordinary way out, just before
//! the handler. Both are ignored; the copies before an early `return` or `break` are left to `beyond`.

use firsthand_classfile::op;

use super::THROWABLE;
use crate::filters::pattern::Step::{self, Jump, Load, Member, Op, Store};
use crate::filters::{Method, Verdict};

const ADD_SUPPRESSED: Step<'_> = Member(op::INVOKEVIRTUAL, THROWABLE, "addSuppressed", "(Ljava/lang/Throwable;)V");

/// How a resource is closed. The two copies agree in all of this.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::filters) struct Close<'a> {
    pub resource: u16,
    /// The type that `close` is called on; `None` if a helper calls it.
    owner: Option<&'a str>,
    checks_null: bool,
}

/// javac 11 and later:
/// `catch (Throwable first) { try { close } catch (Throwable next) { first.addSuppressed(next); } throw first; }`
pub(super) fn javac_11(method: &Method<'_>, handler: usize, verdict: &mut Verdict) -> Option<()> {
    let first = method.slot(handler, op::ASTORE)?;
    let (close, at) = close_unless_null(method, handler + 1).or_else(|| close_call(method, handler + 1))?;
    let end = method.fit(suppress_failure(method, at, first)?, &[Load(first), Op(op::ATHROW)])?;
    let read = if close.checks_null { close_unless_null } else { close_call };
    let (start, at) = earlier_copy(method, handler, close, |at| read(method, at))?;
    verdict.ignore(start..method.skip(at, &[Op(op::GOTO)]));
    verdict.ignore(handler..end);
    Some(())
}

/// javac 7 to 10: `catch (Throwable t) { first = t; throw t; } finally { close, minding first }`
pub(super) fn javac_7(method: &Method<'_>, handler: usize, verdict: &mut Verdict) -> Option<()> {
    let (caught, first) = (method.slot(handler, op::ASTORE)?, method.slot(handler + 2, op::ASTORE)?);
    let finally = method.fit(handler + 1, &[Load(caught), Store(first), Load(caught), Op(op::ATHROW)])?;
    let pending = method.slot(finally, op::ASTORE)?;
    let (close, at) = close_minding(method, finally + 1, first)?;
    let end = method.fit(at, &[Load(pending), Op(op::ATHROW)])?;
    let (start, at) = earlier_copy(method, handler, close, |at| close_minding(method, at, first))?;
    verdict.ignore(start..method.skip(at, &[Op(op::GOTO)]));
    verdict.ignore(handler..end);
    Some(())
}

/// ECJ chains the handlers of all resources. If the body can complete, the ordinary closing of each outer resource
/// stands between them; if not, all of those stand together before the first handler.
pub(super) fn ecj(method: &Method<'_>, handler: usize, verdict: &mut Verdict) -> Option<()> {
    let first = method.slot(handler, op::ASTORE)?;
    let rethrow = |at| method.fit(at, &[Load(first), Op(op::ATHROW)]);
    let close_and_rethrow = |at| {
        let (close, closed) = close_unless_null(method, at)?;
        Some((close, rethrow(method.target(at + 1, op::IFNULL).filter(|skip| *skip == closed)?)?))
    };
    let ordinary_close = |at| {
        let (_, closed) = close_unless_null(method, at)?;
        method.fit(closed, &[Jump(op::GOTO, method.target(at + 1, op::IFNULL)?)])
    };
    let (innermost, mut at) = close_and_rethrow(handler + 1)?;
    let (mut outer, mut interleaved) = (Vec::new(), 0);
    let end = loop {
        if let Some(next) = ordinary_close(at) {
            (at, interleaved) = (next, interleaved + 1);
        }
        at = keep_first_or_suppress(method, at, first)?;
        let Some((close, next)) = close_and_rethrow(at) else { break rethrow(at)? };
        outer.push(close);
        at = next;
    };
    let (start, mut at) = earlier_copy(method, handler, innermost, |at| close_unless_null(method, at))?;
    if interleaved == outer.len() && method.op(at) == Some(op::GOTO) {
        at += 1;
    } else if interleaved == 0 {
        for expected in outer {
            at = close_unless_null(method, at).filter(|(close, _)| *close == expected)?.1;
        }
    } else {
        return None;
    }
    verdict.ignore(start..at);
    verdict.ignore(handler..end);
    Some(())
}

/// The start and end of the last `close` before the handler.
fn earlier_copy<'a>(
    method: &Method<'a>,
    handler: usize,
    close: Close<'a>,
    read: impl Fn(usize) -> Option<(Close<'a>, usize)>,
) -> Option<(usize, usize)> {
    method.search_back(handler, |at| read(at).filter(|(found, _)| *found == close).map(|(_, end)| end))
}

/// `resource.close()`
pub(in crate::filters) fn close_call<'a>(method: &Method<'a>, at: usize) -> Option<(Close<'a>, usize)> {
    let resource = method.slot(at, op::ALOAD)?;
    let call = method.reference_of(at + 1, op::INVOKEINTERFACE).or(method.reference_of(at + 1, op::INVOKEVIRTUAL))?;
    let close = Close { resource, owner: Some(call.owner), checks_null: false };
    ((call.name, call.descriptor) == ("close", "()V")).then_some((close, at + 2))
}

/// `if (resource != null) resource.close()`
pub(in crate::filters) fn close_unless_null<'a>(method: &Method<'a>, at: usize) -> Option<(Close<'a>, usize)> {
    unless_null(method, at, |at| close_call(method, at))
}

fn unless_null<'a>(
    method: &Method<'a>,
    at: usize,
    read: impl Fn(usize) -> Option<(Close<'a>, usize)>,
) -> Option<(Close<'a>, usize)> {
    let checked = method.slot(at, op::ALOAD)?;
    let (close, end) = read(method.fit(at + 1, &[Op(op::IFNULL)])?)?;
    (close.resource == checked).then_some((Close { checks_null: true, ..close }, end))
}

/// Closes so that a failure cannot hide the exception in `first`. javac 9 and 10 may move that into a helper, and may
/// leave out the null check.
pub(in crate::filters) fn close_minding<'a>(method: &Method<'a>, at: usize, first: u16) -> Option<(Close<'a>, usize)> {
    let by_helper = |at| {
        let at = method.fit(at, &[Load(first)])?;
        let (resource, call) = (method.slot(at, op::ALOAD)?, method.reference_of(at + 1, op::INVOKESTATIC)?);
        ((call.name, call.descriptor) == ("$closeResource", "(Ljava/lang/Throwable;Ljava/lang/AutoCloseable;)V"))
            .then_some((Close { resource, owner: None, checks_null: false }, at + 2))
    };
    let in_place = |at| {
        let (close, at) = close_call(method, method.fit(at, &[Load(first), Op(op::IFNULL)])?)?;
        let otherwise = method.fit(suppress_failure(method, at, first)?, &[Op(op::GOTO)])?;
        close_call(method, otherwise).filter(|(again, _)| *again == close)
    };
    let either = |at| by_helper(at).or_else(|| in_place(at));
    unless_null(method, at, either).or_else(|| either(at))
}

/// The end of a `try`, then `catch (Throwable next) { first.addSuppressed(next); }`
pub(in crate::filters) fn suppress_failure(method: &Method<'_>, at: usize, first: u16) -> Option<usize> {
    let next = method.slot(at + 1, op::ASTORE)?;
    method.fit(at, &[Op(op::GOTO), Store(next), Load(first), Load(next), ADD_SUPPRESSED])
}

/// `catch (Throwable next) { if (first == null) first = next; else if (first != next) first.addSuppressed(next); }`
pub(in crate::filters) fn keep_first_or_suppress(method: &Method<'_>, at: usize, first: u16) -> Option<usize> {
    let (next, otherwise, end) = (method.slot(at, op::ASTORE)?, at + 6, at + 12);
    method
        .fit(at + 1, &[Load(first), Jump(op::IFNONNULL, otherwise), Load(next), Store(first), Jump(op::GOTO, end)])?;
    method.fit(otherwise, &[Load(first), Load(next), Jump(op::IF_ACMPEQ, end), Load(first), Load(next), ADD_SUPPRESSED])
}
