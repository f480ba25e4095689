//! `firsthand why`.

use std::path::PathBuf;

use firsthand_analysis::WithoutCode;
use firsthand_load::inputs;
use firsthand_project::Project;
use firsthand_report::{Report, Why, write_why_json};
use firsthand_worker::{Error, Result};

use crate::console::Console;
use crate::progress::Progress;
use crate::subcommand::Subcommand;
use crate::{load, output};

#[derive(Debug, clap::Args)]
pub struct Options {
    /// A method (shop.Cart.add), a class, a line (Cart.java:18), a route (POST /carts), a test, or any other name that Firsthand prints
    name: String,
    #[command(flatten)]
    inputs: inputs::Options,
    /// Also write the whole answer as JSON; with `-`, print that instead
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    selection: firsthand_load::Options,
    #[command(flatten)]
    history: firsthand_mutate::HistoryOptions,
    /// How many entries of each list to print
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    #[command(flatten)]
    console: Console,
}

impl Subcommand for Options {
    const NAME: &str = "why";
    const ABOUT: &str = "Print the tests that cover a method, class or line, or what a test calls";
    const EXAMPLES: &[&str] = &[
        "firsthand why shop.Cart.add --data target/firsthand",
        "firsthand why Cart.java:18 --data target/firsthand",
        "firsthand why /carts/7/items --data target/firsthand",
        "firsthand why CartTest.addsAnItem --data target/firsthand --json -",
    ];
    const JSON_SCHEMA: Option<fn() -> schemars::Schema> = Some(firsthand_report::why_json_schema);

    fn run(self) -> Result<()> {
        output::check_distinct(self.json.iter(), &self.inputs.jacoco)?;
        let inputs = load::recorded(&self.inputs)?;
        let mut analysed = load::analyse(&inputs, &self.selection, true, None, self.console)?;
        self.history.apply(&self.inputs, &inputs, &mut analysed, false)?;
        self.console.warn(&analysed.notices);

        let report =
            Report { analysis: &analysed.analysis, paths: &analysed.paths_from_here(), notices: &analysed.notices };
        let progress = Progress::waiting("Following calls");
        // They only add detail, so the answer does without those that cannot be read.
        let test_classes: Vec<_> = inputs.projects.iter().flat_map(Project::read_test_classes).flatten().collect();
        let without_code =
            WithoutCode { analysis: report.analysis, classes: &inputs.classes, test_classes: &test_classes };
        let why = Why::ask(report, &without_code, &self.name).map_err(Error::Input)?;
        drop(progress);
        if let Some(file) = &self.json {
            output::write(file, |mut out| write_why_json(&why, &analysed.paths_from(&inputs.root), &mut out))?;
        }
        if !self.json.as_deref().is_some_and(output::is_stdout) {
            self.console.print(|out| why.write(self.top, out))?;
        }
        Ok(())
    }
}
