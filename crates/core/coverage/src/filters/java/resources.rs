//! try-with-resources. Each compiler closes a resource in a handler and once more on the ordinary way out, just before
//! the handler. Both are ignored; the copies before an early `return` or `break` are left to `beyond_jacoco`.

use firsthand_classfile::{Handler, op};

use crate::filters::pattern::Step::{self, Jump, Load, Member, Op, Store};
use crate::filters::pattern::THROWABLE;
use crate::filters::{FilterOutput, Method};

const ADD_SUPPRESSED: Step<'_> = Member(op::INVOKEVIRTUAL, THROWABLE, "addSuppressed", "(Ljava/lang/Throwable;)V");

/// The instructions that close a resource.
#[derive(Debug, Clone, Copy)]
pub(in crate::filters) struct Close<'a> {
    pub start: usize,
    pub end: usize,
    pub resource: u16,
    /// The type that `close` is called on; `None` if a helper calls it.
    owner: Option<&'a str>,
    checks_null: bool,
}

impl Close<'_> {
    fn is_copy_of(&self, other: &Close<'_>) -> bool {
        self.resource == other.resource && self.owner == other.owner && self.checks_null == other.checks_null
    }
}

/// javac 11 and later:
/// `catch (Throwable first) { try { close } catch (Throwable next) { first.addSuppressed(next); } throw first; }`
pub(super) fn javac_11(method: &Method<'_>, row: &Handler, output: &mut FilterOutput) -> Option<()> {
    let handler = method.catches_throwable(row).then_some(row.handler)?;
    let first = method.slot(handler, op::ASTORE)?;
    let close = close_unless_null(method, handler + 1).or_else(|| close_call(method, handler + 1))?;
    let end = method.fit(suppress_failure(method, close.end, first)?, &[Load(first), Op(op::ATHROW)])?;
    let read = if close.checks_null { close_unless_null } else { close_call };
    let copy = earlier_copy(method, handler, close, |at| read(method, at))?;
    output.ignore(copy.start..method.skip(copy.end, &[Op(op::GOTO)]));
    output.ignore(handler..end);
    Some(())
}

/// javac 7 to 10: `catch (Throwable t) { first = t; throw t; } finally { close, adding a failure to first }`
pub(super) fn javac_7(method: &Method<'_>, row: &Handler, output: &mut FilterOutput) -> Option<()> {
    let handler = method.catches_throwable(row).then_some(row.handler)?;
    let caught = method.slot(handler, op::ASTORE)?;
    let first = method.slot(handler + 2, op::ASTORE)?;
    let finally = method.fit(handler + 1, &[Load(caught), Store(first), Load(caught), Op(op::ATHROW)])?;
    let pending = method.slot(finally, op::ASTORE)?;
    let close = close_suppressing(method, finally + 1, first)?;
    let end = method.fit(close.end, &[Load(pending), Op(op::ATHROW)])?;
    let copy = earlier_copy(method, handler, close, |at| close_suppressing(method, at, first))?;
    output.ignore(copy.start..method.skip(copy.end, &[Op(op::GOTO)]));
    output.ignore(handler..end);
    Some(())
}

/// ECJ chains the handlers of all resources. If the body can complete, the ordinary closing of each outer resource
/// stands between them; if not, all of those stand together before the first handler.
pub(super) fn ecj(method: &Method<'_>, row: &Handler, output: &mut FilterOutput) -> Option<()> {
    let handler = row.catch_type.is_none().then_some(row.handler)?;
    let first = method.slot(handler, op::ASTORE)?;
    let rethrow = |at| method.fit(at, &[Load(first), Op(op::ATHROW)]);
    let close_and_rethrow = |at| {
        let close = close_unless_null(method, at)?;
        let if_null = method.target(at + 1, op::IFNULL).filter(|if_null| *if_null == close.end)?;
        Some(Close { end: rethrow(if_null)?, ..close })
    };
    let ordinary_close = |at| {
        let close = close_unless_null(method, at)?;
        method.fit(close.end, &[Jump(op::GOTO, method.target(at + 1, op::IFNULL)?)])
    };
    let innermost = close_and_rethrow(handler + 1)?;
    let mut at = innermost.end;
    let mut outer = Vec::new();
    let mut interleaved = 0;
    let end = loop {
        if let Some(next) = ordinary_close(at) {
            at = next;
            interleaved += 1;
        }
        at = keep_first_or_suppress(method, at, first)?;
        let Some(close) = close_and_rethrow(at) else { break rethrow(at)? };
        outer.push(close);
        at = close.end;
    };
    let copy = earlier_copy(method, handler, innermost, |at| close_unless_null(method, at))?;
    let mut at = copy.end;
    if interleaved == outer.len() && method.op(at) == Some(op::GOTO) {
        at += 1;
    } else if interleaved == 0 {
        for expected in outer {
            at = close_unless_null(method, at).filter(|close| close.is_copy_of(&expected))?.end;
        }
    } else {
        return None;
    }
    output.ignore(copy.start..at);
    output.ignore(handler..end);
    Some(())
}

