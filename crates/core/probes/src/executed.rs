//! From the probes that fired to the instructions and branches that ran.

use firsthand_classfile::op;

use crate::{MethodPlan, Position, flow};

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
        let mut proof = Proof::new(self);
        let count = if reading == Reading::Jacoco { self.jacoco_probes.len() } else { usize::MAX };
        for (_, position) in self.probes().take(count).filter(|(probe, _)| fired(*probe)) {
            let next = proof.prove_way_to(position);
            if reading == Reading::Started {
                proof.prove_started_from(next);
            }
        }
        proof.executed
    }
}

#[derive(Clone, Copy)]
struct Edge {
    from: usize,
    branch: usize,
}

/// An [`Executed`] while probes are added to it.
struct Proof<'p> {
    plan: &'p MethodPlan,
    /// The one edge into each instruction that carries no probe.
    came_by: Vec<Option<Edge>>,
    /// The instructions that [`Proof::prove_started_from`] has passed.
    followed: Vec<bool>,
    executed: Executed,
}

impl<'p> Proof<'p> {
    fn new(plan: &'p MethodPlan) -> Self {
        let insns = &plan.code.insns;
        let mut first_branch = Vec::with_capacity(insns.len() + 1);
        let mut came_by = vec![None; insns.len()];
        let mut total = 0;
        for (at, insn) in insns.iter().enumerate() {
            if plan.arrivals[at].falls_in && !plan.arrivals[at].probes_fall_through() {
                came_by[at] = Some(Edge { from: at - 1, branch: 0 });
            }
            let mut slots = 1;
            flow::for_each_jump(insn, |branch, to| {
                slots = branch + 1;
                if !plan.arrivals[to].is_join() {
                    came_by[to] = Some(Edge { from: at, branch });
                }
            });
            first_branch.push(total);
            total += slots;
        }
        first_branch.push(total);
        let executed = Executed { ran: vec![false; insns.len()], first_branch, taken: vec![false; total] };
        Self { plan, came_by, followed: vec![false; insns.len()], executed }
    }

    /// Proves what led to a probe, and returns the instruction after it.
    fn prove_way_to(&mut self, probe: Position) -> usize {
        match probe {
            Position::Before(at) if self.plan.code.insns[at].falls_through() => {
                self.prove_instruction(at);
                at
            }
            Position::Before(at) => {
                self.prove_edge(Edge { from: at, branch: 0 });
                at
            }
            Position::FallThrough { to } => {
                self.prove_edge(Edge { from: to - 1, branch: 0 });
                to
            }
            Position::Jump { from, branch, to } => {
                self.prove_edge(Edge { from, branch });
                to
            }
        }
    }

    fn prove_edge(&mut self, edge: Edge) {
        self.take(edge);
        self.prove_instruction(edge.from);
    }

    /// Goes back from the instruction until it meets a probe, or what is already known to have run.
    fn prove_instruction(&mut self, mut at: usize) {
        while !std::mem::replace(&mut self.executed.ran[at], true) {
            let Some(edge) = self.came_by[at] else { return };
            self.take(edge);
            at = edge.from;
        }
    }

    fn take(&mut self, edge: Edge) {
        self.executed.taken[self.executed.first_branch[edge.from] + edge.branch] = true;
    }

    /// Goes on from the instruction for as long as the next one is certain to start.
    fn prove_started_from(&mut self, mut at: usize) {
        while self.followed.get(at) == Some(&false) {
            self.followed[at] = true;
            self.prove_instruction(at);
            let insn = &self.plan.code.insns[at];
            let certain = match insn.jump_target() {
                Some(to) => (insn.op == op::GOTO).then_some(to),
                None => (insn.falls_through() && !self.plan.may_throw[at]).then_some(at + 1),
            };
            // Past an edge with a probe of its own, that probe speaks.
            match certain.filter(|to| self.came_by.get(*to).is_some_and(Option::is_some)) {
                Some(to) => at = to,
                None => return,
            }
        }
    }
}
