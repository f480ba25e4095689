//! Runs all new tests together, in several JVMs that differ from each other.

use std::path::Path;

use firsthand_worker::{Job, Status, Test};
use rayon::prelude::*;

use super::{Claim, Expects, Flaw, Flaws, Lab};
use crate::Result;

const SHUFFLED_RUNS: u8 = 5;
/// A test that runs code with a clock or random numbers is repeated this often in each of those.
const UNSTEADY_REPEATS: usize = 8;

/// `classes` holds the compiled tests.
pub fn check_together(lab: &Lab<'_>, claims: &[&Claim], classes: &Path) -> Result<Flaws> {
    let (failing, passing): (Vec<&Claim>, Vec<&Claim>) =
        claims.iter().partition(|claim| claim.expects == Expects::Failure);
    let mut flaws = Flaws::new();
    if !passing.is_empty() {
        flaws.extend(check_passing(lab, &passing, classes)?);
    }
    if !failing.is_empty() {
        flaws.extend(check_failing(lab, &failing, classes)?);
    }
    Ok(flaws)
}

fn check_failing(lab: &Lab<'_>, claims: &[&Claim], classes: &Path) -> Result<Flaws> {
    let _running = (lab.context.stages)("Running the tests for the defects", None);
    let tests = claims.iter().map(|claim| claim.test.clone()).collect();
    let mut flaws = Flaws::new();
    for (claim, ran) in claims.iter().zip(lab.supervisor.run(&lab.job(tests, classes))?) {
        if !matches!(ran.status, Status::Failed(_)) {
            flaws.insert(claim.id, Flaw::DoesNotFail);
        }
    }
    Ok(flaws)
}

/// If only a whole class fails, its last test is blamed.
fn check_passing(lab: &Lab<'_>, claims: &[&Claim], classes: &Path) -> Result<Flaws> {
    let mut tests: Vec<Test> = Vec::new();
    for claim in claims {
        if !tests.contains(&claim.test) {
            let times = if claim.is_unsteady { UNSTEADY_REPEATS } else { 1 };
            tests.extend(std::iter::repeat_n(claim.test.clone(), times));
        }
    }
    // A build runs a class whole, and its tests may then share an instance and a class's set-up.
    let last_of_class: Vec<&Claim> = claims
        .chunk_by(|one, other| one.test.class == other.test.class)
        .filter(|class| class.iter().any(|claim| claim.test != class[0].test))
        .map(|class| class[class.len() - 1])
        .collect();
    tests.extend(last_of_class.iter().map(|claim| whole_class(&claim.test)));

    let failed = run_shuffled(lab, &tests, classes)?;
    let mut blamed: Vec<&Claim> = claims.iter().copied().filter(|claim| failed.contains(&claim.test)).collect();
    if blamed.is_empty() {
        blamed.extend(last_of_class.iter().filter(|claim| failed.contains(&whole_class(&claim.test))));
    }
    Ok(blamed.iter().map(|claim| (claim.id, Flaw::Unsteady)).collect())
}

fn whole_class(test: &Test) -> Test {
    Test { method: None, ..test.clone() }
}

/// The tests that do not pass in some JVM.
fn run_shuffled(lab: &Lab<'_>, tests: &[Test], classes: &Path) -> Result<Vec<Test>> {
    let mut jobs = Vec::new();
    for seed in 1..=SHUFFLED_RUNS {
        let mut order = tests.to_vec();
        fastrand::Rng::with_seed(seed.into()).shuffle(&mut order);
        let options = if seed.is_multiple_of(2) { Lab::abroad() } else { Vec::new() };
        jobs.push(Job { seed, options, ..lab.job(order, classes) });
    }
    let tick = (lab.context.stages)("Running them shuffled", Some(jobs.len()));
    let run = |job: &Job| lab.supervisor.run(job).inspect(|_| tick());
    let results = jobs.par_iter().map(run).collect::<firsthand_worker::Result<Vec<_>>>()?;
    let runs = jobs.iter().zip(results).flat_map(|(job, results)| job.tests.iter().zip(results));
    Ok(runs.filter(|(_, ran)| ran.status != Status::Passed).map(|(test, _)| test.clone()).collect())
}
