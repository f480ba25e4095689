//! The paper's test generator: replays each seen state and tries the menu on it, and then on the states that this
//! reaches. The same trials give the observers' results and the branches, so no test's object is ever touched.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use std::time::{Duration, Instant};

use firsthand_report::count;
use firsthand_sequences::{Digest, Effect, Executor, Outcome, Snapshot, StateId};
use rustc_hash::FxHashMap;

use super::menu::kind_of;
use super::{Concrete, Numbered, Space, Trial, agrees};
use crate::{Result, Wishes};

const MAX_PATH: usize = 200;
/// A state whose replays went elsewhere so often is given up.
const MAX_ATTEMPTS: u8 = 3;
/// A method that has hung or ended the JVM so often is not tried again.
const MAX_ACCIDENTS: u8 = 2;

/// By cost: a path, and the state that it should lead to.
type Queue = BinaryHeap<Reverse<(usize, Vec<usize>, StateId)>>;

struct Explorer<'a, 's, 'w> {
    space: &'a mut Space<'s>,
    executor: &'a mut Executor<'w>,
    /// For each state, the tests' calls that changed it and can be made again.
    leaving: FxHashMap<Option<StateId>, Vec<(usize, StateId)>>,
    seen: Queue,
    /// Ways into new states, by the kind of state that they leave, their method and their call.
    frontier: BTreeMap<(usize, usize, usize), Queue>,
    kinds: Numbered<Vec<String>>,
    /// How often each kind of state has been left by each method, and by each call.
    by_method: FxHashMap<(usize, usize), usize>,
    by_call: FxHashMap<(usize, usize), usize>,
    attempts: FxHashMap<StateId, u8>,
    accidents: BTreeMap<String, u8>,
    /// The fields in which replays differed from what the tests had.
    unsteady: BTreeSet<String>,
    spent: usize,
}

pub fn run(space: &mut Space<'_>, executor: &mut Executor<'_>, wishes: &Wishes) -> Result<()> {
    let mut leaving = FxHashMap::<_, Vec<_>>::default();
    for step in space.steps.iter().filter(|it| it.outcome.is_normal() && it.before != it.after) {
        let after = step.after.filter(|_| space.calls[step.call].is_replayable());
        leaving.entry(step.before).or_default().extend(after.map(|after| (step.call, after)));
    }
    let (seen, frontier, kinds, by_method, by_call, attempts, accidents, unsteady) = Default::default();
    let mut explorer = Explorer {
        space,
        executor,
        leaving,
        seen,
        frontier,
        kinds,
        by_method,
        by_call,
        attempts,
        accidents,
        unsteady,
        spent: 0,
    };
    explorer.follow_tests(None, &[]);

    let start = Instant::now();
    // The seen states come first, but leave a third for new ones.
    let (mut seen_calls, mut seen_time) = (0, Duration::ZERO);
    while explorer.spent < wishes.budget && start.elapsed() < wishes.time_limit {
        let have_had_enough = seen_calls > wishes.budget / 3 * 2 || seen_time > wishes.time_limit / 3 * 2;
        let new =
            (wishes.generates && (explorer.seen.is_empty() || have_had_enough)).then(|| explorer.next_new()).flatten();
        let (is_seen, spent, time) = (new.is_none(), explorer.spent, Instant::now());
        let Some(Reverse((_, path, state))) = new.or_else(|| explorer.seen.pop()) else { break };
        explorer.examine(path, state)?;
        if is_seen {
            (seen_calls, seen_time) = (seen_calls + explorer.spent - spent, seen_time + time.elapsed());
        }
    }
    let reason = if start.elapsed() < wishes.time_limit { "--budget" } else { "--time-limit" };
    explorer.take_notes(reason, wishes.generates);
    Ok(())
}

