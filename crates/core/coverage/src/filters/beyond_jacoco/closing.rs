//! The closing of a resource, which is compiled once for exceptions and again for every other way out of the `try`.
//! JaCoCo finds only the last of those ways, so each `return`, `break` or `continue` leaves a null check.

use firsthand_classfile::{Handler, op};

use crate::filters::java::resources::{
    close_call, close_suppressing, close_unless_null, keep_first_or_suppress, suppress_failure,
};
use crate::filters::pattern::Step::{Load, Op, Store};
use crate::filters::{FilterOutput, Method};

/// The handler of a try-with-resources.
struct ResourceHandler {
    /// The variable whose other closings are to be looked for.
    resource: Option<u16>,
    end: usize,
}

pub(super) fn resource(method: &Method<'_>, row: &Handler, output: &mut FilterOutput) -> Option<()> {
    let handler = by_javac(method, row).or_else(|| by_javac_7(method, row)).or_else(|| by_ecj(method, row))?;
    output.ignore(row.handler..handler.end);
    let jumps = method.scan(row.start..row.end).filter_map(|at| method.insns[at].jump_target());
    for exit in jumps.chain([row.end]) {
        let Some(close) = close_unless_null(method, exit).or_else(|| close_call(method, exit)) else {
            continue;
        };
        // A `close` inside the `try` is the source's own.
        let mut rows = method.code.handlers.iter().filter(|other| other.handler == row.handler);
        let is_inside = rows.any(|other| (other.start..other.end).contains(&exit));
        if Some(close.resource) == handler.resource && !is_inside {
            output.ignore(exit..close.end);
        }
    }
    Some(())
}

fn by_javac(method: &Method<'_>, row: &Handler) -> Option<ResourceHandler> {
    let first = method.slot(row.handler, op::ASTORE)?;
    let start = row.handler + 1;
    let close = close_unless_null(method, start).or_else(|| close_call(method, start))?;
    let end = method.fit(suppress_failure(method, close.end, first)?, &[Load(first), Op(op::ATHROW)])?;
    Some(ResourceHandler { resource: Some(close.resource), end })
}

/// javac 7 to 10 close in a `finally`, whose copies count with this one. JaCoCo misses it if the body always throws.
fn by_javac_7(method: &Method<'_>, row: &Handler) -> Option<ResourceHandler> {
    let caught = method.slot(row.handler, op::ASTORE)?;
    let first = method.slot(row.handler + 2, op::ASTORE)?;
    let finally = method.fit(row.handler + 1, &[Load(caught), Store(first), Load(caught), Op(op::ATHROW)])?;
    let pending = method.slot(finally, op::ASTORE)?;
    let close = close_suppressing(method, finally + 1, first)?;
    Some(ResourceHandler { resource: None, end: method.fit(close.end, &[Load(pending), Op(op::ATHROW)])? })
}

/// The innermost handler keeps its exception as the first. Each one further out adds its own to that.
fn by_ecj(method: &Method<'_>, row: &Handler) -> Option<ResourceHandler> {
    let stored = method.slot(row.handler, op::ASTORE).filter(|_| row.catch_type.is_none())?;
    let suppresses = |handler: usize| {
        let first = method.slot(handler + 1, op::ALOAD)?;
        Some((first, keep_first_or_suppress(method, handler, first)?))
    };
    let (first, at) = suppresses(row.handler).or_else(|| {
        let rows = method.code.handlers.iter().take_while(|_| method.spend(1).is_some());
        let mut around = rows.filter(|outer| (outer.start..outer.end).contains(&row.handler));
        let is_innermost = around.any(|outer| suppresses(outer.handler).is_some_and(|(first, _)| first == stored));
        is_innermost.then_some((stored, row.handler + 1))
    })?;
    let close = close_unless_null(method, at);
    let end = method.fit(close.map_or(at, |close| close.end), &[Load(first), Op(op::ATHROW)])?;
    Some(ResourceHandler { resource: close.map(|close| close.resource), end })
}

/// Kotlin's `use` is inlined under its caller's line: `catch (thrown) { cause = thrown; throw thrown }`, and a `finally`.
pub(super) fn kotlin_use(method: &Method<'_>, row: &Handler, output: &mut FilterOutput) -> Option<()> {
    let handler = row.handler;
    let thrown = method.slot(handler, op::ASTORE)?;
    let cause = method.slot(handler + 2, op::ASTORE)?;
    let finally = method.fit(handler + 1, &[Load(thrown), Store(cause), Load(thrown), Op(op::ATHROW)])?;
    let is_use = method.scan(finally..finally + 6).any(|at| method.calls(at, "closeFinally"));
    is_use.then(|| output.ignore(handler..finally))
}
