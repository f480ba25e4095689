//! `firsthand generate`.

use std::path::PathBuf;

use firsthand_generate::{Generation, Summary, Targets, WrittenFiles};
use firsthand_load::context::ContextParts;
use firsthand_load::inputs::{self, Inputs};
use firsthand_prepare::agent::Agent;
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
    generate: firsthand_generate::Options,
    /// Where the new classes go, in package folders [default: generated-tests in the first --data]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also write the tests and defects as JSON; with `-`, print that instead of the summary
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    agent: Agent,
    #[command(flatten)]
    selection: firsthand_load::Options,
    #[command(flatten)]
    history: firsthand_mutate::HistoryOptions,
    #[command(flatten)]
    console: Console,
}

impl Subcommand for Options {
    const NAME: &str = "generate";
    const ABOUT: &str = "Search for crashes and broken contracts, and write a few proven tests for the gaps";
    const EXAMPLES: &[&str] = &[
        "firsthand generate --data target/firsthand --budget 10s",
        "firsthand generate --data target/firsthand --class shop.Cart --invariants shop.CartRules --apply",
        "firsthand generate --data target/firsthand --class shop.* --seed 7 --steps 100000 --out new-tests",
    ];
    const JSON_SCHEMA: Option<fn() -> schemars::Schema> = Some(firsthand_generate::json_schema);

    fn run(self) -> Result<()> {
        let console = self.console;
        output::check_distinct(self.json.iter(), &self.inputs.jacoco)?;
        let inputs = load::described(&self.inputs)?;
        self.generate.check(&inputs)?;
        let mut analysed = load::analyse(&inputs, &self.selection, false, None, console)?;
        self.history.apply(&self.inputs, &inputs, &mut analysed, false)?;
        let targets = Targets::choose(&self.generate, &inputs, &analysed)?;
        analysed.notices.extend(targets.warning());
        console.warn(&analysed.notices);
        let folder = self.inputs.out_or(self.out.as_deref(), "generated-tests");
        let folder = OutFolder::open(folder, "generate", &inputs, console)?;

        let agent = self.agent.find()?;
        let context_parts = ContextParts::new(&inputs, &agent.path)?;
        let context = context_parts.context(&analysed.analysis, &progress::stage);
        let is_taken =
            |class: &str| folder.is_taken(class) || firsthand_testwriter::has_source(class, &inputs.projects);
        let warn = |notice| console.warn(&[notice]);
        let generation =
            firsthand_generate::run(&self.generate, context, &targets, analysed.mutants.as_ref(), &is_taken, &warn)?;

        let written = write_files(&generation, &folder, self.generate.apply, &inputs)?;
        let json = self.json.as_deref();
        if let Some(file) = json {
            output::write(file, |out| firsthand_generate::write_json(&generation, &written, &inputs, &analysed, out))?;
        }
        if !json.is_some_and(output::is_stdout) {
            let summary = Summary {
                generation: &generation,
                written: &written,
                options: &self.generate,
                analysed: &analysed,
                json,
                spelling: &console::spelling(),
            };
            console.print(|out| summary.write(out))?;
        }
        generation.check_loaded()
    }
}

/// Puts all the new classes into the folder, and with `apply` the passing ones into the test sources too.
fn write_files(generation: &Generation, folder: &OutFolder, apply: bool, inputs: &Inputs) -> Result<WrittenFiles> {
    let passing = generation.passing_files();
    let all = [passing.clone(), generation.failing_files()].concat();
    let mut written = WrittenFiles { folder: folder.path().to_owned(), ..WrittenFiles::default() };
    for (file, path) in all.iter().zip(folder.fill(&all, inputs)?) {
        written.in_folder.insert(file.class.to_string(), path);
    }
    if apply {
        let paths = new_tests::apply(&passing, true, inputs)?;
        for (file, path) in passing.iter().zip(paths.into_iter().flatten()) {
            written.in_test_sources.insert(file.class.to_string(), path);
        }
    }
    Ok(written)
}
