//! The proof of offered tests, in the file that they are offered in. All run shuffled; one that is written for a single
//! method also has its [`Claim`] checked.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use firsthand_worker::{Job, Status, Test};
use rayon::prelude::*;

use super::Lab;
use super::mutant::with_default_return;
use super::witness::{Sight, Witness};
use crate::Result;

/// Why tests are given up, as users are told.
pub const UNSTEADY: &str = "would depend on time, chance, locale or order";
pub const UNWRITABLE: &str = "would not compile";

const SHUFFLED_RUNS: u8 = 5;
/// A test that runs code with a clock or dice is repeated this often in each of those.
const UNSTEADY_REPEATS: usize = 8;

/// Errors of the JVM say nothing about a test.
const NO_KILL: [&str; 5] =
    ["OutOfMemoryError", "NoClassDefFoundError", "VerifyError", "LinkageError", "ClassFormatError"];

/// That a test checks a method.
#[derive(Debug, Clone)]
pub struct Claim {
    /// The caller's number for it.
    pub id: usize,
    pub test: Test,
    /// The binary name of the class that declares the method, its name and its descriptor.
    pub method: [String; 3],
    /// Whether the test expects what the code was seen to do.
    pub pins: bool,
    /// Whether it runs code that asks for the time or for a random number.
    pub is_unsteady: bool,
}

/// Why a claim does not hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    /// The test also passes when the method does nothing.
    ChecksNothing,
    NotReached,
    /// It depends on time, chance, locale or order.
    Unsteady,
}

/// The flawed claims, by their numbers; the others are proved only once there is none. `classes` holds the compiled
/// tests. `settled` remembers the claims that have passed alone, and need not again when only their neighbours change.
pub fn prove(
    lab: &Lab<'_>,
    claims: &[Claim],
    settled: &mut BTreeSet<usize>,
    classes: &Path,
) -> Result<BTreeMap<usize, Flaw>> {
    let new: Vec<_> = claims.iter().filter(|claim| settled.insert(claim.id)).collect();
    let mut flawed = one_by_one(lab, &new, classes)?;
    if flawed.is_empty() {
        flawed = shuffled(lab, claims, classes)?;
    }
    settled.retain(|id| !flawed.contains_key(id));
    Ok(flawed)
}

/// Each test must fail in a JVM in which its method does nothing, and in one of its own pass and call that method.
fn one_by_one(lab: &Lab<'_>, claims: &[&Claim], classes: &Path) -> Result<BTreeMap<usize, Flaw>> {
    let witness = Witness::new(lab, classes)?;
    let mut jobs = Vec::new();
    for claim in claims {
        let [class, name, descriptor] = &claim.method;
        // Without a mutant the test passes, and so is not offered.
        let mutant = lab.bytecode.get(class).and_then(|class| with_default_return(class, name, descriptor));
        let folder =
            lab.supervisor.folder_with(mutant.map(|bytes| (format!("{}.class", class.replace('.', "/")), bytes)))?;
        let job = lab.job(vec![claim.test.clone()], classes);
        jobs.push([
            Job { ahead: vec![folder, classes.to_owned()], ..job.clone() },
            Job { options: vec![witness.option.clone()], ..job },
        ]);
    }
    let (tick, supervisor) = ((lab.stages)("Proving each test alone", Some(jobs.len())), lab.supervisor);
    let run = |[mutated, alone]: &[Job; 2]| -> Result<Option<Flaw>> {
        let reason = match supervisor.run(mutated)?.remove(0).status {
            Status::Failed(thrown)
                if !thrown.class.as_deref().is_some_and(|class| NO_KILL.iter().any(|end| class.ends_with(end))) =>
            {
                (supervisor.run(alone)?[0].status != Status::Passed).then_some(Flaw::Unsteady)
            }
            _ => Some(Flaw::ChecksNothing),
        };
        tick();
        Ok(reason)
    };
    let reasons = jobs.par_iter().with_max_len(1).map(run).collect::<Result<Vec<_>>>()?;
    let sights = witness.sights(lab)?;
    let judged = claims.iter().zip(reasons).filter_map(|(claim, reason)| {
        let sight = sights.of(&claim.test);
        let unseen = (!sight.shows_call_of(&claim.method)).then_some(Flaw::NotReached);
        let pins_chance = (sight.is_unsteady && claim.pins).then_some(Flaw::Unsteady);
        Some((claim.id, reason.or(unseen).or(pins_chance)?))
    });
    Ok(judged.collect())
}

