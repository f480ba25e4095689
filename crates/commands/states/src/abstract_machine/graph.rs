//! Maps the concrete states and transitions to abstract ones.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use firsthand_sequences::Outcome;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::abstraction::{AbstractionFunction, Partition, values_of_state};
use crate::concrete::{ConcreteMachine, ConcreteTransition};
use crate::interner::Interner;
use crate::model::Fact;
use crate::options::Options;

/// With more values than this, a dimension is put into buckets.
const MAX_EXACT_VALUES: usize = 6;

#[derive(Debug)]
pub struct Graph<'a> {
    pub function: &'a AbstractionFunction,
    partitions: Vec<&'a Partition>,
    /// For each concrete state, its abstract one.
    pub abstract_state_of: Vec<Option<usize>>,
    /// For each abstract state, the position of its value in each partition.
    values: Vec<Vec<usize>>,
    pub edges: BTreeMap<EdgeKey<'a>, Edge>,
    pub is_bucketed: bool,
    pub states_cut: usize,
    /// The tests' calls from or to a state whose abstract state is not known.
    pub unplaced_calls: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node<'a> {
    Init,
    Normal(usize),
    Exception(&'a str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EdgeKey<'a> {
    pub from: Node<'a>,
    /// A position in [`ConcreteMachine::methods`].
    pub method: usize,
    pub to: Node<'a>,
}

#[derive(Debug, Default)]
pub struct Edge {
    /// The concrete transitions that it stands for.
    pub transitions: Vec<usize>,
    pub times_tested: u64,
    pub is_nondeterministic: bool,
}

/// How busy a state is. Tests weigh more than trials.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Usage {
    times_tested: u64,
    transitions: usize,
}

impl<'a> Graph<'a> {
    /// If there are too many states, buckets are tried before states are cut.
    pub fn new(concrete: &'a ConcreteMachine<'_>, function: &'a AbstractionFunction, options: &Options) -> Self {
        let max_states = options.limits.max_states;
        let is_exact = options.machines.exact;
        let mut graph = Self::build(concrete, function, if is_exact { usize::MAX } else { MAX_EXACT_VALUES });
        let has_buckets = !is_exact && function.dimensions.iter().any(|dimension| dimension.bucketed.is_some());
        if has_buckets && graph.nodes().len() > max_states {
            graph = Self::build(concrete, function, 0);
        }
        graph.cut_to(max_states);
        graph
    }

    fn build(concrete: &'a ConcreteMachine<'_>, function: &'a AbstractionFunction, max_exact_values: usize) -> Self {
        let mut partitions = Vec::new();
        let mut is_bucketed = false;
        for dimension in &function.dimensions {
            let exact = &dimension.exact;
            let partition = match &dimension.bucketed {
                Some(bucketed) if exact.values.len() > max_exact_values => bucketed,
                _ => exact,
            };
            is_bucketed |= partition.values.len() < exact.values.len();
            // What can be read in no state says nothing of any.
            if !partition.values.is_empty() {
                partitions.push(partition);
            }
        }

        let mut abstract_states = Interner::default();
        let mut abstract_state_of = Vec::new();
        for state in 0..concrete.states.len() {
            let values = values_of_state(&partitions, state).filter(|values| !values.is_empty());
            abstract_state_of.push(values.map(|values| abstract_states.intern(values)));
        }
        let mut graph = Self {
            function,
            partitions,
            abstract_state_of,
            values: abstract_states.values,
            edges: BTreeMap::new(),
            is_bucketed,
            states_cut: 0,
            unplaced_calls: 0,
        };
        graph.add_edges(concrete);
        graph
    }

    fn add_edges(&mut self, concrete: &'a ConcreteMachine<'_>) {
        // A hash map is faster for the many transitions.
        let mut edges = FxHashMap::<EdgeKey<'a>, Edge>::default();
        // Both by an abstract state and a call.
        let mut first_targets = FxHashMap::default();
        let mut nondeterministic = FxHashSet::default();
        for (position, transition) in concrete.transitions.iter().enumerate() {
            let call = transition.call;
            let Some(method) = concrete.method_of_call[call] else { continue };
            let Some(key) = self.key_of(transition, method, concrete) else {
                self.unplaced_calls += concrete.times_tested(position);
                continue;
            };
            let edge = edges.entry(key).or_default();
            edge.transitions.push(position);
            edge.times_tested += concrete.times_tested(position);
            let first_target = *first_targets.entry((key.from, call)).or_insert(key.to);
            // Calls whose arguments we cannot see into may only seem to be the same.
            if first_target != key.to && concrete.calls[call].is_replayable() {
                nondeterministic.insert((key.from, call));
            }
        }
        for (key, edge) in &mut edges {
            let mut calls = edge.transitions.iter().map(|transition| concrete.transitions[*transition].call);
            edge.is_nondeterministic = calls.any(|call| nondeterministic.contains(&(key.from, call)));
        }
        self.edges = edges.into_iter().collect();
    }

    /// `None` if the abstract state of one of its ends is not known.
    fn key_of(
        &self,
        transition: &ConcreteTransition,
        method: usize,
        concrete: &'a ConcreteMachine<'_>,
    ) -> Option<EdgeKey<'a>> {
        let from = match transition.from {
            Some(state) => Node::Normal(self.abstract_state_of[state]?),
            None => Node::Init,
        };
        let to = match &concrete.outcomes.values[transition.outcome] {
            Outcome::Threw(class) => Node::Exception(class),
            _ => Node::Normal(self.abstract_state_of[transition.to?]?),
        };
        Some(EdgeKey { from, method, to })
    }

    /// Keeps INIT and the busiest other states.
    fn cut_to(&mut self, max_states: usize) {
        let mut usages = BTreeMap::<Node<'a>, Usage>::new();
        for (key, edge) in &self.edges {
            for node in [key.from, key.to] {
                let usage = usages.entry(node).or_default();
                usage.times_tested += edge.times_tested;
                usage.transitions += edge.transitions.len();
            }
        }
        usages.remove(&Node::Init);
        let mut busiest_first: Vec<Node<'a>> = usages.keys().copied().collect();
        busiest_first.sort_by_key(|node| Reverse(usages[node]));
        let cut: BTreeSet<Node<'a>> = busiest_first.into_iter().skip(max_states - 1).collect();
        self.edges.retain(|key, _| !cut.contains(&key.from) && !cut.contains(&key.to));
        self.states_cut = cut.len();
    }

    pub fn nodes(&self) -> BTreeSet<Node<'a>> {
        let mut nodes = BTreeSet::from([Node::Init]);
        for key in self.edges.keys() {
            nodes.extend([key.from, key.to]);
        }
        nodes
    }

    /// All that holds in an abstract state.
    pub fn facts(&self, state: usize) -> Vec<&'a Fact> {
        let values = self.partitions.iter().zip(&self.values[state]);
        values.flat_map(|(partition, value)| &partition.values[*value]).collect()
    }
}

impl Node<'_> {
    pub fn is_normal(self) -> bool {
        matches!(self, Self::Normal(_))
    }
}
