//! The verdicts that `mutate` has stored, as every command sees them.

use std::path::{Path, PathBuf};

use firsthand_analysis::MethodId;
use firsthand_mutants::{Results, Score};
use firsthand_mutate::{History, Journal, Outcome, Settings};
use firsthand_report::{Notice, Severity, count};

use crate::context::ContextParts;
use crate::failure::Result;
use crate::inputs::{self, Inputs};
use crate::study::Study;

#[derive(Debug, clap::Args)]
#[group(id = "histories")]
pub struct Options {
    /// A folder of mutation verdicts, besides `mutation` in each --data; `mutate` writes to the first (repeatable)
    #[arg(long, value_name = "DIR")]
    history: Vec<PathBuf>,
}

impl Options {
    /// The first is the one to write to.
    pub fn folders(&self, inputs: &inputs::Options) -> Vec<PathBuf> {
        self.history.iter().cloned().chain(inputs.data.iter().map(|data| data.join("mutation"))).collect()
    }

    pub fn read(&self, inputs: &inputs::Options, journal: Option<&Journal>, study: &mut Study<'_>) -> Result<History> {
        let history = History::read(&self.folders(inputs))?;
        let damaged = history.damaged + journal.map_or(0, |it| it.damaged);
        if damaged > 0 {
            let lines = count(damaged, "line");
            let message =
                format!("{lines} of the mutation history cannot be read; `firsthand mutate` finds those verdicts anew");
            study.notices.push(Notice::new(Severity::Warning, "damaged_history", message));
        }
        Ok(history)
    }

    /// Gives the study the verdicts that still hold. Mutants are not even listed unless some are stored or `needed`.
    pub fn apply(&self, options: &inputs::Options, inputs: &Inputs, study: &mut Study<'_>, needed: bool) -> Result<()> {
        let history = match self.read(options, None, study) {
            // A report of coverage does not depend on it.
            Err(error) if !needed => {
                study.notices.push(Notice::new(Severity::Warning, "damaged_history", error.to_string()));
                return Ok(());
            }
            history => history?,
        };
        if needed || !history.is_empty() {
            let results = judge(inputs, study, |_| true, &history, None)?.results;
            study.take_in(results);
        }
        Ok(())
    }
}

/// Silenced methods get no mutants.
pub fn judge(
    inputs: &Inputs,
    study: &Study<'_>,
    wanted: impl Fn(MethodId) -> bool,
    history: &History,
    settings: Option<&Settings<'_>>,
) -> Result<Outcome> {
    let analysis = &study.analysis;
    let mutants = firsthand_mutants::all_of(analysis, &inputs.classes, |id| !analysis[id].is_silenced() && wanted(id));
    // It records nothing, and so needs no agent.
    let parts = ContextParts::new(inputs, Path::new(""))?;
    Ok(firsthand_mutate::judge(parts.context(analysis), mutants, history, settings)?)
}

impl Study<'_> {
    /// For the rules and the HTML report.
    pub fn take_in(&mut self, results: Results) {
        let methods = self.analysis.classes.iter_mut().flat_map(|class| &mut class.methods);
        methods.for_each(|method| method.detected_mutants = Some(Score::default().ratio()));
        // Errors alone are no data to pass a rule with.
        let has_score = Score::of(&results.mutants).ratio().whole > 0;
        for (id, mutants) in results.by_method() {
            let score = Some(Score::of(mutants)).filter(|score| has_score && score.is_complete());
            self.analysis.classes[id.class].methods[id.method].detected_mutants = score.map(Score::ratio);
        }
        self.mutants = Some(results).filter(|results| results.mutants.iter().any(|it| it.verdict.is_some()));
    }
}
