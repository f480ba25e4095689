//! `firsthand mutate`, and the stored verdicts as the other commands see them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use firsthand_analysis::MethodId;
use firsthand_html::Sources;
use firsthand_load::Analysed;
use firsthand_load::context::ContextParts;
use firsthand_load::inputs::{self, Inputs};
use firsthand_load::sources::OnDisk;
use firsthand_mutants::{LeftOut, LeftOutReason, Mutant, Results, Score, Selection};
use firsthand_report::{Notice, Severity, count};
use firsthand_worker::{Code, Context, Deadline, Error, Result, no_progress};
use rayon::prelude::*;

use crate::history::{History, HistoryWriter};
use crate::options::{HistoryOptions, MutantChoice, Options};
use crate::progress::Progress;
use crate::verdicts::{self, Outcome};

pub fn run(options: &Options, context: Context<'_>, plan: &Plan) -> Result<Outcome> {
    let mutants = mutants_of(context, &plan.selection, |method| plan.is_class_chosen[method.class]);
    if let Some(writer) = &plan.writer {
        let code = Code::ProjectTests;
        return verdicts::reuse_or_run(options, context, mutants, code, &plan.history, writer, &plan.progress);
    }
    let outcome = verdicts::reuse(context, mutants, &plan.history)?;
    match Score::of(&outcome.results.mutants).pending {
        0 => Ok(outcome),
        missing => Err(Error::Input(format!(
            "{missing} of {} have no verdict that holds for this code and these tests; give every shard's folder with \
             --history, or leave out --merge to run them here",
            count(outcome.results.mutants.len(), "mutant")
        ))),
    }
}

/// What is settled before the first mutant runs, so that a user hears of mistakes at once.
#[derive(Debug)]
pub struct Plan {
    /// For each of the analysis's classes.
    is_class_chosen: Vec<bool>,
    selection: Selection,
    history: History,
    /// `None` in a merge.
    writer: Option<HistoryWriter>,
    progress: Arc<Progress>,
}

impl Plan {
    /// `data` are the data folders. The analysis gets a notice if the history is damaged.
    pub fn new(options: &Options, data: &[PathBuf], analysed: &mut Analysed<'_>) -> Result<Self> {
        let is_class_chosen = analysed.classes_named(&options.class)?;
        let mut selection = options.choice.selection()?;
        let folders = options.history.folders(data);
        let file_name = match options.shard {
            Some(shard) => format!("shard-{}-of-{}", shard.number, shard.count),
            None => "history".to_owned(),
        };
        let writer = if options.merge { None } else { Some(HistoryWriter::open(&folders[0], &file_name)?) };
        let progress = Arc::new(Progress::until(Deadline::after(options.budget)));
        if let Some(writer) = &writer {
            writer.add_choice(&options.choice)?;
        }
        if options.fresh {
            return Ok(Self { is_class_chosen, selection, history: History::default(), writer, progress });
        }
        let history = History::read(&folders)?;
        note_damage(history.damaged_lines + writer.as_ref().map_or(0, |writer| writer.damaged_lines), analysed);
        if options.merge && options.choice == MutantChoice::default() {
            selection = stored_selection(&history, true, analysed)?;
        }
        Ok(Self { is_class_chosen, selection, history, writer, progress })
    }

    /// Of the [`run`] that follows this plan.
    pub fn progress(&self) -> Arc<Progress> {
        self.progress.clone()
    }
}

impl HistoryOptions {
    /// Gives the analysis the verdicts that still hold. Mutants are not even listed unless some are stored or `needed`.
    pub fn apply(
        &self,
        options: &inputs::Options,
        inputs: &Inputs,
        analysed: &mut Analysed<'_>,
        needed: bool,
    ) -> Result<()> {
        let history = match History::read(&self.folders(&options.data)) {
            Ok(history) => history,
            Err(error) if needed => return Err(error),
            // A report of coverage does not depend on it.
            Err(error) => {
                analysed.notices.push(Notice::new(Severity::Warning, "damaged_history", error.to_string()));
                return Ok(());
            }
        };
        note_damage(history.damaged_lines, analysed);
        if needed || !history.is_empty() {
            let selection = stored_selection(&history, needed, analysed)?;
            // It records nothing, and so needs no agent.
            let parts = ContextParts::new(inputs, Path::new(""))?;
            let context = parts.context(&analysed.analysis, &no_progress);
            let outcome = verdicts::reuse(context, mutants_of(context, &selection, |_| true), &history)?;
            analysed.take_in(outcome.results, inputs);
        }
        Ok(())
    }
}

/// That of the latest run. Where it `is_scored`, the analysis gets a notice unless that is the standard one.
fn stored_selection(history: &History, is_scored: bool, analysed: &mut Analysed<'_>) -> Result<Selection> {
    let choice = history.choice.clone().unwrap_or_default();
    if let Some(words) = choice.words().filter(|_| is_scored) {
        let message = format!("the mutants are those of the latest `mutate`, {words}");
        analysed.notices.push(Notice::new(Severity::Note, "chosen_mutants", message));
    }
    let unusable =
        |error| Error::Input(format!("run `firsthand mutate` again, since its history is of no use: {error}"));
    choice.selection().map_err(unusable)
}

fn note_damage(damaged_lines: usize, analysed: &mut Analysed<'_>) {
    if damaged_lines > 0 {
        let lines = count(damaged_lines, "line");
        let message =
            format!("{lines} of the mutation history cannot be read; `firsthand mutate` finds those verdicts anew");
        analysed.notices.push(Notice::new(Severity::Warning, "damaged_history", message));
    }
}

/// Silenced methods get none.
fn mutants_of(context: Context<'_>, selection: &Selection, wanted: impl Fn(MethodId) -> bool) -> Vec<Mutant> {
    let analysis = context.analysis;
    firsthand_mutants::all_of(analysis, context.classes, selection, |method| {
        !analysis[method].is_silenced() && wanted(method)
    })
}

/// That no test can be run again is a fault of the set-up, also without a rule.
pub fn require_a_usable_test(results: &Results) -> Result<()> {
    let score = Score::of(&results.mutants);
    if results.early_end.is_some() || score.unjudged == 0 || score.unjudged + score.no_coverage < score.judged() {
        return Ok(());
    }
    for LeftOut { test, reason } in &results.left_out {
        if let LeftOutReason::FailsAgain { failure } = reason {
            return Err(Error::Input(format!(
                "no test that reaches the mutants passes when it is run again; {}.{} fails with {failure}. Start what \
                 the tests need, and check that they have a junit-platform-launcher if they use the JUnit Platform",
                test.class, test.method
            )));
        }
    }
    Ok(())
}

/// For each of the analysis's files its lines; none if it was not found or has no mutants.
pub fn source_lines(results: &Results, inputs: &Inputs, analysed: &Analysed<'_>) -> Vec<Vec<String>> {
    let mut has_mutants = vec![false; analysed.analysis.files.len()];
    for (method, _) in results.by_method() {
        has_mutants[analysed.analysis.file_of(method)] = true;
    }
    let lines_of = |file: usize| {
        let text = if has_mutants[file] { OnDisk { inputs, analysed }.of_file(file).text } else { None };
        text.unwrap_or_default().lines().map(str::to_owned).collect()
    };
    (0..has_mutants.len()).into_par_iter().map(lines_of).collect()
}
