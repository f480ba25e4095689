//! The concrete state machine: what the tests did, and what replayed copies did.

mod explore;
mod mask;
mod menu;

use std::collections::BTreeSet;
use std::hash::Hash;

use firsthand_report::count;
use firsthand_sequences::{Call, CallLog, Executor, Outcome, RecordedStep, Snapshot, StateId, Value};
use firsthand_testwriter::syntax::simple_name;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::subject::{Subject, is_named, with_parameters};
use crate::{Refused, Result, Wishes};

#[derive(Debug)]
pub struct Space<'s> {
    pub subject: &'s Subject,
    /// The tests' calls, and then observers that no test calls.
    pub calls: Vec<Call>,
    /// For each call, the position of its label in `methods`; `None` unless it is a transition.
    pub method_of: Vec<Option<usize>>,
    pub methods: Numbered<String>,
    /// The calls that are tried on each state.
    pub menu: Vec<usize>,
    pub states: Vec<Concrete>,
    pub steps: Vec<RecordedStep>,
    /// The steps, and then what only copies did.
    pub moves: Vec<Move>,
    pub outcomes: Numbered<Outcome>,
    /// The positions of the outcomes in which a secret is masked.
    pub masked_outcomes: FxHashSet<usize>,
    pub branch_sets: Numbered<Vec<u32>>,
    pub never_called: Vec<String>,
    pub notes: Vec<String>,
    /// The first refusal that each method has met.
    pub refused: Vec<Refused>,
    /// The pure observers' calls, as the tests' JVM made them.
    live: Vec<usize>,
    numbers: FxHashMap<StateId, usize>,
}

#[derive(Debug)]
pub struct Concrete {
    /// Once there is a path, it has the id that the path gives.
    pub snapshot: Snapshot,
    /// Whether a test reached it.
    pub is_seen: bool,
    /// Calls that have been shown to lead here.
    pub path: Option<Vec<usize>>,
    /// For each call of the menu, once there is a path.
    pub trials: Vec<Option<Trial>>,
    observed: Vec<usize>,
}

/// Positions are those in the space's outcomes and sets of branches.
#[derive(Debug, Clone, Copy)]
pub struct Trial {
    pub outcome: usize,
    pub after: Option<StateId>,
    pub branches: usize,
}

#[derive(Debug, Clone, Copy)]
pub struct Move {
    /// `None` for INIT.
    pub from: Option<usize>,
    pub call: usize,
    pub outcome: usize,
    /// `None` if the call threw.
    pub to: Option<usize>,
}

/// Gives each distinct item a number.
#[derive(Debug)]
pub struct Numbered<T> {
    pub items: Vec<T>,
    numbers: FxHashMap<T, usize>,
}

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self { items: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Numbered<T> {
    pub fn number(&mut self, item: T) -> usize {
        *self.numbers.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() - 1
        })
    }
}

impl<'s> Space<'s> {
    pub fn explore(
        subject: &'s Subject,
        journal: CallLog,
        executor: &mut Executor<'_>,
        wishes: &Wishes,
    ) -> Result<Self> {
        let mut space = Self::of(subject, journal);
        space.resolve_instances();
        space.fill_menu(wishes);
        space.name_methods(wishes);
        explore::run(&mut space, executor, wishes)?;
        space.drop_unfaithful();
        space.list_moves(wishes.generates);
        if space.states.iter().any(|state| state.snapshot.is_cut) {
            space
                .notes
                .push("Some objects reach more than 20,000 values, and are compared by the first 20,000.".into());
        }
        Ok(space)
    }

    fn of(subject: &'s Subject, journal: CallLog) -> Self {
        let (mut outcomes, numbers) = (Numbered::default(), journal.states.keys().copied().zip(0..).collect());
        let states = journal.states.into_values().map(|it| Concrete {
            observed: it.observed.into_iter().map(|outcome| outcomes.number(outcome)).collect(),
            snapshot: it.snapshot,
            is_seen: true,
            path: None,
            trials: Vec::new(),
        });
        let called: FxHashSet<_> = journal.calls.iter().map(|call| &call.member).collect();
        let own = subject.own.iter().map(|at| subject.member(&subject.methods[*at]));
        let lost = format!(
            "{} went unrecorded: past a limit, or in a race between threads.",
            count(journal.lost as usize, "call")
        );
        Self {
            subject,
            states: states.collect(),
            never_called: own.filter(|it| !called.contains(it)).map(|it| subject.label(&it)).collect(),
            notes: Vec::from_iter((journal.lost > 0).then_some(lost)),
            calls: journal.calls,
            steps: journal.steps,
            outcomes,
            numbers,
            method_of: Vec::new(),
            methods: Numbered::default(),
            menu: Vec::new(),
            moves: Vec::new(),
            refused: Vec::new(),
            masked_outcomes: FxHashSet::default(),
            branch_sets: Numbered::default(),
            live: Vec::new(),
        }
    }

    /// Says whether the outcome of this call is a refusal.
    fn note_refusal(&mut self, call: usize, outcome: &Outcome) -> bool {
        let Outcome::Refused(what) = outcome else { return false };
        let member = &self.calls[call].member;
        let method = if member.is_constructor() { with_parameters(member) } else { self.subject.label(member) };
        if self.refused.iter().all(|known| known.method != method) {
            self.refused.push(Refused { method, what: what.clone() });
        }
        true
    }

