//! The calls that are tried on every state. Tests can make thousands, so those that differ most are taken.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use firsthand_report::count;
use firsthand_sequences::{Call, Member, Outcome, StateId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Space, burden};
use crate::Wishes;
use crate::subject::is_named;

/// Of the calls with arguments. Each method has at least one.
const MAX_CALLS: usize = 72;
/// An argument that takes more calls to build is left unmade.
const MAX_BUILDING: usize = 25;
const QUERY_STARTS: [&str; 4] = ["is", "has", "can", "get"];
const QUERIES: [&str; 4] = ["size", "length", "count", "peek"];

impl Space<'_> {
    /// An argument that is another instance of the class gets the shortest calls that the tests show to lead to its state.
    pub(super) fn resolve_instances(&mut self) {
        let mut leaving = FxHashMap::<Option<StateId>, Vec<_>>::default();
        for step in self.steps.iter().filter(|it| it.outcome.is_normal() && self.calls[it.call].is_replayable()) {
            leaving.entry(step.before).or_default().extend(step.after.map(|after| (step.call, after)));
        }
        let (mut paths, mut waiting) = (FxHashMap::default(), VecDeque::from([(None, Vec::new())]));
        while let Some((state, path)) = waiting.pop_front().filter(|(_, path)| path.len() < MAX_BUILDING) {
            for &(call, after) in leaving.get(&state).into_iter().flatten() {
                paths.entry(after).or_insert_with(|| {
                    let path = [&path[..], &[call]].concat();
                    waiting.push_back((Some(after), path.clone()));
                    path
                });
            }
        }
        let original = self.calls.clone();
        for call in &mut self.calls {
            call.edit(&mut |value| {
                if let Value::Instance(state) = value
                    && let Some(path) = paths.get(state)
                {
                    *value = Value::Built(path.iter().map(|call| original[*call].clone()).collect());
                }
            });
        }
    }

    pub(super) fn fill_menu(&mut self, wishes: &Wishes) {
        let (ranked, subject) = (self.ranked_calls(), self.subject);
        let total: usize = ranked.iter().map(Vec::len).sum();
        let rounds = (0..).map(|round| Vec::from_iter(ranked.iter().filter_map(|calls| calls.get(round).copied())));
        self.menu = rounds.take_while(|round| !round.is_empty()).flatten().take(MAX_CALLS.max(ranked.len())).collect();
        if total > self.menu.len() && wishes.generates && wishes.methods.is_empty() {
            let all = count(total, "different call");
            self.notes
                .push(format!("Of the tests' {all} with arguments, {} are tried on each state.", self.menu.len()));
        }
        for member in subject.methods.iter().map(|it| subject.member(it)).filter(|it| it.parameters().is_empty()) {
            let is_pure = subject.pure.contains(&member.name);
            let is_wanted = wishes.observers.iter().chain(&wishes.branches).flatten().any(|it| is_named(&member, it));
            let (is_safe, call) =
                (is_pure || is_wanted || sounds_like_query(&member), Call::on_first(member, Vec::new()));
            if is_safe || self.calls.contains(&call) {
                let call = self.add_to_menu(call);
                self.live.extend(is_pure.then_some(call));
            }
        }
        // What the user has ruled out is not called at all.
        self.menu.retain(|call| {
            let member = &self.calls[*call].member;
            let is_among = |names: &[String]| names.iter().any(|it| is_named(member, it));
            let only_looks =
                member.parameters().is_empty() && (subject.pure.contains(&member.name) || sounds_like_query(member));
            let is_transition = wishes.generates && (wishes.methods.is_empty() || is_among(&wishes.methods));
            is_transition || only_looks || wishes.observers.iter().chain(&wishes.branches).any(|names| is_among(names))
        });
        for (_, call) in &subject.outside {
            self.add_to_menu(call.clone());
        }
        self.menu.sort_by(|one, other| self.calls[*one].cmp(&self.calls[*other]));
        self.menu.dedup();
    }

    fn add_to_menu(&mut self, call: Call) -> usize {
        let at = self.calls.iter().position(|it| *it == call).unwrap_or_else(|| {
            self.calls.push(call);
            self.calls.len() - 1
        });
        self.menu.push(at);
        at
    }

    /// For each method with parameters, its calls. First comes one for each kind of effect that it had. Small arguments
    /// are best, and those that many methods get, since `remove(x)` says most after `add(x)`.
    fn ranked_calls(&self) -> Vec<Vec<usize>> {
        let mut takers = FxHashMap::<&Value, FxHashSet<&str>>::default();
        for (call, first) in self.calls.iter().filter_map(|call| Some((call, call.arguments.first()?))) {
            takers.entry(first).or_default().insert(&call.member.name);
        }
        let (mut effects, mut uses) =
            (BTreeMap::<&Member, BTreeMap<_, BTreeSet<usize>>>::new(), vec![0; self.calls.len()]);
        for step in self.steps.iter().filter(|step| step.before.is_some()) {
            let call = &self.calls[step.call];
            if !call.arguments.is_empty() && call.is_replayable() {
                let effect = (step.before == step.after, kind_of(&step.outcome));
                effects.entry(&call.member).or_default().entry(effect).or_default().insert(step.call);
                uses[step.call] += 1;
            }
        }
        let of_method = |effects: BTreeMap<_, BTreeSet<usize>>| {
            let mut places = Vec::new();
            for (effect, calls) in effects.into_values().enumerate() {
                let mut calls = Vec::from_iter(calls);
                calls.sort_by_key(|at| {
                    let call = &self.calls[*at];
                    (burden(call), Reverse(takers[&call.arguments[0]].len()), Reverse(uses[*at]), call)
                });
                places.extend(calls.into_iter().enumerate().map(|(place, call)| (place, effect, call)));
            }
            places.sort_unstable();
            let mut taken = FxHashSet::default();
            places.into_iter().map(|it| it.2).filter(|call| taken.insert(&self.calls[*call])).collect()
        };
        effects.into_values().map(of_method).collect()
    }
}

/// An outcome without its particulars.
pub(super) fn kind_of(outcome: &Outcome) -> &str {
    match outcome {
        Outcome::Returned(value) if value.truth().is_some() || value.is_constant() => value.plain().unwrap_or_default(),
        Outcome::Returned(value) if value.class.is_none() => "null",
        Outcome::Returned(value) if value.number() == Some(0.0) => "0",
        Outcome::Threw(class) => class,
        _ => "",
    }
}

/// No test shows what such a method does, and it might do anything; so its name has to promise that it only looks.
fn sounds_like_query(member: &Member) -> bool {
    let starts =
        |start: &&str| member.name.strip_prefix(*start).is_some_and(|rest| rest.starts_with(char::is_uppercase));
    member.result() != "void" && (QUERY_STARTS.iter().any(starts) || QUERIES.contains(&&*member.name))
}
