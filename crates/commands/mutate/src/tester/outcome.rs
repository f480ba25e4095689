//! Turns the last attempt at a mutant into its verdict.

use firsthand_mutants::{LeftOutReason, Verdict};
use firsthand_project::lock;
use firsthand_worker::{Footprint, Refusal};

use super::attempt::Attempt;
use crate::infection::Isolation;
use crate::recorded_tests::TestId;
use crate::runner::{Stop, StopKind};

/// What the tests of one project make of a mutant.
#[derive(Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    pub detected_by: Option<TestId>,
    pub changes_static_state: bool,
    /// The data files of the tests that the verdict rests on.
    pub own_inputs: Footprint,
    /// Those that any test may depend on.
    pub shared_inputs: Footprint,
}

pub fn stopped(attempt: &Attempt<'_, '_>, stop: Stop) -> Outcome {
    let tester = attempt.tester;
    let test = tester.tests.get(stop.test).name_of(stop.member).clone();
    let tests_run = attempt.tests_run.len() as u32;
    let error = |cause: &str| Verdict::Error { cause: cause.to_owned() };
    let verdict = match stop.kind {
        StopKind::Failed => {
            lock(&tester.killers).add(attempt.mutant.method, stop.test);
            Verdict::Killed { test, tests_run }
        }
        StopKind::OutOfMemory if !tester.was_looping(stop) => error("the JVM ran out of memory"),
        StopKind::OutOfSteps | StopKind::OutOfTime | StopKind::OutOfMemory => Verdict::TimedOut { test, tests_run },
        StopKind::Unloadable => error("the JVM refused a class"),
        StopKind::Exited => error("the JVM exited"),
        StopKind::Refused => unreachable!("the worker replies with a refusal, which is an interruption"),
    };
    let detected_by = verdict.is_detected().then_some(stop.test);
    Outcome { detected_by, ..resting_on(attempt, verdict, &[stop.test]) }
}

pub fn undetected(attempt: &Attempt<'_, '_>, covering_tests: &[TestId], refusal: Option<Refusal>) -> Outcome {
    let mut tests: Vec<_> = covering_tests.iter().chain(&attempt.needed_tests).copied().collect();
    tests.sort_unstable();
    tests.dedup();
    let tests_run = attempt.tests_run.len() as u32;
    let verdict = if let Some(&test) = tests.iter().find(|test| is_missing(attempt, **test)) {
        let name = &attempt.tester.tests.get(test).name;
        let class = name.class.without_package();
        let method = if name.method.is_empty() { &name.name } else { &name.method };
        Verdict::Unjudged { cause: format!("{class}.{method} may detect it, and is left out") }
    } else if let Some(refusal) = refusal {
        Verdict::Refused { cause: refusal.to_string() }
    } else if attempt.profile.is_reached || tests_run > 0 {
        Verdict::Survived { tests_run }
    } else {
        Verdict::NoCoverage
    };
    resting_on(attempt, verdict, &tests)
}

pub fn unjudged(attempt: &Attempt<'_, '_>, cause: &str) -> Outcome {
    resting_on(attempt, Verdict::Unjudged { cause: cause.to_owned() }, &[])
}

/// Whether the verdict lacks a test that is left out.
fn is_missing(attempt: &Attempt<'_, '_>, test: TestId) -> bool {
    match attempt.tester.isolation(test) {
        // A test that gives up on an assumption tests nothing in the real build either.
        Isolation::LeftOut(LeftOutReason::Aborted) => false,
        Isolation::LeftOut(_) => !attempt.tests_run.contains(&test),
        _ => false,
    }
}

/// The tests are ascending.
fn resting_on(attempt: &Attempt<'_, '_>, verdict: Verdict, tests: &[TestId]) -> Outcome {
    let baselines = &attempt.tester.setup.baselines;
    Outcome {
        verdict,
        detected_by: None,
        changes_static_state: attempt.changes_static_state,
        own_inputs: baselines.inputs_of(tests, &attempt.runner.reads),
        shared_inputs: baselines.shared_inputs(),
    }
}
