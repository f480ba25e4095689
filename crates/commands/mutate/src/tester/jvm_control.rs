//! Finds the tests that pass in a plain JVM without any mutant, and leaves the others out.

use std::sync::Arc;
use std::time::Duration;

use firsthand_mutants::LeftOutReason;
use firsthand_project::lock;
use firsthand_worker::Result;
use rustc_hash::FxHashSet;

use super::shared::Tester;
use crate::recorded_tests::TestId;
use crate::runner::{BaselineReport, Interruption, Loader, RunResult, TestCall, TestRunner, unless_refused};

/// Tests are used once they have passed together so often.
const CLEAN_RUNS: usize = 3;
/// A test that needs something else in each of so many runs has no footprint to be held to.
const MAX_BASELINES: usize = 3;

/// The tests [`with_their_classes`], as far as they pass in plain JVMs.
pub fn passing_in_plain_jvm(
    tester: &Tester<'_>,
    runner: &TestRunner<'_>,
    tests: &[TestId],
) -> Result<Arc<Vec<TestCall>>> {
    let wanted = with_their_classes(tester, tests);
    let control = lock(&tester.learnt).jvm_controls.entry(wanted.clone()).or_default().clone();
    // Another worker that needs the same waits here.
    let mut known = lock(&control);
    if let Some(passing) = &*known {
        return Ok(passing.clone());
    }
    let passing = Arc::new(Control { tester, runner }.without_failing(wanted)?);
    *known = Some(passing.clone());
    lock(&tester.learnt).jvm_controls.insert(passing.to_vec(), control.clone());
    Ok(passing)
}

/// The usable tests of their classes, in the recorded order.
pub fn with_their_classes(tester: &Tester<'_>, tests: &[TestId]) -> Vec<TestCall> {
    let classes: FxHashSet<_> = tests.iter().map(|test| tester.tests.entry_class(*test)).collect();
    let is_wanted = |test: &TestId| classes.contains(tester.tests.entry_class(*test)) && tester.is_usable(*test);
    tester.tests.ids().filter(is_wanted).map(|test| TestCall { test, uses_outermost_suite: true }).collect()
}

struct Control<'c, 's> {
    tester: &'c Tester<'c>,
    runner: &'c TestRunner<'s>,
}

#[derive(Debug)]
struct Failure {
    test: TestId,
    message: String,
}

/// How the guard treats a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Guarding {
    /// As with a mutant. A refusal interrupts the run.
    Enforce,
    /// The same, but the test that is refused has failed.
    EnforceAndBlame,
    /// It may use anything but the checkout. A test that is refused even so has failed.
    Watch,
}

impl Control<'_, '_> {
    fn without_failing(&self, mut calls: Vec<TestCall>) -> Result<Vec<TestCall>> {
        let mut clean_runs = 0;
        let mut has_passed = FxHashSet::default();
        while clean_runs < CLEAN_RUNS && !calls.is_empty() {
            let mut failures = self.failures_under_guard(&calls)?;
            if failures.is_empty() {
                clean_runs += 1;
            } else {
                clean_runs = 0;
                self.excuse_native_writes(&calls, &mut failures, &mut has_passed)?;
            }
            for failure in failures {
                self.leave_out(&failure, has_passed.contains(&failure.test));
                calls.retain(|call| call.test != failure.test);
            }
            has_passed.extend(calls.iter().map(|call| call.test));
        }
        Ok(calls)
    }

