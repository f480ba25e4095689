//! Groovy 3 compiles statements on primitives twice, and picks a copy by whether any metaclass has been changed.
//!
//! The copies have different instructions. So each line counts as one instruction and its conditions, and has run as far
//! as it has in either copy.

use std::collections::BTreeMap;
use std::ops::Range;

use firsthand_classfile::op;

use crate::filters::pattern::Step::{Jump, Op};
use crate::filters::{FilterOutput, Method};

/// What one copy has on one line.
#[derive(Default)]
struct Line {
    first: Option<usize>,
    conditions: Vec<usize>,
}

pub(super) fn filter(method: &Method<'_>, output: &mut FilterOutput) -> Option<()> {
    let mut is_counted = vec![false; method.insns.len()];
    for at in output.counted() {
        is_counted[at] = true;
    }
    for at in (0..method.insns.len()).filter(|at| method.calls(*at, "disabledStandardMetaClass")) {
        merge_copies(method, at, &is_counted, output);
    }
    Some(())
}

fn merge_copies(method: &Method<'_>, last_guard: usize, is_counted: &[bool], output: &mut FilterOutput) -> Option<()> {
    let slow_start = method.fit(last_guard + 1, &[Jump(op::IFNE, last_guard + 3), Op(op::GOTO)])?;
    let slow = slow_start..method.target(slow_start - 1, op::GOTO).filter(|fast| *fast > slow_start)?;
    let mut guards = last_guard;
    while guards >= 2 && method.insns[guards - 1].jump_target() == Some(slow_start) {
        guards -= 2;
    }
    // If the statements can complete, the slow copy jumps over the fast one. Else that one ends the method or a branch.
    let last_line = method.lines[slow.clone()].iter().max()?;
    let is_later = |at: &usize| method.lines[*at] > *last_line;
    let jump_over = method.target(slow.end - 1, op::GOTO).filter(|end| *end > slow.end);
    let fast_end = jump_over.or_else(|| method.scan(slow.end..method.insns.len()).find(is_later));
    let fast = slow.end..fast_end.unwrap_or(method.insns.len());
    method.spend(slow.len() + fast.len())?;

    let mut slow_lines = lines(method, slow.clone(), is_counted);
    let mut kept = Vec::new();
    for (number, line) in lines(method, fast.clone(), is_counted) {
        let twin = slow_lines.remove(&number).unwrap_or_default();
        if let (Some(own), Some(copy)) = (line.first, twin.first) {
            output.merge(own, copy);
        }
        if line.conditions.len() == twin.conditions.len() {
            for (own, copy) in line.conditions.iter().zip(&twin.conditions) {
                output.merge(*own, *copy);
            }
        }
        kept.extend(line.first.into_iter().chain(line.conditions));
    }
    output.ignore(guards..slow.end);
    for at in fast.filter(|at| !kept.contains(at)) {
        output.ignore_one(at);
    }
    Some(())
}

fn lines(method: &Method<'_>, copy: Range<usize>, is_counted: &[bool]) -> BTreeMap<Option<u16>, Line> {
    let mut lines = BTreeMap::<_, Line>::new();
    for at in copy.filter(|at| is_counted[*at]) {
        let line = lines.entry(method.lines[at]).or_default();
        // Where one copy compares by a call, the other has a jump that only yields true or false.
        let yields_boolean = method.fits(at + 1, &[op::ICONST_1, op::GOTO, op::ICONST_0].map(Op));
        if !method.decides(at) {
            line.first.get_or_insert(at);
        } else if !yields_boolean {
            line.conditions.push(at);
        }
    }
    lines
}
