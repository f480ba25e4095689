//! Runs one mutant in a plain JVM, for the tests and mutants that nothing quicker can serve.

use std::path::Path;

use firsthand_mutants::class_with;
use firsthand_project::lock;
use rustc_hash::FxHashSet;

use super::attempt::Attempt;
use super::jvm_control::passing_in_plain_jvm;
use crate::recorded_tests::TestId;
use crate::runner::{Limit, Loader, RunResult, Stop, StopKind, TestCall};
use crate::schemata::NO_MUTANT;

/// Runs these tests, and those that the class loaders have left. Gives the first stop that is due to the mutant.
pub fn run(attempt: &mut Attempt<'_, '_>, mut tests: Vec<TestId>) -> RunResult<Option<Stop>> {
    let tester = attempt.tester;
    tests.append(&mut attempt.tests_for_jvm);
    tests.retain(|test| !attempt.skipped_tests.contains(test));
    if tests.is_empty() {
        return Ok(None);
    }
    let mut calls = passing_in_plain_jvm(tester, attempt.runner, &tests)?.to_vec();
    calls.retain(|call| !attempt.skipped_tests.contains(&call.test) && tester.is_usable(call.test));
    attempt.needed_tests.extend(&tests);
    let wanted = FxHashSet::from_iter(&tests);
    if !calls.iter().any(|call| wanted.contains(&call.test)) {
        return Ok(None);
    }

    let class = tester.graph.classes[attempt.mutant.method.class];
    let Ok(bytes) = class_with(class, &attempt.mutant.mutation) else {
        return Ok(Some(Stop { test: calls[0].test, member: None, kind: StopKind::Unloadable, steps: 0 }));
    };
    let jar = tester.setup.supervisor.jar_with([(format!("{}.class", class.name()), bytes)])?;
    let mut stop = run_once(attempt, &jar, &calls)?;
    // Tests that come this far are the likeliest to fail by chance.
    if let Some(Stop { kind: StopKind::Failed, test, .. }) = stop {
        stop = run_once(attempt, &jar, &calls)?;
        if stop.is_none() {
            tester.suspect_flaky(test);
        }
    }
    let _ = std::fs::remove_file(jar);
    attempt.has_run_in_plain_jvm = true;
    Ok(stop)
}

/// The jar has the mutated class, so there is no switch to turn on.
fn run_once(attempt: &mut Attempt<'_, '_>, jar: &Path, calls: &[TestCall]) -> RunResult<Option<Stop>> {
    let tester = attempt.tester;
    let start_up = 3 * lock(&tester.learnt).slowest_in_jvm;
    let limit_of = |test| {
        let limit = tester.limit(test);
        Limit { timeout: limit.timeout + start_up, ..limit }
    };
    let mut plain = attempt.runner.plain(vec![jar.to_owned()]);
    let report = plain.run_mutant(Loader::Warm, NO_MUTANT, calls, limit_of)?;
    attempt.runner.reads.add(&plain.reads);
    attempt.tests_run.extend(report.started.iter().map(|call| call.test));
    Ok(report.stop)
}
