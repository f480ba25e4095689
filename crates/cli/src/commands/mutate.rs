//! `firsthand mutate`.

use std::io::Write;
use std::path::{Path, PathBuf};

use firsthand_gates::{Gate, Rule};
use firsthand_load::Analysed;
use firsthand_load::context::ContextParts;
use firsthand_load::inputs::{self, Inputs};
use firsthand_mutate::{Outcome, Plan};
use firsthand_project::paths;
use firsthand_report::{Check, Mutations, Report};
use firsthand_worker::{Error, Result};

use crate::console::Console;
use crate::progress::LongRun;
use crate::report_files::Formats;
use crate::subcommand::Subcommand;
use crate::{load, output};

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    inputs: inputs::Options,
    #[command(flatten)]
    mutate: firsthand_mutate::Options,
    #[command(flatten)]
    selection: firsthand_load::Options,
    /// How many entries of each list to print
    #[arg(long, value_name = "N", default_value_t = 5)]
    top: usize,
    #[command(flatten)]
    console: Console,
    #[command(flatten, next_help_heading = "Reports")]
    files: Files,
}

#[derive(Debug, clap::Args)]
struct Files {
    /// Write every mutant and its verdict as JSON; with `-`, print that instead of the summary
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write the HTML report into this folder, with the survivors in its source view
    #[arg(long, value_name = "DIR")]
    html: Option<PathBuf>,
    /// Write the mutation-testing-report-schema, for Stryker's viewer and dashboard
    #[arg(long, value_name = "FILE")]
    stryker: Option<PathBuf>,
    /// Write PIT's mutations.xml into this folder [default: the first --data]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Subcommand for Options {
    const NAME: &str = "mutate";
    const ABOUT: &str = "Change the code in small ways, and show the changes that no test notices";
    const EXAMPLES: &[&str] = &[
        "firsthand mutate --data target/firsthand --html target/firsthand",
        "firsthand mutate --data target/firsthand --changed-since origin/main --min-mutation-score 80%",
        "firsthand mutate --data target/firsthand --budget 5m",
        "firsthand mutate --data target/firsthand --shard 2/4 --history verdicts",
        "firsthand mutate --data target/firsthand --merge --history verdicts --stryker mutation.json",
    ];
    const JSON_SCHEMA: Option<fn() -> schemars::Schema> = Some(firsthand_report::mutation_schema);

    fn run(self) -> Result<()> {
        let Options { mutate, files, console, .. } = &self;
        let inputs = load::recorded(&self.inputs)?;
        output::check_distinct(self.output_files().iter(), &self.inputs.jacoco)?;
        let per_test = files.html.is_some();
        let mut analysed =
            load::analyse(&inputs, &self.selection, per_test, mutate.changed_since.as_deref(), *console)?;
        let plan = Plan::new(mutate, &self.inputs.data, &mut analysed)?;
        console.warn(&analysed.notices);

        let _reports_first = firsthand_worker::defer_interruption();
        let outcome = self.run_mutants(&plan, &inputs, &analysed)?;
        self.write_reports(&outcome, &inputs, &mut analysed)?;
        if firsthand_worker::is_interrupted() {
            if self.prints_summary() {
                console.print(|out| writeln!(out, "\nFirsthand: interrupted"))?;
            }
            return Err(Error::Stopped);
        }
        match &mutate.min_mutation_score {
            Some(rule) => {
                analysed.take_in(outcome.results, &inputs);
                self.check(rule, &analysed)
            }
            None => firsthand_mutate::require_a_usable_test(&outcome.results),
        }
    }
}

impl Options {
    fn run_mutants(&self, plan: &Plan, inputs: &Inputs, analysed: &Analysed<'_>) -> Result<Outcome> {
        // It records nothing, and so needs no agent.
        let parts = ContextParts::new(inputs, Path::new(""))?;
        let progress = plan.progress();
        let long_run = LongRun::start(move || progress.in_words());
        let stages = |label, steps| long_run.stage(label, steps);
        firsthand_mutate::run(&self.mutate, parts.context(&analysed.analysis, &stages), plan)
    }

    fn pit_xml(&self) -> PathBuf {
        self.files.out.as_ref().unwrap_or(&self.inputs.data[0]).join("mutations.xml")
    }

    fn output_files(&self) -> Vec<PathBuf> {
        [self.files.json.clone(), self.files.stryker.clone(), Some(self.pit_xml())].into_iter().flatten().collect()
    }

    fn prints_summary(&self) -> bool {
        !self.output_files().iter().any(|file| output::is_stdout(file))
    }

    fn write_reports(&self, outcome: &Outcome, inputs: &Inputs, analysed: &mut Analysed<'_>) -> Result<()> {
        let Outcome { results, reused } = outcome;
        let formats = Formats::html_only(self.files.html.clone());
        if self.files.html.is_some() {
            // Earlier runs may have verdicts for other classes.
            self.mutate.history.apply(&self.inputs, inputs, analysed, false)?;
            formats.write(inputs, analysed, None)?;
        }
        let sources = firsthand_mutate::source_lines(results, inputs, analysed);
        let from_root = analysed.paths_from(&inputs.root);
        let report = Report { analysis: &analysed.analysis, paths: &from_root, notices: &analysed.notices };
        let mutations = Mutations { report, results, sources: &sources };
        output::write(&self.pit_xml(), |mut out| mutations.write_pit_xml(&mut out))?;
        if let Some(file) = &self.files.stryker {
            output::write(file, |mut out| mutations.write_stryker(&mut out))?;
        }
        if let Some(file) = &self.files.json {
            output::write(file, |mut out| mutations.write_json(*reused, &mut out))?;
        }
        if self.prints_summary() {
            let whole = formats.front_page().or(self.files.json.as_deref().map(paths::shown));
            let rest = whole.map_or("--top N shows more".to_owned(), |file| format!("all in {file}"));
            let from_here = analysed.paths_from_here();
            let mutations = Mutations { report: Report { paths: &from_here, ..report }, ..mutations };
            self.console.print(|out| mutations.write(self.top, *reused, &rest, out))?;
        }
        Ok(())
    }

    fn check(&self, rule: &Rule, analysed: &Analysed<'_>) -> Result<()> {
        let outcomes = [Gate::new(&analysed.analysis, "", None).judge(rule)];
        let from_here = analysed.paths_from_here();
        let report = Report { analysis: &analysed.analysis, paths: &from_here, notices: &analysed.notices };
        let check = Check::new(report, &outcomes, false);
        if self.prints_summary() {
            self.console.print(|out| {
                writeln!(out)?;
                check.write_without_notes(3, out)
            })?;
        }
        if check.passed() { Ok(()) } else { Err(Error::RuleFailed) }
    }
}
