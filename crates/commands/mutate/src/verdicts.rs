//! Gives mutants their verdicts: from the history where one still holds, and else by running them.

use firsthand_mutants::{EarlyEnd, LeftOut, LeftOutReason, Mutant, MutationResult, Results};
use firsthand_worker::{Code, Context, Result, Scratch};
use rayon::prelude::*;

use crate::history::{History, HistoryWriter, IncrementalAnalysis};
use crate::options::Options;
use crate::progress::Progress;
use crate::projects::AllProjects;
use crate::suite::Suite;
use crate::{class_files, inlined};

#[derive(Debug)]
pub struct Outcome {
    pub results: Results,
    /// How many verdicts came from the history.
    pub reused: usize,
}

/// A shard drops the mutants that are not its own. `code` says whether the tests are the project's.
pub fn reuse_or_run(
    options: &Options,
    context: Context<'_>,
    mut mutants: Vec<Mutant>,
    code: Code,
    history: &History,
    writer: &HistoryWriter,
    progress: &Progress,
) -> Result<Outcome> {
    with_suites(context, |suites| {
        let incremental = IncrementalAnalysis::new(context.analysis, suites, history, Some(options));
        if let Some(shard) = options.shard {
            mutants.retain(|mutant| incremental.is_in_shard(mutant, shard));
        }
        let mut outcome = from_history(&incremental, suites, mutants);
        let deadline = progress.deadline;
        AllProjects { context, options, code, suites, incremental: &incremental, writer, deadline, progress }
            .complete(&mut outcome.results)?;
        let end = if firsthand_worker::is_interrupted() { EarlyEnd::Interruption } else { EarlyEnd::Budget };
        outcome.results.end_early(end);
        sort_by_test(&mut outcome.results.left_out);
        Ok(outcome)
    })
}

/// Runs nothing, and so may leave mutants without a verdict.
pub fn reuse(context: Context<'_>, mutants: Vec<Mutant>, history: &History) -> Result<Outcome> {
    with_suites(context, |suites| {
        let incremental = IncrementalAnalysis::new(context.analysis, suites, history, None);
        Ok(from_history(&incremental, suites, mutants))
    })
}

/// Runs all of the mutants, and keeps no verdict. `code` says whether the tests are the project's.
pub fn run_without_history(
    options: &Options,
    context: Context<'_>,
    mutants: Vec<Mutant>,
    code: Code,
) -> Result<Results> {
    let scratch = Scratch::new()?;
    let writer = HistoryWriter::open(scratch.path(), "history")?;
    Ok(reuse_or_run(options, context, mutants, code, &History::default(), &writer, &Progress::default())?.results)
}

/// Does the work with a suite for each project that has a recording.
fn with_suites<T>(context: Context<'_>, work: impl FnOnce(&[Suite<'_>]) -> Result<T>) -> Result<T> {
    let projects: Vec<_> =
        (0..context.projects.len()).filter(|project| context.project_of.contains(&Some(*project))).collect();
    let mut test_files = Vec::new();
    for &project in &projects {
        test_files.push(class_files::read(&context.projects[project].test_classes)?);
    }
    let test_classes: Vec<_> =
        test_files.iter().map(|files| class_files::parse(files.par_iter().map(Vec::as_slice))).collect();
    let application_files = context.analysis.classes.par_iter().map(|class| &context.classes[class.input].bytes[..]);
    let application = class_files::parse(application_files);
    let mut suites = Vec::new();
    for (position, &project) in projects.iter().enumerate() {
        suites.push(Suite::new(
            context.for_project(project),
            &application,
            &test_files[position],
            &test_classes[position],
        ));
    }
    work(&suites)
}

fn from_history(incremental: &IncrementalAnalysis<'_>, suites: &[Suite<'_>], mut mutants: Vec<Mutant>) -> Outcome {
    for suite in suites {
        inlined::drop_impossible(&mut mutants, &suite.graph);
    }
    let look_up = |mutant| MutationResult { verdict: incremental.stored_verdict(&mutant), mutant };
    let mutants: Vec<_> = mutants.into_par_iter().map(look_up).collect();
    let reused = mutants.iter().filter(|result| result.verdict.is_some()).count();
    let mut left_out = Vec::new();
    for test in suites.iter().flat_map(|suite| &suite.tests.tests) {
        if LeftOutReason::of(test.outcome) == Some(LeftOutReason::Failed) {
            left_out.push(LeftOut { test: test.name.clone(), reason: LeftOutReason::Failed });
        }
    }
    for test in suites.iter().flat_map(|suite| &suite.tests.deleted) {
        left_out.push(LeftOut { test: test.clone(), reason: LeftOutReason::Deleted });
    }
    sort_by_test(&mut left_out);
    Outcome { results: Results { mutants, left_out, early_end: None }, reused }
}

/// Keeps one reason for each test.
fn sort_by_test(left_out: &mut Vec<LeftOut>) {
    left_out.sort();
    left_out.dedup_by(|later, earlier| later.test == earlier.test);
}
