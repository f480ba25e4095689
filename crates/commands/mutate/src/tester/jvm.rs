//! Runs one mutant in a plain JVM, for the tests and mutants that nothing quicker can serve.

use std::path::PathBuf;

use firsthand_project::lock;
use rustc_hash::FxHashSet;

use super::attempt::Attempt;
use super::jvm_control::{passing_in_plain_jvm, with_their_classes};
use crate::recorded_tests::TestId;
use crate::runner::{Limit, Loader, RunResult, Stop, StopKind, TestCall, TestRunner, unless_refused};
use crate::schemata::NO_MUTANT;

/// Runs these tests, and those that the class loaders have left. Gives the first stop that is due to the mutant.
pub fn run<'s>(attempt: &mut Attempt<'_, 's>, mut tests: Vec<TestId>) -> RunResult<Option<Stop>> {
    let tester = attempt.tester;
    tests.append(&mut attempt.tests_for_jvm);
    tests.retain(|test| !attempt.skipped_tests.contains(test));
    if tests.is_empty() {
        return Ok(None);
    }
    attempt.needed_tests.extend(&tests);
    if attempt.may_be_kept_by_library && passes_at_once(attempt, &tests)? {
        return Ok(None);
    }
    let mut calls = passing_in_plain_jvm(tester, attempt.runner, &tests)?.to_vec();
    calls.retain(|call| !attempt.skipped_tests.contains(&call.test) && tester.is_usable(call.test));
    let wanted = FxHashSet::from_iter(&tests);
    if !calls.iter().any(|call| wanted.contains(&call.test)) {
        return Ok(None);
    }

    let Some(jar) = jar_with_mutant(attempt)? else {
        return Ok(Some(Stop { test: calls[0].test, member: None, kind: StopKind::Unloadable, steps: 0 }));
    };
    let new_jvm = |attempt: &Attempt<'_, 's>| attempt.runner.plain(vec![jar.clone()]);
    let mut stop = run_once(attempt, new_jvm(attempt), &calls)?;
    // Tests that come this far are the likeliest to fail by chance.
    if let Some(Stop { kind: StopKind::Failed, test, .. }) = stop {
        stop = run_once(attempt, new_jvm(attempt), &calls)?;
        if stop.is_none() {
            tester.suspect_flaky(test);
        }
    }
    let _ = std::fs::remove_file(jar);
    attempt.has_run_in_plain_jvm = true;
    Ok(stop)
}

/// Tests that pass with the mutant need no control, which would take three runs of them all. Nothing else that this
/// run shows is believed, so its JVM can be tuned. Once they have a control, it is not tried.
fn passes_at_once(attempt: &mut Attempt<'_, '_>, tests: &[TestId]) -> RunResult<bool> {
    let calls = with_their_classes(attempt.tester, tests);
    let has_control = lock(&attempt.tester.learnt).jvm_controls.contains_key(&calls);
    if calls.is_empty() || has_control || !attempt.skipped_tests.is_empty() {
        return Ok(false);
    }
    let Some(jar) = jar_with_mutant(attempt)? else { return Ok(false) };
    let run_before = std::mem::take(&mut attempt.tests_run);
    let tuned = attempt.runner.plain_and_tuned(vec![jar.clone()]);
    let has_no_stop = matches!(unless_refused(run_once(attempt, tuned, &calls))?, Some(None));
    let _ = std::fs::remove_file(jar);
    let has_passed = has_no_stop && calls.iter().all(|call| attempt.tests_run.contains(&call.test));
    if !has_passed {
        attempt.tests_run.clear();
    }
    attempt.tests_run.extend(run_before);
    Ok(has_passed)
}

/// `None` if a class cannot be written.
fn jar_with_mutant(attempt: &Attempt<'_, '_>) -> RunResult<Option<PathBuf>> {
    let tester = attempt.tester;
    let class = tester.graph.classes[attempt.mutant.method.class];
    let Ok(files) = tester.setup.inlined.class_files_with(attempt.id, class, &attempt.mutant.mutation, tester.graph)
    else {
        return Ok(None);
    };
    Ok(Some(tester.setup.supervisor.jar_with(files)?))
}

/// The JVM has the mutated class, so there is no switch to turn on.
fn run_once(attempt: &mut Attempt<'_, '_>, mut plain: TestRunner<'_>, calls: &[TestCall]) -> RunResult<Option<Stop>> {
    let tester = attempt.tester;
    let start_up = 3 * lock(&tester.learnt).slowest_in_jvm;
    let limit_of = |test| {
        let limit = tester.limit(test);
        Limit { timeout: limit.timeout + start_up, ..limit }
    };
    let report = plain.run_mutant(Loader::Warm, NO_MUTANT, calls, limit_of)?;
    attempt.runner.reads.add(&plain.reads);
    attempt.tests_run.extend(report.started.iter().map(|call| call.test));
    Ok(report.stop)
}
