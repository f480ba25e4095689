//! Finds the verdict that a fresh JVM would give, with as little isolation as that takes.
//!
//! A mutant is tried in the [warm] world if static state cannot matter, else in [cold] ones, and last with the tests that
//! need a [jvm] of their own. Whatever stops a trial counts only if the same tests pass without the mutant.

mod cold;
mod jvm;
mod order;
mod readers;
mod ruling;
mod warm;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use firsthand_analysis::MethodId;
use firsthand_mutants::{Mutant, Unfit};
use rustc_hash::{FxHashMap, FxHashSet};

use self::cold::Sequence;
pub use self::readers::Readers;
pub use self::ruling::{Recorded, Ruling};
use crate::blueprint::Blueprint;
use crate::code::Code;
use crate::host::{Attempt, Call, Host, Limit, Statics, Stop, StopKind};
use crate::lock;
use crate::roster::{Roster, TestId};
use crate::schema::Slot;
use crate::survey::{Exposure, Fit, Survey};

/// A test is likely to be in a loop once it has taken this many times its steps, and this many more.
const STEP_FACTOR: u64 = 3;
const SPARE_STEPS: u64 = 10_000_000;

/// What the judges of one project share.
#[derive(Debug)]
pub struct Court<'c> {
    pub blueprint: &'c Blueprint<'c>,
    pub code: &'c Code<'c>,
    pub roster: &'c Roster<'c>,
    pub readers: &'c Readers<'c>,
    pub survey: &'c Survey,
    pub patience: Duration,
    /// Whether any test changes or reaches anything outside the scratch copy.
    pub has_effects: bool,
    pub lessons: Mutex<Lessons>,
}

/// What is learnt on the way.
#[derive(Debug, Default)]
pub struct Lessons {
    /// For each class of the application, the tests that detected its mutants, and in which method; the latest last.
    pub killers: FxHashMap<usize, Vec<(MethodId, TestId)>>,
    /// Tests that turned out to need more than the survey showed.
    pub demoted: BTreeMap<TestId, Fit>,
    /// Tests that have passed many times in a row.
    vetted: FxHashSet<TestId>,
    /// The sequences that pass in a new world, and what they leave there if that has been asked.
    controls: FxHashMap<Vec<Call>, Option<Arc<Statics>>>,
    /// The longest that a test or its set-up has taken in a JVM of its own.
    slowest_in_jvm: Duration,
    /// For a sequence, the part that passes in a JVM of its own.
    jvm_controls: FxHashMap<Vec<Call>, Arc<Vec<Call>>>,
    /// Tests that have failed without a mutant, or failed and passed with the same one. A mutant may be to blame.
    doubted: FxHashSet<TestId>,
    /// Those that have been repeated to find out.
    repeated: FxHashSet<TestId>,
    /// By test and fork, how many more baselines it may get when it is refused something.
    baselines_left: FxHashMap<(TestId, usize), u8>,
}

/// One mutant before one worker.
struct Case<'c, 'h, 'b> {
    court: &'c Court<'c>,
    host: &'h mut Host<'b>,
    slot: Slot,
    mutant: &'c Mutant,
    tests_run: FxHashSet<TestId>,
    is_stateful: bool,
    /// The tests that are left for a JVM of their own.
    for_jvm: Vec<TestId>,
    /// The tests in which the guard has stopped the mutant, and those that have to wait for plenty of time.
    barred: &'h [TestId],
    /// The tests that should run, whether they can or not.
    needed: FxHashSet<TestId>,
    /// Whether a library may hold on to what the mutant did once, or to what was done before it was on.
    is_kept_by_library: bool,
    /// Whether each test gets all the time that `--timeout` allows, and any number of steps.
    gives_plenty: bool,
    /// Whether the last test to run has had that.
    has_had_plenty: bool,
}

/// How a stage ended.
enum Evidence {
    Detected(Stop),
    Passed,
}

