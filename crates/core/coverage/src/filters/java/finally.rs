//! `finally`: the block is compiled once for exceptions and again for every other way out of the `try`. It counts
//! once, and has run as far as any copy has.

use std::collections::BTreeMap;
use std::ops::Range;

use firsthand_classfile::{Handler, op};

use crate::filters::{FilterOutput, Method};

pub(super) fn merge_copies(method: &Method<'_>, output: &mut FilterOutput) -> Option<()> {
    let rows = &method.code.handlers;
    if rows.iter().all(|row| row.catch_type.is_some()) {
        return None;
    }
    let mut by_handler = BTreeMap::<usize, Vec<&Handler>>::new();
    let mut by_range = BTreeMap::<(usize, usize), Vec<usize>>::new();
    for row in rows {
        by_handler.entry(row.handler).or_default().push(row);
        by_range.entry((row.start, row.end)).or_default().push(row.handler);
    }
    for row in rows.iter().filter(|row| row.catch_type.is_none()) {
        let Some(guarded) = by_handler.remove(&row.handler) else { continue };
        let Some(block) = block_in_handler(method, row.handler) else { continue };
        // The copy after an empty `catch` lies in no guarded range: it directly follows the store of the exception.
        let beside = guarded.iter().filter(|row| row.catch_type.is_none()).map(|row| &by_range[&(row.start, row.end)]);
        let after_catches = beside.flatten().filter(|handler| **handler != row.handler).map(|handler| handler + 1);
        let candidates = guarded.iter().flat_map(|row| exits(method, row)).chain(after_catches);
        for start in candidates.take_while(|_| method.spend(guarded.len()).is_some()) {
            if !guarded.iter().any(|row| (row.start..row.end).contains(&start)) {
                merge_copy(method, &block, start, output);
            }
        }
    }
    Some(())
}

/// The instructions between a handler's store of the exception and its throwing it again.
fn block_in_handler(method: &Method<'_>, handler: usize) -> Option<Range<usize>> {
    let thrown = method.slot(handler, op::ASTORE)?;
    let end = method.scan(handler + 1..method.insns.len()).find(|at| method.slot(*at, op::ALOAD) == Some(thrown))?;
    (end > handler + 1 && method.op(end + 1) == Some(op::ATHROW)).then_some(handler + 1..end)
}

/// Where the jumps of a guarded range lead, and where it runs out.
fn exits(method: &Method<'_>, row: &Handler) -> impl Iterator<Item = usize> {
    let last = method.insns.get(row.start..row.end).and_then(<[_]>::last);
    let runs_out = last.is_some_and(|last| last.falls_through() || last.switch().is_some());
    let jumps = method.scan(row.start..row.end).filter_map(|at| method.insns[at].jump_target());
    jumps.chain(runs_out.then_some(row.end))
}

/// Copies use other variables and jump elsewhere, so only opcodes are compared.
fn merge_copy(method: &Method<'_>, block: &Range<usize>, start: usize, output: &mut FilterOutput) {
    let alike = method.scan(block.clone()).zip(start..).take_while(|(own, copy)| method.op(*own) == method.op(*copy));
    if alike.count() < block.len() {
        return;
    }
    for (own, copy) in block.clone().zip(start..) {
        output.merge(own, copy);
    }
    output.ignore_one(block.start - 1);
    output.ignore(block.end..block.end + 2);
    // The jump over the other copies would otherwise leave the block's last line partly covered.
    let end = start + block.len();
    if method.op(end) == Some(op::GOTO) {
        output.ignore_one(end);
    }
}
