//! Runs all new tests together, in several JVMs that differ from each other.

use std::path::Path;

use firsthand_worker::{Job, Result, Status, Test};
use rayon::prelude::*;

use super::harness::Harness;
use super::portability::is_failed_assertion;
use super::proposed::{DropReason, DropReasons, Oracle, ProposedTest};
use crate::environments::Environment;

/// How many JVMs run the tests as the build does, each in another order.
const RUNS_HERE: usize = 3;
/// A test that runs code with a clock or random numbers is repeated this often in each JVM.
const NONDETERMINISTIC_REPEATS: usize = 8;

/// `classes` holds the compiled tests.
pub fn check_together(harness: &Harness<'_>, tests: &[&ProposedTest], classes: &Path) -> Result<DropReasons> {
    let mut reasons = check_failing(harness, &with_oracle(tests, Oracle::ErrorRevealing), classes)?;
    let runs = plan_runs(harness, tests);
    if runs.is_empty() {
        return Ok(reasons);
    }
    let tick = (harness.context.stages)("Running them shuffled, here and elsewhere", Some(runs.len()));
    let check =
        |(position, run): (usize, &Run<'_>)| run.check(harness, position as u8 + 1, classes).inspect(|_| tick());
    for of_run in runs.par_iter().enumerate().map(check).collect::<Result<Vec<_>>>()? {
        reasons.extend(of_run);
    }
    Ok(reasons)
}

fn with_oracle<'t>(tests: &[&'t ProposedTest], oracle: Oracle) -> Vec<&'t ProposedTest> {
    tests.iter().copied().filter(|proposed| proposed.oracle == oracle).collect()
}

fn check_failing(harness: &Harness<'_>, failing: &[&ProposedTest], classes: &Path) -> Result<DropReasons> {
    let mut reasons = DropReasons::new();
    if failing.is_empty() {
        return Ok(reasons);
    }
    let _running = (harness.context.stages)("Running the tests for the defects", None);
    let tests = failing.iter().map(|proposed| proposed.test.clone()).collect();
    for (proposed, ran) in failing.iter().zip(harness.supervisor.run(&harness.job(tests, classes))?) {
        if !matches!(ran.status, Status::Failed(_)) {
            reasons.insert(proposed.id, DropReason::DoesNotFail.unless_refused(&ran.status));
        }
    }
    Ok(reasons)
}

/// The runs of the tests that must pass.
fn plan_runs<'t>(harness: &Harness<'_>, tests: &[&'t ProposedTest]) -> Vec<Run<'t>> {
    let passing = tests.iter().copied().filter(|proposed| proposed.oracle != Oracle::ErrorRevealing).collect();
    let mut runs = vec![Run { tests: passing, environment: None }; RUNS_HERE];
    for environment in [&harness.environments.altered, &harness.environments.minimal] {
        runs.push(Run { tests: with_oracle(tests, Oracle::Regression), environment: Some(environment.clone()) });
        // A person's test may need what the build gives it. Its trial has shown that it expects no such value.
        let with_own_values = Some(environment.with_own_values());
        runs.push(Run { tests: with_oracle(tests, Oracle::Handwritten), environment: with_own_values });
    }
    runs.retain(|run| !run.tests.is_empty());
    runs
}

/// The tests of one JVM.
#[derive(Clone)]
struct Run<'t> {
    tests: Vec<&'t ProposedTest>,
    /// `None` for the build's own.
    environment: Option<Environment>,
}

impl Run<'_> {
    /// The seed gives the order and the identity hashes. If only a whole class fails, its last test is blamed.
    fn check(&self, harness: &Harness<'_>, seed: u8, classes: &Path) -> Result<DropReasons> {
        let mut tests = self.single_tests();
        // A build runs a class whole, and its tests may then share an instance and a class's set-up.
        let last_of_classes = self.last_of_each_class_with_several();
        tests.extend(last_of_classes.iter().map(|proposed| whole_class(&proposed.test)));
        fastrand::Rng::with_seed(seed.into()).shuffle(&mut tests);

        let failures = self.failures(harness, Job { seed, ..harness.job(tests, classes) })?;
        let blame = |proposed: &ProposedTest, test: &Test| {
            let failure = failures.iter().find(|failure| failure.test == *test)?;
            Some((proposed.id, DropReason::Flaky.unless_refused(&failure.status)))
        };
        let reasons: DropReasons = self.tests.iter().filter_map(|proposed| blame(proposed, &proposed.test)).collect();
        if !reasons.is_empty() {
            return Ok(reasons);
        }
        Ok(last_of_classes.iter().filter_map(|proposed| blame(proposed, &whole_class(&proposed.test))).collect())
    }

    fn single_tests(&self) -> Vec<Test> {
        let mut tests = Vec::new();
        for proposed in &self.tests {
            if !tests.contains(&proposed.test) {
                let times = if proposed.is_nondeterministic { NONDETERMINISTIC_REPEATS } else { 1 };
                tests.extend(std::iter::repeat_n(proposed.test.clone(), times));
            }
        }
        tests
    }

    fn last_of_each_class_with_several(&self) -> Vec<&ProposedTest> {
        let mut last = Vec::new();
        for of_class in self.tests.chunk_by(|left, right| left.test.class == right.test.class) {
            if of_class.iter().any(|proposed| proposed.test != of_class[0].test) {
                last.push(of_class[of_class.len() - 1]);
            }
        }
        last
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
        !is_failed_assertion(status) && (is_error || self.tests[0].oracle == Oracle::Handwritten)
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
