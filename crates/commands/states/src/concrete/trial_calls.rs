//! Chooses the calls that are tried on every state. Tests can make thousands, so those that differ most are taken.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use firsthand_report::count;
use firsthand_sequences::{Call, Member, RecordedStep, StateId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::machine::ConcreteMachine;
use super::values::{argument_cost, outcome_kind};
use crate::member_names::has_result;
use crate::options::MachineOptions;

/// Of the calls with arguments. Each method has at least one.
const MAX_CALLS: usize = 72;
/// An argument that takes more calls to build is left unmade.
const MAX_CALLS_TO_BUILD: usize = 25;
const QUERY_PREFIXES: [&str; 4] = ["is", "has", "can", "get"];
const QUERY_NAMES: [&str; 4] = ["size", "length", "count", "peek"];

pub fn choose(machine: &mut ConcreteMachine<'_>, options: &MachineOptions) {
    add_calls_with_arguments(machine, options);
    add_calls_without_arguments(machine, options);

    // What the user has ruled out is not called at all.
    let subject = machine.subject;
    machine.trial_calls.retain(|call| {
        let member = &machine.calls[*call].member;
        let only_looks = member.parameters().is_empty()
            && (subject.pure_observers.contains(&member.name) || sounds_like_query(member));
        let is_transition = options.generates() && options.shows_as_transition(member);
        is_transition || only_looks || options.observes(member)
    });
    for observer in &subject.external_observers {
        add(machine, observer.call.clone());
    }
    machine.trial_calls.sort_by_key(|call| &machine.calls[*call]);
    machine.trial_calls.dedup();
}

/// The methods take turns, each with its best calls first.
fn add_calls_with_arguments(machine: &mut ConcreteMachine<'_>, options: &MachineOptions) {
    let by_method = ranked_calls_by_method(machine);
    machine.trial_calls = interleaved(&by_method);
    let total = machine.trial_calls.len();
    machine.trial_calls.truncate(MAX_CALLS.max(by_method.len()));

    let tried = machine.trial_calls.len();
    if total > tried && options.generates() && options.methods.is_empty() {
        let all = count(total, "different call");
        machine.notes.push(format!("Of the tests' {all} with arguments, {tried} are tried on each state."));
    }
}

/// Those that a test makes, and those that are safe to make although none does.
fn add_calls_without_arguments(machine: &mut ConcreteMachine<'_>, options: &MachineOptions) {
    let subject = machine.subject;
    for method in subject.members().filter(|method| method.parameters().is_empty()) {
        let is_pure = subject.pure_observers.contains(&method.name);
        let is_safe = is_pure || options.observes(method) || sounds_like_query(method);
        let call = Call::on_first(subject.as_called(method), Vec::new());
        if is_safe || machine.calls.contains(&call) {
            let position = add(machine, call);
            if is_pure {
                machine.pure_observer_calls.push(position);
            }
        }
    }
}

/// Gives its position among all calls.
fn add(machine: &mut ConcreteMachine<'_>, call: Call) -> usize {
    let position = machine.calls.iter().position(|known| *known == call).unwrap_or(machine.calls.len());
    if position == machine.calls.len() {
        machine.calls.push(call);
    }
    machine.trial_calls.push(position);
    position
}

/// No test shows what such a method does, and it might do anything; so its name has to promise that it only looks.
fn sounds_like_query(member: &Member) -> bool {
    let has_prefix =
        |prefix: &&str| member.name.strip_prefix(*prefix).is_some_and(|rest| rest.starts_with(char::is_uppercase));
    has_result(member) && (QUERY_PREFIXES.iter().any(has_prefix) || QUERY_NAMES.contains(&member.name.as_str()))
}

/// What a call did, without its particulars.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct EffectKind<'o> {
    keeps_state: bool,
    outcome: &'o str,
}

/// For each method with parameters, its calls. First comes one for each kind of effect that it had. Small arguments are best,
/// and those that many methods get, since `remove(x)` says most after `add(x)`.
fn ranked_calls_by_method(machine: &ConcreteMachine<'_>) -> Vec<Vec<usize>> {
    let mut methods_by_first_argument = FxHashMap::<&Value, FxHashSet<&str>>::default();
    for call in &machine.calls {
        if let Some(first) = call.arguments.first() {
            methods_by_first_argument.entry(first).or_default().insert(&call.member.name);
        }
    }
    let mut by_method = BTreeMap::<&Member, BTreeMap<EffectKind<'_>, BTreeSet<usize>>>::new();
    let mut uses = vec![0; machine.calls.len()];
    for step in machine.steps.iter().filter(|step| step.before.is_some()) {
        let call = &machine.calls[step.call];
        if !call.arguments.is_empty() && call.is_replayable() {
            let effect = EffectKind { keeps_state: step.before == step.after, outcome: outcome_kind(&step.outcome) };
            by_method.entry(&call.member).or_default().entry(effect).or_default().insert(step.call);
            uses[step.call] += 1;
        }
    }
    let best_first = |positions: BTreeSet<usize>| {
        let mut positions: Vec<usize> = positions.into_iter().collect();
        positions.sort_by_key(|position| {
            let call = &machine.calls[*position];
            let methods_with_argument = methods_by_first_argument[&call.arguments[0]].len();
            (argument_cost(call), Reverse(methods_with_argument), Reverse(uses[*position]), call)
        });
        positions
    };

    let mut ranked = Vec::new();
    for by_effect in by_method.into_values() {
        let by_effect: Vec<Vec<usize>> = by_effect.into_values().map(best_first).collect();
        let mut calls = interleaved(&by_effect);
        let mut seen = FxHashSet::default();
        calls.retain(|call| seen.insert(&machine.calls[*call]));
        ranked.push(calls);
    }
    ranked
}

/// The first of each list, then the second of each, and so on.
fn interleaved(lists: &[Vec<usize>]) -> Vec<usize> {
    let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
    let mut all = Vec::new();
    for turn in 0..longest {
        all.extend(lists.iter().filter_map(|list| list.get(turn)));
    }
    all
}

/// An argument that is another instance of the class gets the shortest calls that the tests show to lead to its state.
pub fn resolve_instances(machine: &mut ConcreteMachine<'_>) {
    let paths = shortest_paths(machine);
    let unresolved = machine.calls.clone();
    for call in &mut machine.calls {
        call.edit(&mut |value| {
            if let Value::Instance(state) = value
                && let Some(path) = paths.get(state)
            {
                *value = Value::Built(path.iter().map(|call| unresolved[*call].clone()).collect());
            }
        });
    }
}

/// By a breadth-first search from INIT along the tests' steps.
fn shortest_paths(machine: &ConcreteMachine<'_>) -> FxHashMap<StateId, Vec<usize>> {
    let mut steps_from = FxHashMap::<Option<StateId>, Vec<&RecordedStep>>::default();
    for step in &machine.steps {
        if step.outcome.is_normal() && machine.calls[step.call].is_replayable() {
            steps_from.entry(step.before).or_default().push(step);
        }
    }
    let mut paths = FxHashMap::default();
    let mut waiting = VecDeque::from([(None, Vec::new())]);
    while let Some((state, path)) = waiting.pop_front()
        && path.len() < MAX_CALLS_TO_BUILD
    {
        for step in steps_from.remove(&state).unwrap_or_default() {
            if let Some(after) = step.after
                && !paths.contains_key(&after)
            {
                let longer = [path.as_slice(), &[step.call]].concat();
                paths.insert(after, longer.clone());
                waiting.push_back((Some(after), longer));
            }
        }
    }
    paths
}
