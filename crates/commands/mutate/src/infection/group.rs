//! Finds the least isolation with which each test of one class passes.

use std::time::Duration;

use super::data::{Baseline, Isolation, baseline_timeout};
use crate::flakiness::{Repeated, repeat_in_new_loaders};
use crate::options::Options;
use crate::recorded_tests::{RecordedTests, TestId};
use crate::runner::{Loader, RunResult, TestCall, TestRunner};

/// The tests that it says nothing of need a JVM.
#[derive(Debug, Default)]
pub struct GroupResult {
    pub baselines: Vec<Baseline>,
    pub flaky: Vec<TestId>,
}

/// The tests of a group have one entry class, and all or none of them are slow.
pub fn run(
    runner: &mut TestRunner<'_>,
    tests: &RecordedTests<'_>,
    group: &[TestId],
    options: &Options,
) -> RunResult<GroupResult> {
    let slowest = group.iter().map(|test| tests.get(*test).micros).max().unwrap_or_default();
    let timeout = baseline_timeout(slowest, options);
    let mut result = GroupResult::default();
    let failing = run_together(runner, tests, group, timeout, &mut result)?;
    if failing.is_empty() {
        return Ok(result);
    }
    runner.restart();
    let failing = run_each_alone(runner, &failing, timeout, &mut result)?;
    if !failing.is_empty() {
        result.baselines.extend(run_in_plain_jvm(runner, group, &failing, timeout)?);
    }
    Ok(result)
}

/// In one class loader: by their own selectors, and then through their outermost suites. Gives those that fail.
fn run_together(
    runner: &mut TestRunner<'_>,
    tests: &RecordedTests<'_>,
    group: &[TestId],
    timeout: Duration,
    result: &mut GroupResult,
) -> RunResult<Vec<TestId>> {
    let is_slow = group.iter().any(|test| tests.get(*test).is_slow());
    let passes = if is_slow { 1 } else { 2 };
    let mut failing = group.to_vec();
    for uses_outermost_suite in [false, true] {
        let mut calls: Vec<_> = failing.iter().map(|&test| TestCall { test, uses_outermost_suite }).collect();
        if uses_outermost_suite {
            calls.retain(|call| tests.get(call.test).selector != tests.get(call.test).outermost_selector);
        }
        if calls.is_empty() {
            continue;
        }
        let loader = if uses_outermost_suite || is_slow { Loader::NewCold } else { Loader::Warm };
        let Some(report) = runner.run_baseline(loader, &calls, passes, timeout)? else { continue };
        let baseline = Baseline { calls, isolation: Isolation::SharedLoader, report };
        let passed: Vec<_> = baseline.passed().map(|(call, _)| call.test).collect();
        failing.retain(|test| passed.binary_search(test).is_err());
        result.baselines.push(baseline);
    }
    Ok(failing)
}

/// Each in new class loaders. Gives those that fail there too.
fn run_each_alone(
    runner: &mut TestRunner<'_>,
    tests: &[TestId],
    timeout: Duration,
    result: &mut GroupResult,
) -> RunResult<Vec<TestId>> {
    let mut failing = Vec::new();
    for &test in tests {
        let call = TestCall { test, uses_outermost_suite: true };
        match repeat_in_new_loaders(runner, call, timeout)? {
            Repeated::Passes(report) => {
                result.baselines.push(Baseline { calls: vec![call], isolation: Isolation::OwnLoader, report: *report });
            }
            Repeated::Flaky => result.flaky.push(test),
            Repeated::Fails => failing.push(test),
        }
    }
    Ok(failing)
}

/// Runs the whole group, since the `wanted` tests may need those before them.
fn run_in_plain_jvm(
    runner: &TestRunner<'_>,
    group: &[TestId],
    wanted: &[TestId],
    timeout: Duration,
) -> RunResult<Option<Baseline>> {
    let calls: Vec<_> = group.iter().map(|&test| TestCall { test, uses_outermost_suite: true }).collect();
    let Some(mut report) = runner.plain_with_schemata().run_baseline(Loader::Warm, &calls, 1, timeout)? else {
        return Ok(None);
    };
    for (call, test_report) in calls.iter().zip(&mut report.tests) {
        // Only those that count as passed are taken over.
        test_report.passes[0].passed &= wanted.contains(&call.test);
    }
    Ok(Some(Baseline { calls, isolation: Isolation::Jvm, report }))
}
