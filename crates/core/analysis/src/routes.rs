//! Through which directly called methods tests most likely reach a method that they do not call.
//!
//! A recording has no stacks. But it says which methods a test entered, and the class files say who may call whom. So
//! a route is a chain of possible calls through methods that the test entered, from one that it called itself. Of
//! several, the likeliest is short, and starts at a method that tests seldom call without reaching the goal.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::iter::successors;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::call_graph::CallGraph;
use crate::{Analysis, DirectCalls, MethodId, Visit};

#[derive(Debug)]
pub struct Routes<'a> {
    analysis: &'a Analysis<'a>,
    calls: &'a DirectCalls<'a>,
    graph: &'a CallGraph,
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

impl Route {
    fn new(from: MethodId, via: Option<Vec<MethodId>>) -> Self {
        Self { from, via, traces: Vec::new() }
    }
}

struct RatedRoute {
    route: Route,
    likelihood: f64,
}

/// What is left of a route's likelihood for each method in between.
const PER_STEP: f64 = 0.8;

impl<'a> Routes<'a> {
    pub fn new(analysis: &'a Analysis<'a>, calls: &'a DirectCalls<'a>) -> Self {
        Self { analysis, calls, graph: &analysis.call_graph }
    }

    /// The routes of some traces that entered `goal` without calling it. Chains come first, and the commonest of them.
    pub fn to(&self, goal: MethodId, traces: &[usize]) -> Vec<Route> {
        let chains: Vec<_> = traces.par_iter().map(|trace| self.chains(goal, *trace)).collect();
        let mut shares = FxHashMap::default();
        let mut routes = FxHashMap::<_, Route>::default();
        for (&trace, mut candidates) in traces.iter().zip(chains) {
            if candidates.is_empty() {
                candidates.extend(self.calls.methods_of(trace).iter().map(|from| Route::new(*from, None)));
            }
            if let Some(route) = self.likeliest(candidates, goal, &mut shares) {
                routes.entry((route.from, route.via.is_some())).or_insert(route).traces.push(trace);
            }
        }
        let all_traces = &self.analysis.traces.all;
        let scopes = |route: &Route| route.traces.iter().flat_map(|trace| all_traces[*trace].scopes()).count();
        let mut routes: Vec<_> = routes.into_values().collect();
        routes.sort_by_cached_key(|route| (route.via.is_none(), Reverse(scopes(route)), route.from));
        routes
    }

    /// `shares` keeps the results of [`Self::share_that_reaches`] for this goal.
    fn likeliest(&self, routes: Vec<Route>, goal: MethodId, shares: &mut FxHashMap<MethodId, f64>) -> Option<Route> {
        let rated = routes.into_iter().map(|route| {
            let share = *shares.entry(route.from).or_insert_with(|| self.share_that_reaches(route.from, goal));
            let steps = route.via.as_ref().map_or(0, Vec::len);
            RatedRoute { likelihood: share * PER_STEP.powi(steps as i32), route }
        });
        let best = rated.max_by(|a, b| a.likelihood.total_cmp(&b.likelihood).then(b.route.from.cmp(&a.route.from)))?;
        Some(best.route)
    }

    /// For each method that the trace calls, the shortest chain to the goal, if there is one.
    fn chains(&self, goal: MethodId, trace: usize) -> Vec<Route> {
        let Some(end) = self.graph.node_of(goal) else { return Vec::new() };
        // For each node that was found, the next one on the way to the goal.
        let mut next = FxHashMap::from_iter([(end, end)]);
        let mut pending = VecDeque::from([end]);
        let mut chains = Vec::new();
        while let Some(callee) = pending.pop_front() {
            for &caller in self.graph.callers(callee) {
                let method = self.graph.method_of(caller);
                let visit = method.and_then(|id| self.analysis[id].visit_by(trace));
                if (method.is_some() && visit.is_none()) || next.contains_key(&caller) {
                    continue;
                }
                next.insert(caller, callee);
                pending.push_back(caller);
                if let Some(from) = method
                    && visit.is_some_and(Visit::is_direct)
                {
                    let between = successors(Some(callee), |node| Some(next[node])).take_while(|node| *node != end);
                    chains
                        .push(Route::new(from, Some(between.filter_map(|node| self.graph.method_of(node)).collect())));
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
