//! The paper's test generator: replays each seen state and makes the trial calls on it, and then on the states that this
//! reaches. The same trials give the observers' results and the branches, so no test's object is ever touched.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use std::time::{Duration, Instant};

use firsthand_report::count;
use firsthand_sequences::{Call, Digest, Effect, Execution, Executor, Outcome, Snapshot, StateId};
use firsthand_worker::Result;
use rustc_hash::FxHashMap;

use super::machine::{ConcreteMachine, ConcreteState, Trial};
use super::values::{outcome_kind, outcomes_agree};
use crate::interner::Interner;
use crate::options::Options;

const MAX_PATH_LENGTH: usize = 200;
/// A state whose replays went elsewhere so often is given up.
const MAX_ATTEMPTS: u8 = 3;
/// A method that has hung or ended the JVM so often is not tried again.
const MAX_CRASHES: u8 = 2;

pub fn run(machine: &mut ConcreteMachine<'_>, executor: &mut Executor<'_>, options: &Options) -> Result<()> {
    let budget = options.limits.budget;
    let time_limit = options.limits.time_limit;
    let generates = options.machines.generates();
    let mut explorer = Explorer::new(machine, executor);
    explorer.follow_tests(None, &[]);

    let start = Instant::now();
    let mut calls_on_seen = 0;
    let mut time_on_seen = Duration::ZERO;
    while explorer.calls_made < budget && start.elapsed() < time_limit {
        // The seen states come first, but leave a third for new ones.
        let seen_have_had_enough = calls_on_seen > budget / 3 * 2 || time_on_seen > time_limit / 3 * 2;
        let is_turn_of_new = generates && (explorer.to_seen_states.is_empty() || seen_have_had_enough);
        if is_turn_of_new && let Some(path) = explorer.to_new_states.pop() {
            explorer.examine(path)?;
            continue;
        }
        let Some(Reverse(path)) = explorer.to_seen_states.pop() else { break };
        let calls_before = explorer.calls_made;
        let time_before = Instant::now();
        explorer.examine(path)?;
        calls_on_seen += explorer.calls_made - calls_before;
        time_on_seen += time_before.elapsed();
    }
    let limit = if start.elapsed() < time_limit { "--budget" } else { "--time-limit" };
    let notes = explorer.notes(limit, generates);
    machine.notes.extend(notes);
    Ok(())
}

/// Calls from INIT, and the state that they should lead to. Paths are ordered by their cost.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Path {
    cost: usize,
    calls: Vec<usize>,
    target: StateId,
}

/// The cheapest comes first.
type PathQueue = BinaryHeap<Reverse<Path>>;

/// A call that changes a state.
#[derive(Clone, Copy)]
struct Exit {
    call: usize,
    target: StateId,
}

struct Explorer<'a, 's, 'w> {
    machine: &'a mut ConcreteMachine<'s>,
    executor: &'a mut Executor<'w>,
    /// For each state, the tests' calls that changed it and can be made again.
    tested_exits: FxHashMap<Option<StateId>, Vec<Exit>>,
    to_seen_states: PathQueue,
    to_new_states: Frontier,
    /// States are of one kind if the calls without arguments have the same kinds of outcome in them.
    state_kinds: Interner<Vec<String>>,
    attempts: FxHashMap<StateId, u8>,
    /// By its name, how often a method has hung or ended the JVM.
    crashes: BTreeMap<String, u8>,
    /// The fields in which replays differed from what the tests had.
    unstable_fields: BTreeSet<String>,
    calls_made: usize,
}

impl<'a, 's, 'w> Explorer<'a, 's, 'w> {
    fn new(machine: &'a mut ConcreteMachine<'s>, executor: &'a mut Executor<'w>) -> Self {
        let mut tested_exits = FxHashMap::<_, Vec<Exit>>::default();
        for step in &machine.steps {
            if let Some(target) = step.after
                && step.before != step.after
                && step.outcome.is_normal()
                && machine.calls[step.call].is_replayable()
            {
                tested_exits.entry(step.before).or_default().push(Exit { call: step.call, target });
            }
        }
        Self {
            machine,
            executor,
            tested_exits,
            to_seen_states: PathQueue::new(),
            to_new_states: Frontier::default(),
            state_kinds: Interner::default(),
            attempts: FxHashMap::default(),
            crashes: BTreeMap::new(),
            unstable_fields: BTreeSet::new(),
            calls_made: 0,
        }
    }

    /// Replays a path and makes the trial calls at its end. They count if it has led to its target, or to a state that no
    /// observer can tell from that.
    fn examine(&mut self, path: Path) -> Result<()> {
        if !self.is_open(path.target) {
            return Ok(());
        }
        *self.attempts.entry(path.target).or_default() += 1;
        let slots: Vec<usize> = self.machine.slots().filter(|slot| !self.is_given_up(*slot)).collect();
        let execution = self.replay(&path, &slots)?;
        self.calls_made += execution.effects.len().max(1);
        for (call, step) in path.calls.iter().zip(&execution.steps) {
            if let Outcome::Refused(what) = &step.outcome {
                self.machine.note_refusal(*call, what);
            }
        }

        let Some(snapshot) = execution.snapshot else { return Ok(()) };
        let effects: Vec<(usize, Effect)> = slots.into_iter().zip(execution.effects).collect();
        if snapshot.id == path.target || (!effects.is_empty() && self.observers_agree(path.target, &effects)) {
            self.accept(path, snapshot, effects);
        }
        Ok(())
    }

