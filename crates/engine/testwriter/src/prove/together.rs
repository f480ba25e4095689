//! Runs all new tests together, in several JVMs that differ from each other.

use std::path::Path;

use firsthand_worker::{Job, Status, Test};
use rayon::prelude::*;

use super::portability::is_failed_assertion;
use super::{Claim, Expects, Flaw, Flaws, Lab};
use crate::Result;
use crate::elsewhere::Environment;

/// A test that runs code with a clock or random numbers is repeated this often in each JVM.
const UNSTEADY_REPEATS: usize = 8;

/// `classes` holds the compiled tests.
pub fn check_together(lab: &Lab<'_>, claims: &[&Claim], classes: &Path) -> Result<Flaws> {
    let expecting = |expects: Expects| Vec::from_iter(claims.iter().copied().filter(|claim| claim.expects == expects));
    let mut flaws = check_failing(lab, &expecting(Expects::Failure), classes)?;
    let passing: Vec<&Claim> = claims.iter().copied().filter(|claim| claim.expects != Expects::Failure).collect();
    if passing.is_empty() {
        return Ok(flaws);
    }
    let here = || Run { claims: passing.clone(), environment: None };
    let mut runs = vec![here(), here(), here()];
    for environment in [&lab.elsewhere.east, &lab.elsewhere.west] {
        runs.push(Run { claims: expecting(Expects::Observed), environment: Some(environment.clone()) });
        // A person's test may need what the build gives it. Its trial has shown that it expects no such value.
        runs.push(Run { claims: expecting(Expects::Written), environment: Some(environment.with_own_values()) });
    }
    runs.retain(|run| !run.claims.is_empty());

    let tick = (lab.context.stages)("Running them shuffled, here and elsewhere", Some(runs.len()));
    let check = |(position, run): (usize, &Run<'_>)| run.check(lab, position as u8 + 1, classes).inspect(|_| tick());
    flaws.extend(runs.par_iter().enumerate().map(check).collect::<Result<Vec<_>>>()?.into_iter().flatten());
    Ok(flaws)
}

fn check_failing(lab: &Lab<'_>, claims: &[&Claim], classes: &Path) -> Result<Flaws> {
    if claims.is_empty() {
        return Ok(Flaws::new());
    }
    let _running = (lab.context.stages)("Running the tests for the defects", None);
    let tests = claims.iter().map(|claim| claim.test.clone()).collect();
    let mut flaws = Flaws::new();
    for (claim, ran) in claims.iter().zip(lab.supervisor.run(&lab.job(tests, classes))?) {
        if !matches!(ran.status, Status::Failed(_)) {
            flaws.insert(claim.id, Flaw::DoesNotFail.unless_refused(&ran.status));
        }
    }
    Ok(flaws)
}

/// The tests of one JVM.
struct Run<'c> {
    claims: Vec<&'c Claim>,
    /// `None` for the build's own.
    environment: Option<Environment>,
}

impl Run<'_> {
    /// The seed gives the order and the identity hashes. If only a whole class fails, its last test is blamed.
    fn check(&self, lab: &Lab<'_>, seed: u8, classes: &Path) -> Result<Flaws> {
        let mut tests: Vec<Test> = Vec::new();
        for claim in &self.claims {
            if !tests.contains(&claim.test) {
                let times = if claim.is_unsteady { UNSTEADY_REPEATS } else { 1 };
                tests.extend(std::iter::repeat_n(claim.test.clone(), times));
            }
        }
        // A build runs a class whole, and its tests may then share an instance and a class's set-up.
        let last_of_class: Vec<&Claim> = self
            .claims
            .chunk_by(|one, other| one.test.class == other.test.class)
            .filter(|class| class.iter().any(|claim| claim.test != class[0].test))
            .map(|class| class[class.len() - 1])
            .collect();
        tests.extend(last_of_class.iter().map(|claim| whole_class(&claim.test)));
        fastrand::Rng::with_seed(seed.into()).shuffle(&mut tests);

        let failures = self.failures(lab, Job { seed, ..lab.job(tests, classes) })?;
        let blame = |claim: &Claim, test: &Test| {
            let failure = failures.iter().find(|failure| failure.test == *test)?;
            Some((claim.id, Flaw::Unsteady.unless_refused(&failure.status)))
        };
        let mut flaws: Flaws = self.claims.iter().filter_map(|claim| blame(claim, &claim.test)).collect();
        if flaws.is_empty() {
            flaws.extend(last_of_class.iter().filter_map(|claim| blame(claim, &whole_class(&claim.test))));
        }
        Ok(flaws)
    }

    /// A test that another JDK cannot run at all is judged by the project's own.
    fn failures(&self, lab: &Lab<'_>, job: Job) -> Result<Vec<Failure>> {
        let Some(environment) = &self.environment else { return failures_of(lab, &job) };
        let mut failures = failures_of(lab, &environment.job(job.clone()))?;
        if let Some(with_own_jdk) = environment.with_own_jdk() {
            let excused = failures.extract_if(.., |failure| self.may_be_due_to_jdk(&failure.status));
            let tests = excused.map(|failure| failure.test).collect();
            failures.extend(failures_of(lab, &with_own_jdk.job(Job { tests, ..job }))?);
        }
        Ok(failures)
    }

    /// Any test may meet a library that does not link. A person's may also use one, such as for mocks, that gives up.
    fn may_be_due_to_jdk(&self, status: &Status) -> bool {
        let Status::Failed(thrown) = status else { return false };
        let is_error = thrown.class.as_deref().is_some_and(|class| class.ends_with("Error"));
        !is_failed_assertion(status) && (is_error || self.claims[0].expects == Expects::Written)
    }
}

struct Failure {
    test: Test,
    status: Status,
}

fn failures_of(lab: &Lab<'_>, job: &Job) -> Result<Vec<Failure>> {
    let runs = job.tests.iter().zip(lab.supervisor.run(job)?);
    let failed = runs.filter(|(_, ran)| ran.status != Status::Passed);
    Ok(failed.map(|(test, ran)| Failure { test: test.clone(), status: ran.status }).collect())
}

fn whole_class(test: &Test) -> Test {
    Test { method: None, ..test.clone() }
}
