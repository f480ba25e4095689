//! The likeliest chain of calls from a method that a test called to one that it only entered.
//!
//! A recording has no stacks. But it says which methods a test entered, and the class files say who may call whom. Of
//! the chains through those methods, the likeliest is short, and starts at a method that tests seldom call without
//! reaching the goal.

use std::collections::VecDeque;
use std::iter::successors;

use rustc_hash::FxHashMap;

use crate::model::call_graph::CallGraph;
use crate::{Class, MethodId, Visit};

/// What is left of a chain's likelihood for each method in between.
const PER_STEP: f64 = 0.8;

/// Finds chains to one method.
pub(crate) struct Chains<'a> {
    classes: &'a [Class],
    graph: &'a CallGraph,
    goal: MethodId,
    /// The results of [`Self::share_that_reaches`].
    shares: FxHashMap<MethodId, f64>,
}

#[derive(Debug)]
pub(crate) struct Chain {
    /// The method that the test called.
    pub from: MethodId,
    /// The methods between that one and the goal.
    pub via: Vec<MethodId>,
    pub likelihood: f64,
}

/// A node on the way out from the goal.
struct Step {
    node: usize,
    /// The most that a chain which starts at one of its callers can have.
    likelihood: f64,
}

impl<'a> Chains<'a> {
    pub fn to(goal: MethodId, classes: &'a [Class], graph: &'a CallGraph) -> Self {
        Self { classes, graph, goal, shares: FxHashMap::default() }
    }

    /// `None` if the class files show no chain, as when a library calls back.
    pub fn likeliest_in(&mut self, trace: usize) -> Option<Chain> {
        let graph = self.graph;
        let end = graph.node_of(self.goal)?;
        // For each node that was found, the next one on the way to the goal.
        let mut next = FxHashMap::from_iter([(end, end)]);
        let mut pending = VecDeque::from([Step { node: end, likelihood: 1.0 }]);
        let mut best: Option<Chain> = None;
        while let Some(step) = pending.pop_front() {
            if best.as_ref().is_some_and(|best| best.likelihood > step.likelihood) {
                continue;
            }
            for &caller in graph.callers(step.node) {
                let method = graph.method_of(caller);
                let visit = method.and_then(|id| id.of(self.classes).visit_by(trace));
                if (method.is_some() && visit.is_none()) || next.contains_key(&caller) {
                    continue;
                }
                next.insert(caller, step.node);
                let left = if method.is_some() { PER_STEP } else { 1.0 };
                pending.push_back(Step { node: caller, likelihood: step.likelihood * left });
                let Some(from) = method.filter(|_| visit.is_some_and(Visit::is_direct)) else { continue };
                let likelihood = step.likelihood * self.share_that_reaches(from);
                if best.as_ref().is_none_or(|best| (likelihood, best.from) > (best.likelihood, from)) {
                    let between = successors(Some(step.node), |node| Some(next[node])).take_while(|node| *node != end);
                    best = Some(Chain {
                        from,
                        via: between.filter_map(|node| graph.method_of(node)).collect(),
                        likelihood,
                    });
                }
            }
        }
        best
    }

    /// Of the traces that call `from`. One is added to them, so that a single coincidence does not look certain.
    pub fn share_that_reaches(&mut self, from: MethodId) -> f64 {
        let goal = self.goal.of(self.classes);
        let callers = || from.of(self.classes).visits.iter().filter(|visit| visit.is_direct());
        *self.shares.entry(from).or_insert_with(|| {
            let both = callers().filter(|visit| goal.visit_by(visit.trace()).is_some());
            both.count() as f64 / (callers().count() + 1) as f64
        })
    }
}