impl Court<'_> {
    /// The tests that cannot be used, and why.
    pub fn unfit(&self) -> Vec<(TestId, Unfit)> {
        let all = self.fits(&Vec::from_iter(0..self.roster.tests.len() as TestId));
        all.into_iter()
            .filter_map(|(test, fit)| if let Fit::None(why) = fit { Some((test, why)) } else { None })
            .collect()
    }

    /// Those of the killers that should be repeated, and have not been: the doubted, or all if any test is flaky.
    pub fn take_doubted(&self, killers: &FxHashSet<TestId>) -> Vec<TestId> {
        let has_flaky = self.unfit().iter().any(|(_, why)| *why == Unfit::Flaky);
        let mut tests = Vec::from_iter(killers.iter().copied().filter(|test| self.is_usable(*test)));
        tests.sort_unstable();
        let mut lessons = lock(&self.lessons);
        tests.retain(|test| (has_flaky || lessons.doubted.contains(test)) && lessons.repeated.insert(*test));
        tests
    }

    fn doubt(&self, test: TestId) {
        lock(&self.lessons).doubted.insert(test);
    }

    fn is_usable(&self, test: TestId) -> bool {
        let lessons = lock(&self.lessons);
        !matches!(lessons.demoted.get(&test).unwrap_or(&self.survey.profiles[test as usize].fit), Fit::None(_))
    }

    fn fits(&self, tests: &[TestId]) -> Vec<(TestId, Fit)> {
        let lessons = lock(&self.lessons);
        let fit =
            |test: &TestId| lessons.demoted.get(test).unwrap_or(&self.survey.profiles[*test as usize].fit).clone();
        tests.iter().map(|test| (*test, fit(test))).collect()
    }

    fn calls(&self, tests: &[TestId]) -> Vec<Call> {
        tests.iter().map(|test| self.survey.call(*test)).collect()
    }

    /// A first try is given little time, since a test that is late is then tried again with plenty.
    fn limit(&self, test: TestId, is_patient: bool) -> Limit {
        let (most, once) = (self.survey.profiles[test as usize].most, self.survey.once);
        let time = match is_patient {
            true => self.patience + Duration::from_micros(10 * most.micros + 2 * once.micros),
            false => self.patience / 5 + Duration::from_micros(2 * most.micros),
        };
        Limit { steps: SPARE_STEPS + STEP_FACTOR * most.steps + once.steps, time }
    }

    /// Whether a test that is late or out of memory has also taken many more steps than ever. In a new world it may have
    /// had work to do first.
    fn was_looping(&self, stop: Stop, is_new: bool) -> bool {
        let usual =
            self.survey.profiles[stop.test as usize].most.steps + if is_new { self.survey.once.steps } else { 0 };
        stop.steps > STEP_FACTOR * usual + if stop.kind == StopKind::Late { 20_000 } else { 1_000_000 }
    }

    /// Whether a test may have failed in the warm world only because its static state was made without the mutant. The
    /// one pass that a slow test gets in the survey does not show what it does only once.
    fn may_blame_old_state(&self, stop: Stop) -> bool {
        stop.kind == StopKind::Failed && self.roster.get(stop.test).is_slow()
    }

    /// A test, as often as is cheap. One that fails by chance is unlikely to pass them all.
    fn repeated(&self, call: Call) -> Vec<Call> {
        let micros = self.survey.profiles[call.test as usize].micros;
        vec![call; (20_000 / micros.max(1)).clamp(1, 16) as usize]
    }
}

impl Lessons {
    pub fn note_killer(&mut self, method: MethodId, test: TestId) {
        let killers = self.killers.entry(method.class).or_default();
        killers.retain(|earlier| *earlier != (method, test));
        killers.push((method, test));
    }
}

impl<'c> Case<'c, '_, '_> {
    /// Those that are not barred. All of them are needed for the verdict.
    fn fits(&mut self, tests: &[TestId]) -> Vec<(TestId, Fit)> {
        self.needed.extend(tests);
        let mut fits = self.court.fits(tests);
        fits.retain(|(test, _)| !self.barred.contains(test));
        fits
    }

