//! From the probes that fired in an old method to those that would fire in the new one.

use firsthand_classfile::op;
use firsthand_probes::{Executed, MethodPlan, Position, Reading};
use rustc_hash::FxHashSet;

use crate::compare::{Alignment, Body, Comparison, Edge};
use crate::program::MethodId;

/// What becomes of an execution of the old method.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fate {
    /// It goes the same way, and fires these probes of the new class's plan.
    Same(Vec<u32>),
    /// It may have met a change.
    Changed,
    /// It goes the same way, but it ended in an exception at a place that the old probes do not tell exactly enough.
    Inexact,
}

/// Two versions of a method.
pub struct ProbeMap<'p> {
    pub old: &'p MethodPlan,
    pub new: &'p MethodPlan,
    /// `None` if they have the same instructions.
    pub alignment: Option<&'p Alignment>,
}

/// What ran of a method, for certain and at most.
struct Bounds<'p> {
    plan: &'p MethodPlan,
    certain: Executed,
    may_have_run: Vec<bool>,
    /// The instructions that may have finished, although nothing proves it.
    may_have_finished: Vec<bool>,
}

impl<'p> ProbeMap<'p> {
    /// `None` if no execution of the old method is one of the new.
    pub fn of(comparison: &'p Comparison<'p>, method: MethodId) -> Option<Self> {
        let alignment = match comparison.body(method) {
            Body::Same => None,
            Body::Edited(alignment) => Some(alignment),
            Body::Irrelevant | Body::Replaced => return None,
        };
        let new = comparison.new.plan_of(comparison.new_method(method)?)?;
        Some(Self { old: comparison.old.plan_of(method)?, new, alignment })
    }

    /// Whether the probes stand in the same places, so that they need only new numbers.
    pub fn is_renumbering(&self) -> bool {
        let positions = |plan: &MethodPlan| plan.probes().map(|(_, position)| position).collect::<Vec<_>>();
        self.alignment.is_none() && positions(self.old) == positions(self.new)
    }

    pub fn fate(&self, fired: impl Fn(usize) -> bool) -> Fate {
        let bounds = Bounds::new(self.old, fired);
        if let Some(alignment) = self.alignment {
            let met_instruction =
                bounds.may_have_run.iter().zip(&alignment.new_of_old).any(|(ran, new)| *ran && new.is_none());
            if met_instruction || alignment.changed_edges.iter().any(|edge| bounds.took(*edge) != Some(false)) {
                return Fate::Changed;
            }
        }
        let mut probes = Vec::new();
        for (probe, position) in self.new.probes() {
            match self.passed(&bounds, position) {
                Some(true) => probes.push(probe as u32),
                Some(false) => {}
                None => return Fate::Inexact,
            }
        }
        Fate::Same(probes)
    }

    /// For each instruction, whether it may have started.
    pub fn may_have_run(plan: &MethodPlan, fired: impl Fn(usize) -> bool) -> Vec<bool> {
        Bounds::new(plan, fired).may_have_run
    }

    /// Whether the execution passes a place in the new method; `None` if that is not known.
    fn passed(&self, bounds: &Bounds<'_>, position: Position) -> Option<bool> {
        let old_of = |at: usize| self.alignment.map_or(Some(at), |alignment| alignment.old_of_new[at]);
        let edge = match position {
            Position::Before(at) => return old_of(at).map_or(Some(false), |at| bounds.ran(at)),
            Position::FallThrough { to } => old_of(to - 1).map(|from| Edge { from, branch: 0 }),
            Position::Jump { from, branch, to } => {
                old_of(from).and_then(|from| match self.old.code.insns[from].switch() {
                    Some(switch) => {
                        let branch = switch.destinations().iter().position(|old_to| Some(*old_to) == old_of(to))?;
                        Some(Edge { from, branch })
                    }
                    None => Some(Edge { from, branch }),
                })
            }
        };
        edge.map_or(Some(false), |edge| bounds.took(edge))
    }
}

impl<'p> Bounds<'p> {
    /// After an instruction that may throw, what follows may have run too, up to the next probe or decision. A decision
    /// is proven by a probe before anything else can throw.
    fn new(plan: &'p MethodPlan, fired: impl Fn(usize) -> bool) -> Self {
        let insns = &plan.code.insns;
        let certain = plan.executed(Reading::Started, fired);
        let probed: FxHashSet<_> = plan.probes().map(|(_, position)| position).collect();
        let mut may_have_run: Vec<_> = (0..insns.len()).map(|at| certain.ran(at)).collect();
        let mut may_have_finished = vec![false; insns.len()];
        let mut waiting: Vec<_> = (0..insns.len()).filter(|at| certain.ran(*at)).collect();
        while let Some(from) = waiting.pop() {
            let (to, edge) = match insns[from].jump_target() {
                Some(to) if insns[from].op == op::GOTO => (to, Position::Jump { from, branch: 1, to }),
                None if insns[from].falls_through() && from + 1 < insns.len() => {
                    (from + 1, Position::FallThrough { to: from + 1 })
                }
                _ => continue,
            };
            if !probed.contains(&edge) && !probed.contains(&Position::Before(to)) {
                may_have_finished[from] = true;
                if !std::mem::replace(&mut may_have_run[to], true) {
                    waiting.push(to);
                }
            }
        }
        Self { plan, certain, may_have_run, may_have_finished }
    }

    fn ran(&self, at: usize) -> Option<bool> {
        let is_known = self.certain.ran(at) || !self.may_have_run[at];
        is_known.then(|| self.certain.ran(at))
    }

    fn took(&self, edge: Edge) -> Option<bool> {
        let took = self.certain.took(edge.from, edge.branch);
        let is_only_way = self.plan.branches(edge.from) == 1;
        (took || !(is_only_way && self.may_have_finished[edge.from])).then_some(took)
    }
}
