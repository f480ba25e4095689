//! Runs a mutant in the class loader that all mutants share. That is quick, and is believed only while tests still pass
//! there without a mutant.

use firsthand_project::lock;

use super::attempt::Attempt;
use crate::recorded_tests::TestId;
use crate::runner::{Loader, RunResult, Stop, StopKind, TestCall};

#[derive(Debug, Clone, Copy)]
pub enum WarmResult {
    Passed,
    Detected(Stop),
    /// The test may have stopped only because static state was made without the mutant.
    Suspected(Stop),
    /// What happened may be due to something other than the mutant.
    Inconclusive,
}

/// The mutant should change a value in `expected_infections` of the tests. If it does so in fewer, old state hides it.
pub fn run_for_verdict(
    attempt: &mut Attempt<'_, '_>,
    tests: &[TestId],
    expected_infections: usize,
) -> RunResult<WarmResult> {
    match run_batches(attempt, tests)? {
        // The one pass that a slow test gets in the infection analysis does not show what it does only once.
        Batches::Stopped(stop) if stop.kind == StopKind::Failed && attempt.tester.tests.get(stop.test).is_slow() => {
            suspect(attempt, stop)
        }
        Batches::Stopped(stop) => confirm(attempt, stop),
        Batches::Passed { infections } => {
            let result = check_pass(attempt, tests.first().copied())?;
            Ok(if infections >= expected_infections { result } else { WarmResult::Inconclusive })
        }
    }
}

/// A test that stops is only suspected. If none does, the `control` has to pass without the mutant.
pub fn run_for_hint(attempt: &mut Attempt<'_, '_>, tests: &[TestId], control: Option<TestId>) -> RunResult<WarmResult> {
    match run_batches(attempt, tests)? {
        Batches::Stopped(stop) => suspect(attempt, stop),
        Batches::Passed { .. } => check_pass(attempt, control.filter(|_| !tests.is_empty())),
    }
}

enum Batches {
    Stopped(Stop),
    Passed { infections: usize },
}

/// Some frameworks finish a batch although a test has failed, so the first batches are small.
fn run_batches(attempt: &mut Attempt<'_, '_>, tests: &[TestId]) -> RunResult<Batches> {
    let mut remaining = tests;
    let mut batch_size = 1;
    let mut infections = 0;
    while !remaining.is_empty() {
        let (batch, rest) = remaining.split_at(batch_size.min(remaining.len()));
        let report = attempt.run(Loader::Warm, &attempt.tester.infection.calls(batch))?;
        if let Some(stop) = report.stop {
            return Ok(Batches::Stopped(stop));
        }
        infections += report.infected_tests;
        remaining = rest;
        batch_size *= 4;
    }
    Ok(Batches::Passed { infections })
}

fn check_pass(attempt: &mut Attempt<'_, '_>, control: Option<TestId>) -> RunResult<WarmResult> {
    let Some(control) = control else { return Ok(WarmResult::Passed) };
    let is_sound = check_loader(attempt, &[attempt.tester.infection.call(control)])?;
    Ok(if is_sound { WarmResult::Passed } else { WarmResult::Inconclusive })
}

fn suspect(attempt: &mut Attempt<'_, '_>, stop: Stop) -> RunResult<WarmResult> {
    check_loader(attempt, &[attempt.tester.infection.call(stop.test)])?;
    Ok(WarmResult::Suspected(stop))
}

/// The test has to pass without the mutant, and then stop with it once more.
fn confirm(attempt: &mut Attempt<'_, '_>, stop: Stop) -> RunResult<WarmResult> {
    let tester = attempt.tester;
    // A loop often costs the JVM. The test has passed its control since it was first slow.
    if stop.kind.is_timeout() && !attempt.runner.is_running() && attempt.slow_tests.contains(&stop.test) {
        return Ok(WarmResult::Detected(stop));
    }
    let call = tester.infection.call(stop.test);
    let controls = if tester.is_stable(stop.test) { vec![call] } else { tester.repetitions(call) };
    if !attempt.runner.is_running() || !check_loader(attempt, &controls)? {
        return Ok(WarmResult::Inconclusive);
    }
    lock(&tester.learnt).stable.insert(stop.test);
    // Unless it has had the full timeout, a slow test runs again anyway.
    if stop.kind.is_timeout() {
        return Ok(WarmResult::Detected(stop));
    }
    let Some(again) = attempt.repeat(Loader::Warm, &[call], stop)? else { return Ok(WarmResult::Inconclusive) };
    Ok(if again.kind == stop.kind { WarmResult::Detected(again) } else { WarmResult::Inconclusive })
}

/// Says whether the tests pass without the mutant. If not, the class loader is replaced, or even the JVM.
pub fn check_loader(attempt: &mut Attempt<'_, '_>, calls: &[TestCall]) -> RunResult<bool> {
    for &call in calls {
        if !attempt.passes_without_mutant(Loader::Warm, &[call])? {
            attempt.tester.suspect_flaky(call.test);
            if !attempt.passes_without_mutant(Loader::NewWarm, &[call])? {
                attempt.runner.restart();
            }
            return Ok(false);
        }
    }
    Ok(true)
}
