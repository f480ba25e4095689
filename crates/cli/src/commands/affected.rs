//! `firsthand affected`.

use std::path::PathBuf;

use firsthand_worker::Result;

use crate::output;
use crate::subcommand::Subcommand;

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    runs: firsthand_affected::Options,
    /// Also write the classes and their reasons as JSON; with `-`, print that instead
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Print only the names of the classes, one on each line
    #[arg(long)]
    names: bool,
}

impl Subcommand for Options {
    const NAME: &str = "affected";
    const ABOUT: &str = "List the test classes that a change since the last recording can affect, and why";
    const EXAMPLES: &[&str] = &[
        "firsthand affected --data target/firsthand",
        "firsthand affected --data build/firsthand --history .firsthand-history --json affected.json",
    ];
    const JSON_SCHEMA: Option<fn() -> schemars::Schema> = Some(firsthand_affected::json_schema);

    fn run(self) -> Result<()> {
        let affected = firsthand_affected::run(&self.runs)?;
        output::print_notes(affected.notes());
        if let Some(file) = &self.json {
            output::write(file, |out| writeln!(out, "{:#}", firsthand_affected::json(&affected)))?;
        }
        if self.json.as_deref().is_some_and(output::is_stdout) {
            return Ok(());
        }
        output::write(
            "-".as_ref(),
            |out| if self.names { affected.write_names(out) } else { affected.write_summary(out) },
        )
    }
}
