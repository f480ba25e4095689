//! `firsthand check`.

use std::io::Write;
use std::path::PathBuf;

use firsthand_gates::{Counter, Gate, Rule};
use firsthand_load::inputs;
use firsthand_project::paths::shown;
use firsthand_report::{Check, Report, Terminal, why_unmatched, write_check_json, write_json};
use firsthand_worker::{Error, Result};

use crate::console::{self, Console};
use crate::report_files::{Exports, Formats};
use crate::subcommand::Subcommand;
use crate::{baseline_file, load, output};

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    inputs: inputs::Options,
    #[command(flatten)]
    selection: firsthand_load::Options,
    #[command(flatten)]
    history: firsthand_mutate::HistoryOptions,
    /// Also write the outcome as JSON; with `-`, print that instead
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Print the summary of `report` first, from the same analysis
    #[arg(long)]
    report: bool,
    /// Also write the JSON of `report`
    #[arg(long, value_name = "FILE")]
    report_json: Option<PathBuf>,
    #[command(flatten)]
    exports: Exports,
    /// How many methods to test, or elements that break a rule, to print [default: 5; with --report, what fits 20 lines]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    #[command(flatten)]
    console: Console,
    #[command(flatten, next_help_heading = "Rules")]
    rules: Rules,
    #[command(flatten, next_help_heading = "Reports")]
    formats: Formats,
}

#[derive(Debug, clap::Args)]
struct Rules {
    /// The least share of lines that ran, as 80% or 0.8
    #[arg(long, value_name = "RATIO", value_parser = |text: &str| Rule::on(Counter::Line, text))]
    min_line_coverage: Option<Rule>,
    /// The least share of branches that ran
    #[arg(long, value_name = "RATIO", value_parser = |text: &str| Rule::on(Counter::Branch, text))]
    min_branch_coverage: Option<Rule>,
    /// The least share of direct lines among the direct and indirect ones
    #[arg(long, value_name = "RATIO", value_parser = |text: &str| Rule::on(Counter::DirectRatio, text))]
    min_direct_ratio: Option<Rule>,
    /// The least share of direct lines in the public API
    #[arg(long, value_name = "RATIO", value_parser = |text: &str| Rule::on(Counter::DirectApiCoverage, text))]
    min_direct_api_coverage: Option<Rule>,
    /// The most public methods that run, but that no test calls
    #[arg(long, value_name = "N", value_parser = |text: &str| Rule::on(Counter::IndirectMethods, text))]
    max_indirect_methods: Option<Rule>,
    /// The most untested methods that have a tested sibling
    #[arg(long, value_name = "N", value_parser = |text: &str| Rule::on(Counter::SiblingCandidates, text))]
    max_sibling_candidates: Option<Rule>,
    /// The least share of mutants that the tests detect, by the verdicts that `mutate` has stored
    #[arg(long, value_name = "RATIO", value_parser = |text: &str| Rule::on(Counter::MutationScore, text))]
    min_mutation_score: Option<Rule>,
    /// A rule in JaCoCo's shape: element=CLASS,excludes=*Dto,counter=LINE,value=COVEREDRATIO,minimum=80% (repeatable)
    #[arg(long, value_name = "RULE")]
    rule: Vec<Rule>,
    /// Let only the gaps that this file lacks fail a rule; without a rule, any such gap fails
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Judge only the methods that changed since the merge base with this Git branch or commit
    #[arg(long, value_name = "REF")]
    changed_since: Option<String>,
    /// The name that the globs of a BUNDLE rule match [default: that of the project's folder]
    #[arg(long, value_name = "NAME")]
    bundle: Option<String>,
    /// Pass a rule whose globs select nothing, as one that several modules share may
    #[arg(long)]
    allow_unmatched: bool,
}

impl Subcommand for Options {
    const NAME: &str = "check";
    const ABOUT: &str = "Fail unless the coverage meets the rules";
    const EXAMPLES: &[&str] = &[
        "firsthand check --data target/firsthand --min-direct-api-coverage 70%",
        "firsthand check --data target/firsthand --baseline firsthand-baseline.txt --markdown comment.md",
        "firsthand check --data target/firsthand --rule element=CLASS,counter=LINE,minimum=80%",
    ];
    const JSON_SCHEMA: Option<fn() -> schemars::Schema> = Some(firsthand_report::check_json_schema);

