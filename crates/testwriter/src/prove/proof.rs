//! The proof that every offered test has been through, in the file that it is offered in.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use firsthand_worker::{Job, Status, Test};
use rayon::prelude::*;

use super::Lab;
use super::mutant::with_default_return;
use super::witness::Witness;
use crate::{Error, Result};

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
        let ([class, name, descriptor], folder) = (&claim.method, lab.workshop.folder()?);
        let file = folder.join(format!("{}.class", class.replace('.', "/")));
        let class = lab.bytecode.get(class);
        // Without a mutant the test passes, and so is not offered.
        if let Some(bytes) = class.and_then(|class| with_default_return(class, name, descriptor)) {
            let written = fs::create_dir_all(file.parent().unwrap_or(&folder)).and_then(|()| fs::write(&file, bytes));
            written.map_err(|cause| Error::Scratch { path: file, cause })?;
        }
        let job = lab.job(vec![claim.test.clone()], classes);
        jobs.push([
            Job { ahead: vec![folder, classes.to_owned()], ..job.clone() },
            Job { options: vec![witness.option.clone()], ..job },
        ]);
    }
    let (tick, workshop) = ((lab.stages)("Proving each test alone", Some(jobs.len())), lab.workshop);
    let run = |[mutated, alone]: &[Job; 2]| -> Result<Option<Flaw>> {
        let reason = match workshop.run(mutated)?.remove(0).status {
            Status::Failed(thrown)
                if !thrown.class.as_deref().is_some_and(|class| NO_KILL.iter().any(|end| class.ends_with(end))) =>
            {
                (workshop.run(alone)?[0].status != Status::Passed).then_some(Flaw::Unsteady)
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

/// All tests together, in other orders, with other identity hashes, and in another time zone and language.
fn shuffled(lab: &Lab<'_>, claims: &[Claim], classes: &Path) -> Result<BTreeMap<usize, Flaw>> {
    let repeats = |claim: &Claim| if claim.is_unsteady { UNSTEADY_REPEATS } else { 1 };
    let mut tests: Vec<Test> = Vec::new();
    for claim in claims {
        if !tests.contains(&claim.test) {
            tests.extend(std::iter::repeat_n(claim.test.clone(), repeats(claim)));
        }
    }
    // A build runs a class whole, and its tests may then share an instance and a class's set-up.
    let whole = |claim: &Claim| Test { method: None, ..claim.test.clone() };
    let last_of_class = || {
        claims
            .chunk_by(|one, other| one.test.class == other.test.class)
            .filter(|all| all.len() > 1)
            .flat_map(<[_]>::last)
    };
    tests.extend(last_of_class().filter(|claim| claim.test.method.is_some()).map(whole));
    let job = |seed: u8| {
        let mut order = tests.clone();
        fastrand::Rng::with_seed(seed.into()).shuffle(&mut order);
        Job {
            seed,
            options: if seed.is_multiple_of(2) { Lab::abroad() } else { Vec::new() },
            ..lab.job(order, classes)
        }
    };
    let jobs: Vec<_> = (1..=SHUFFLED_RUNS).map(job).collect();
    let (tick, workshop) = ((lab.stages)("Running them shuffled", Some(jobs.len())), lab.workshop);
    let results = jobs
        .par_iter()
        .map(|job| workshop.run(job).inspect(|_| tick()))
        .collect::<firsthand_worker::Result<Vec<_>>>()?;
    let runs = jobs.iter().zip(&results).flat_map(|(job, results)| job.tests.iter().zip(results));
    let broken: Vec<_> = runs.filter(|(_, ran)| ran.status != Status::Passed).map(|(test, _)| test).collect();
    let mut blamed: Vec<_> = claims.iter().filter(|claim| broken.contains(&&claim.test)).collect();
    if blamed.is_empty() {
        blamed.extend(last_of_class().filter(|claim| broken.contains(&&whole(claim))));
    }
    Ok(blamed.into_iter().map(|claim| (claim.id, Flaw::Unsteady)).collect())
}
