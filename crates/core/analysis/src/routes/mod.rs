//! Through which directly called methods tests most likely reach a method that they do not call.
//!
//! A recording has no stacks. But it says which methods a test entered, and the class files say who may call whom. So
//! a route is a chain of possible calls through methods that the test entered, from one that it called itself. Of
//! several, the likeliest is short, and starts at a method that tests seldom call without reaching the goal.

mod graph;

use std::cmp::Reverse;
use std::collections::VecDeque;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::graph::Graph;
use crate::{Analysis, ClassBytes, DirectCalls, MethodId};

#[derive(Debug)]
pub struct Routes<'a> {
    analysis: &'a Analysis<'a>,
    calls: &'a DirectCalls<'a>,
    graph: Graph,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Route {
    /// The method that the tests call.
    pub from: MethodId,
    /// The methods between that one and the goal. `None` if the class files show no chain of calls, as when a library
    /// calls back: then the two only run together.
    pub via: Option<Vec<MethodId>>,
    /// The traces for which this start is the likeliest, ascending.
    pub traces: Vec<usize>,
}

/// What is left of a route's likelihood for each method in between.
const PER_STEP: f64 = 0.8;

impl<'a> Routes<'a> {
    /// `classes` are those of the analysis's [`crate::Input`].
    pub fn new(analysis: &'a Analysis<'a>, calls: &'a DirectCalls<'a>, classes: &[ClassBytes]) -> Self {
        Self { analysis, calls, graph: Graph::new(analysis, classes) }
    }

    /// The routes of some traces that entered `goal` without calling it. Chains come first, and the commonest of them.
    pub fn to(&self, goal: MethodId, traces: &[usize]) -> Vec<Route> {
        let chains: Vec<_> = traces.par_iter().map(|trace| self.chains(goal, *trace)).collect();
        let (mut shares, mut routes) = (FxHashMap::default(), FxHashMap::<_, Route>::default());
        for (&trace, chains) in traces.iter().zip(chains) {
            let mut starts: Vec<_> = chains.into_iter().map(|(from, via)| (from, Some(via))).collect();
            if starts.is_empty() {
                starts.extend(self.calls.methods_of(trace).iter().map(|from| (*from, None)));
            }
            let rated = starts.into_iter().map(|(from, via)| {
                let share = *shares.entry(from).or_insert_with(|| self.share_that_reaches(from, goal));
                (share * PER_STEP.powi(via.as_ref().map_or(0, Vec::len) as i32), from, via)
            });
            if let Some((_, from, via)) = rated.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1))) {
                let route = Route { from, via, traces: Vec::new() };
                routes.entry((from, route.via.is_some())).or_insert(route).traces.push(trace);
            }
        }
        let scopes = |route: &Route| route.traces.iter().flat_map(|it| self.analysis.traces.all[*it].scopes()).count();
        let mut routes: Vec<_> = routes.into_values().collect();
        routes.sort_by_cached_key(|route| (route.via.is_none(), Reverse(scopes(route)), route.from));
        routes
    }

    /// For each method that the trace calls, the shortest chain to the goal, if there is one.
    fn chains(&self, goal: MethodId, trace: usize) -> Vec<(MethodId, Vec<MethodId>)> {
        let Some(end) = self.graph.node_of(goal) else { return Vec::new() };
        let (mut next, mut pending, mut chains) =
            (FxHashMap::from_iter([(end, end)]), VecDeque::from([end]), Vec::new());
        while let Some(callee) = pending.pop_front() {
            for &caller in self.graph.callers(callee) {
                let visit = self.graph.method_of(caller).map(|id| (id, self.analysis[id].visit_by(trace)));
                if matches!(visit, Some((_, None))) || next.contains_key(&caller) {
                    continue;
                }
                next.insert(caller, callee);
                pending.push_back(caller);
                if let Some((from, _)) = visit.filter(|(_, visit)| visit.is_some_and(|it| it.is_direct())) {
                    let between = std::iter::successors(Some(callee), |it| Some(next[it])).take_while(|it| *it != end);
                    chains.push((from, between.filter_map(|node| self.graph.method_of(node)).collect()));
                }
            }
        }
        chains
    }

    /// Of the traces that call `from`. One is added to them, so that a single coincidence does not look certain.
    fn share_that_reaches(&self, from: MethodId, goal: MethodId) -> f64 {
        let callers = || self.analysis[from].visits.iter().filter(|visit| visit.is_direct());
        let both = callers().filter(|visit| self.analysis[goal].visit_by(visit.trace()).is_some());
        both.count() as f64 / (callers().count() + 1) as f64
    }
}
