//! The check of a test that is written for one method.

use std::path::Path;

use firsthand_classfile::MethodRef;
use firsthand_worker::{Job, Result, Status};
use rayon::prelude::*;

use super::harness::Harness;
use super::mutant::with_default_return;
use super::proposed::{DropReason, DropReasons, Oracle, ProposedTest};
use super::trace::{TestTrace, Tracer};

/// Errors of the JVM say nothing about a test.
const JVM_ERRORS: [&str; 5] =
    ["OutOfMemoryError", "NoClassDefFoundError", "VerifyError", "LinkageError", "ClassFormatError"];

/// Each test must fail in a JVM in which its method does nothing. In a JVM of its own it must pass, and call that
/// method directly. `classes` holds the compiled tests.
pub fn check_methods(harness: &Harness<'_>, tests: &[&ProposedTest], classes: &Path) -> Result<DropReasons> {
    let tracer = Tracer::new(harness, classes)?;
    let tick = (harness.context.stages)("Proving each test alone", Some(tests.len()));
    let check = |proposed: &&ProposedTest| run_alone(harness, proposed, classes, &tracer).inspect(|_| tick());
    let failures = tests.par_iter().with_max_len(1).map(check).collect::<Result<Vec<_>>>()?;

    let traces = tracer.traces(harness)?;
    let mut reasons = DropReasons::new();
    for (proposed, failure) in tests.iter().zip(failures) {
        if let Some(reason) = failure.or_else(|| check_trace(proposed, &traces.of(&proposed.test))) {
            reasons.insert(proposed.id, reason);
        }
    }
    Ok(reasons)
}

fn run_alone(
    harness: &Harness<'_>,
    proposed: &ProposedTest,
    classes: &Path,
    tracer: &Tracer,
) -> Result<Option<DropReason>> {
    let job = harness.job(vec![proposed.test.clone()], classes);
    if let Some(method) = &proposed.method
        && let Some(reason) = run_against_mutant(harness, method, job.clone())?
    {
        return Ok(Some(reason));
    }
    Ok(match harness.supervisor.run(&tracer.job(job))?.remove(0).status {
        Status::Passed => None,
        status => Some(DropReason::Flaky.unless_refused(&status)),
    })
}

/// `None` if the job's test kills the mutant in which the method does nothing.
fn run_against_mutant(harness: &Harness<'_>, method: &MethodRef, mut job: Job) -> Result<Option<DropReason>> {
    let class = harness.bytecode.get(&method.class.to_binary());
    let Some(mutant) = class.and_then(|class| with_default_return(class, &method.name, &method.descriptor)) else {
        return Ok(Some(DropReason::ChecksNothing));
    };
    let folder = harness.supervisor.folder_with([(format!("{}.class", method.class), mutant)])?;
    job.ahead.insert(0, folder);
    Ok(match harness.supervisor.run(&job)?.remove(0).status {
        Status::Failed(thrown) if !is_jvm_error(thrown.class.as_deref().unwrap_or_default()) => None,
        status => Some(DropReason::ChecksNothing.unless_refused(&status)),
    })
}

fn check_trace(proposed: &ProposedTest, trace: &TestTrace) -> Option<DropReason> {
    if proposed.method.as_ref().is_some_and(|method| !trace.shows_call_of(method)) {
        Some(DropReason::NotReached)
    } else if trace.is_nondeterministic && proposed.oracle == Oracle::Regression {
        Some(DropReason::Flaky)
    } else {
        None
    }
}

fn is_jvm_error(class: &str) -> bool {
    JVM_ERRORS.iter().any(|name| class.ends_with(name))
}
