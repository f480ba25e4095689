//! The check of a test that is written for one method.

use std::path::Path;

use firsthand_worker::{Job, Status};
use rayon::prelude::*;

use super::mutant::with_default_return;
use super::witness::Witness;
use super::{Claim, Expects, Flaw, Flaws, Lab};
use crate::Result;

/// Errors of the JVM say nothing about a test.
const NO_KILL: [&str; 5] =
    ["OutOfMemoryError", "NoClassDefFoundError", "VerifyError", "LinkageError", "ClassFormatError"];

/// Each test must fail in a JVM in which its method does nothing. In a JVM of its own it must pass, and call that
/// method directly. `classes` holds the compiled tests.
pub fn check_methods(lab: &Lab<'_>, claims: &[&Claim], classes: &Path) -> Result<Flaws> {
    let witness = Witness::new(lab, classes)?;
    let tick = (lab.context.stages)("Proving each test alone", Some(claims.len()));
    let check = |claim: &&Claim| run_alone(lab, claim, classes, &witness).inspect(|_| tick());
    let results = claims.par_iter().with_max_len(1).map(check).collect::<Result<Vec<_>>>()?;

    let sights = witness.sights(lab)?;
    let mut flaws = Flaws::new();
    for (claim, result) in claims.iter().zip(results) {
        let sight = sights.of(&claim.test);
        if let Some(flaw) = result {
            flaws.insert(claim.id, flaw);
        } else if claim.method.as_ref().is_some_and(|method| !sight.shows_call_of(method)) {
            flaws.insert(claim.id, Flaw::NotReached);
        } else if sight.is_unsteady && claim.expects == Expects::Observed {
            flaws.insert(claim.id, Flaw::Unsteady);
        }
    }
    Ok(flaws)
}

fn run_alone(lab: &Lab<'_>, claim: &Claim, classes: &Path, witness: &Witness) -> Result<Option<Flaw>> {
    let job = lab.job(vec![claim.test.clone()], classes);
    if let Some([class, name, descriptor]) = &claim.method {
        let Some(mutant) = lab.bytecode.get(class).and_then(|file| with_default_return(file, name, descriptor)) else {
            return Ok(Some(Flaw::ChecksNothing));
        };
        let folder = lab.supervisor.folder_with([(format!("{}.class", class.replace('.', "/")), mutant)])?;
        let mutated = Job { ahead: vec![folder, classes.to_owned()], ..job.clone() };
        match lab.supervisor.run(&mutated)?.remove(0).status {
            Status::Failed(thrown) if !is_error_of_the_jvm(thrown.class.as_deref().unwrap_or_default()) => {}
            status => return Ok(Some(Flaw::ChecksNothing.unless_refused(&status))),
        }
    }
    let watched = Job { options: vec![witness.option.clone()], ..job };
    Ok(match lab.supervisor.run(&watched)?.remove(0).status {
        Status::Passed => None,
        status => Some(Flaw::Unsteady.unless_refused(&status)),
    })
}

fn is_error_of_the_jvm(class: &str) -> bool {
    NO_KILL.iter().any(|name| class.ends_with(name))
}
