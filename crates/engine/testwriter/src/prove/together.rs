//! Runs all new tests together, in several JVMs that differ from each other.

use std::path::Path;

use firsthand_worker::{Job, Status, Test};
use rayon::prelude::*;

use super::portability::is_failed_assertion;
use super::{DropReason, DropReasons, Harness, Oracle, ProposedTest};
use crate::Result;
use crate::environments::Environment;

/// A test that runs code with a clock or random numbers is repeated this often in each JVM.
const NONDETERMINISTIC_REPEATS: usize = 8;

/// `classes` holds the compiled tests.
pub fn check_together(harness: &Harness<'_>, proposed_tests: &[&ProposedTest], classes: &Path) -> Result<DropReasons> {
    let expecting =
        |oracle: Oracle| Vec::from_iter(proposed_tests.iter().copied().filter(|proposed| proposed.oracle == oracle));
    let mut flaws = check_failing(harness, &expecting(Oracle::ErrorRevealing), classes)?;
    let passing: Vec<&ProposedTest> =
        proposed_tests.iter().copied().filter(|proposed| proposed.oracle != Oracle::ErrorRevealing).collect();
    if passing.is_empty() {
        return Ok(flaws);
    }
    let here = || Run { proposed_tests: passing.clone(), environment: None };
    let mut runs = vec![here(), here(), here()];
    for environment in [&harness.environments.altered, &harness.environments.minimal] {
        runs.push(Run { proposed_tests: expecting(Oracle::Regression), environment: Some(environment.clone()) });
        // A person's test may need what the build gives it. Its trial has shown that it expects no such value.
        runs.push(Run {
            proposed_tests: expecting(Oracle::Handwritten),
            environment: Some(environment.with_own_values()),
        });
    }
    runs.retain(|run| !run.proposed_tests.is_empty());

    let tick = (harness.context.stages)("Running them shuffled, here and elsewhere", Some(runs.len()));
    let check =
        |(position, run): (usize, &Run<'_>)| run.check(harness, position as u8 + 1, classes).inspect(|_| tick());
    flaws.extend(runs.par_iter().enumerate().map(check).collect::<Result<Vec<_>>>()?.into_iter().flatten());
    Ok(flaws)
}

fn check_failing(harness: &Harness<'_>, proposed_tests: &[&ProposedTest], classes: &Path) -> Result<DropReasons> {
    if proposed_tests.is_empty() {
        return Ok(DropReasons::new());
    }
    let _running = (harness.context.stages)("Running the tests for the defects", None);
    let tests = proposed_tests.iter().map(|proposed| proposed.test.clone()).collect();
    let mut flaws = DropReasons::new();
    for (proposed, ran) in proposed_tests.iter().zip(harness.supervisor.run(&harness.job(tests, classes))?) {
        if !matches!(ran.status, Status::Failed(_)) {
            flaws.insert(proposed.id, DropReason::DoesNotFail.unless_refused(&ran.status));
        }
    }
    Ok(flaws)
}

/// The tests of one JVM.
struct Run<'c> {
    proposed_tests: Vec<&'c ProposedTest>,
    /// `None` for the build's own.
    environment: Option<Environment>,
}

impl Run<'_> {
    /// The seed gives the order and the identity hashes. If only a whole class fails, its last test is blamed.
    fn check(&self, harness: &Harness<'_>, seed: u8, classes: &Path) -> Result<DropReasons> {
        let mut tests: Vec<Test> = Vec::new();
        for proposed in &self.proposed_tests {
            if !tests.contains(&proposed.test) {
                let times = if proposed.is_nondeterministic { NONDETERMINISTIC_REPEATS } else { 1 };
                tests.extend(std::iter::repeat_n(proposed.test.clone(), times));
            }
        }
        // A build runs a class whole, and its tests may then share an instance and a class's set-up.
        let last_of_class: Vec<&ProposedTest> = self
            .proposed_tests
            .chunk_by(|one, other| one.test.class == other.test.class)
            .filter(|class| class.iter().any(|proposed| proposed.test != class[0].test))
            .map(|class| class[class.len() - 1])
            .collect();
        tests.extend(last_of_class.iter().map(|proposed| whole_class(&proposed.test)));
        fastrand::Rng::with_seed(seed.into()).shuffle(&mut tests);

        let failures = self.failures(harness, Job { seed, ..harness.job(tests, classes) })?;
        let blame = |proposed: &ProposedTest, test: &Test| {
            let failure = failures.iter().find(|failure| failure.test == *test)?;
            Some((proposed.id, DropReason::Flaky.unless_refused(&failure.status)))
        };
        let mut flaws: DropReasons =
            self.proposed_tests.iter().filter_map(|proposed| blame(proposed, &proposed.test)).collect();
        if flaws.is_empty() {
            flaws.extend(last_of_class.iter().filter_map(|proposed| blame(proposed, &whole_class(&proposed.test))));
        }
        Ok(flaws)
    }

    /// A test that another JDK cannot run at all is judged by the project's own.
    fn failures(&self, harness: &Harness<'_>, job: Job) -> Result<Vec<Failure>> {
        let Some(environment) = &self.environment else { return failures_of(harness, &job) };
        let mut failures = failures_of(harness, &environment.job(job.clone()))?;
        if let Some(with_own_jdk) = environment.with_own_jdk() {
            let excused = failures.extract_if(.., |failure| self.may_be_due_to_jdk(&failure.status));
            let tests = excused.map(|failure| failure.test).collect();
            failures.extend(failures_of(harness, &with_own_jdk.job(Job { tests, ..job }))?);
        }
        Ok(failures)
    }

    /// Any test may meet a library that does not link. A person's may also use one, such as for mocks, that gives up.
    fn may_be_due_to_jdk(&self, status: &Status) -> bool {
        let Status::Failed(thrown) = status else { return false };
        let is_error = thrown.class.as_deref().is_some_and(|class| class.ends_with("Error"));
        !is_failed_assertion(status) && (is_error || self.proposed_tests[0].oracle == Oracle::Handwritten)
    }
}

struct Failure {
    test: Test,
    status: Status,
}

fn failures_of(harness: &Harness<'_>, job: &Job) -> Result<Vec<Failure>> {
    let runs = job.tests.iter().zip(harness.supervisor.run(job)?);
    let failed = runs.filter(|(_, ran)| ran.status != Status::Passed);
    Ok(failed.map(|(test, ran)| Failure { test: test.clone(), status: ran.status }).collect())
}

fn whole_class(test: &Test) -> Test {
    Test { method: None, ..test.clone() }
}