    fn is_given_up(&self, slot: usize) -> bool {
        self.crashes.get(&self.machine.call_in(slot).member.name).is_some_and(|crashes| *crashes >= MAX_CRASHES)
    }

    /// The executor makes the trial calls only in the state that it is told to expect. If the path leads to one that differs
    /// from its target in nothing that counts, it is told to expect that one.
    fn replay(&mut self, path: &Path, slots: &[usize]) -> Result<Execution> {
        let machine = &*self.machine;
        let sequence: Vec<&Call> = path.calls.iter().map(|call| &machine.calls[*call]).collect();
        let trial_calls: Vec<&Call> = slots.iter().map(|slot| machine.call_in(*slot)).collect();
        let execution = self.executor.execute(&sequence, Some(path.target), &trial_calls)?;
        if let Some(target) = machine.state_with_id(path.target)
            && let Some(replayed) = &execution.snapshot
            && replayed.id != path.target
        {
            let differing = differing_fields(&target.snapshot, replayed);
            if differing.is_empty() {
                return self.executor.execute(&sequence, Some(replayed.id), &trial_calls);
            }
            self.unstable_fields.extend(differing);
        }
        Ok(execution)
    }

    /// Whether the pure observers gave the copy what they gave in the tests' JVM. Each effect comes with its slot.
    fn observers_agree(&self, state: StateId, effects: &[(usize, Effect)]) -> bool {
        let machine = &*self.machine;
        let Some(state) = machine.state_with_id(state) else { return true };
        machine.pure_observer_calls.iter().zip(&state.observed).all(|(call, observed)| {
            let on_copy = effects.iter().find(|(slot, _)| machine.trial_calls[*slot] == *call);
            on_copy.is_none_or(|(_, effect)| outcomes_agree(&machine.outcomes.values[*observed], &effect.outcome))
        })
    }

    /// Keeps the trials of the path's target, and queues the paths that go on from it. `snapshot` is what the path gave.
    fn accept(&mut self, path: Path, snapshot: Snapshot, effects: Vec<(usize, Effect)>) {
        let mut trials = vec![None; self.machine.trial_calls.len()];
        let mut outcome_kinds = Vec::new();
        let mut exits = Vec::new();
        for (slot, Effect { outcome, state: after, branches }) in effects {
            let call = self.machine.trial_calls[slot];
            match &outcome {
                Outcome::Refused(what) => {
                    self.machine.note_refusal(call, what);
                    continue;
                }
                Outcome::NotMade => continue,
                Outcome::Hung | Outcome::Exited => {
                    *self.crashes.entry(self.machine.calls[call].member.name.clone()).or_default() += 1;
                }
                _ => {}
            }
            if self.machine.calls[call].arguments.is_empty() {
                outcome_kinds.push(outcome_kind(&outcome).to_owned());
            }
            if let Some(target) = after
                && target != snapshot.id
                && outcome.is_normal()
            {
                exits.push(Exit { call, target });
            }
            let outcome = self.machine.outcomes.intern(outcome);
            let branches = self.machine.branch_sets.intern(branches);
            trials[slot] = Some(Trial { outcome, after, branches });
        }
        self.store(&path, snapshot, trials);

        self.follow_tests(Some(path.target), &path.calls);
        let state_kind = self.state_kinds.intern(outcome_kinds);
        for exit in exits {
            let Some(longer) = self.extended(&path.calls, exit) else { continue };
            let Some(method) = self.machine.method_of_call[exit.call] else { continue };
            if self.machine.state_positions.contains_key(&exit.target) {
                self.to_seen_states.push(Reverse(longer));
            } else {
                self.to_new_states.push(LastStep { state_kind, method, call: exit.call }, longer);
            }
        }
    }

    /// From now on the state goes by two ids: the target's, and the one that the replay gave.
    fn store(&mut self, path: &Path, snapshot: Snapshot, trials: Vec<Option<Trial>>) {
        let machine = &mut *self.machine;
        let replayed_id = snapshot.id;
        let position = *machine.state_positions.entry(path.target).or_insert_with(|| {
            machine.states.push(ConcreteState::new(snapshot));
            machine.states.len() - 1
        });
        machine.state_positions.entry(replayed_id).or_insert(position);
        let state = &mut machine.states[position];
        state.snapshot.id = replayed_id;
        state.path = Some(path.calls.clone());
        state.trials = trials;
    }

