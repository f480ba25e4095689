//! Through which directly called methods tests most likely reach a method that they do not call.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::chains::Chains;
use crate::{Analysis, DirectCalls, MethodId};

#[derive(Debug)]
pub struct Routes<'a> {
    analysis: &'a Analysis<'a>,
    calls: &'a DirectCalls<'a>,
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

impl<'a> Routes<'a> {
    pub fn new(analysis: &'a Analysis<'a>, calls: &'a DirectCalls<'a>) -> Self {
        Self { analysis, calls }
    }

    /// The routes of some traces that entered `goal` without calling it. Chains come first, and the commonest of them.
    pub fn to(&self, goal: MethodId, traces: &[usize]) -> Vec<Route> {
        let new_chains = || Chains::to(goal, &self.analysis.classes, &self.analysis.call_graph);
        let likeliest: Vec<_> =
            traces.par_iter().map_init(new_chains, |chains, trace| self.likeliest(chains, *trace)).collect();
        let mut routes = FxHashMap::<_, Route>::default();
        for (&trace, route) in traces.iter().zip(likeliest) {
            if let Some(route) = route {
                routes.entry((route.from, route.via.is_some())).or_insert(route).traces.push(trace);
            }
        }
        let all_traces = &self.analysis.traces.all;
        let scopes = |route: &Route| route.traces.iter().flat_map(|trace| all_traces[*trace].scopes()).count();
        let mut routes: Vec<_> = routes.into_values().collect();
        routes.sort_by_cached_key(|route| (route.via.is_none(), Reverse(scopes(route)), route.from));
        routes
    }

    fn likeliest(&self, chains: &mut Chains<'_>, trace: usize) -> Option<Route> {
        if let Some(chain) = chains.likeliest_in(trace) {
            return Some(Route { from: chain.from, via: Some(chain.via), traces: Vec::new() });
        }
        // Of equals, the last one is taken.
        let called = self.calls.methods_of(trace).iter().copied().rev();
        let from = called.max_by(|a, b| chains.share_that_reaches(*a).total_cmp(&chains.share_that_reaches(*b)))?;
        Some(Route { from, via: None, traces: Vec::new() })
    }
}