    fn name_methods(&mut self, wishes: &Wishes) {
        for Call { member, receiver, .. } in &self.calls {
            let label = match receiver {
                None if self.subject.outside.iter().any(|(_, it)| it.member == *member) => None,
                None if member.is_constructor() => Some(with_parameters(member)),
                None => Some(format!("{}.{}", simple_name(&member.owner), member.name)),
                _ if !wishes.methods.is_empty() && !wishes.methods.iter().any(|it| is_named(member, it)) => None,
                _ => Some(self.subject.label(member)),
            };
            self.method_of.push(label.map(|label| self.methods.number(label)));
        }
    }

    /// A call that gives a copy another result than it gave a test in that state depends on more than the object: on a
    /// clock, on what the tests set up, or on its arguments' identity. What it did on copies then says nothing.
    fn drop_unfaithful(&mut self) {
        let slots: FxHashMap<_, _> = self.menu.iter().copied().zip(0..).collect();
        let unfaithful = self.steps.iter().filter_map(|step| {
            let slot: usize = *slots.get(&step.call)?;
            let state = &self.states[*self.numbers.get(&step.before?)?];
            let trial = (*state.trials.get(slot)?)?;
            let changes_alike = (step.after == step.before) == (trial.after == Some(state.snapshot.id));
            (!changes_alike || !agrees(&step.outcome, &self.outcomes.items[trial.outcome])).then_some(slot)
        });
        let mut names = BTreeSet::new();
        for slot in BTreeSet::from_iter(unfaithful) {
            self.states.iter_mut().filter_map(|state| state.trials.get_mut(slot)).for_each(|trial| *trial = None);
            for state in self.states.iter_mut().filter(|it| !it.is_seen) {
                if state.path.take_if(|path| path.contains(&self.menu[slot])).is_some() {
                    state.trials.clear();
                    self.numbers.remove(&state.snapshot.id);
                }
            }
            names.insert(&*self.calls[self.menu[slot]].member.name);
        }
        names.retain(|name| !["hashCode", "toString"].contains(name));
        if !names.is_empty() {
            let names = Vec::from_iter(names).join(", ");
            self.notes.push(format!(
                "Some calls of {names} depend on more than the object, and count only where tests make them."
            ));
        }
    }

    fn list_moves(&mut self, with_trials: bool) {
        let number = |id: Option<StateId>| self.numbers.get(&id?).copied();
        for step in &self.steps {
            let to = number(step.after).filter(|_| step.outcome.is_normal());
            let outcome = self.outcomes.number(step.outcome.clone());
            self.moves.push(Move { from: number(step.before), call: step.call, outcome, to });
        }
        let tested: FxHashSet<_> = self.moves.iter().map(|it| (it.from, it.call)).collect();
        for (from, state) in self.states.iter().enumerate().filter(|_| with_trials) {
            for (&call, Trial { outcome, after, .. }) in
                self.menu.iter().zip(&state.trials).filter_map(|(call, it)| Some((call, (*it)?)))
            {
                let to = if after == Some(state.snapshot.id) { Some(from) } else { number(after) };
                let to = to.filter(|_| self.outcomes.items[outcome].is_normal());
                let is_known = to.is_some() || matches!(self.outcomes.items[outcome], Outcome::Threw(_));
                if is_known && !tested.contains(&(Some(from), call)) {
                    self.moves.push(Move { from: Some(from), call, outcome, to });
                }
            }
        }
    }

    /// For each state, what the call in this slot of the menu gives there.
    pub fn readings(&self, slot: usize) -> impl Iterator<Item = Option<usize>> {
        (0..self.states.len()).map(move |state| self.reading(state, slot))
    }

    pub fn reading(&self, state: usize, slot: usize) -> Option<usize> {
        let state = &self.states[state];
        let tried = state.trials.get(slot).copied().flatten().map(|trial| trial.outcome);
        tried.or_else(|| state.observed.get(self.live.iter().position(|call| *call == self.menu[slot])?).copied())
    }

    /// Whether the call in this slot has no arguments, gives a result, and has never changed the object.
    pub fn is_query(&self, slot: usize) -> bool {
        let call = &self.calls[self.menu[slot]];
        let keeps = |state: &Concrete| {
            state.trials.get(slot).copied().flatten().is_none_or(|it| it.after == Some(state.snapshot.id))
        };
        call.receiver.is_some()
            && call.arguments.is_empty()
            && call.member.result() != "void"
            && self.states.iter().all(keeps)
    }

    /// The calls that lead to a move, and its own.
    pub fn path_through(&self, at: usize) -> Option<Vec<usize>> {
        let Move { from, call, .. } = self.moves[at];
        Some([self.states[from?].path.as_deref()?, &[call]].concat())
    }

    /// How much there is to read in a test that makes these calls.
    pub fn cost(&self, calls: &[usize]) -> usize {
        calls.iter().map(|call| 3 + burden(&self.calls[*call])).sum()
    }
}

/// Whether a copy gave what a test got, as far as that is known.
fn agrees(seen: &Outcome, tried: &Outcome) -> bool {
    match (seen, tried) {
        (Outcome::Returned(seen), Outcome::Returned(tried)) => {
            (&seen.class, seen.plain()) == (&tried.class, tried.plain())
        }
        _ => seen == tried,
    }
}

/// How much its arguments distract a reader: by their number, by an odd type, or by an order that hashes give.
fn burden(call: &Call) -> usize {
    let of = |value: &Value| match value {
        Value::Literal(class, text)
            if !text.is_empty() && ["String", "Integer", "Boolean"].contains(&simple_name(class)) =>
        {
            1
        }
        Value::Built(calls) if calls[0].member.owner.starts_with("java.util.Hash") => 3,
        Value::Null | Value::Literal(..) | Value::Result(_) => 2,
        _ => 1,
    };
    call.arguments.iter().flat_map(Value::all).map(of).sum()
}