    /// A new JVM is slow, and a test that works on a database is better not stopped for nothing.
    fn first_limit(&self) -> impl Fn(TestId) -> Limit + use<'c> {
        self.limit(!self.host.is_intact() || self.court.has_effects)
    }

    /// For a test that has stopped once.
    fn second_limit(&self) -> impl Fn(TestId) -> Limit + use<'c> {
        self.limit(true)
    }

    fn limit(&self, is_patient: bool) -> impl Fn(TestId) -> Limit + use<'c> {
        let (court, gives_plenty) = (self.court, self.gives_plenty);
        move |test| match gives_plenty {
            true => Limit { steps: i64::MAX as u64, ..court.limit(test, true) },
            false => court.limit(test, is_patient),
        }
    }

    fn in_worlds(&mut self, exposure: &Exposure) -> Attempt<Evidence> {
        let (court, method) = (self.court, self.mutant.method);
        let mut alone = Vec::new();
        let mut shared = |tests: &[TestId]| {
            let mut shared = Vec::new();
            for (test, fit) in self.fits(tests) {
                match fit {
                    Fit::Warm | Fit::Unknown => shared.push(test),
                    Fit::Cold => alone.push(test),
                    Fit::Jvm => self.for_jvm.push(test),
                    Fit::None(_) => {}
                }
            }
            shared
        };
        let (tests, mut first) = (shared(&exposure.tests), shared(&exposure.first));
        let (tests, is_stateful) = (order::best_first(court, method, tests), !first.is_empty());
        if !is_stateful {
            // What the mutant computes every time may be kept only the first time.
            first.extend(tests.iter().filter(|test| court.survey.profiles[**test as usize].initialises));
            first.sort_by_key(|test| (order::dearness(court, *test), *test));
            first.truncate(3);
            let only_slow = tests.first().filter(|test| court.roster.get(**test).is_slow());
            first.extend(only_slow);
        }
        // Until it is known that the state is the same, the warm world can only point to a test.
        let cheap =
            if is_stateful { tests.partition_point(|test| order::dearness(court, *test) == 0) } else { tests.len() };
        let expected = if is_stateful { 0 } else { exposure.own.saturating_sub(exposure.tests.len() - tests.len()) };
        // A hint is not worth waiting for.
        let skips_warm = is_stateful && self.gives_plenty;
        let in_warm = if skips_warm { None } else { self.in_warm_world(&tests[..cheap], expected, !is_stateful)? };
        let mut sequence = match in_warm {
            Some(Evidence::Detected(stop)) if !is_stateful && !court.may_blame_old_state(stop) => {
                return Ok(Evidence::Detected(stop));
            }
            Some(Evidence::Detected(stop)) => {
                first.retain(|test| *test != stop.test);
                Sequence { first: [vec![stop.test], first].concat(), then: tests.clone(), is_needed: true }
            }
            Some(Evidence::Passed) if is_stateful => {
                Sequence { first: order::best_first(court, method, first), then: tests.clone(), is_needed: false }
            }
            Some(Evidence::Passed) => Sequence { first, then: tests.clone(), is_needed: false },
            None => Sequence {
                first: [&tests[..tests.len().min(4)], &first].concat(),
                then: tests.clone(),
                is_needed: true,
            },
        };
        let (has_run_all, mut seen) = (sequence.is_needed, FxHashSet::default());
        sequence.first.retain(|test| seen.insert(*test));
        let mut found =
            self.in_cold_worlds([sequence].into_iter().chain(alone.into_iter().map(Sequence::of)).collect())?;
        if matches!(found, Evidence::Passed) && !has_run_all && !self.is_stateful && cheap < tests.len() {
            // Equal state may still have been laid out by the mutant, as a hash map is, so a stop is only a hint.
            let mut dear = tests[cheap..].to_vec();
            match self.in_warm_world(&dear, 0, false)? {
                Some(Evidence::Passed) => return Ok(Evidence::Passed),
                Some(Evidence::Detected(stop)) => dear.sort_by_key(|test| *test != stop.test),
                None => {}
            }
            found = self.in_cold_worlds(vec![Sequence { first: dear, ..Sequence::default() }])?;
        }
        Ok(found)
    }
}
