//! Folds the space into the abstract machine of one lens.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use firsthand_sequences::Outcome;
use firsthand_testwriter::syntax::simple_name;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::lens::{Column, Lens};
use crate::space::{Move, Numbered, Space};
use crate::{Abstraction, Example, Fact, Machine, State, StateKind, TestName, Transition, Wishes};

/// With more values than this, a dimension is put into buckets.
const MAX_VALUES: usize = 6;
const MAX_LABEL_LINES: usize = 4;
const MAX_EXAMPLES: usize = 12;

/// A machine without words, which is enough to rank it.
#[derive(Debug)]
pub struct Outline<'a> {
    pub lens: &'a Lens,
    columns: Vec<&'a Column>,
    /// For each concrete state, its abstract one.
    pub of_state: Vec<Option<usize>>,
    /// For each abstract state, the position of its value in each column.
    values: Vec<Vec<u32>>,
    /// By the ends and the method.
    pub edges: BTreeMap<(Node<'a>, usize, Node<'a>), Edge>,
    pub is_bucketed: bool,
    pub states_cut: usize,
    pub unplaced_calls: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node<'a> {
    Init,
    Normal(usize),
    Exception(&'a str),
}

#[derive(Debug, Default)]
pub struct Edge {
    moves: Vec<u32>,
    /// How often tests took it.
    pub count: u64,
    pub is_nondeterministic: bool,
}

impl<'a> Outline<'a> {
    /// Buckets are tried before states are cut.
    pub fn new(space: &'a Space<'_>, lens: &'a Lens, wishes: &Wishes) -> Self {
        let mut outline = Self::with(space, lens, if wishes.is_exact { usize::MAX } else { MAX_VALUES });
        if outline.nodes().len() > wishes.max_states
            && !wishes.is_exact
            && lens.dimensions.iter().any(|it| it.coarse.is_some())
        {
            outline = Self::with(space, lens, 0);
        }
        outline.cut_to(wishes.max_states);
        outline
    }

    fn with(space: &'a Space<'_>, lens: &'a Lens, max_values: usize) -> Self {
        let coarse = |it: &'a crate::lens::Dimension| it.coarse.as_ref().filter(|_| it.exact.values.len() > max_values);
        let columns: Vec<_> = lens.dimensions.iter().map(|it| coarse(it).unwrap_or(&it.exact)).collect();
        let is_bucketed = lens
            .dimensions
            .iter()
            .any(|it| coarse(it).is_some_and(|coarse| coarse.values.len() < it.exact.values.len()));
        // What can be read in no state says nothing of any.
        let columns: Vec<_> = columns.into_iter().filter(|column| !column.values.is_empty()).collect();
        let mut values = Numbered::default();
        let key = |state: usize| columns.iter().map(|column| column.of_state[state]).collect::<Option<Vec<_>>>();
        let of_state: Vec<_> =
            (0..space.states.len()).map(|state| Some(values.number(key(state).filter(|it| !it.is_empty())?))).collect();

        let (mut edges, mut unplaced_calls) = (FxHashMap::<_, Edge>::default(), 0);
        let (mut targets, mut forks) = (FxHashMap::default(), FxHashSet::default());
        for (at, &Move { from, call, outcome, to }) in space.moves.iter().enumerate() {
            let (Some(method), count) = (space.method_of[call], space.steps.get(at).map_or(0, |step| step.count))
            else {
                continue;
            };
            let source = from.map_or(Some(Node::Init), |state| of_state[state].map(Node::Normal));
            let target = match &space.outcomes.items[outcome] {
                Outcome::Threw(class) => Some(Node::Exception(class)),
                _ => to.and_then(|state| of_state[state]).map(Node::Normal),
            };
            let Some((source, target)) = source.zip(target) else {
                unplaced_calls += count;
                continue;
            };
            let edge = edges.entry((source, method, target)).or_default();
            edge.moves.push(at as u32);
            edge.count += count;
            // Calls whose arguments we cannot see into may only seem to be the same.
            if *targets.entry((source, call)).or_insert(target) != target && space.calls[call].is_replayable() {
                forks.insert((source, call));
            }
        }
        for ((source, ..), edge) in edges.iter_mut().filter(|_| !forks.is_empty()) {
            edge.is_nondeterministic =
                edge.moves.iter().any(|at| forks.contains(&(*source, space.moves[*at as usize].call)));
        }
        Self {
            lens,
            columns,
            of_state,
            values: values.items,
            edges: edges.into_iter().collect(),
            is_bucketed,
            states_cut: 0,
            unplaced_calls,
        }
    }

