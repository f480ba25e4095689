//! Builds the concrete state machine: what the tests did, and what replayed copies of their objects did.

mod explore;
mod machine;
mod mask;
mod trial_calls;
mod values;

use std::collections::BTreeSet;

use firsthand_sequences::{Call, CallLog, Executor, Outcome};
use firsthand_testwriter::syntax::simple_name;
use firsthand_worker::Result;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::machine::{ConcreteMachine, ConcreteState, ConcreteTransition};
pub use self::mask::mask_secrets;
use self::values::outcomes_agree;
use crate::member_names::with_parameters;
use crate::options::{MachineOptions, Options};
use crate::subject::Subject;

pub fn build<'s>(
    subject: &'s Subject,
    call_log: CallLog,
    executor: &mut Executor<'_>,
    options: &Options,
) -> Result<ConcreteMachine<'s>> {
    let mut machine = ConcreteMachine::of_tests(subject, call_log);
    trial_calls::resolve_instances(&mut machine);
    trial_calls::choose(&mut machine, &options.machines);
    label_calls(&mut machine, &options.machines);
    explore::run(&mut machine, executor, options)?;
    drop_unreliable_trials(&mut machine);
    add_tested_transitions(&mut machine);
    if options.machines.generates() {
        add_tried_transitions(&mut machine);
    }
    if machine.states.iter().any(|state| state.snapshot.is_cut) {
        machine.notes.push("Some objects reach more than 20,000 values, and are compared by the first 20,000.".into());
    }
    Ok(machine)
}

fn label_calls(machine: &mut ConcreteMachine<'_>, options: &MachineOptions) {
    for call in &machine.calls {
        let label = transition_label(call, machine.subject, options);
        machine.method_of_call.push(label.map(|label| machine.methods.intern(label)));
    }
}

/// `None` if the call is no transition.
fn transition_label(call: &Call, subject: &Subject, options: &MachineOptions) -> Option<String> {
    let member = &call.member;
    if call.receiver.is_some() {
        options.shows_as_transition(member).then(|| subject.label(member))
    } else if subject.external_observers.iter().any(|observer| observer.call.member == *member) {
        None
    } else if member.is_constructor() {
        Some(with_parameters(member))
    } else {
        Some(format!("{}.{}", simple_name(&member.owner), member.name))
    }
}

/// A call that gives a copy another result than it gave a test in that state depends on more than the object: on a clock, on
/// what the tests set up, or on its arguments' identity. What it did on copies then says nothing.
fn drop_unreliable_trials(machine: &mut ConcreteMachine<'_>) {
    let mut methods = BTreeSet::new();
    for slot in unreliable_slots(machine) {
        let call = machine.trial_calls[slot];
        for state in &mut machine.states {
            if let Some(trial) = state.trials.get_mut(slot) {
                *trial = None;
            }
            if !state.is_seen && state.path.as_ref().is_some_and(|path| path.contains(&call)) {
                state.path = None;
                state.trials.clear();
                machine.state_positions.remove(&state.snapshot.id);
            }
        }
        methods.insert(machine.calls[call].member.name.as_str());
    }
    let names: Vec<&str> = methods.into_iter().filter(|name| !["hashCode", "toString"].contains(name)).collect();
    if !names.is_empty() {
        let names = names.join(", ");
        let note =
            format!("Some calls of {names} depend on more than the object, and count only where tests make them.");
        machine.notes.push(note);
    }
}

fn unreliable_slots(machine: &ConcreteMachine<'_>) -> BTreeSet<usize> {
    let slot_of_call: FxHashMap<usize, usize> = machine.trial_calls.iter().copied().zip(0..).collect();
    let mut unreliable = BTreeSet::new();
    for step in &machine.steps {
        let Some(&slot) = slot_of_call.get(&step.call) else { continue };
        let Some(state) = step.before.and_then(|id| machine.state_with_id(id)) else { continue };
        let Some(trial) = state.trial(slot) else { continue };
        let test_stayed = step.after == step.before;
        let copy_stayed = trial.after == Some(state.snapshot.id);
        if test_stayed != copy_stayed || !outcomes_agree(&step.outcome, &machine.outcomes.values[trial.outcome]) {
            unreliable.insert(slot);
        }
    }
    unreliable
}

/// One for each step, at the same position.
fn add_tested_transitions(machine: &mut ConcreteMachine<'_>) {
    for step in &machine.steps {
        let from = machine.position_of(step.before);
        let to = if step.outcome.is_normal() { machine.position_of(step.after) } else { None };
        let outcome = machine.outcomes.intern(step.outcome.clone());
        machine.transitions.push(ConcreteTransition { from, call: step.call, outcome, to });
    }
}

/// The trials that no test has made, if they threw or led to a known state.
fn add_tried_transitions(machine: &mut ConcreteMachine<'_>) {
    let tested: FxHashSet<_> = machine.transitions.iter().map(|tested| (tested.from, tested.call)).collect();
    for (position, state) in machine.states.iter().enumerate() {
        let from = Some(position);
        for (&call, trial) in machine.trial_calls.iter().zip(&state.trials) {
            let Some(trial) = trial else { continue };
            let outcome = &machine.outcomes.values[trial.outcome];
            let to = if !outcome.is_normal() {
                None
            } else if trial.after == Some(state.snapshot.id) {
                from
            } else {
                machine.position_of(trial.after)
            };
            let has_known_end = to.is_some() || matches!(outcome, Outcome::Threw(_));
            if has_known_end && !tested.contains(&(from, call)) {
                machine.transitions.push(ConcreteTransition { from, call, outcome: trial.outcome, to });
            }
        }
    }
}
