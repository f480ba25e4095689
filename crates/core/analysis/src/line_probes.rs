//! Which probes show that a line ran. So the tests of one line can be found without working out all lines of all tests.

use firsthand_probes::{MethodPlan, Position};

/// A trace that has the probe ran the line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LineProbe {
    pub line: u32,
    /// Numbered from the first of the class.
    pub probe: u32,
}

/// Ascending. Each way into a join has a probe, so the next probes after the start of a line cannot be reached without it.
pub(crate) fn of(plan: &MethodPlan) -> Vec<LineProbe> {
    let insns = &plan.code.insns;
    let mut probes: Vec<_> = plan.probes().collect();
    probes.sort_unstable_by_key(|(_, position)| instruction_of(*position));
    let mut found = Vec::new();
    let mut pending = Vec::new();
    // For each instruction, the last start from which it was reached.
    let mut reached_from = vec![usize::MAX; insns.len()];
    let lines = plan.code.lines();
    for start in (0..insns.len()).filter(|at| *at == 0 || lines[*at] != lines[at - 1]) {
        let Some(line) = lines[start] else { continue };
        pending.push(start);
        while let Some(at) = pending.pop() {
            if at >= insns.len() || std::mem::replace(&mut reached_from[at], start) == start {
                continue;
            }
            let first = probes.partition_point(|(_, position)| instruction_of(*position) < at);
            let own = || probes[first..].iter().take_while(|(_, position)| instruction_of(*position) == at);
            found.extend(own().map(|(probe, _)| LineProbe { line: line.into(), probe: *probe as u32 }));

            let insn = &insns[at];
            let cases = insn.switch().map(|switch| switch.destinations()).unwrap_or_default();
            let successors = cases.into_iter().chain(insn.jump_target()).chain(insn.falls_through().then_some(at + 1));
            pending.extend(successors.filter(|next| !own().any(|(_, position)| is_passed(*position, *next))));
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// The one that a probe stands before, or on a way out of.
fn instruction_of(position: Position) -> usize {
    match position {
        Position::Before(at) | Position::Jump { from: at, .. } => at,
        Position::FallThrough { to } => to - 1,
    }
}

/// Whether the probe of an instruction fires on the way to one of its successors.
fn is_passed(position: Position, successor: usize) -> bool {
    match position {
        Position::Before(_) => true,
        Position::FallThrough { to } | Position::Jump { to, .. } => to == successor,
    }
}
