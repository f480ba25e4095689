//! From the probes that fired to the instructions and branches that ran.

use firsthand_classfile::op;

use crate::flow;
use crate::{MethodPlan, Position};

/// What a fired probe is taken to prove.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// JaCoCo's probes alone, each proving the instructions that led to it.
    Jacoco,
    /// All probes, each also proving that what follows it started, up to the first instruction that may throw.
    Started,
}

/// The instructions and branches of one method that ran.
///
/// Branch 0 of an instruction is its fall-through, return or throw, and branch 1 its jump. A switch numbers its distinct
/// destinations instead: the default is 0, and the rest follow in the order of the cases.
#[derive(Debug, Clone)]
pub struct Executed {
    ran: Vec<bool>,
    /// Where each instruction's branches start in `taken`, and one more for the end.
    first_branch: Vec<usize>,
    taken: Vec<bool>,
}

impl Executed {
    pub fn ran(&self, at: usize) -> bool {
        self.ran[at]
    }

    pub fn took(&self, at: usize, branch: usize) -> bool {
        self.taken[self.first_branch[at]..self.first_branch[at + 1]].get(branch).is_some_and(|taken| *taken)
    }

    /// Whether a probe at this position would have fired.
    pub fn passed(&self, position: Position) -> bool {
        match position {
            Position::Before(at) => self.ran(at),
            Position::FallThrough { to } => self.took(to - 1, 0),
            Position::Jump { from, branch, .. } => self.took(from, branch),
        }
    }

    /// Adds what ran in another execution of the same method.
    pub fn merge(&mut self, other: &Self) {
        self.ran.iter_mut().zip(&other.ran).for_each(|(mine, theirs)| *mine |= theirs);
        self.taken.iter_mut().zip(&other.taken).for_each(|(mine, theirs)| *mine |= theirs);
    }
}

impl MethodPlan {
    /// The number of ways out of an instruction, exceptions aside.
    pub fn branches(&self, at: usize) -> usize {
        let insn = &self.code.insns[at];
        match insn.switch() {
            Some(switch) => switch.destinations().len(),
            None => 1 + usize::from(insn.jump_target().is_some() && !matches!(insn.op, op::GOTO | op::JSR)),
        }
    }

    /// What ran, given which of the class's probes `fired`.
    pub fn executed(&self, reading: Reading, fired: impl Fn(usize) -> bool) -> Executed {
        let insns = &self.code.insns;
        let mut first_branch = Vec::with_capacity(insns.len() + 1);
        // The one edge into each instruction that carries no probe, as a source and its branch.
        let mut came_from = vec![None; insns.len()];
        let mut total = 0;
        for (at, insn) in insns.iter().enumerate() {
            if self.arrivals[at].falls_in && !self.arrivals[at].probes_fall_through() {
                came_from[at] = Some((at - 1, 0));
            }
            let mut slots = 1;
            flow::for_each_jump(insn, |branch, to| {
                slots = branch + 1;
                if !self.arrivals[to].is_join() {
                    came_from[to] = Some((at, branch));
                }
            });
            first_branch.push(total);
            total += slots;
        }
        first_branch.push(total);

        let mut executed = Executed { ran: vec![false; insns.len()], first_branch, taken: vec![false; total] };
        let mut prove = |at: usize, branch: Option<usize>| {
            let mut step = Some((at, branch));
            while let Some((at, branch)) = step {
                branch.into_iter().for_each(|branch| executed.taken[executed.first_branch[at] + branch] = true);
                let known = std::mem::replace(&mut executed.ran[at], true);
                step = came_from[at].filter(|_| !known).map(|(from, branch)| (from, Some(branch)));
            }
        };
        let count = if reading == Reading::Jacoco { self.jacoco_probes.len() } else { usize::MAX };
        let mut followed = vec![false; if reading == Reading::Started { insns.len() } else { 0 }];
        for (_, position) in self.probes().take(count).filter(|(probe, _)| fired(*probe)) {
            let (source, branch, mut next) = match position {
                Position::Before(at) => (at, (!insns[at].falls_through()).then_some(0), at),
                Position::FallThrough { to } => (to - 1, Some(0), to),
                Position::Jump { from, branch, to } => (from, Some(branch), to),
            };
            prove(source, branch);
            while followed.get_mut(next).is_some_and(|followed| !std::mem::replace(followed, true)) {
                prove(next, None);
                let insn = &insns[next];
                let certain = match insn.jump_target() {
                    Some(to) => (insn.op == op::GOTO).then_some(to),
                    None => (insn.falls_through() && !self.may_throw[next]).then_some(next + 1),
                };
                // Past an edge with a probe of its own, that probe speaks.
                match certain.filter(|to| came_from.get(*to).is_some_and(Option::is_some)) {
                    Some(to) => next = to,
                    None => break,
                }
            }
        }
        executed
    }
}
