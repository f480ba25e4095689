//! The check of a test that is written for one method.

use std::path::Path;

use firsthand_worker::{Job, Status};
use rayon::prelude::*;

use super::mutant::with_default_return;
use super::trace::Tracer;
use super::{DropReason, DropReasons, Harness, Oracle, ProposedTest};
use crate::Result;

/// Errors of the JVM say nothing about a test.
const NO_KILL: [&str; 5] =
    ["OutOfMemoryError", "NoClassDefFoundError", "VerifyError", "LinkageError", "ClassFormatError"];

/// Each test must fail in a JVM in which its method does nothing. In a JVM of its own it must pass, and call that
/// method directly. `classes` holds the compiled tests.
pub fn check_methods(harness: &Harness<'_>, proposed_tests: &[&ProposedTest], classes: &Path) -> Result<DropReasons> {
    let tracer = Tracer::new(harness, classes)?;
    let tick = (harness.context.stages)("Proving each test alone", Some(proposed_tests.len()));
    let check = |proposed: &&ProposedTest| run_alone(harness, proposed, classes, &tracer).inspect(|_| tick());
    let results = proposed_tests.par_iter().with_max_len(1).map(check).collect::<Result<Vec<_>>>()?;

    let traces = tracer.traces(harness)?;
    let mut flaws = DropReasons::new();
    for (proposed, result) in proposed_tests.iter().zip(results) {
        let trace = traces.of(&proposed.test);
        if let Some(flaw) = result {
            flaws.insert(proposed.id, flaw);
        } else if proposed.method.as_ref().is_some_and(|method| !trace.shows_call_of(method)) {
            flaws.insert(proposed.id, DropReason::NotReached);
        } else if trace.is_nondeterministic && proposed.oracle == Oracle::Regression {
            flaws.insert(proposed.id, DropReason::Flaky);
        }
    }
    Ok(flaws)
}

fn run_alone(
    harness: &Harness<'_>,
    proposed: &ProposedTest,
    classes: &Path,
    tracer: &Tracer,
) -> Result<Option<DropReason>> {
    let job = harness.job(vec![proposed.test.clone()], classes);
    if let Some([class, name, descriptor]) = &proposed.method {
        let Some(mutant) = harness.bytecode.get(class).and_then(|file| with_default_return(file, name, descriptor))
        else {
            return Ok(Some(DropReason::ChecksNothing));
        };
        let folder = harness.supervisor.folder_with([(format!("{}.class", class.replace('.', "/")), mutant)])?;
        let mutated = Job { ahead: vec![folder, classes.to_owned()], ..job.clone() };
        match harness.supervisor.run(&mutated)?.remove(0).status {
            Status::Failed(thrown) if !is_error_of_the_jvm(thrown.class.as_deref().unwrap_or_default()) => {}
            status => return Ok(Some(DropReason::ChecksNothing.unless_refused(&status))),
        }
    }
    let watched = Job { options: vec![tracer.option.clone()], ..job };
    Ok(match harness.supervisor.run(&watched)?.remove(0).status {
        Status::Passed => None,
        status => Some(DropReason::Flaky.unless_refused(&status)),
    })
}

fn is_error_of_the_jvm(class: &str) -> bool {
    NO_KILL.iter().any(|name| class.ends_with(name))
}
