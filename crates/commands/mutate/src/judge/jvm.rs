//! Plain JVMs with one mutant in them, for the tests and mutants that nothing quicker can serve.

use std::sync::Arc;
use std::time::Duration;

use firsthand_mutants::{Unfit, class_with};
use rustc_hash::FxHashSet;

use super::{Case, Court, Evidence};
use crate::host::{Call, Host, Limit, Stop, StopKind, World};
use crate::roster::TestId;
use crate::survey::Fit;
use crate::{Result, lock};

impl Case<'_, '_, '_> {
    pub(super) fn in_plain_jvm(&mut self, mut tests: Vec<TestId>) -> Result<Evidence> {
        let (court, mutant) = (self.court, self.mutant);
        tests.append(&mut self.for_jvm);
        if tests.is_empty() {
            return Ok(Evidence::Passed);
        }
        let calls = court.passing_with_neighbours(&tests)?;
        if !calls.iter().any(|call| tests.contains(&call.test)) {
            return Ok(Evidence::Passed);
        }
        let class = court.code.classes[mutant.method.class];
        let Ok(bytes) = class_with(class, &mutant.mutation) else {
            return Ok(Evidence::Detected(Stop { test: calls[0].test, kind: StopKind::Unloadable, steps: 0 }));
        };
        let jar = court.blueprint.supervisor.jar_with([(format!("{}.class", class.name()), bytes)])?;
        let start_up = 3 * lock(&court.lessons).slowest_in_jvm;
        let limit = |test| Limit { time: court.limit(test, true).time + start_up, ..court.limit(test, true) };
        let mut trial = || {
            let tried = Host::plain(court.blueprint, vec![jar.clone()]).trial(World::Warm, 0, &calls, limit);
            tried.map(|tried| {
                self.tests_run.extend(tried.started.iter().map(|call| call.test));
                tried.stop
            })
        };
        // Tests that come this far are the likeliest to fail by chance.
        let stop = match trial()? {
            Some(first) if first.kind == StopKind::Failed => trial()?,
            other => other,
        };
        let _ = std::fs::remove_file(jar);
        Ok(stop.map_or(Evidence::Passed, Evidence::Detected))
    }
}

impl Court<'_> {
    /// The tests with the others of their classes, in the recorded order, as far as they pass in plain JVMs.
    pub fn passing_with_neighbours(&self, tests: &[TestId]) -> Result<Arc<Vec<Call>>> {
        let entry = |test: TestId| &self.roster.get(test).selectors[0].entry;
        let entries: FxHashSet<_> = tests.iter().map(|test| entry(*test)).collect();
        let all = (0..self.roster.tests.len() as TestId).filter(|test| entries.contains(entry(*test)));
        let usable = self.fits(&Vec::from_iter(all)).into_iter().filter(|(_, fit)| !matches!(fit, Fit::None(_)));
        let wanted: Vec<_> = usable.map(|(test, _)| Call { test, is_far: true }).collect();
        if let Some(known) = lock(&self.lessons).jvm_controls.get(&wanted) {
            return Ok(known.clone());
        }
        let (mut calls, mut clean_runs, mut has_passed) = (wanted.clone(), 0, FxHashSet::default());
        while clean_runs < 3 && !calls.is_empty() {
            let failures = self.failures(&calls)?;
            clean_runs = if failures.is_empty() { clean_runs + 1 } else { 0 };
            if !failures.is_empty() && has_passed.is_empty() {
                let again = self.failures(&calls)?;
                has_passed
                    .extend(calls.iter().map(|call| call.test).filter(|test| again.iter().all(|it| it.0 != *test)));
            }
            calls.retain(|call| failures.iter().all(|(test, _)| *test != call.test));
            let mut lessons = lock(&self.lessons);
            for (test, failure) in failures {
                let was_surveyed = self.survey.profiles[test as usize].is_surveyed;
                let why = if has_passed.contains(&test) || was_surveyed {
                    Unfit::Flaky
                } else {
                    Unfit::FailsAgain { failure }
                };
                lessons.demoted.insert(test, Fit::None(why));
            }
            has_passed.extend(calls.iter().map(|call| call.test));
        }
        let (calls, mut lessons) = (Arc::new(calls), lock(&self.lessons));
        lessons.jvm_controls.extend([(wanted, calls.clone()), (calls.to_vec(), calls.clone())]);
        Ok(calls)
    }

    fn failures(&self, calls: &[Call]) -> Result<Vec<(TestId, String)>> {
        let time = calls.iter().map(|call| 6 * self.limit(call.test, true).time).max().unwrap_or_default();
        let Some(surveyed) = Host::plain(self.blueprint, Vec::new()).survey(World::Warm, calls, 1, time)? else {
            let [call] = calls else {
                let (first, second) = calls.split_at(calls.len() / 2);
                let found = [self.failures(first)?, self.failures(second)?].concat();
                return Ok(if found.is_empty() {
                    second.iter().map(|call| (call.test, HANGS.to_owned())).collect()
                } else {
                    found
                });
            };
            return Ok(vec![(call.test, HANGS.to_owned())]);
        };
        let slowest = surveyed.tests.iter().chain([&surveyed.around]).map(|row| row.passes[0].micros).max();
        let mut lessons = lock(&self.lessons);
        lessons.slowest_in_jvm = lessons.slowest_in_jvm.max(Duration::from_micros(slowest.unwrap_or_default()));
        let failed = calls.iter().zip(surveyed.tests).filter(|(_, row)| !row.passes[0].passed);
        Ok(failed
            .map(|(call, row)| (call.test, row.failure.unwrap_or("its framework did not run it".to_owned())))
            .collect())
    }
}

const HANGS: &str = "it hangs or ends the JVM";
