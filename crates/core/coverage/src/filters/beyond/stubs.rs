//! Methods and handlers that have nothing of the source in them.

use firsthand_classfile::op;

use crate::filters::pattern::Step::{Load, Op};
use crate::filters::{Method, Verdict};

/// Groovy gives every written method a line, and does not mark all others as generated.
pub(super) fn is_groovys(method: &Method<'_>) -> bool {
    method.class.is_groovy && method.lines.iter().all(Option::is_none)
}

/// For old callers, Kotlin keeps the `$default` variant of an interface's method in `$DefaultImpls` too.
pub(super) fn is_kotlin_compatibility_stub(method: &Method<'_>) -> bool {
    let passes_on = || {
        let call = method.insns.iter().position(|insn| !(op::ILOAD..=op::ALOAD).contains(&insn.op))?;
        let callee = method.reference_of(call, op::INVOKESTATIC)?;
        Some(callee.name == method.name() && method.class.name().strip_suffix("$DefaultImpls") == Some(callee.owner))
    };
    method.class.is_kotlin && method.name().ends_with("$default") && passes_on() == Some(true)
}

/// Groovy gives each `try` a `finally`, which only throws again if the source has none.
pub(super) fn empty_finally(method: &Method<'_>, verdict: &mut Verdict) {
    for row in method.code.handlers.iter().filter(|row| row.catch_type.is_none()) {
        let Some(thrown) = method.slot(row.handler, op::ASTORE) else { continue };
        let Some(end) = method.fit(row.handler + 1, &[Load(thrown), Op(op::ATHROW)]) else { continue };
        verdict.ignore(row.handler..end);
    }
}
