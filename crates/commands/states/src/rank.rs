//! Puts a class's small, telling machines first.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::abstract_machine::{Graph, Node, describe};
use crate::abstraction::{AbstractionFunction, Basis};
use crate::concrete::ConcreteMachine;
use crate::interner::Interner;
use crate::model::{Abstraction, Machine, TestName};
use crate::options::Options;

/// A machine with so many normal states is easiest to take in.
const BEST_SIZE: usize = 3;
/// For a machine that sorts the concrete states just as a better one does.
const REPETITION_PENALTY: i64 = 45;
const CUT_PENALTY: i64 = 40;
const PROTOCOL_BONUS: i64 = 12;

/// The user's own are all kept, in their order.
pub fn best_machines(
    concrete: &ConcreteMachine<'_>,
    functions: &[AbstractionFunction],
    tests: &[TestName],
    options: &Options,
) -> BestMachines {
    let mut candidates: Vec<Candidate<'_>> =
        functions.par_iter().filter_map(|function| Candidate::new(concrete, function, options)).collect();
    candidates.sort_by_key(|candidate| Reverse(candidate.score));
    penalize_repetitions(&mut candidates);
    candidates.sort_by_key(|candidate| Reverse(candidate.score));

    let has_chosen = functions.iter().any(|function| function.basis == Basis::Chosen);
    let limit = if has_chosen { usize::MAX } else { options.limits.max_machines };
    // The graphs are built anew, since keeping those of all candidates would take much memory.
    let machine = |position: &usize| {
        let graph = Graph::new(concrete, candidates[*position].function, options);
        describe(&graph, concrete, tests)
    };
    let machines: Vec<Machine> = positions_to_keep(&candidates, limit).par_iter().map(machine).collect();
    BestMachines { left_out: candidates.len() - machines.len(), machines }
}

#[derive(Debug)]
pub struct BestMachines {
    pub machines: Vec<Machine>,
    /// How many more there are.
    pub left_out: usize,
}

struct Candidate<'f> {
    function: &'f AbstractionFunction,
    score: i64,
    /// For each replayed concrete state, a number that it shares with those of the same abstract state.
    partition: Vec<usize>,
}

impl<'f> Candidate<'f> {
    /// `None` if its machine says nothing, unless the user has asked for it.
    fn new(concrete: &ConcreteMachine<'_>, function: &'f AbstractionFunction, options: &Options) -> Option<Self> {
        if function.basis == Basis::Chosen {
            return Some(Self { function, score: 0, partition: Vec::new() });
        }
        if !function.dimensions.iter().any(|dimension| dimension.exact.values.len() > 1) {
            return None;
        }
        let graph = Graph::new(concrete, function, options);
        let has_replays = concrete.states.iter().any(|state| state.is_replayed());
        let mut numbers = Interner::default();
        let mut partition = Vec::new();
        for (abstract_state, state) in graph.abstract_state_of.iter().zip(&concrete.states) {
            if state.is_replayed() || !has_replays {
                partition.push(numbers.intern(*abstract_state));
            }
        }
        Some(Self { function, score: score(concrete, &graph)?, partition })
    }
}

/// The best candidate comes first.
fn penalize_repetitions(candidates: &mut [Candidate<'_>]) {
    let mut partitions = FxHashSet::default();
    for candidate in candidates.iter_mut().filter(|candidate| candidate.function.basis != Basis::Chosen) {
        if !partitions.insert(std::mem::take(&mut candidate.partition)) {
            candidate.score -= REPETITION_PENALTY;
        }
    }
}

/// Whatever the limit cuts, each abstraction keeps its best, and the branches keep the paper's own machine.
fn positions_to_keep(candidates: &[Candidate<'_>], limit: usize) -> Vec<usize> {
    if candidates.is_empty() {
        return Vec::new();
    }
    let mut by_priority = vec![0];
    for abstraction in [Abstraction::Observers, Abstraction::Fields, Abstraction::Branches] {
        by_priority.extend(candidates.iter().position(|candidate| candidate.function.abstraction == abstraction));
    }
    by_priority.extend(candidates.iter().position(|candidate| candidate.function.by.is_empty()));
    by_priority.extend(0..candidates.len());

    let mut seen = FxHashSet::default();
    by_priority.retain(|position| seen.insert(*position));
    by_priority.truncate(limit);
    by_priority.sort_unstable();
    by_priority
}

/// `None` if no call leads from one normal state to another.
fn score(concrete: &ConcreteMachine<'_>, graph: &Graph<'_>) -> Option<i64> {
    let mut changes = 0;
    let mut nondeterministic_changes = 0;
    for (key, edge) in &graph.edges {
        if key.from != Node::Init && key.from != key.to && key.to.is_normal() {
            changes += 1;
            nondeterministic_changes += i64::from(edge.is_nondeterministic);
        }
    }
    if changes == 0 {
        return None;
    }
    let size = graph.nodes().iter().filter(|node| node.is_normal()).count();
    let nondeterministic_percent = nondeterministic_changes * 100 / changes;

    let mut score = base_score(graph.function.basis);
    if shows_protocol(graph) {
        score += PROTOCOL_BONUS;
    }
    if graph.states_cut > 0 {
        score -= CUT_PENALTY;
    }
    score -= 3 * size.abs_diff(BEST_SIZE) as i64;
    score -= nondeterministic_percent / 8;
    score -= (changes / 8).min(12);
    score -= (50 * graph.unplaced_calls / concrete.test_call_count().max(1)) as i64;
    Some(score)
}

fn base_score(basis: Basis) -> i64 {
    match basis {
        Basis::Chosen | Basis::AllFlags => 120,
        Basis::Flag => 90,
        Basis::FlagField => 70,
        Basis::Query => 65,
        Basis::Field => 50,
        Basis::Other => 40,
    }
}

/// A state in which a method always throws, while it works in others, is a rule of the class's protocol.
fn shows_protocol(graph: &Graph<'_>) -> bool {
    let calls = || graph.edges.keys().filter(|key| key.from != Node::Init);
    calls().any(|call| {
        let returning = || calls().filter(|other| other.method == call.method && other.to.is_normal());
        returning().next().is_some() && returning().all(|other| other.from != call.from)
    })
}
