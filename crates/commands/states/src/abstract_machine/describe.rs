//! Gives a graph its words: the labels of its states, and the calls and tests of its transitions.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use firsthand_testwriter::syntax::simple_name;
use rustc_hash::FxHashMap;

use super::graph::{Edge, Graph, Node};
use super::labels::FactTable;
use crate::abstraction::AbstractionFunction;
use crate::concrete::ConcreteMachine;
use crate::model::{Abstraction, Example, Fact, Machine, State, StateKind, TestName, Transition};

const MAX_EXAMPLES: usize = 12;

/// `test_names` are by the numbers that the steps have.
pub fn describe(graph: &Graph<'_>, concrete: &ConcreteMachine<'_>, test_names: &[TestName]) -> Machine {
    let nodes = ordered_nodes(graph);
    let transitions = transitions(graph, &nodes, concrete, test_names);
    let mut states = states(graph, &nodes);
    for transition in transitions.iter().filter(|transition| !transition.is_gap()) {
        states[transition.from].tested = true;
        states[transition.to].tested = true;
    }
    for position in 0..states.len() {
        states[position].name = one_line_name(&states[position], &states);
    }
    let function = graph.function;
    Machine {
        abstraction: function.abstraction,
        by: function.by.clone(),
        title: title(function),
        states,
        transitions,
        is_bucketed: graph.is_bucketed,
        states_cut: graph.states_cut,
        unplaced_calls: graph.unplaced_calls,
        observer_slots: function.observer_slots.clone(),
    }
}

fn title(function: &AbstractionFunction) -> String {
    let names = function.by.join(", ");
    match function.abstraction {
        Abstraction::Observers => names,
        Abstraction::Branches if names.is_empty() => "branches of all methods".to_owned(),
        Abstraction::Branches => format!("branches of {names}"),
        Abstraction::Fields if function.by.len() > 1 => format!("fields {names}"),
        Abstraction::Fields => format!("field {names}"),
    }
}

/// INIT, the normal states, and the exceptions. Each normal state is the one that most calls lead to from the one before it,
/// or else from any before it.
fn ordered_nodes<'a>(graph: &Graph<'a>) -> Vec<Node<'a>> {
    let calls_between = |sources: &[Node<'_>], target: Node<'_>| -> u64 {
        let edges = graph.edges.iter().filter(|(key, _)| sources.contains(&key.from) && key.to == target);
        edges.map(|(_, edge)| edge.times_tested + edge.transitions.len() as u64).sum()
    };
    let mut remaining = graph.nodes();
    let mut ordered = Vec::new();
    let mut next = Some(Node::Init);
    while let Some(last) = next {
        remaining.remove(&last);
        ordered.push(last);
        let normal = remaining.iter().copied().filter(|node| node.is_normal());
        next = normal.min_by_key(|node| Reverse((calls_between(&[last], *node), calls_between(&ordered, *node))));
    }
    ordered.extend(remaining);
    ordered
}

/// They have no names yet, and only INIT counts as tested.
fn states(graph: &Graph<'_>, nodes: &[Node<'_>]) -> Vec<State> {
    let state = |kind, label, facts| State { kind, label, name: String::new(), facts, tested: kind == StateKind::Init };
    let mut facts_by_state = Vec::new();
    for node in nodes {
        if let Node::Normal(abstract_state) = node {
            facts_by_state.push(graph.facts(*abstract_state));
        }
    }
    let table = FactTable::new(&facts_by_state);

    let mut states = vec![state(StateKind::Init, vec!["INIT".to_owned()], Vec::new())];
    for row in 0..facts_by_state.len() {
        states.push(state(StateKind::Normal, table.label(row), table.varying_facts(row)));
    }
    for node in nodes {
        if let Node::Exception(class) = *node {
            let fact = Fact { name: "exception".to_owned(), value: class.to_owned(), text: String::new() };
            states.push(state(StateKind::Exception, vec![simple_name(class).to_owned()], vec![fact]));
        }
    }
    states
}

/// Negations are left out if the rest tells the state from all others.
fn one_line_name(state: &State, all: &[State]) -> String {
    let positive: Vec<String> = state.label.iter().filter(|line| !line.starts_with('!')).cloned().collect();
    let matching = all.iter().filter(|other| positive.iter().all(|line| other.label.contains(line))).count();
    if matching == 1 { positive.join(", ") } else { state.label.join(", ") }
}

fn transitions(
    graph: &Graph<'_>,
    nodes: &[Node<'_>],
    concrete: &ConcreteMachine<'_>,
    test_names: &[TestName],
) -> Vec<Transition> {
    let position = |node: Node<'_>| nodes.iter().position(|other| *other == node).unwrap_or_default();
    let mut transitions = Vec::new();
    for (key, edge) in &graph.edges {
        let calls = examples(edge, concrete);
        let steps = edge.transitions.iter().filter_map(|transition| concrete.steps.get(*transition));
        let tests: BTreeSet<&TestName> = steps.flat_map(|step| &step.tests).map(|test| &test_names[*test]).collect();
        let witnesses = if edge.times_tested == 0 { simplest_first(edge, concrete) } else { Vec::new() };
        let path = witnesses.first().and_then(|witness| concrete.path_through(*witness)).unwrap_or_default();
        transitions.push(Transition {
            from: position(key.from),
            to: position(key.to),
            method: concrete.methods.values[key.method].clone(),
            count: edge.times_tested,
            nondeterministic: edge.is_nondeterministic,
            distinct_calls: calls.len(),
            calls: calls.into_iter().take(MAX_EXAMPLES).collect(),
            distinct_tests: tests.len(),
            tests: tests.into_iter().take(MAX_EXAMPLES).cloned().collect(),
            path: path.into_iter().map(|call| concrete.calls[call].to_string()).collect(),
            new_test: None,
            witnesses,
        });
    }
    transitions.sort_by_cached_key(|transition| (transition.from, transition.to, transition.method.clone()));
    transitions
}

/// The commonest first. An edge that tests take shows only their calls.
fn examples(edge: &Edge, concrete: &ConcreteMachine<'_>) -> Vec<Example> {
    // By numbers first, so that each call is put into words once.
    let mut counts = FxHashMap::<_, u64>::default();
    for &position in &edge.transitions {
        if edge.times_tested == 0 || position < concrete.steps.len() {
            let transition = concrete.transitions[position];
            *counts.entry((transition.call, transition.outcome)).or_default() += concrete.times_tested(position);
        }
    }
    let mut counts_by_text = BTreeMap::<_, u64>::new();
    for ((call, outcome), count) in counts {
        let text = (concrete.calls[call].to_string(), concrete.outcomes.values[outcome].to_string());
        *counts_by_text.entry(text).or_default() += count;
    }
    let mut examples: Vec<Example> =
        counts_by_text.into_iter().map(|((call, result), count)| Example { call, result, count }).collect();
    examples.sort_by_key(|example| (Reverse(example.count), example.call.len()));
    examples
}

fn simplest_first(edge: &Edge, concrete: &ConcreteMachine<'_>) -> Vec<usize> {
    let mut transitions = edge.transitions.clone();
    transitions.sort_by_cached_key(|transition| concrete.cost(&concrete.path_through(*transition).unwrap_or_default()));
    transitions
}
