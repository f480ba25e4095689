//! Pairs the instructions of two versions of a method.
//!
//! An execution that keeps to paired instructions and takes no changed edge goes the same way in both. That holds for
//! any pairing of equal instructions, so a poor one costs only precision.

use firsthand_classfile::{Insn, op};

use super::listing::Listing;

/// Between the common start and end, no more pairs of instructions than this are compared.
const MAX_TABLE: usize = 1 << 20;

#[derive(Debug)]
pub struct Alignment {
    /// For each old instruction, the new one that is the same and has the same exception handlers.
    pub new_of_old: Vec<Option<usize>>,
    pub old_of_new: Vec<Option<usize>>,
    /// The ways out of paired old instructions that now lead elsewhere.
    pub changed_edges: Vec<Edge>,
}

/// Branches are numbered as in [`firsthand_probes::Executed`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Edge {
    pub from: usize,
    pub branch: usize,
}

impl Alignment {
    pub fn new(old: &Listing<'_>, new: &Listing<'_>) -> Self {
        let pairs = pair(&old.tokens, &new.tokens);
        let keeps_handlers = |at: usize| pairs[at].filter(|new_at| has_same_handlers(old, new, &pairs, at, *new_at));
        let mut new_of_old: Vec<_> = (0..pairs.len()).map(keeps_handlers).collect();
        // Otherwise the method starts with something new.
        new_of_old[0] = new_of_old[0].filter(|first| *first == 0);
        let mut old_of_new = vec![None; new.tokens.len()];
        let mut changed_edges = Vec::new();
        for (at, new_at) in new_of_old.iter().enumerate() {
            let Some(new_at) = *new_at else { continue };
            old_of_new[new_at] = Some(at);
            let moved =
                ways(old, new, at, new_at).into_iter().filter(|way| pairs.get(way.to) != Some(&Some(way.new_to)));
            changed_edges.extend(moved.map(|way| Edge { from: at, branch: way.branch }));
        }
        Self { new_of_old, old_of_new, changed_edges }
    }

    pub fn is_same(&self) -> bool {
        self.changed_edges.is_empty() && !self.new_of_old.contains(&None) && !self.old_of_new.contains(&None)
    }
}

/// Where one outcome of an instruction leads in each version.
struct Way {
    branch: usize,
    to: usize,
    new_to: usize,
}

fn ways(old: &Listing<'_>, new: &Listing<'_>, at: usize, new_at: usize) -> Vec<Way> {
    let insn: &Insn = &old.code.insns[at];
    let new_insn = &new.code.insns[new_at];
    let mut ways = Vec::new();
    if let Some((switch, new_switch)) = insn.switch().zip(new_insn.switch()) {
        let destinations = switch.destinations();
        let cases = &old.cases[&at];
        let new_cases = &new.cases[&new_at];
        ways.push(Way { branch: 0, to: switch.default, new_to: new_switch.default });
        for key in cases.keys().chain(new_cases.keys()) {
            let to = cases.get(key).copied().unwrap_or(switch.default);
            let branch = destinations.iter().position(|destination| *destination == to).unwrap_or_default();
            ways.push(Way { branch, to, new_to: new_cases.get(key).copied().unwrap_or(new_switch.default) });
        }
    }
    if let Some((to, new_to)) = insn.jump_target().zip(new_insn.jump_target()) {
        ways.push(Way { branch: 1, to, new_to });
    }
    if insn.falls_through() || insn.op == op::JSR {
        ways.push(Way { branch: 0, to: at + 1, new_to: new_at + 1 });
    }
    ways
}

/// A handler whose first instruction has no pair may be anywhere: whoever gets there has met a change.
fn has_same_handlers(old: &Listing<'_>, new: &Listing<'_>, pairs: &[Option<usize>], at: usize, new_at: usize) -> bool {
    let rows_around = |listing: &Listing<'_>, at: usize| -> Vec<usize> {
        let rows = &listing.code.handlers;
        (0..rows.len()).filter(|row| (rows[*row].start..rows[*row].end).contains(&at)).collect()
    };
    let rows = rows_around(old, at);
    let new_rows = rows_around(new, new_at);
    let is_same = |(row, new_row): (&usize, &usize)| {
        let handler = pairs[old.code.handlers[*row].handler];
        old.caught[*row] == new.caught[*new_row] && handler.is_none_or(|at| at == new.code.handlers[*new_row].handler)
    };
    rows.len() == new_rows.len() && rows.iter().zip(&new_rows).all(is_same)
}

/// For each old token, its position in the new ones, by a longest common subsequence.
fn pair(old: &[u64], new: &[u64]) -> Vec<Option<usize>> {
    let start = old.iter().zip(new).take_while(|(left, right)| left == right).count();
    let from_end = old[start..].iter().rev().zip(new[start..].iter().rev());
    let end = from_end.take_while(|(left, right)| left == right).count();
    let middle = pair_all(&old[start..old.len() - end], &new[start..new.len() - end]);
    let middle = middle.into_iter().map(|position| position.map(|position| start + position));
    (0..start).map(Some).chain(middle).chain((new.len() - end..new.len()).map(Some)).collect()
}

fn pair_all(old: &[u64], new: &[u64]) -> Vec<Option<usize>> {
    let mut pairs = vec![None; old.len()];
    if old.len() * new.len() > MAX_TABLE {
        return pairs;
    }
    // For each two positions, the length of the longest common subsequence of what follows them.
    let mut lengths = vec![vec![0u16; new.len() + 1]; old.len() + 1];
    for at in (0..old.len()).rev() {
        for new_at in (0..new.len()).rev() {
            let without_either = lengths[at + 1][new_at].max(lengths[at][new_at + 1]);
            lengths[at][new_at] = if old[at] == new[new_at] { lengths[at + 1][new_at + 1] + 1 } else { without_either };
        }
    }
    let mut at = 0;
    let mut new_at = 0;
    while at < old.len() && new_at < new.len() {
        if old[at] == new[new_at] {
            pairs[at] = Some(new_at);
            at += 1;
            new_at += 1;
        } else if lengths[at + 1][new_at] >= lengths[at][new_at + 1] {
            at += 1;
        } else {
            new_at += 1;
        }
    }
    pairs
}
