//! `firsthand report`.

use std::mem;
use std::path::PathBuf;

use firsthand_load::inputs;
use firsthand_project::paths::shown;
use firsthand_report::{Report, Terminal, write_json};
use firsthand_worker::Result;

use crate::console::{self, Console};
use crate::report_files::{Exports, Formats};
use crate::subcommand::Subcommand;
use crate::{load, output};

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    inputs: inputs::Options,
    /// Also write the whole report as JSON; with `-`, print that instead of the summary
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Add each test's lines and direct calls to the JSON
    #[arg(long, requires = "json")]
    per_test: bool,
    #[command(flatten)]
    exports: Exports,
    #[command(flatten)]
    selection: firsthand_load::Options,
    /// Report only the methods that changed since the merge base with this Git branch or commit
    #[arg(long, value_name = "REF")]
    changed_since: Option<String>,
    #[command(flatten)]
    history: firsthand_mutate::HistoryOptions,
    /// How many findings to print [default: 5, or as many as fit 20 lines]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    #[command(flatten)]
    console: Console,
    #[command(flatten, next_help_heading = "Reports")]
    formats: Formats,
}

impl Subcommand for Options {
    const NAME: &str = "report";
    const ABOUT: &str = "Print direct and indirect coverage, and what is worth a test";
    const EXAMPLES: &[&str] = &[
        "firsthand report --data target/firsthand --html target/firsthand",
        "firsthand report --data target/firsthand --changed-since origin/main --markdown comment.md",
        "firsthand report --data api/target/firsthand --data app/target/firsthand --sarif firsthand.sarif",
        "firsthand report --jacoco target/jacoco.exec --classes target/classes --sources src/main/java",
    ];
    const JSON_SCHEMA: Option<fn() -> schemars::Schema> = Some(firsthand_report::report_json_schema);

    fn run(self) -> Result<()> {
        let outputs = [Vec::from_iter(self.json.clone()), self.exports.files(), self.formats.files()].concat();
        output::check_distinct(outputs.iter(), &self.inputs.jacoco)?;
        let inputs = load::inputs(&self.inputs)?;
        let per_test = self.per_test || self.formats.needs_per_test();
        let changed_since = self.changed_since.as_deref();
        let mut analysed = load::analyse(&inputs, &self.selection, per_test, changed_since, self.console)?;
        analysed.notices.extend(self.exports.write(&analysed.analysis, &inputs)?);
        self.history.apply(&self.inputs, &inputs, &mut analysed, false)?;
        self.console.warn(&analysed.notices);

        let analysis = &analysed.analysis;
        let notices = &analysed.notices;
        if let Some(file) = &self.json {
            let report = Report { analysis, paths: &analysed.paths_from(&inputs.root), notices };
            output::write(file, |mut out| write_json(&report, self.per_test, &mut out))?;
        }
        self.formats.write(&inputs, &analysed, None)?;
        if !outputs.iter().any(|file| output::is_stdout(file)) {
            let json = self.json.as_deref().map(shown);
            let html = self.formats.front_page();
            let terminal = Terminal {
                top: self.top,
                unicode: console::takes_unicode(),
                json: json.as_deref(),
                html: html.as_deref(),
            };
            let report = Report { analysis, paths: &analysed.paths_from_here(), notices };
            self.console.print(|out| terminal.write(&report, out))?;
        }
        // The process ends next, and freeing millions of small allocations would take a tenth of its time.
        mem::forget(analysed);
        mem::forget(inputs);
        Ok(())
    }
}
