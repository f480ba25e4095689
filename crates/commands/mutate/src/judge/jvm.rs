//! Plain JVMs with one mutant in them, for the tests and mutants that nothing quicker can serve.

use std::sync::Arc;
use std::time::Duration;

use firsthand_mutants::{Unfit, class_with};
use rustc_hash::FxHashSet;

use super::{Case, Court, Evidence};
use crate::host::{Attempt, Call, Host, Limit, Setback, Stop, StopKind, World};
use crate::roster::TestId;
use crate::survey::Fit;
use crate::{Result, lock};

/// Tests are used once they have passed together so often.
const CLEAN_RUNS: usize = 3;
/// A test that needs something else in each of so many runs has no footprint to be held to.
const MOST_BASELINES: usize = 3;
const HANGS: &str = "it hangs or ends the JVM";

#[derive(Debug, Clone)]
struct Failure {
    test: TestId,
    why: String,
}

impl Case<'_, '_, '_> {
    pub(super) fn in_plain_jvm(&mut self, mut tests: Vec<TestId>) -> Attempt<Evidence> {
        let (court, mutant) = (self.court, self.mutant);
        tests.append(&mut self.for_jvm);
        tests.retain(|test| !self.barred.contains(test));
        if tests.is_empty() {
            return Ok(Evidence::Passed);
        }
        let mut calls = court.passing_with_neighbours(self.host, &tests)?.to_vec();
        calls.retain(|call| !self.barred.contains(&call.test) && court.is_usable(call.test));
        self.needed.extend(&tests);
        let wanted = FxHashSet::from_iter(&tests);
        if !calls.iter().any(|call| wanted.contains(&call.test)) {
            return Ok(Evidence::Passed);
        }
        let class = court.code.classes[mutant.method.class];
        let Ok(bytes) = class_with(class, &mutant.mutation) else {
            return Ok(Evidence::Detected(Stop {
                test: calls[0].test,
                member: None,
                kind: StopKind::Unloadable,
                steps: 0,
            }));
        };
        let jar = court.blueprint.supervisor.jar_with([(format!("{}.class", class.name()), bytes)])?;
        let start_up = 3 * lock(&court.lessons).slowest_in_jvm;
        let limit = |test| Limit { time: court.limit(test, true).time + start_up, ..court.limit(test, true) };
        let mut trial = || -> Attempt<Option<Stop>> {
            let mut plain = self.host.plain(vec![jar.clone()]);
            let tried = plain.trial(World::Warm, 0, &calls, limit)?;
            self.host.reads.add(&plain.reads);
            self.tests_run.extend(tried.started.iter().map(|call| call.test));
            Ok(tried.stop)
        };
        let mut stop = trial()?;
        // Tests that come this far are the likeliest to fail by chance.
        if let Some(first) = stop.filter(|stop| stop.kind == StopKind::Failed) {
            stop = trial()?;
            if stop.is_none() {
                court.doubt(first.test);
            }
        }
        let _ = std::fs::remove_file(jar);
        self.has_had_plenty = true;
        Ok(stop.map_or(Evidence::Passed, Evidence::Detected))
    }
}

