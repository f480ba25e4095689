//! Methods and handlers that have nothing of the source in them.

use firsthand_classfile::{Handler, op};

use crate::filters::pattern::Step::{Load, Op};
use crate::filters::{FilterOutput, Method};

/// Groovy gives every written method a line, and does not mark all others as generated.
pub(super) fn has_no_line(method: &Method<'_>) -> bool {
    method.lines.iter().all(Option::is_none)
}

/// For old callers, Kotlin keeps the `$default` variant of an interface's method in `$DefaultImpls` too.
pub(super) fn is_compatibility_stub(method: &Method<'_>) -> bool {
    let passes_on = || {
        let call = method.insns.iter().position(|insn| !(op::ILOAD..=op::ALOAD).contains(&insn.op))?;
        let callee = method.reference_of(call, op::INVOKESTATIC)?;
        Some(callee.name == method.name() && method.class.name().strip_suffix("$DefaultImpls") == Some(callee.owner))
    };
    method.name().ends_with("$default") && passes_on() == Some(true)
}

/// Groovy gives each `try` a `finally`, which only throws again if the source has none.
pub(super) fn empty_finally(method: &Method<'_>, row: &Handler, output: &mut FilterOutput) -> Option<()> {
    let thrown = method.slot(row.handler, op::ASTORE).filter(|_| row.catch_type.is_none())?;
    output.ignore(row.handler..method.fit(row.handler + 1, &[Load(thrown), Op(op::ATHROW)])?);
    Some(())
}