fn shuffled(lab: &Lab<'_>, claims: &[Claim], classes: &Path) -> Result<BTreeMap<usize, Flaw>> {
    let mut tests: Vec<(&Test, usize)> = Vec::new();
    for claim in claims {
        if tests.iter().all(|it| *it.0 != claim.test) {
            tests.push((&claim.test, if claim.is_unsteady { UNSTEADY_REPEATS } else { 1 }));
        }
    }
    let failed = fail_when_shuffled(lab, &tests, classes)?;
    Ok(claims.iter().filter(|claim| failed.contains(&claim.test)).map(|claim| (claim.id, Flaw::Unsteady)).collect())
}

/// Runs all tests together, each so many times: in other orders, with other identity hashes, and in another time zone
/// and language. If only a whole class fails, its last test is blamed.
pub fn fail_when_shuffled(lab: &Lab<'_>, tests: &[(&Test, usize)], classes: &Path) -> Result<Vec<Test>> {
    let mut all = Vec::from_iter(tests.iter().flat_map(|(test, times)| std::iter::repeat_n((*test).clone(), *times)));
    // A build runs a class whole, and its tests may then share an instance and a class's set-up.
    let whole = |test: &Test| Test { method: None, ..test.clone() };
    let by_class = tests.chunk_by(|one, other| one.0.class == other.0.class).filter(|all| all.len() > 1);
    let last_of_class = Vec::from_iter(by_class.flat_map(<[_]>::last).map(|it| it.0).filter(|it| it.method.is_some()));
    all.extend(last_of_class.iter().copied().map(whole));
    let job = |seed: u8| {
        let mut order = all.clone();
        fastrand::Rng::with_seed(seed.into()).shuffle(&mut order);
        Job {
            seed,
            options: if seed.is_multiple_of(2) { Lab::abroad() } else { Vec::new() },
            ..lab.job(order, classes)
        }
    };
    let jobs: Vec<_> = (1..=SHUFFLED_RUNS).map(job).collect();
    let (tick, supervisor) = ((lab.stages)("Running them shuffled", Some(jobs.len())), lab.supervisor);
    let results = jobs
        .par_iter()
        .map(|job| supervisor.run(job).inspect(|_| tick()))
        .collect::<firsthand_worker::Result<Vec<_>>>()?;
    let runs = jobs.iter().zip(&results).flat_map(|(job, results)| job.tests.iter().zip(results));
    let broken: Vec<_> = runs.filter(|(_, ran)| ran.status != Status::Passed).map(|(test, _)| test).collect();
    let mut blamed = Vec::from_iter(tests.iter().map(|it| it.0).filter(|test| broken.contains(test)));
    if blamed.is_empty() {
        blamed.extend(last_of_class.into_iter().filter(|test| broken.contains(&&whole(test))));
    }
    Ok(blamed.into_iter().cloned().collect())
}

/// What our agent sees all these tests do.
pub fn watch(lab: &Lab<'_>, tests: Vec<Test>, classes: &Path) -> Result<Sight> {
    let (_watching, witness) = ((lab.stages)("Recording them", None), Witness::new(lab, classes)?);
    lab.supervisor.run(&Job { options: vec![witness.option.clone()], ..lab.job(tests, classes) })?;
    Ok(witness.sights(lab)?.of_all())
}
