//! From the evidence to a verdict. A mutant is tried anew after each setback, and with more time after a time-out.

use firsthand_mutants::{Mutant, Unfit, Verdict};
use firsthand_worker::{AccessKind, Footprint, Refusal};
use rustc_hash::FxHashSet;

use super::{Case, Court, Evidence};
use crate::host::{Attempt, Host, Setback, Stop, StopKind, World};
use crate::roster::TestId;
use crate::schema::Slot;
use crate::survey::Fit;
use crate::surveying::unless_refused;
use crate::{Result, lock};

/// A mutant that is refused in so many tests is not tried in more. Each costs a JVM.
const MOST_BARRED: usize = 4;
/// To wait for a time-out takes seconds. Before that, so many tests may run out of steps in search of one that fails.
const MOST_POSTPONED: usize = 8;
const MOST_LOST_WORLDS: usize = 20;
/// Of one test, besides the survey.
const MOST_BASELINES: u8 = 3;

/// What the recording says of a mutant. It says nothing if the mutant's line never ran.
#[derive(Debug, Default)]
pub struct Recorded {
    /// The tests that entered its method, ascending.
    pub tests: Vec<TestId>,
    /// Those of them that the survey cannot speak for.
    pub unsurveyed: Vec<TestId>,
}

#[derive(Debug)]
pub struct Ruling {
    pub verdict: Verdict,
    pub by: Option<TestId>,
    pub is_stateful: bool,
    /// The data files that it rests on: those of its own tests, and those that any test may depend on.
    pub inputs: [Footprint; 2],
}

impl<'c> Court<'c> {
    pub fn judge(&'c self, host: &mut Host<'_>, slot: Slot, mutant: &'c Mutant, recorded: &Recorded) -> Result<Ruling> {
        let mut barred = Vec::new();
        let mut postponed = Vec::new();
        let mut first_refusal = None;
        let mut lost_worlds = 0;
        let mut gives_plenty = false;
        host.reads = Footprint::default();
        loop {
            if let Some(test) = postponed.first().filter(|_| gives_plenty) {
                lock(&self.lessons).note_killer(mutant.method, *test);
            }
            let skipped = if gives_plenty { barred.clone() } else { [&barred[..], &postponed].concat() };
            let mut case = Case::new(self, host, slot, mutant, &skipped, gives_plenty);
            let is_patience_left = !gives_plenty && !postponed.is_empty();
            if barred.len() >= MOST_BARRED && !is_patience_left {
                return Ok(case.undetected(recorded, first_refusal));
            }
            match case.evidence(recorded) {
                Ok(Evidence::Passed) if is_patience_left => gives_plenty = true,
                Ok(Evidence::Passed) => return Ok(case.undetected(recorded, first_refusal)),
                // So far it is only much slower than without the mutant.
                Ok(Evidence::Detected(stop)) if is_time_out(stop) && !gives_plenty && !case.has_had_plenty => {
                    postponed.push(stop.test);
                    gives_plenty = stop.kind == StopKind::Late || postponed.len() >= MOST_POSTPONED;
                }
                Ok(Evidence::Detected(stop)) => return Ok(case.detected(stop)),
                Err(Setback::Error(error)) => return Err(error),
                Err(Setback::Refused { test: Some(test), refusal }) => {
                    if !self.learns_from_baseline(host, test)? {
                        barred.push(test);
                        first_refusal = first_refusal.or(Some(refusal));
                    }
                }
                Err(_) if lost_worlds < MOST_LOST_WORLDS => lost_worlds += 1,
                Err(_) => {
                    let cause = "its worker was needed elsewhere again and again; try --threads 1".to_owned();
                    return Ok(case.ruling(Verdict::Unjudged { cause }, None, Vec::new()));
                }
            }
        }
    }

    /// Runs a test unchanged in a new JVM, where it also has to do what others had done before it in the survey. Says
    /// whether it then needs more than was known.
    fn learns_from_baseline(&self, host: &mut Host<'_>, test: TestId) -> Result<bool> {
        let (supervisor, baselines) = (self.blueprint.supervisor, &self.blueprint.baselines);
        let key = (test, supervisor.fork_number(host.lane));
        let left = lock(&self.lessons).baselines_left.get(&key).copied().unwrap_or(MOST_BASELINES);
        if left == 0 {
            return Ok(false);
        }
        let before = baselines.permit(host.lane, [test]);
        let mut tests = vec![test];
        let needs_jvm = self.fits(&tests)[0].1 == Fit::Jvm;
        if needs_jvm || !before.reaches_outside() {
            // It may need its neighbours, and they are likely to need the same as it does.
            let entry = |test: TestId| &self.roster.get(test).selectors[0].entry;
            let is_neighbour = |other: &TestId| entry(*other) == entry(test) && self.is_usable(*other);
            tests = (0..self.roster.tests.len() as TestId).filter(is_neighbour).collect();
        }
        let mut watched = if needs_jvm { host.plain(Vec::new()) } else { Host::new(self.blueprint, host.lane) };
        watched.is_watching = true;
        let time = self.survey.time_for(tests.iter().copied(), self.patience);
        unless_refused(watched.survey(World::Warm, &self.calls(&tests), 1, time))?;

        let after = baselines.permit(host.lane, [test]);
        // A new name in a folder where it makes files is no news.
        let is_news = |access| !before.accesses.contains(access) && access.kind != AccessKind::Own;
        let has_learnt = after.effects().any(is_news) || after.bytes > 2 * before.bytes;
        let may_learn_more = has_learnt || tests.len() > 1 && !needs_jvm && after.reaches_outside();
        lock(&self.lessons).baselines_left.insert(key, if may_learn_more { left - 1 } else { 0 });
        Ok(may_learn_more)
    }
}