/// The last copy of `close` before the handler.
fn earlier_copy<'a>(
    method: &Method<'a>,
    handler: usize,
    close: Close<'a>,
    read: impl Fn(usize) -> Option<Close<'a>>,
) -> Option<Close<'a>> {
    method.scan_back(handler).filter_map(read).find(|found| found.is_copy_of(&close))
}

/// `resource.close()`
pub(in crate::filters) fn close_call<'a>(method: &Method<'a>, start: usize) -> Option<Close<'a>> {
    let resource = method.slot(start, op::ALOAD)?;
    let call =
        method.reference_of(start + 1, op::INVOKEINTERFACE).or(method.reference_of(start + 1, op::INVOKEVIRTUAL))?;
    let close = Close { start, end: start + 2, resource, owner: Some(call.owner), checks_null: false };
    (call.name == "close" && call.descriptor == "()V").then_some(close)
}

/// `if (resource != null) resource.close()`
pub(in crate::filters) fn close_unless_null<'a>(method: &Method<'a>, start: usize) -> Option<Close<'a>> {
    unless_null(method, start, |at| close_call(method, at))
}

fn unless_null<'a>(method: &Method<'a>, start: usize, read: impl Fn(usize) -> Option<Close<'a>>) -> Option<Close<'a>> {
    let checked = method.slot(start, op::ALOAD)?;
    let close = read(method.fit(start + 1, &[Op(op::IFNULL)])?)?;
    (close.resource == checked).then_some(Close { start, checks_null: true, ..close })
}

/// Closes so that a failure cannot hide the exception in `first`. javac 9 and 10 may move that into a helper, and may
/// leave out the null check.
pub(in crate::filters) fn close_suppressing<'a>(method: &Method<'a>, start: usize, first: u16) -> Option<Close<'a>> {
    let either = |at| close_by_helper(method, at, first).or_else(|| close_in_place(method, at, first));
    unless_null(method, start, either).or_else(|| either(start))
}

/// `$closeResource(first, resource)`
fn close_by_helper<'a>(method: &Method<'a>, start: usize, first: u16) -> Option<Close<'a>> {
    let at = method.fit(start, &[Load(first)])?;
    let resource = method.slot(at, op::ALOAD)?;
    let call = method.reference_of(at + 1, op::INVOKESTATIC)?;
    let close = Close { start, end: at + 2, resource, owner: None, checks_null: false };
    (call.name == "$closeResource" && call.descriptor == "(Ljava/lang/Throwable;Ljava/lang/AutoCloseable;)V")
        .then_some(close)
}

/// `if (first != null) try { close } catch (Throwable next) { first.addSuppressed(next); } else close`
fn close_in_place<'a>(method: &Method<'a>, start: usize, first: u16) -> Option<Close<'a>> {
    let guarded = close_call(method, method.fit(start, &[Load(first), Op(op::IFNULL)])?)?;
    let otherwise = method.fit(suppress_failure(method, guarded.end, first)?, &[Op(op::GOTO)])?;
    let plain = close_call(method, otherwise).filter(|plain| plain.is_copy_of(&guarded))?;
    Some(Close { start, ..plain })
}

/// The end of a `try`, then `catch (Throwable next) { first.addSuppressed(next); }`
pub(in crate::filters) fn suppress_failure(method: &Method<'_>, at: usize, first: u16) -> Option<usize> {
    let next = method.slot(at + 1, op::ASTORE)?;
    method.fit(at, &[Op(op::GOTO), Store(next), Load(first), Load(next), ADD_SUPPRESSED])
}

/// `catch (Throwable next) { if (first == null) first = next; else if (first != next) first.addSuppressed(next); }`
pub(in crate::filters) fn keep_first_or_suppress(method: &Method<'_>, at: usize, first: u16) -> Option<usize> {
    let next = method.slot(at, op::ASTORE)?;
    let otherwise = at + 6;
    let end = at + 12;
    method
        .fit(at + 1, &[Load(first), Jump(op::IFNONNULL, otherwise), Load(next), Store(first), Jump(op::GOTO, end)])?;
    method.fit(otherwise, &[Load(first), Load(next), Jump(op::IF_ACMPEQ, end), Load(first), Load(next), ADD_SUPPRESSED])
}
