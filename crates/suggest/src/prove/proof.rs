//! The proof that every offered test has been through, in the file that it is offered in.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use firsthand_worker::{Job, Status, Test};
use rayon::prelude::*;

use super::Lab;
use super::mutant::with_default_return;
use super::witness::Witness;
use crate::adapt::Form;
use crate::search::Prospect;
use crate::write::{Laid, lay_out};
use crate::{Error, Reason, Result};

const SHUFFLED_RUNS: u8 = 5;
/// A test that runs code with a clock or dice is repeated this often in each of those.
const UNSTEADY_REPEATS: usize = 8;
/// A candidate's next draft is tried only in the first rounds.
const ROUNDS_WITH_RETRIES: usize = 5;

/// Errors of the JVM say nothing about a test.
const NO_KILL: [&str; 5] =
    ["OutOfMemoryError", "NoClassDefFoundError", "VerifyError", "LinkageError", "ClassFormatError"];

/// One test of the present layout.
struct Claim {
    prospect: usize,
    test: Test,
}

/// Leaves each prospect with its proven draft first, or with none. The numbers in the files' tests are prospects'.
pub fn prove(lab: &Lab<'_>, prospects: &mut [Prospect<'_, '_>], is_taken: &dyn Fn(&str) -> bool) -> Result<Vec<Laid>> {
    // A test that has passed alone and failed without the method need not again when only its neighbours change.
    let mut settled = BTreeSet::new();
    for round in 0.. {
        let open: Vec<usize> = (0..prospects.len()).filter(|at| !prospects[*at].drafts.is_empty()).collect();
        let drafts: Vec<_> =
            open.iter().map(|at| (prospects[*at].candidate, &prospects[*at].drafts[0].draft)).collect();
        let mut files = lay_out(&drafts, is_taken);
        files.iter_mut().flat_map(|file| &mut file.tests).for_each(|(at, _)| *at = open[*at]);
        let compiled = lab.compiler.compile(files.iter().map(|file| (&*file.class, &*file.text)))?;

        let (mut claims, mut failed) = (Vec::new(), BTreeMap::new());
        for (file, (prospect, method)) in files.iter().flat_map(|file| file.tests.iter().map(move |test| (file, test)))
        {
            let starter = prospects[*prospect].drafts[0].draft.origin.starter;
            match compiled.errors.get(&file.class) {
                Some(error) => drop(failed.insert(*prospect, Reason::DoesNotCompile(error.clone()))),
                None => claims.push(Claim {
                    prospect: *prospect,
                    test: Test { starter, class: file.class.clone(), method: method.clone() },
                }),
            }
        }
        let new: Vec<&Claim> = claims.iter().filter(|claim| !settled.contains(&claim.prospect)).collect();
        failed.extend(one_by_one(lab, &new, prospects, &compiled.folder)?);
        settled.extend(new.iter().map(|claim| claim.prospect));
        if failed.is_empty() {
            failed = shuffled(lab, &claims, prospects, &compiled.folder)?;
        }
        if failed.is_empty() {
            return Ok(files);
        }
        for (at, reason) in failed {
            settled.remove(&at);
            prospects[at].reject(reason, round < ROUNDS_WITH_RETRIES);
        }
    }
    unreachable!("every round drops a draft")
}

/// Each test must fail in a JVM in which its method does nothing, and in one of its own pass and call that method.
fn one_by_one(
    lab: &Lab<'_>,
    claims: &[&Claim],
    prospects: &[Prospect<'_, '_>],
    classes: &Path,
) -> Result<Vec<(usize, Reason)>> {
    let witness = Witness::new(lab, classes)?;
    let mut jobs = Vec::new();
    for claim in claims {
        let (candidate, folder) = (prospects[claim.prospect].candidate, lab.workshop.folder()?);
        let file = folder.join(format!("{}.class", candidate.class.replace('.', "/")));
        let class = lab.bytecode.get(&candidate.class);
        // Without a mutant the test passes, and so is not offered.
        if let Some(bytes) = class.and_then(|class| with_default_return(class, &candidate.name, &candidate.descriptor))
        {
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
    let run = |[mutated, alone]: &[Job; 2]| -> Result<Option<Reason>> {
        let reason = match workshop.run(mutated)?.remove(0).status {
            Status::Failed(thrown)
                if !thrown.class.as_deref().is_some_and(|class| NO_KILL.iter().any(|end| class.ends_with(end))) =>
            {
                (workshop.run(alone)?[0].status != Status::Passed).then_some(Reason::Unsteady)
            }
            _ => Some(Reason::ChecksNothing),
        };
        tick();
        Ok(reason)
    };
    let reasons = jobs.par_iter().with_max_len(1).map(run).collect::<Result<Vec<_>>>()?;
    let sights = witness.sights(lab)?;
    let judged = claims.iter().zip(reasons).filter_map(|(claim, reason)| {
        let (prospect, sight) = (&prospects[claim.prospect], sights.of(&claim.test));
        let unseen = (!sight.shows_call_of(prospect.candidate)).then_some(Reason::NotReached);
        let pins_chance =
            (sight.is_unsteady && prospect.drafts[0].draft.form == Form::Pinned).then_some(Reason::Unsteady);
        Some((claim.prospect, reason.or(unseen).or(pins_chance)?))
    });
    Ok(judged.collect())
}

/// All tests together, in other orders, with other identity hashes, and in another time zone and language.
fn shuffled(
    lab: &Lab<'_>,
    claims: &[Claim],
    prospects: &[Prospect<'_, '_>],
    classes: &Path,
) -> Result<BTreeMap<usize, Reason>> {
    let repeats = |claim: &Claim| if prospects[claim.prospect].drafts[0].is_unsteady { UNSTEADY_REPEATS } else { 1 };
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
    Ok(blamed.into_iter().map(|claim| (claim.prospect, Reason::Unsteady)).collect())
}
