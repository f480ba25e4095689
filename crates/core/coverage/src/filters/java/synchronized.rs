//! `synchronized` blocks.

use firsthand_classfile::{Handler, op};

use crate::filters::pattern::Step::{Load, Op};
use crate::filters::{FilterOutput, Method};

/// The handler that releases the monitor and throws again. javac parks the exception in a variable meanwhile, and ECJ
/// leaves it on the stack.
pub(super) fn unlock_on_exception(method: &Method<'_>, row: &Handler, output: &mut FilterOutput) -> Option<()> {
    // The handler also guards itself, which alone shows nothing.
    if row.catch_type.is_some() || row.handler == row.start {
        return None;
    }
    let at = row.handler;
    let end = match method.slot(at, op::ASTORE) {
        Some(thrown) => method.fit(at + 1, &[Op(op::ALOAD), Op(op::MONITOREXIT), Load(thrown), Op(op::ATHROW)]),
        None => method.fit(at, &[op::ALOAD, op::MONITOREXIT, op::ATHROW].map(Op)),
    };
    output.ignore(at..end?);
    Some(())
}
