//! Runs mutants against the tests that reach them, and keeps the verdicts. `docs/mutation.md` describes the method.

mod baselines;
mod blueprint;
mod code;
mod fingerprint;
mod hearing;
mod history;
mod host;
mod inputs;
mod judge;
mod ledger;
mod libraries;
mod new_tests;
mod roster;
mod round;
mod schedule;
mod schema;
mod steadiness;
mod suite;
mod survey;
mod surveying;

use std::time::Duration;

use firsthand_classfile::ClassFile;
use firsthand_mutants::{Judged, Mutant, Results};
use firsthand_project::lock;
use firsthand_worker::Context;
use firsthand_worker::{Error, Result};
use rayon::prelude::*;

pub use crate::blueprint::CLASSES as RUNTIME;
pub use crate::history::{History, Journal};
use crate::ledger::Ledger;
pub use crate::new_tests::{Kills, NewTest, kills, pass_alone};
use crate::round::Round;
pub use crate::schema::rewrite as with_switches;
use crate::suite::Suite;

#[derive(Debug)]
pub struct Settings<'s> {
    pub journal: &'s Journal,
    pub threads: usize,
    /// Whether the tests are the project's own. Others get only the scratch copy.
    pub code: firsthand_worker::Code,
    /// How much longer than usual a test may wait.
    pub patience: Duration,
    /// Which part to run, from 0, and of how many.
    pub shard: (u64, u64),
}

#[derive(Debug)]
pub struct Outcome {
    pub results: Results,
    /// How many verdicts came from the history.
    pub reused: usize,
}

/// Takes each verdict from the history if it still holds. With `settings`, finds the others; a shard drops the mutants
/// that are not its own.
pub fn judge(
    context: Context<'_>,
    mut mutants: Vec<Mutant>,
    history: &History,
    settings: Option<&Settings<'_>>,
) -> Result<Outcome> {
    let analysis = context.analysis;
    let numbers: Vec<_> = (0..context.projects.len()).filter(|it| context.project_of.contains(&Some(*it))).collect();
    let files =
        numbers.iter().map(|it| suite::class_files(&context.projects[*it].test_classes)).collect::<Result<Vec<_>>>()?;
    let tests: Vec<_> = files.iter().map(|files| parse_all(files.par_iter().map(Vec::as_slice))).collect();
    let application = parse_all(analysis.classes.par_iter().map(|class| &context.classes[class.input].bytes[..]));
    let suite = |(at, number): (usize, &usize)| Suite::new(context, *number, &application, (&files[at], &tests[at]));
    let suites: Vec<_> = numbers.iter().enumerate().map(suite).collect();
    let ledger = Ledger::new(analysis, &suites, settings.map(|settings| settings.patience.as_secs()));

    if let Some((own, all)) = settings.map(|settings| settings.shard) {
        mutants.retain(|mutant| fingerprint::of_text(&ledger.method_key(mutant.method)) % all == own);
    }
    let holding = ledger.holding_inputs(history);
    let judged = |mutant| Judged { verdict: ledger.verdict(history, &holding, &mutant), mutant };
    let mut results =
        Results { mutants: mutants.into_par_iter().map(judged).collect(), left_out: ledger.failed_tests() };
    let reused = results.mutants.iter().filter(|it| it.verdict.is_some()).count();
    if let Some(settings) = settings {
        Round { context, suites: &suites, ledger: &ledger, history, settings }.complete(&mut results)?;
    }
    results.left_out.sort();
    results.left_out.dedup_by(|one, other| one.test == other.test);
    Ok(Outcome { results, reused })
}

fn parse_all<'b>(files: impl IndexedParallelIterator<Item = &'b [u8]>) -> Vec<ClassFile<'b>> {
    files.map(|bytes| ClassFile::parse(bytes).expect("these have been read before")).collect()
}