    pub fn nodes(&self) -> BTreeSet<Node<'a>> {
        self.edges.keys().flat_map(|(from, _, to)| [*from, *to]).chain([Node::Init]).collect()
    }

    fn cut_to(&mut self, max_states: usize) {
        let mut traffic = BTreeMap::<Node<'a>, (u64, usize)>::new();
        for (&(from, _, to), edge) in &self.edges {
            for node in [from, to].into_iter().filter(|node| *node != Node::Init) {
                let (count, moves) = traffic.entry(node).or_default();
                (*count, *moves) = (*count + edge.count, *moves + edge.moves.len());
            }
        }
        let mut nodes: Vec<_> = traffic.keys().copied().collect();
        nodes.sort_by_key(|node| Reverse(traffic[node]));
        let cut: BTreeSet<_> = nodes.into_iter().skip(max_states - 1).collect();
        self.edges.retain(|(from, _, to), _| !cut.contains(from) && !cut.contains(to));
        self.states_cut = cut.len();
    }

    pub fn machine(&self, space: &Space<'_>, tests: &[TestName]) -> Machine {
        let (order, lens) = (self.order(), self.lens);
        let position = |node: Node<'_>| order.iter().position(|it| *it == node).unwrap_or_default();
        let transitions = self.edges.iter().map(|(&(from, method, to), edge)| Transition {
            from: position(from),
            to: position(to),
            ..transition(space, &space.methods.items[method], edge, tests)
        });
        let mut transitions: Vec<_> = transitions.collect();
        transitions.sort_by(|one, other| (one.from, one.to, &one.method).cmp(&(other.from, other.to, &other.method)));

        let normal =
            order.iter().filter_map(|node| if let Node::Normal(at) = node { Some(self.facts(*at)) } else { None });
        let mut described = described(normal.collect()).into_iter();
        let state = |(at, node): (usize, &Node<'_>)| {
            let (kind, (label, facts)) = match node {
                Node::Init => (StateKind::Init, (vec!["INIT".to_owned()], Vec::new())),
                Node::Normal(_) => (StateKind::Normal, described.next().unwrap_or_default()),
                Node::Exception(class) => {
                    let fact = Fact { name: "exception".to_owned(), value: (*class).to_owned(), text: String::new() };
                    (StateKind::Exception, (vec![simple_name(class).to_owned()], vec![fact]))
                }
            };
            let tested = at == 0 || transitions.iter().any(|it| !it.is_gap() && (it.to == at || it.from == at));
            State { kind, label, name: String::new(), facts, tested }
        };
        let mut states: Vec<_> = order.iter().enumerate().map(state).collect();
        for at in 0..states.len() {
            let holding: Vec<_> = states[at].label.iter().filter(|line| !line.starts_with('!')).cloned().collect();
            let is_enough = states.iter().filter(|it| holding.iter().all(|line| it.label.contains(line))).count() == 1;
            states[at].name = if is_enough { &holding } else { &states[at].label }.join(", ");
        }
        let by = lens.by.join(", ");
        Machine {
            abstraction: lens.abstraction,
            by: lens.by.clone(),
            title: match lens.abstraction {
                Abstraction::Observers => by,
                Abstraction::Branches => format!("branches of {}", if by.is_empty() { "all methods" } else { &by }),
                Abstraction::Fields => format!("field{} {by}", if lens.by.len() > 1 { "s" } else { "" }),
            },
            states,
            transitions,
            is_bucketed: self.is_bucketed,
            states_cut: self.states_cut,
            unplaced_calls: self.unplaced_calls,
            observers: lens.slots.clone(),
        }
    }

    /// Each normal state is the one that most moves lead to from the one before it, or else from any before it.
    fn order(&self) -> Vec<Node<'a>> {
        let (mut open, exceptions): (Vec<_>, Vec<_>) =
            self.nodes().into_iter().skip(1).partition(|it| matches!(it, Node::Normal(_)));
        let mut order = vec![Node::Init];
        while !open.is_empty() {
            let flow = |from: &[Node<'_>], to: Node<'_>| -> u64 {
                let edges = self.edges.iter().filter(|(key, _)| from.contains(&key.0) && key.2 == to);
                edges.map(|(_, edge)| edge.count + edge.moves.len() as u64).sum()
            };
            let next = (0..open.len())
                .min_by_key(|at| Reverse((flow(&order[order.len() - 1..], open[*at]), flow(&order, open[*at]))));
            order.push(open.remove(next.unwrap_or_default()));
        }
        [order, exceptions].concat()
    }

    fn facts(&self, state: usize) -> Vec<&'a Fact> {
        self.columns
            .iter()
            .zip(&self.values[state])
            .flat_map(|(column, value)| &column.values[*value as usize])
            .collect()
    }
}