    fn run(self) -> Result<()> {
        let rules = self.rules.all()?;
        let input_files = [&self.inputs.jacoco[..], self.rules.baseline.as_slice()].concat();
        let output_files = self.output_files();
        output::check_distinct(output_files.iter(), &input_files)?;
        let baseline = match &self.rules.baseline {
            Some(file) => Some(baseline_file::read(file)?),
            None => None,
        };
        let inputs = load::inputs(&self.inputs)?;
        let per_test = self.formats.needs_per_test();
        let mut analysed =
            load::analyse(&inputs, &self.selection, per_test, self.rules.changed_since.as_deref(), self.console)?;
        analysed.notices.extend(self.exports.write(&analysed.analysis, &inputs)?);
        let needs_mutants = rules.iter().any(|rule| rule.counter == Counter::MutationScore);
        self.history.apply(&self.inputs, &inputs, &mut analysed, needs_mutants)?;
        self.console.warn(&analysed.notices);

        let folder = inputs.root.file_name().unwrap_or_default().to_string_lossy();
        let bundle = self.rules.bundle.as_deref().unwrap_or(&folder);
        let gate = Gate::new(&analysed.analysis, bundle, baseline.as_ref());
        let outcomes: Vec<_> = rules.iter().map(|rule| gate.judge(rule)).collect();
        if !self.rules.allow_unmatched
            && let Some(unmatched) = outcomes.iter().find(|outcome| !outcome.matches)
        {
            return Err(Error::Input(why_unmatched(unmatched.rule, bundle)));
        }

        let from_root = Report {
            analysis: &analysed.analysis,
            paths: &analysed.paths_from(&inputs.root),
            notices: &analysed.notices,
        };
        if let Some(file) = &self.json {
            let check = Check::new(from_root, &outcomes, baseline.is_some());
            output::write(file, |mut out| write_check_json(&check, &mut out))?;
        }
        if let Some(file) = &self.report_json {
            output::write(file, |mut out| write_json(&from_root, false, &mut out))?;
        }
        let from_here = Report { paths: &analysed.paths_from_here(), ..from_root };
        let check = Check::new(from_here, &outcomes, baseline.is_some());
        self.formats.write(&inputs, &analysed, Some(&check))?;
        if !output_files.iter().any(|file| output::is_stdout(file)) {
            self.print(&check)?;
        }
        if check.passed() { Ok(()) } else { Err(Error::RuleFailed) }
    }
}

impl Options {
    fn output_files(&self) -> Vec<PathBuf> {
        let json_files = self.json.iter().chain(&self.report_json).cloned().collect();
        [json_files, self.exports.files(), self.formats.files()].concat()
    }

    fn print(&self, check: &Check<'_>) -> Result<()> {
        let json = self.report_json.as_deref().map(shown);
        let html = self.formats.front_page();
        let terminal =
            Terminal { top: self.top, unicode: console::takes_unicode(), json: json.as_deref(), html: html.as_deref() };
        let text = if self.report { terminal.report_and_verdict(check) } else { terminal.verdict(check) };
        let text = text.map_err(Error::io("write", "the verdict".as_ref()))?;
        self.console.print(|out| out.write_all(&text.report))?;
        self.console.print(|out| out.write_all(&text.verdict))
    }
}

impl Rules {
    fn all(&self) -> Result<Vec<Rule>> {
        let short = [
            &self.min_line_coverage,
            &self.min_branch_coverage,
            &self.min_direct_ratio,
            &self.min_direct_api_coverage,
            &self.max_indirect_methods,
            &self.max_sibling_candidates,
            &self.min_mutation_score,
        ];
        let rules: Vec<_> = short.into_iter().flatten().chain(&self.rule).cloned().collect();
        if !rules.is_empty() {
            Ok(rules)
        } else if self.baseline.is_some() {
            Ok(Rule::against_any_gap())
        } else {
            let message = "there is no rule to check; add one, such as --min-direct-api-coverage 70%, or a --baseline";
            Err(Error::Input(message.to_owned()))
        }
    }
}