fn is_time_out(stop: Stop) -> bool {
    matches!(stop.kind, StopKind::OutOfSteps | StopKind::Late)
}

impl<'c, 'h, 'b> Case<'c, 'h, 'b> {
    fn new(
        court: &'c Court<'c>,
        host: &'h mut Host<'b>,
        slot: Slot,
        mutant: &'c Mutant,
        barred: &'h [TestId],
        gives_plenty: bool,
    ) -> Self {
        let exposure = &court.survey.exposures[slot as usize];
        let meets_library = exposure.may_be_kept || court.code.is_near_keeper[mutant.method.class];
        Self {
            court,
            host,
            slot,
            mutant,
            tests_run: FxHashSet::default(),
            is_stateful: false,
            for_jvm: Vec::new(),
            barred,
            needed: FxHashSet::default(),
            is_kept_by_library: meets_library && !exposure.first.is_empty(),
            gives_plenty,
            has_had_plenty: false,
        }
    }

    fn evidence(&mut self, recorded: &Recorded) -> Attempt<Evidence> {
        let court = self.court;
        if let detected @ Evidence::Detected(_) = self.in_worlds(&court.survey.exposures[self.slot as usize])? {
            return Ok(detected);
        }
        if self.is_kept_by_library {
            // Libraries outlive a world, and any later test may find what they keep.
            self.is_stateful = true;
            return self.in_plain_jvm((0..court.roster.tests.len() as TestId).collect());
        }
        self.in_plain_jvm(recorded.unsurveyed.clone())
    }

    fn detected(self, stop: Stop) -> Ruling {
        let court = self.court;
        let test = court.roster.get(stop.test).name_of(stop.member).clone();
        let tests_run = self.tests_run.len() as u32;
        let error = |cause: &str| Verdict::Error { cause: cause.to_owned() };
        let verdict = match stop.kind {
            StopKind::Failed => Verdict::Killed { test, tests_run },
            StopKind::OutOfMemory if !court.was_looping(stop, true) => error("the JVM ran out of memory"),
            StopKind::OutOfSteps | StopKind::Late | StopKind::OutOfMemory => Verdict::TimedOut { test, tests_run },
            StopKind::Unloadable => error("the JVM refused a class"),
            StopKind::Exited => error("the JVM exited"),
            StopKind::Refused => unreachable!("the worker replies with a refusal, which is a setback"),
        };
        if stop.kind == StopKind::Failed {
            lock(&court.lessons).note_killer(self.mutant.method, stop.test);
        }
        let by = verdict.is_detected().then_some(stop.test);
        self.ruling(verdict, by, vec![stop.test])
    }

    fn undetected(self, recorded: &Recorded, refusal: Option<Refusal>) -> Ruling {
        let court = self.court;
        let mut tests = Vec::from_iter(recorded.tests.iter().chain(&self.needed).copied());
        tests.sort_unstable();
        tests.dedup();
        // A test that gives up on an assumption tests nothing in the real build either.
        let is_missing = |(test, fit): &(TestId, Fit)| {
            matches!(fit, Fit::None(why) if *why != Unfit::Aborted) && !self.tests_run.contains(test)
        };
        let missing = court.fits(&tests).into_iter().find(is_missing);
        let tests_run = self.tests_run.len() as u32;
        let verdict = if let Some((test, _)) = missing {
            let name = &court.roster.get(test).name;
            let class = name.class.rsplit('.').next().unwrap_or_default();
            let method = if name.method.is_empty() { &name.name } else { &name.method };
            Verdict::Unjudged { cause: format!("{class}.{method} may detect it, and is left out") }
        } else if let Some(refusal) = refusal {
            Verdict::Refused { cause: refusal.to_string() }
        } else if court.survey.exposures[self.slot as usize].is_reached || tests_run > 0 {
            Verdict::Survived { tests_run }
        } else {
            Verdict::NoCoverage
        };
        self.ruling(verdict, None, tests)
    }

    /// The verdict rests on these `tests`, which are ascending.
    fn ruling(self, verdict: Verdict, by: Option<TestId>, tests: Vec<TestId>) -> Ruling {
        let baselines = &self.court.blueprint.baselines;
        let inputs = [baselines.inputs_of(&tests, &self.host.reads), baselines.shared_inputs()];
        Ruling { verdict, by, is_stateful: self.is_stateful, inputs }
    }
}