    /// Queues the steps that the tests took from the state that these calls lead to.
    fn follow_tests(&mut self, state: Option<StateId>, calls: &[usize]) {
        for exit in self.tested_exits.remove(&state).unwrap_or_default() {
            if let Some(longer) = self.extended(calls, exit) {
                self.to_seen_states.push(Reverse(longer));
            }
        }
    }

    /// `None` if the path would be too long, or is not needed.
    fn extended(&self, calls: &[usize], exit: Exit) -> Option<Path> {
        if calls.len() >= MAX_PATH_LENGTH || !self.is_open(exit.target) {
            return None;
        }
        let calls = [calls, &[exit.call]].concat();
        Some(Path { cost: self.machine.cost(&calls), calls, target: exit.target })
    }

    /// Whether the state has no replay yet, and has not been given up.
    fn is_open(&self, state: StateId) -> bool {
        let is_replayed = self.machine.state_with_id(state).is_some_and(ConcreteState::is_replayed);
        !is_replayed && self.attempts.get(&state).is_none_or(|attempts| *attempts < MAX_ATTEMPTS)
    }

    /// `limit` is the option that has ended the search, if any has.
    fn notes(&self, limit: &str, generates: bool) -> Vec<String> {
        let has_open_path = |queue: &PathQueue| queue.iter().any(|Reverse(path)| self.is_open(path.target));
        let has_open_seen_state = has_open_path(&self.to_seen_states);
        let mut notes = Vec::new();

        let without_replay = self.machine.states.iter().filter(|state| !state.is_replayed()).count();
        if without_replay > 0 {
            let without_replay = count(without_replay, "state");
            let seen = count(self.machine.states.iter().filter(|state| state.is_seen).count(), "state");
            let reason = if has_open_seen_state {
                format!("for some, {limit} ran out")
            } else {
                "an argument cannot be made again, or no call on the object led there".to_owned()
            };
            notes.push(format!("Of the tests' {seen}, {without_replay} had no replay: {reason}."));
        }
        if generates && !has_open_seen_state && self.to_new_states.queues.values().any(has_open_path) {
            notes.push(format!("The search for new states ended with {limit}, so there may be more gaps."));
        }
        if !self.unstable_fields.is_empty() {
            let fields = self.unstable_fields.iter().map(String::as_str).collect::<Vec<_>>().join(", ");
            notes.push(format!(
                "Some replays differed in {fields}. If that is a clock, a counter or a cache, use --ignore-field."
            ));
        }
        for (method, crashes) in &self.crashes {
            let ending = if *crashes >= MAX_CRASHES { ", and was not tried further" } else { "" };
            notes.push(format!("In some state {method} hangs or ends the JVM{ending}."));
        }
        notes
    }
}

/// The paths into states that no test reaches.
#[derive(Default)]
struct Frontier {
    queues: BTreeMap<LastStep, PathQueue>,
    /// How often each kind of state has been left by each method, and by each call.
    taken_by_method: FxHashMap<(usize, usize), usize>,
    taken_by_call: FxHashMap<(usize, usize), usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct LastStep {
    /// Of the state that it leaves.
    state_kind: usize,
    method: usize,
    call: usize,
}

impl Frontier {
    fn push(&mut self, step: LastStep, path: Path) {
        self.queues.entry(step).or_default().push(Reverse(path));
    }

    /// The path that is least like those taken so far. Most states are alike, and a budget does not reach all.
    fn pop(&mut self) -> Option<Path> {
        let (&step, queue) = self.queues.iter_mut().min_by_key(|(step, queue)| {
            let by_method = self.taken_by_method.get(&(step.state_kind, step.method)).copied().unwrap_or(0);
            let by_call = self.taken_by_call.get(&(step.state_kind, step.call)).copied().unwrap_or(0);
            (by_method, by_call, queue.peek().map(|Reverse(path)| path.cost))
        })?;
        let Reverse(path) = queue.pop()?;
        if queue.is_empty() {
            self.queues.remove(&step);
        }
        *self.taken_by_method.entry((step.state_kind, step.method)).or_default() += 1;
        *self.taken_by_call.entry((step.state_kind, step.call)).or_default() += 1;
        Some(path)
    }
}

/// The fields that tell a replay from a test's state.
fn differing_fields(seen: &Snapshot, replayed: &Snapshot) -> Vec<String> {
    let mut names = Vec::new();
    for ((name, in_test), (_, in_replay)) in seen.fields.iter().zip(&replayed.fields) {
        if !is_alike(in_test, in_replay) {
            names.push(name.clone());
        }
    }
    names
}

/// Below the object's own fields two values may differ in what they hold, though not in how much: a hash table of the
/// project's keeps identity hashes, which no other JVM repeats.
fn is_alike(first: &Digest, second: &Digest) -> bool {
    // How many slots of a table are filled depends on its hashes.
    let is_array = first.class.as_deref().is_some_and(|class| class.ends_with("[]"));
    first.class == second.class
        && first.text == second.text
        && first.objects == second.objects
        && (is_array || first.size == second.size)
}
