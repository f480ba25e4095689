//! Looks for a test that fails quickly, before one that seems to hang is given all its time.
//!
//! What it finds only decides which tests are tried next, and is never a verdict.

use std::time::Instant;

use rustc_hash::FxHashSet;

use super::attempt::Attempt;
use super::order::best_first;
use super::warm::check_loader;
use crate::recorded_tests::TestId;
use crate::runner::{Loader, RunResult, StopKind};

#[derive(Debug)]
pub struct Found {
    pub failing_test: TestId,
    /// Those before it that seemed to hang too.
    pub slow_tests: Vec<TestId>,
}

/// Tries the tests other than `slow_test`, for a tenth of `--timeout` in all.
pub fn for_failure(attempt: &mut Attempt<'_, '_>, slow_test: TestId) -> RunResult<Option<Found>> {
    let tester = attempt.tester;
    if attempt.may_run_while_context_starts() || !attempt.runner.is_running() {
        return Ok(None);
    }
    let profile = attempt.profile;
    let mut tests = attempt.require(&[&profile.infected_tests[..], &profile.infected_once].concat()).shared;
    tests.sort_unstable();
    tests.dedup();
    tests.retain(|test| *test != slow_test && !tester.tests.get(*test).is_slow());
    if tests.is_empty() {
        return Ok(None);
    }
    let loader = if profile.infected_once.is_empty() { Loader::Warm } else { Loader::NewCold };
    let found = run_each_briefly(attempt, loader, best_first(tester, attempt.mutant.method, tests))?;
    if loader == Loader::Warm && attempt.runner.is_running() {
        check_loader(attempt, &[tester.infection.call(slow_test)])?;
    }
    Ok(found)
}

fn run_each_briefly(
    attempt: &mut Attempt<'_, '_>,
    mut loader: Loader,
    mut tests: Vec<TestId>,
) -> RunResult<Option<Found>> {
    const BATCH_SIZE: usize = 16;
    let tester = attempt.tester;
    let end = Instant::now() + tester.options.timeout / 10;
    let mut slow_tests = Vec::new();
    while !tests.is_empty() && Instant::now() < end && attempt.runner.is_running() {
        let batch = &tests[..tests.len().min(BATCH_SIZE)];
        let calls = tester.infection.calls(batch);
        let report = attempt.runner.run_mutant(loader, attempt.id, &calls, |test| tester.search_limit(test))?;
        if loader == Loader::NewCold {
            loader = Loader::SameCold;
        }
        let done: FxHashSet<_> = match report.stop {
            None => batch.iter().copied().collect(),
            Some(stop) if stop.kind == StopKind::Failed => {
                return Ok(Some(Found { failing_test: stop.test, slow_tests }));
            }
            Some(stop) if stop.kind == StopKind::OutOfSteps => {
                slow_tests.push(stop.test);
                report.started.iter().map(|call| call.test).chain([stop.test]).collect()
            }
            Some(_) => break,
        };
        tests.retain(|test| !done.contains(test));
    }
    Ok(None)
}