/// For each state its label, and the facts in which the states differ. Where those are too many for a label, it gets the
/// ones that tell most states apart.
fn described(states: Vec<Vec<&Fact>>) -> Vec<(Vec<String>, Vec<Fact>)> {
    let mut names = Numbered::default();
    let states: Vec<BTreeMap<usize, &Fact>> =
        states.iter().map(|facts| facts.iter().map(|it| (names.number(&*it.name), *it)).collect()).collect();
    let value = |state: usize, name: usize| states[state].get(&name).map(|fact| &*fact.value);
    let split = |by: &[usize], among: &[usize]| {
        FxHashSet::from_iter(among.iter().map(|state| Vec::from_iter(by.iter().map(|name| value(*state, *name))))).len()
    };
    let all: Vec<_> = (0..states.len()).collect();
    let varying: Vec<_> =
        (0..names.items.len()).filter(|name| states.len() == 1 || split(&[*name], &all) > 1).collect();
    let label = |state: usize| -> Vec<String> {
        let own = || varying.iter().copied().filter(|name| value(state, *name).is_some());
        let mut shown: Vec<_> = own().collect();
        if shown.len() > MAX_LABEL_LINES {
            let mut rivals: Vec<_> = all.iter().copied().filter(|other| *other != state).collect();
            let beaten = |rivals: &[usize], name: usize| {
                rivals.iter().filter(|it| value(**it, name) != value(state, name)).count()
            };
            shown.clear();
            while let Some(best) = own()
                .filter(|it| beaten(&rivals, *it) > 0)
                .min_by_key(|it| (Reverse(beaten(&rivals, *it)), states[state][it].text.len()))
            {
                rivals.retain(|other| value(*other, best) == value(state, best));
                shown.push(best);
            }
            shown.sort_unstable();
        }
        let mut lines: Vec<_> = shown.iter().map(|name| states[state][name].text.clone()).collect();
        if lines.len() > MAX_LABEL_LINES {
            lines.splice(MAX_LABEL_LINES.., ["…".to_owned()]);
        }
        if lines.is_empty() {
            vec![if states.len() == 1 { "any state" } else { "otherwise" }.to_owned()]
        } else {
            lines
        }
    };
    let facts =
        |state: usize| varying.iter().filter_map(|name| states[state].get(name)).map(|it| (*it).clone()).collect();
    all.iter().map(|state| (label(*state), facts(*state))).collect()
}

fn transition(space: &Space<'_>, method: &str, edge: &Edge, names: &[TestName]) -> Transition {
    let mut moves: Vec<_> =
        edge.moves.iter().map(|at| *at as usize).filter(|at| edge.count == 0 || *at < space.steps.len()).collect();
    let (mut counts, mut tests) = (FxHashMap::<_, u64>::default(), BTreeSet::new());
    for &at in &moves {
        let (Move { call, outcome, .. }, step) = (space.moves[at], space.steps.get(at));
        *counts.entry((call, outcome)).or_default() += step.map_or(0, |step| step.count);
        tests.extend(step.into_iter().flat_map(|step| &step.tests).map(|test| &names[*test]));
    }
    let mut examples = BTreeMap::<_, u64>::new();
    for ((call, outcome), count) in counts {
        *examples.entry((space.calls[call].to_string(), space.outcomes.items[outcome].to_string())).or_default() +=
            count;
    }
    let mut calls: Vec<_> =
        examples.into_iter().map(|((call, result), count)| Example { call, result, count }).collect();
    calls.sort_by_key(|it| (Reverse(it.count), it.call.len()));

    let path_of = |at: usize| space.path_through(at).unwrap_or_default();
    moves.retain(|_| edge.count == 0);
    moves.sort_by_cached_key(|at| (space.cost(&path_of(*at)), *at));
    Transition {
        from: 0,
        to: 0,
        method: method.to_owned(),
        count: edge.count,
        nondeterministic: edge.is_nondeterministic,
        distinct_calls: calls.len(),
        calls: calls.into_iter().take(MAX_EXAMPLES).collect(),
        distinct_tests: tests.len(),
        tests: tests.into_iter().take(MAX_EXAMPLES).cloned().collect(),
        path: moves.first().into_iter().flat_map(|at| path_of(*at)).map(|call| space.calls[call].to_string()).collect(),
        new_test: None,
        moves,
    }
}