impl Court<'_> {
    /// The tests with the others of their classes, in the recorded order, as far as they pass in plain JVMs.
    pub fn passing_with_neighbours(&self, host: &Host<'_>, tests: &[TestId]) -> Result<Arc<Vec<Call>>> {
        let entry = |test: TestId| &self.roster.get(test).selectors[0].entry;
        let entries = FxHashSet::from_iter(tests.iter().map(|test| entry(*test)));
        let all = (0..self.roster.tests.len() as TestId).filter(|test| entries.contains(entry(*test)));
        let wanted = Vec::from_iter(all.filter(|test| self.is_usable(*test)).map(|test| Call { test, is_far: true }));
        if let Some(known) = lock(&self.lessons).jvm_controls.get(&wanted) {
            return Ok(known.clone());
        }
        let mut calls = wanted.clone();
        let mut clean_runs = 0;
        let mut has_passed = FxHashSet::default();
        while clean_runs < CLEAN_RUNS && !calls.is_empty() {
            let mut failures = self.failures_under_guard(host, &calls)?;
            clean_runs = if failures.is_empty() { clean_runs + 1 } else { 0 };
            if !failures.is_empty() {
                let when_watched = self.failures_when_watched(host, &calls)?;
                let passes = |test: &TestId| when_watched.iter().all(|failure| failure.test != *test);
                let candidates = failures
                    .iter()
                    .map(|failure| failure.test)
                    .filter(|test| passes(test) && !has_passed.contains(test));
                let native = self.needing_native_writes(host, &calls, candidates.collect())?;
                failures.retain(|failure| !native.contains(&failure.test));
                has_passed.extend(calls.iter().map(|call| call.test).filter(passes));
            }
            for Failure { test, why } in failures {
                let was_surveyed = self.survey.profiles[test as usize].is_surveyed;
                let is_flaky = has_passed.contains(&test) || was_surveyed;
                let failure = self.blueprint.supervisor.presentable(&why);
                let why = if is_flaky { Unfit::Flaky } else { Unfit::FailsAgain { failure } };
                lock(&self.lessons).demoted.insert(test, Fit::None(why));
                calls.retain(|call| call.test != test);
            }
            has_passed.extend(calls.iter().map(|call| call.test));
        }
        let calls = Arc::new(calls);
        lock(&self.lessons).jvm_controls.extend([(wanted, calls.clone()), (calls.to_vec(), calls.clone())]);
        Ok(calls)
    }

    /// Of tests that pass where the kernel does not confine them, those that always fail where it does.
    fn needing_native_writes(&self, host: &Host<'_>, calls: &[Call], mut tests: Vec<TestId>) -> Result<Vec<TestId>> {
        for _ in 0..CLEAN_RUNS {
            if !tests.is_empty() {
                let failures = self.failures_under_guard(host, calls)?;
                tests.retain(|test| failures.iter().any(|failure| failure.test == *test));
            }
        }
        self.blueprint.baselines.allow_native_writes(host.lane, &tests);
        Ok(tests)
    }

    /// As a mutant's trial would run them. If they need more than is known, that is learnt first.
    fn failures_under_guard(&self, host: &Host<'_>, calls: &[Call]) -> Result<Vec<Failure>> {
        for _ in 0..MOST_BASELINES {
            match self.failures(host, calls, false, false) {
                Ok(failures) => return Ok(failures),
                Err(Setback::Error(error)) => return Err(error),
                Err(_) => drop(self.failures_when_watched(host, calls)?),
            }
        }
        self.blamed_failures(host, calls, false)
    }

    fn failures_when_watched(&self, host: &Host<'_>, calls: &[Call]) -> Result<Vec<Failure>> {
        self.blamed_failures(host, calls, true)
    }

    fn blamed_failures(&self, host: &Host<'_>, calls: &[Call], is_watching: bool) -> Result<Vec<Failure>> {
        match self.failures(host, calls, is_watching, true) {
            Err(Setback::Error(error)) => Err(error),
            failures => Ok(failures.unwrap_or_default()),
        }
    }

    /// If it `blames_refusals`, a test that the guard stops has failed.
    fn failures(
        &self,
        host: &Host<'_>,
        calls: &[Call],
        is_watching: bool,
        blames_refusals: bool,
    ) -> Attempt<Vec<Failure>> {
        let time = calls.iter().map(|call| 6 * self.limit(call.test, true).time).max().unwrap_or_default();
        let mut plain = host.plain(Vec::new());
        plain.is_watching = is_watching;
        let outcome = plain.survey(World::Warm, calls, 1, time);
        drop(plain);
        let why = match outcome {
            Ok(Some(surveyed)) => {
                let slowest = surveyed.tests.iter().chain([&surveyed.around]).map(|row| row.passes[0].micros).max();
                let mut lessons = lock(&self.lessons);
                lessons.slowest_in_jvm = lessons.slowest_in_jvm.max(Duration::from_micros(slowest.unwrap_or_default()));
                let failed = calls.iter().zip(surveyed.tests).filter(|(_, row)| !row.passes[0].passed);
                let why = |failure: Option<String>| failure.unwrap_or("its framework did not run it".to_owned());
                return Ok(failed.map(|(call, row)| Failure { test: call.test, why: why(row.failure) }).collect());
            }
            Ok(None) => HANGS.to_owned(),
            Err(Setback::Refused { refusal, .. }) if blames_refusals => format!("the guard does not let it {refusal}"),
            Err(setback) => return Err(setback),
        };
        // The JVM has not said which test is to blame.
        let (first, second) = calls.split_at(calls.len() / 2);
        let mut found = Vec::new();
        if !first.is_empty() {
            found = self.failures(host, first, is_watching, blames_refusals)?;
            found.extend(self.failures(host, second, is_watching, blames_refusals)?);
        }
        if found.is_empty() {
            found.extend(second.iter().map(|call| Failure { test: call.test, why: why.clone() }));
        }
        Ok(found)
    }
}