    /// A test that passes where the kernel does not confine it, and always fails where it does, writes through native
    /// code. It is allowed that, and its failure is dropped.
    fn excuse_native_writes(
        &self,
        calls: &[TestCall],
        failures: &mut Vec<Failure>,
        has_passed: &mut FxHashSet<TestId>,
    ) -> Result<()> {
        let failures_when_watched = self.blamed_failures(calls, Guarding::Watch)?;
        let passes_when_watched = |test: &TestId| !has_failed(*test, &failures_when_watched);
        let mut native: Vec<_> = failures.iter().map(|failure| failure.test).collect();
        native.retain(|test| passes_when_watched(test) && !has_passed.contains(test));
        for _ in 0..CLEAN_RUNS {
            if !native.is_empty() {
                let failures_again = self.failures_under_guard(calls)?;
                native.retain(|test| has_failed(*test, &failures_again));
            }
        }
        self.tester.setup.baselines.allow_native_writes(self.runner.lane, &native);
        failures.retain(|failure| !native.contains(&failure.test));
        has_passed.extend(calls.iter().map(|call| call.test).filter(passes_when_watched));
        Ok(())
    }

    fn leave_out(&self, failure: &Failure, has_passed: bool) {
        let reason = if has_passed || self.tester.infection.tests[failure.test].is_analysed {
            LeftOutReason::Flaky
        } else {
            LeftOutReason::FailsAgain { failure: self.tester.setup.supervisor.presentable(&failure.message) }
        };
        self.tester.leave_out(failure.test, reason);
    }

    /// As they would run with a mutant. If they need more than is known, that is learnt first.
    fn failures_under_guard(&self, calls: &[TestCall]) -> Result<Vec<Failure>> {
        for _ in 0..MAX_BASELINES {
            if let Some(failures) = unless_refused(self.failures(calls, Guarding::Enforce))? {
                return Ok(failures);
            }
            self.blamed_failures(calls, Guarding::Watch)?;
        }
        self.blamed_failures(calls, Guarding::EnforceAndBlame)
    }

    fn blamed_failures(&self, calls: &[TestCall], guarding: Guarding) -> Result<Vec<Failure>> {
        Ok(unless_refused(self.failures(calls, guarding))?.unwrap_or_default())
    }

    fn failures(&self, calls: &[TestCall], guarding: Guarding) -> RunResult<Vec<Failure>> {
        let message = match self.run(calls, guarding) {
            Ok(Some(report)) => return Ok(self.failures_in(calls, report)),
            Ok(None) => "it hangs or ends the JVM".to_owned(),
            Err(Interruption::Refused { refusal, .. }) if guarding != Guarding::Enforce => {
                format!("the guard does not let it {refusal}")
            }
            Err(interruption) => return Err(interruption),
        };
        // The JVM has not said which test is to blame, so each half is tried alone.
        let (first_half, second_half) = calls.split_at(calls.len() / 2);
        let mut failures = Vec::new();
        if !first_half.is_empty() {
            failures.extend(self.failures(first_half, guarding)?);
            failures.extend(self.failures(second_half, guarding)?);
        }
        if failures.is_empty() {
            failures.extend(second_half.iter().map(|call| Failure { test: call.test, message: message.clone() }));
        }
        Ok(failures)
    }

    fn run(&self, calls: &[TestCall], guarding: Guarding) -> RunResult<Option<BaselineReport>> {
        let timeout = calls.iter().map(|call| 6 * self.tester.limit(call.test).timeout).max().unwrap_or_default();
        let mut plain = self.runner.plain(Vec::new());
        plain.is_watching = guarding == Guarding::Watch;
        plain.run_baseline(Loader::Warm, calls, 1, timeout)
    }

    /// Also notes how long the tests took.
    fn failures_in(&self, calls: &[TestCall], report: BaselineReport) -> Vec<Failure> {
        let mut learnt = lock(&self.tester.learnt);
        for test_report in report.tests.iter().chain([&report.set_up]) {
            learnt.slowest_in_jvm = learnt.slowest_in_jvm.max(Duration::from_micros(test_report.passes[0].micros));
        }
        let mut failures = Vec::new();
        for (call, test_report) in calls.iter().zip(report.tests) {
            if !test_report.has_passed() {
                let message = test_report.failure.unwrap_or_else(|| "its framework did not run it".to_owned());
                failures.push(Failure { test: call.test, message });
            }
        }
        failures
    }
}

fn has_failed(test: TestId, failures: &[Failure]) -> bool {
    failures.iter().any(|failure| failure.test == test)
}
