//! The verdicts that `mutate` has stored, as every command sees them.

use std::path::{Path, PathBuf};

use firsthand_analysis::MethodId;
use firsthand_mutate::{History, Journal, Outcome, Settings};
use firsthand_report::{Notice, Severity, count};

use firsthand_analyze::Study;
use firsthand_analyze::context::ContextParts;
use firsthand_analyze::inputs::{self, Inputs};
use firsthand_worker::Result;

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
    firsthand_mutate::judge(parts.context(analysis, &crate::progress::stage), mutants, history, settings)
}