impl Explorer<'_, '_, '_> {
    fn examine(&mut self, path: Vec<usize>, state: StateId) -> Result<()> {
        if !self.is_open(state) {
            return Ok(());
        }
        *self.attempts.entry(state).or_default() += 1;
        let space = &*self.space;
        let is_harmless =
            |call: usize| self.accidents.get(&space.calls[call].member.name).is_none_or(|it| *it < MAX_ACCIDENTS);
        let slots: Vec<_> = (0..space.menu.len()).filter(|slot| is_harmless(space.menu[*slot])).collect();
        let sequence = Vec::from_iter(path.iter().map(|call| &space.calls[*call]));
        let endings = Vec::from_iter(slots.iter().map(|slot| &space.calls[space.menu[*slot]]));
        let mut fan = self.executor.execute(&sequence, Some(state), &endings)?;
        let own = space.numbers.get(&state).map(|at| &space.states[*at].snapshot);
        if let Some((own, replayed)) = own.zip(fan.snapshot.as_ref()).filter(|(_, replayed)| replayed.id != state) {
            let unsteady = Vec::from_iter(differences(own, replayed));
            if unsteady.is_empty() {
                fan = self.executor.execute(&sequence, Some(replayed.id), &endings)?;
            }
            self.unsteady.extend(unsteady);
        }
        self.spent += fan.effects.len().max(1);
        let mut observed =
            space.numbers.get(&state).into_iter().flat_map(|at| space.live.iter().zip(&space.states[*at].observed));
        let looks_alike = observed.all(|(call, seen)| {
            let tried = slots.iter().zip(&fan.effects).find(|(slot, _)| space.menu[**slot] == *call);
            tried.is_none_or(|(_, effect)| agrees(&space.outcomes.items[*seen], &effect.outcome))
        });
        for (call, step) in path.iter().zip(&fan.steps) {
            self.space.note_refusal(*call, &step.outcome);
        }
        if let Some(snapshot) = fan.snapshot.filter(|it| it.id == state || (looks_alike && !fan.effects.is_empty())) {
            self.accept(path, state, snapshot, slots.into_iter().zip(fan.effects));
        }
        Ok(())
    }

    /// `snapshot` is what the path gave, and `wanted` what it was to give.
    fn accept(
        &mut self,
        path: Vec<usize>,
        wanted: StateId,
        snapshot: Snapshot,
        effects: impl Iterator<Item = (usize, Effect)>,
    ) {
        let (space, id) = (&mut *self.space, snapshot.id);
        let (mut trials, mut kind, mut ways) = (vec![None; space.menu.len()], Vec::new(), Vec::new());
        for (slot, Effect { outcome, state, branches }) in effects {
            if space.note_refusal(space.menu[slot], &outcome) {
                continue;
            }
            let call = &space.calls[space.menu[slot]];
            match outcome {
                Outcome::Hung | Outcome::Exited => *self.accidents.entry(call.member.name.clone()).or_default() += 1,
                Outcome::NotMade => continue,
                _ => {}
            }
            kind.extend(call.arguments.is_empty().then(|| kind_of(&outcome).to_owned()));
            ways.extend(
                state.filter(|after| *after != id && outcome.is_normal()).map(|after| (space.menu[slot], after)),
            );
            let (outcome, branches) = (space.outcomes.number(outcome), space.branch_sets.number(branches));
            trials[slot] = Some(Trial { outcome, after: state, branches });
        }
        let at = *space.numbers.entry(wanted).or_insert_with(|| {
            space.states.push(Concrete {
                snapshot,
                is_seen: false,
                path: None,
                trials: Vec::new(),
                observed: Vec::new(),
            });
            space.states.len() - 1
        });
        space.numbers.entry(id).or_insert(at);
        space.states[at].snapshot.id = id;
        (space.states[at].path, space.states[at].trials) = (Some(path.clone()), trials);

        self.follow_tests(Some(wanted), &path);
        let kind = self.kinds.number(kind);
        for (call, after) in ways {
            let (Some(way), Some(method)) = (self.way(&path, call, after), self.space.method_of[call]) else {
                continue;
            };
            match self.space.numbers.contains_key(&after) {
                true => self.seen.push(way),
                false => self.frontier.entry((kind, method, call)).or_default().push(way),
            }
        }
    }

    fn follow_tests(&mut self, from: Option<StateId>, path: &[usize]) {
        for (call, after) in self.leaving.remove(&from).unwrap_or_default() {
            self.seen.extend(self.way(path, call, after));
        }
    }

    fn way(&self, path: &[usize], call: usize, after: StateId) -> Option<Reverse<(usize, Vec<usize>, StateId)>> {
        let path = (path.len() < MAX_PATH && self.is_open(after)).then(|| [path, &[call]].concat())?;
        Some(Reverse((self.space.cost(&path), path, after)))
    }

    fn is_open(&self, state: StateId) -> bool {
        self.space.numbers.get(&state).is_none_or(|at| self.space.states[*at].path.is_none())
            && self.attempts.get(&state).is_none_or(|attempts| *attempts < MAX_ATTEMPTS)
    }

    /// The way that is least like those taken so far. Most states are alike, and a budget does not reach all.
    fn next_new(&mut self) -> Option<Reverse<(usize, Vec<usize>, StateId)>> {
        let taken = |counts: &FxHashMap<_, usize>, key: (usize, usize)| counts.get(&key).copied().unwrap_or(0);
        let (&(kind, method, call), queue) = self.frontier.iter_mut().min_by_key(|(key, queue)| {
            let (kind, method, call) = **key;
            (taken(&self.by_method, (kind, method)), taken(&self.by_call, (kind, call)), queue.peek().map(|it| it.0.0))
        })?;
        let way = queue.pop();
        if queue.is_empty() {
            self.frontier.remove(&(kind, method, call));
        }
        *self.by_method.entry((kind, method)).or_default() += 1;
        *self.by_call.entry((kind, call)).or_default() += 1;
        way
    }

    fn take_notes(self, limit: &str, generates: bool) {
        let is_open = |queue: &Queue| queue.iter().any(|way| self.is_open(way.0.2));
        let is_unfinished = is_open(&self.seen);
        let mut notes = Vec::new();
        let missing = self.space.states.iter().filter(|state| state.path.is_none()).count();
        if missing > 0 {
            let (missing, all) = (count(missing, "state"), self.space.states.iter().filter(|it| it.is_seen).count());
            let reason = match is_unfinished {
                true => format!("for some, {limit} ran out"),
                false => "an argument cannot be made again, or no call on the object led there".to_owned(),
            };
            notes.push(format!("Of the tests' {}, {missing} had no replay: {reason}.", count(all, "state")));
        }
        if generates && !is_unfinished && self.frontier.values().any(is_open) {
            notes.push(format!("The search for new states ended with {limit}, so there may be more gaps."));
        }
        if !self.unsteady.is_empty() {
            let fields = Vec::from_iter(self.unsteady).join(", ");
            notes.push(format!(
                "Some replays differed in {fields}. If that is a clock, a counter or a cache, use --ignore-field."
            ));
        }
        let accidents = self.accidents.iter().map(|(name, times)| {
            let end = if *times >= MAX_ACCIDENTS { ", and was not tried further" } else { "" };
            format!("In some state {name} hangs or ends the JVM{end}.")
        });
        self.space.notes.extend(notes.into_iter().chain(accidents));
    }
}

/// The fields that tell a replay from a test's state. Below the object's own fields the two may differ in what they hold,
/// though not in how much: a hash table of the project's keeps identity hashes, which no other JVM repeats.
fn differences<'s>(seen: &'s Snapshot, replayed: &'s Snapshot) -> impl Iterator<Item = String> {
    let outline = |it: &'s Digest| {
        // How many slots of a table are filled depends on its hashes.
        let is_array = it.class.as_deref().is_some_and(|class| class.ends_with("[]"));
        (&it.class, &it.text, it.objects, it.size.filter(|_| !is_array))
    };
    let fields = seen.fields.iter().zip(&replayed.fields);
    fields.filter(move |(one, other)| outline(&one.1) != outline(&other.1)).map(|(field, _)| field.0.clone())
}
