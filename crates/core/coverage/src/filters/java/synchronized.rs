//! `synchronized` blocks.

use firsthand_classfile::{Handler, op};

use crate::filters::pattern::Step::{Load, Op};
use crate::filters::{Method, Verdict};

/// The handler that releases the monitor and throws again. javac parks the exception in a variable meanwhile, and ECJ
/// leaves it on the stack.
pub(super) fn unlock_on_exception(method: &Method<'_>, row: &Handler, verdict: &mut Verdict) -> Option<()> {
    // The handler also guards itself, which alone shows nothing.
    let at = Some(row.handler).filter(|at| *at != row.start)?;
    let end = match method.slot(at, op::ASTORE) {
        Some(thrown) => method.fit(at + 1, &[Op(op::ALOAD), Op(op::MONITOREXIT), Load(thrown), Op(op::ATHROW)]),
        None => method.fit(at, &[op::ALOAD, op::MONITOREXIT, op::ATHROW].map(Op)),
    };
    verdict.ignore(at..end?);
    Some(())
}
