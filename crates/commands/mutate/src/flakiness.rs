//! Tells a test that fails by chance from one that needs more isolation. No mutant may have run in the JVM.

use std::time::{Duration, Instant};

use crate::runner::{BaselineReport, Loader, RunResult, TestCall, TestRunner};

/// A test that fails one time in five is missed one time in a thousand.
const MAX_RUNS: usize = 32;
const MIN_RUNS: usize = 4;
/// After this time a test is run no more often than it must be.
const TIME_BUDGET: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub enum Repeated {
    /// In each new class loader, with what the last run showed.
    Passes(Box<BaselineReport>),
    /// From some run on it always fails, as where a library remembers the first.
    Fails,
    /// It passes again after it has failed.
    Flaky,
}

/// Whether a test fails by chance. It is first repeated in one class loader, which is much quicker.
pub fn is_flaky(runner: &mut TestRunner<'_>, call: TestCall, timeout: Duration) -> RunResult<bool> {
    let start = Instant::now();
    for run in 0..MAX_RUNS {
        let loader = if run == 0 { Loader::NewWarm } else { Loader::Warm };
        let report = runner.run_baseline(loader, &[call], 1, timeout)?;
        if !report.is_some_and(|report| report.tests[0].has_passed()) {
            return Ok(matches!(repeat_in_new_loaders(runner, call, timeout)?, Repeated::Flaky));
        }
        if run >= MIN_RUNS && start.elapsed() > TIME_BUDGET {
            break;
        }
    }
    Ok(false)
}

pub fn repeat_in_new_loaders(runner: &mut TestRunner<'_>, call: TestCall, timeout: Duration) -> RunResult<Repeated> {
    let start = Instant::now();
    let mut runs = 0;
    let mut failures = 0;
    loop {
        let Some(report) = runner.run_baseline(Loader::NewCold, &[call], 1, timeout)? else {
            return Ok(Repeated::Fails);
        };
        runs += 1;
        let is_over_budget = start.elapsed() > TIME_BUDGET;
        if !report.tests[0].has_passed() {
            failures += 1;
            if failures >= MIN_RUNS || (failures > 1 && is_over_budget) {
                return Ok(Repeated::Fails);
            }
        } else if failures > 0 {
            return Ok(Repeated::Flaky);
        } else if runs >= MAX_RUNS || (runs >= MIN_RUNS && is_over_budget) {
            return Ok(Repeated::Passes(Box::new(report)));
        }
    }
}
