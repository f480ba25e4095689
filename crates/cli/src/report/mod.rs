//! `firsthand report`.

mod export;

use std::mem;
use std::path::PathBuf;

use firsthand_report::{Report, Terminal, write_json};

use crate::console::{self, Console};
use crate::failure::Result;
use crate::inputs::{self, Inputs};
use crate::output::{self, shown};
use crate::study::{self, Study};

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
    /// Also write the .exec file that JaCoCo's agent would have written
    #[arg(long, value_name = "FILE")]
    jacoco_exec: Option<PathBuf>,
    /// Also write the XML report that JaCoCo would have written
    #[arg(long, value_name = "FILE")]
    jacoco_xml: Option<PathBuf>,
    #[command(flatten)]
    study: study::Options,
    /// Report only the methods that changed since the merge base with this Git branch or commit
    #[arg(long, value_name = "REF")]
    changed_since: Option<String>,
    /// How many findings to print
    #[arg(long, value_name = "N", default_value_t = 5)]
    top: usize,
    #[command(flatten)]
    console: Console,
}

pub fn run(options: Options) -> Result<()> {
    let outputs = [&options.json, &options.jacoco_exec, &options.jacoco_xml];
    output::check_distinct(outputs.into_iter().flatten(), &options.inputs.jacoco)?;
    let inputs = Inputs::load(&options.inputs)?;
    let changed_since = options.changed_since.as_deref();
    let mut study = Study::new(&inputs, &options.study, options.per_test, changed_since, options.console)?;
    let (exec, xml) = (options.jacoco_exec.as_deref(), options.jacoco_xml.as_deref());
    study.notices.extend(export::write(&study.analysis, &inputs, exec, xml)?);
    options.console.warn(&study.notices);

    let (analysis, notices) = (&study.analysis, &study.notices);
    if let Some(file) = &options.json {
        let report = Report { analysis, paths: &study.paths_from(&inputs.root), notices };
        output::write(file, |mut out| write_json(&report, options.per_test, &mut out))?;
    }
    if !outputs.into_iter().flatten().any(|file| output::is_stdout(file)) {
        let (paths, all_in) = (study.paths_from_here(), options.json.as_deref().map(shown));
        let terminal = Terminal { top: options.top, unicode: console::takes_unicode(), all_in: all_in.as_deref() };
        options.console.print(|out| terminal.write(&Report { analysis, paths: &paths, notices }, out))?;
    }
    // The process ends next, and freeing millions of small allocations would take a tenth of its time.
    mem::forget(study);
    mem::forget(inputs);
    Ok(())
}
