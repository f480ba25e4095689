//! `firsthand bench`.

use std::io::Write;

use firsthand_contest::{self as contest, Config, Contest, Outcome};
use firsthand_load::context::ContextParts;
use firsthand_load::inputs;
use firsthand_prepare::agent::Agent;
use firsthand_project::paths;
use firsthand_worker::Result;

use crate::console::Console;
use crate::subcommand::Subcommand;
use crate::{load, output, progress};

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    inputs: inputs::Options,
    #[command(flatten)]
    bench: contest::Options,
    #[command(flatten)]
    agent: Agent,
    #[command(flatten)]
    selection: firsthand_load::Options,
    #[command(flatten)]
    console: Console,
    #[command(flatten, next_help_heading = "Reports")]
    files: output::TableFiles,
}

impl Subcommand for Options {
    const NAME: &str = "bench";
    const ABOUT: &str = "Hold a contest of test generators, and rank them";
    const EXAMPLES: &[&str] = &[
        "firsthand bench --data target/firsthand --config contest.ini --html contest.html",
        "firsthand bench --data target/firsthand --config contest.ini --out contest --shard 2/4",
        "firsthand bench --data target/firsthand --config contest.ini --out contest --merge --csv runs.csv",
    ];
    const JSON_SCHEMA: Option<fn() -> schemars::Schema> = Some(firsthand_contest::json_schema);

    fn run(self) -> Result<()> {
        let config = Config::read(&self.bench.config)?;
        let mut input_files = self.inputs.jacoco.clone();
        input_files.push(self.bench.config.clone());
        input_files.extend(config.understandability.clone());
        self.files.check(&input_files)?;

        let console = self.console;
        let inputs = load::described(&self.inputs)?;
        let analysed = load::analyse(&inputs, &self.selection, false, None, console)?;
        let agent = self.agent.find()?;
        let parts = ContextParts::new(&inputs, &agent.path)?;
        let out = paths::absolute(&self.inputs.out_or(self.bench.out.as_deref(), "bench"))?;
        let warn = |notice| console.warn(&[notice]);
        let outcome = contest::run(&Contest {
            options: &self.bench,
            config: &config,
            context: parts.context(&analysed.analysis, &progress::stage),
            inputs: &inputs,
            analysed: &analysed,
            out: &out,
            warn: &warn,
        })?;
        let results = match outcome {
            Outcome::Finished(results) => results,
            Outcome::ShardDone { summary } => return console.print(|text| writeln!(text, "{summary}")),
        };

        let page = contest::page(&results);
        self.files.write(&contest::json(&results), &contest::csv_table(&results), "Test generators ranked", &page)?;
        if self.files.prints() {
            console.print(|text| contest::write_summary(&results, text))?;
        }
        Ok(())
    }
}
