//! `firsthand suggest`.

use std::path::PathBuf;

use firsthand_load::context::ContextParts;
use firsthand_load::inputs;
use firsthand_prepare::agent::Agent;
use firsthand_suggest::Summary;
use firsthand_testwriter::Written;
use firsthand_worker::Result;

use crate::console::{self, Console};
use crate::out_folder::OutFolder;
use crate::subcommand::Subcommand;
use crate::{load, new_tests, output, progress};

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    inputs: inputs::Options,
    #[command(flatten)]
    suggest: firsthand_suggest::Options,
    /// Also write what came of each candidate as JSON; with `-`, print that instead of the summary
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    agent: Agent,
    #[command(flatten)]
    selection: firsthand_load::Options,
    #[command(flatten)]
    console: Console,
}

impl Subcommand for Options {
    const NAME: &str = "suggest";
    const ABOUT: &str = "Write and prove tests for untested methods, from the tests of their siblings";
    const EXAMPLES: &[&str] = &[
        "firsthand suggest --data target/firsthand --out new-tests",
        "firsthand suggest --data target/firsthand --class shop.GiftCard --apply",
    ];
    const JSON_SCHEMA: Option<fn() -> schemars::Schema> = Some(firsthand_suggest::json_schema);

    fn run(self) -> Result<()> {
        let console = self.console;
        output::check_distinct(self.json.iter(), &self.inputs.jacoco)?;
        let inputs = load::recorded(&self.inputs)?;
        let analysed = load::analyse(&inputs, &self.selection, false, None, console)?;
        console.warn(&analysed.notices);
        let candidates = self.suggest.candidates(&analysed)?;
        let folder = self.inputs.out_or(self.suggest.out.as_deref(), "suggested-tests");
        let folder = OutFolder::open(folder, "suggest", &inputs, console)?;

        let agent = self.agent.find()?;
        let parts = ContextParts::new(&inputs, &agent.path)?;
        let context = parts.context(&analysed.analysis, &progress::stage);
        let suggestions = firsthand_suggest::run(&self.suggest, context, candidates, &|class| folder.is_taken(class))?;

        let paths = folder.fill(&suggestions.files, &inputs)?;
        let applied = if self.suggest.apply {
            new_tests::apply(&suggestions.files, self.suggest.include_pinned, &inputs)?
        } else {
            vec![None; paths.len()]
        };
        let written = &Written { folder: folder.path(), paths, applied };
        let json = self.json.as_deref();
        if let Some(file) = json {
            output::write(file, |out| {
                firsthand_suggest::write_json(&suggestions, written, &analysed.analysis, &inputs, out)
            })?;
        }
        if !json.is_some_and(output::is_stdout) {
            let spelling = &console::spelling();
            let summary = Summary {
                suggestions: &suggestions,
                written,
                analysed: &analysed,
                options: &self.suggest,
                json,
                spelling,
            };
            console.print(|out| summary.write(out))?;
        }
        Ok(())
    }
}
