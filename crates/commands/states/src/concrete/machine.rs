//! The concrete state machine of a class. Calls, states, outcomes and transitions are named by their positions in it.

use firsthand_report::count;
use firsthand_sequences::{Call, CallLog, Outcome, RecordedStep, Snapshot, StateId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::values::argument_cost;
use crate::interner::Interner;
use crate::member_names::{has_result, with_parameters};
use crate::model::Refused;
use crate::subject::Subject;

/// What a call costs a reader, before its arguments.
const CALL_COST: usize = 3;

#[derive(Debug)]
pub struct ConcreteMachine<'s> {
    pub subject: &'s Subject,
    /// The tests' calls, and then observers that no test calls.
    pub calls: Vec<Call>,
    /// For each call, the position of its label in `methods`; `None` unless it is a transition.
    pub method_of_call: Vec<Option<usize>>,
    pub methods: Interner<String>,
    /// The calls that are tried on each state. A position in this list is a *slot*.
    pub trial_calls: Vec<usize>,
    pub states: Vec<ConcreteState>,
    /// What the tests did.
    pub steps: Vec<RecordedStep>,
    /// One for each step, and then what only copies did.
    pub transitions: Vec<ConcreteTransition>,
    pub outcomes: Interner<Outcome>,
    /// The outcomes in which a secret is masked.
    pub masked_outcomes: FxHashSet<usize>,
    pub branch_sets: Interner<Vec<u32>>,
    pub never_called: Vec<String>,
    pub notes: Vec<String>,
    /// The first refusal that each method has met.
    pub refused: Vec<Refused>,
    /// The calls of the pure observers, which the tests' JVM has made in every state.
    pub(super) pure_observer_calls: Vec<usize>,
    pub(super) state_positions: FxHashMap<StateId, usize>,
}

#[derive(Debug)]
pub struct ConcreteState {
    /// Once there is a path, it has the id that the path gives.
    pub snapshot: Snapshot,
    /// Whether a test reached it.
    pub is_seen: bool,
    /// Calls that have been shown to lead here.
    pub(super) path: Option<Vec<usize>>,
    /// For each slot, once there is a path.
    pub(super) trials: Vec<Option<Trial>>,
    /// The outcomes of the pure observers in the tests' JVM.
    pub(super) observed: Vec<usize>,
}

/// What a call did on a copy of a state.
#[derive(Debug, Clone, Copy)]
pub struct Trial {
    pub outcome: usize,
    pub after: Option<StateId>,
    /// A position in [`ConcreteMachine::branch_sets`].
    pub branches: usize,
}

#[derive(Debug, Clone, Copy)]
pub struct ConcreteTransition {
    /// `None` for INIT.
    pub from: Option<usize>,
    pub call: usize,
    pub outcome: usize,
    /// `None` if the call threw.
    pub to: Option<usize>,
}

impl<'s> ConcreteMachine<'s> {
    /// With the tests' states and steps, and nothing tried yet.
    pub(super) fn of_tests(subject: &'s Subject, call_log: CallLog) -> Self {
        let mut outcomes = Interner::default();
        let mut states = Vec::new();
        let mut state_positions = FxHashMap::default();
        for (id, recorded) in call_log.states {
            state_positions.insert(id, states.len());
            let observed = recorded.observed.into_iter().map(|outcome| outcomes.intern(outcome)).collect();
            states.push(ConcreteState { is_seen: true, observed, ..ConcreteState::new(recorded.snapshot) });
        }
        let mut notes = Vec::new();
        if call_log.lost > 0 {
            let lost = count(call_log.lost as usize, "call");
            notes.push(format!("{lost} went unrecorded: past a limit, or in a race between threads."));
        }
        Self {
            subject,
            states,
            never_called: never_called(subject, &call_log.calls),
            notes,
            calls: call_log.calls,
            steps: call_log.steps,
            outcomes,
            state_positions,
            method_of_call: Vec::new(),
            methods: Interner::default(),
            trial_calls: Vec::new(),
            transitions: Vec::new(),
            refused: Vec::new(),
            masked_outcomes: FxHashSet::default(),
            branch_sets: Interner::default(),
            pure_observer_calls: Vec::new(),
        }
    }

    pub fn slots(&self) -> std::ops::Range<usize> {
        0..self.trial_calls.len()
    }

    pub fn call_in(&self, slot: usize) -> &Call {
        &self.calls[self.trial_calls[slot]]
    }

    /// The outcome of the call in this slot: on a copy of the state, or else in the tests' JVM.
    pub fn outcome_in(&self, state: usize, slot: usize) -> Option<usize> {
        let state = &self.states[state];
        if let Some(trial) = state.trial(slot) {
            return Some(trial.outcome);
        }
        let observer = self.pure_observer_calls.iter().position(|call| *call == self.trial_calls[slot])?;
        state.observed.get(observer).copied()
    }

    /// Whether the call in this slot has no arguments, gives a result, and has never changed the object.
    pub fn is_query(&self, slot: usize) -> bool {
        let call = self.call_in(slot);
        let is_kept =
            |state: &ConcreteState| state.trial(slot).is_none_or(|trial| trial.after == Some(state.snapshot.id));
        call.receiver.is_some()
            && call.arguments.is_empty()
            && has_result(&call.member)
            && self.states.iter().all(is_kept)
    }

    /// The calls that lead to a transition, and its own.
    pub fn path_through(&self, transition: usize) -> Option<Vec<usize>> {
        let ConcreteTransition { from, call, .. } = self.transitions[transition];
        let mut path = self.states[from?].path.clone()?;
        path.push(call);
        Some(path)
    }

    /// How much there is to read in a test that makes these calls.
    pub fn cost(&self, calls: &[usize]) -> usize {
        calls.iter().map(|call| CALL_COST + argument_cost(&self.calls[*call])).sum()
    }

    pub fn test_call_count(&self) -> u64 {
        self.steps.iter().map(|step| step.count).sum()
    }

    /// How often tests took a transition.
    pub fn times_tested(&self, transition: usize) -> u64 {
        self.steps.get(transition).map_or(0, |step| step.count)
    }

    pub(super) fn position_of(&self, id: Option<StateId>) -> Option<usize> {
        self.state_positions.get(&id?).copied()
    }

    pub(super) fn state_with_id(&self, id: StateId) -> Option<&ConcreteState> {
        Some(&self.states[*self.state_positions.get(&id)?])
    }

    pub(super) fn note_refusal(&mut self, call: usize, what: &str) {
        let member = &self.calls[call].member;
        let method = if member.is_constructor() { with_parameters(member) } else { self.subject.label(member) };
        if self.refused.iter().all(|known| known.method != method) {
            self.refused.push(Refused { method, what: what.to_owned() });
        }
    }
}

fn never_called(subject: &Subject, calls: &[Call]) -> Vec<String> {
    let called: FxHashSet<_> = calls.iter().map(|call| &call.member).collect();
    let methods = subject.application_methods.iter().map(|method| subject.as_called(method));
    methods.filter(|method| !called.contains(method)).map(|method| subject.label(&method)).collect()
}

impl ConcreteState {
    /// One that no test has reached.
    pub(super) fn new(snapshot: Snapshot) -> Self {
        Self { snapshot, is_seen: false, path: None, trials: Vec::new(), observed: Vec::new() }
    }

    pub fn is_replayed(&self) -> bool {
        self.path.is_some()
    }

    pub fn trial(&self, slot: usize) -> Option<Trial> {
        *self.trials.get(slot)?
    }
}
