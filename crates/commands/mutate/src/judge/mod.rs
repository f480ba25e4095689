//! Finds the verdict that a fresh JVM would give, with as little isolation as that takes.
//!
//! A mutant is tried in the [warm] world if static state cannot matter, else in [cold] ones, and last with the tests that
//! need a [jvm] of their own. Whatever stops a trial counts only if the same tests pass without the mutant.

mod cold;
mod jvm;
mod order;
mod readers;
mod warm;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use firsthand_analysis::MethodId;
use firsthand_mutants::{Mutant, Unfit, Verdict};
use rustc_hash::{FxHashMap, FxHashSet};

use self::cold::Sequence;
pub use self::readers::Readers;
use crate::blueprint::Blueprint;
use crate::code::Code;
use crate::host::{Call, Host, Limit, Statics, Stop, StopKind};
use crate::roster::{Roster, TestId};
use crate::schema::Slot;
use crate::survey::{Exposure, Fit, SLOW_MICROS, Survey};
use crate::{Result, lock};

/// A test is in a loop once it has taken this many times its steps, and this many more.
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
}

#[derive(Debug)]
pub struct Ruling {
    pub verdict: Verdict,
    pub by: Option<TestId>,
    pub is_stateful: bool,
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
}

/// How a stage ended.
enum Evidence {
    Detected(Stop),
    Passed,
}

impl<'c> Court<'c> {
    /// The `unsurveyed` tests are those that the recording has at the mutant, and that the survey cannot speak for.
    pub fn judge(
        &'c self,
        host: &mut Host<'_>,
        slot: Slot,
        mutant: &'c Mutant,
        unsurveyed: Vec<TestId>,
    ) -> Result<Ruling> {
        let exposure = &self.survey.exposures[slot as usize];
        let (tests_run, for_jvm) = Default::default();
        let mut case = Case { court: self, host, slot, mutant, tests_run, is_stateful: false, for_jvm };
        let mut evidence = case.in_worlds(exposure)?;
        if let Evidence::Passed = evidence {
            evidence = case.in_plain_jvm(unsurveyed)?;
        }
        let tests_run = case.tests_run.len() as u32;
        let Evidence::Detected(stop) = evidence else {
            let verdict = if (exposure.is_reached || tests_run > 0) && self.has_usable_tests(mutant.method) {
                Verdict::Survived { tests_run }
            } else {
                Verdict::NoCoverage
            };
            return Ok(Ruling { verdict, by: None, is_stateful: case.is_stateful });
        };
        let (test, error) =
            (self.roster.get(stop.test).name.clone(), |cause: &str| Verdict::Error { cause: cause.into() });
        let verdict = match stop.kind {
            StopKind::Failed => Verdict::Killed { test, tests_run },
            StopKind::OutOfMemory if !self.was_looping(stop, true) => error("the JVM ran out of memory"),
            StopKind::OutOfSteps | StopKind::Late | StopKind::OutOfMemory => Verdict::TimedOut { test, tests_run },
            StopKind::Unloadable => error("the JVM refused a class"),
            StopKind::Exited => error("the JVM exited"),
        };
        let by = (!matches!(verdict, Verdict::Error { .. })).then_some(stop.test);
        if stop.kind == StopKind::Failed {
            lock(&self.lessons).note_killer(mutant.method, stop.test);
        }
        Ok(Ruling { verdict, by, is_stateful: case.is_stateful })
    }

    /// The tests that cannot be used, and why.
    pub fn unfit(&self) -> Vec<(TestId, Unfit)> {
        let all = self.fits(&Vec::from_iter(0..self.roster.tests.len() as TestId));
        all.into_iter()
            .filter_map(|(test, fit)| if let Fit::None(why) = fit { Some((test, why)) } else { None })
            .collect()
    }

    fn has_usable_tests(&self, method: MethodId) -> bool {
        let has_lost_none = lock(&self.lessons).demoted.is_empty();
        has_lost_none || self.fits(&self.roster.entering([method])).iter().any(|(_, fit)| !matches!(fit, Fit::None(_)))
    }

    fn fits(&self, tests: &[TestId]) -> Vec<(TestId, Fit)> {
        let lessons = lock(&self.lessons);
        let fit =
            |test: &TestId| lessons.demoted.get(test).unwrap_or(&self.survey.profiles[*test as usize].fit).clone();
        tests.iter().map(|test| (*test, fit(test))).collect()
    }

    fn calls(&self, tests: &[TestId]) -> Vec<Call> {
        tests.iter().map(|test| Call { test: *test, is_far: self.survey.profiles[*test as usize].is_far }).collect()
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

impl Case<'_, '_, '_> {
    fn in_worlds(&mut self, exposure: &Exposure) -> Result<Evidence> {
        let (court, method) = (self.court, self.mutant.method);
        let mut alone = Vec::new();
        let mut shared = |tests: &[TestId], for_jvm: &mut Vec<TestId>| {
            let mut shared = Vec::new();
            for (test, fit) in court.fits(tests) {
                match fit {
                    Fit::Warm | Fit::Unknown => shared.push(test),
                    Fit::Cold => alone.push(test),
                    Fit::Jvm => for_jvm.push(test),
                    Fit::None(_) => {}
                }
            }
            shared
        };
        let (tests, mut first) =
            (shared(&exposure.tests, &mut self.for_jvm), shared(&exposure.first, &mut self.for_jvm));
        let (tests, is_stateful) = (order::best_first(court, method, tests), !first.is_empty());
        if !is_stateful {
            // What the mutant computes every time may be kept only the first time.
            first.extend(tests.iter().filter(|test| court.survey.profiles[**test as usize].initialises));
            first.sort_by_key(|test| (order::dearness(court, *test), *test));
            first.truncate(3);
            let only_slow = tests.first().filter(|test| court.roster.get(**test).micros > SLOW_MICROS);
            first.extend(only_slow);
        }
        // Until it is known that the state is the same, the warm world can only point to a test.
        let cheap =
            if is_stateful { tests.partition_point(|test| order::dearness(court, *test) == 0) } else { tests.len() };
        let expected = if is_stateful { 0 } else { exposure.own.saturating_sub(exposure.tests.len() - tests.len()) };
        let mut sequence = match self.in_warm_world(&tests[..cheap], expected, !is_stateful)? {
            Some(Evidence::Detected(stop)) if !is_stateful => return Ok(Evidence::Detected(stop)),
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
            found = match self.in_warm_world(&tests[cheap..], 0, true)? {
                Some(found) => found,
                None => {
                    self.in_cold_worlds(vec![Sequence { first: tests[cheap..].to_vec(), ..Sequence::default() }])?
                }
            };
        }
        Ok(found)
    }
}
