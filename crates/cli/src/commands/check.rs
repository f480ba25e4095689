//! `firsthand check`.

use std::io::{self, Write};
use std::path::PathBuf;

use firsthand_gates::{Counter, Element, Gate, Rule};
use firsthand_project::paths;
use firsthand_report::{Check, Report, SCREEN_LINES, Terminal, lines_in, write_check_json, write_json};

use crate::commands::baseline;
use crate::commands::report::{Exports, Formats};
use crate::console::{self, Console};
use crate::history;
use crate::output;
use crate::study;
use firsthand_analyze::inputs;
use firsthand_worker::{Error, Result};

const DEFAULT_TOP: usize = 5;

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    inputs: inputs::Options,
    #[command(flatten)]
    study: firsthand_analyze::Options,
    #[command(flatten)]
    history: history::Options,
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

pub fn run(options: Options) -> Result<()> {
    let rules = options.rules.all()?;
    let read = [&options.inputs.jacoco[..], options.rules.baseline.as_slice()].concat();
    let json_files = options.json.iter().chain(&options.report_json).cloned().collect();
    let outputs = [json_files, options.exports.files(), options.formats.files()].concat();
    output::check_distinct(outputs.iter(), &read)?;
    let baseline = options.rules.baseline.as_deref().map(baseline::read).transpose()?;
    let inputs = study::load(&options.inputs)?;
    let per_test = options.formats.needs_per_test();
    let mut study =
        study::analyze(&inputs, &options.study, per_test, options.rules.changed_since.as_deref(), options.console)?;
    study.notices.extend(options.exports.write(&study.analysis, &inputs)?);
    let needs_mutants = rules.iter().any(|rule| rule.counter == Counter::MutationScore);
    if needs_mutants || options.formats.has_html() {
        options.history.apply(&options.inputs, &inputs, &mut study, needs_mutants)?;
    }
    options.console.warn(&study.notices);

    let folder = inputs.root.file_name().unwrap_or_default().to_string_lossy();
    let bundle = options.rules.bundle.as_deref().unwrap_or(&folder);
    let gate = Gate::new(&study.analysis, bundle, baseline.as_ref());
    let outcomes: Vec<_> = rules.iter().map(|rule| gate.judge(rule)).collect();
    if let Some(outcome) = outcomes.iter().find(|outcome| !outcome.matches && !options.rules.allow_unmatched) {
        let hint = match outcome.rule.element {
            Element::Bundle => format!("they must match the project's name, {bundle}; for classes, add element=CLASS"),
            _ => "correct them, or remove the rule".to_owned(),
        };
        return Err(Error::Input(format!("the globs of the rule {} select nothing; {hint}", outcome.rule)));
    }

    let report = |paths| Report { analysis: &study.analysis, paths, notices: &study.notices };
    let check = |paths| Check::new(report(paths), &outcomes, baseline.is_some());
    let (from_root, from_here) = (study.paths_from(&inputs.root), study.paths_from_here());
    if let Some(file) = &options.json {
        output::write(file, |mut out| write_check_json(&check(&from_root), &mut out))?;
    }
    if let Some(file) = &options.report_json {
        output::write(file, |mut out| write_json(&report(&from_root), false, &mut out))?;
    }
    let check = check(&from_here);
    options.formats.write(&inputs, &study, Some(&check))?;
    if !outputs.iter().any(|file| output::is_stdout(file)) {
        let screen = options.screen(&report(&from_here), &check).map_err(Error::io("write", "the verdict".as_ref()))?;
        options.console.print(|out| out.write_all(&screen.report))?;
        options.console.print(|out| out.write_all(&screen.verdict))?;
    }
    if check.passed() { Ok(()) } else { Err(Error::RuleFailed) }
}

/// What is printed.
#[derive(Debug, Default)]
struct Screen {
    report: Vec<u8>,
    verdict: Vec<u8>,
}

impl Options {
    /// The report and the verdict share one screen. The report gives up its findings before the verdict its fixes.
    fn screen(&self, report: &Report<'_>, check: &Check<'_>) -> io::Result<Screen> {
        let (json, html) = (self.report_json.as_deref().map(paths::shown), self.formats.front_page());
        let mut screen = Screen::default();
        if !self.report {
            check.write(self.top.unwrap_or(DEFAULT_TOP), &mut screen.verdict)?;
            html.iter().try_for_each(|page| writeln!(screen.verdict, "  The report is in {page}"))?;
            return Ok(screen);
        }
        let shorter = (1..=DEFAULT_TOP).rev().flat_map(|fixes| [(fixes, None), (fixes, Some(0))]);
        for (fixes, top) in self.top.map_or_else(|| shorter.collect(), |top| vec![(top, Some(top))]) {
            screen = Screen::default();
            check.write_without_notes(fixes, &mut screen.verdict)?;
            let (reserved, unicode) = (lines_in(&screen.verdict), console::takes_unicode());
            Terminal { top, reserved, unicode, json: json.as_deref(), html: html.as_deref(), check: Some(check) }
                .write(report, &mut screen.report)?;
            if lines_in(&screen.report) + reserved <= SCREEN_LINES {
                break;
            }
        }
        Ok(screen)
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
        match (Vec::from_iter(short.into_iter().flatten().chain(&self.rule).cloned()), &self.baseline) {
            (rules, _) if !rules.is_empty() => Ok(rules),
            (_, Some(_)) => Ok(Rule::against_any_gap()),
            (_, None) => Err(Error::Input(
                "there is no rule to check; add one, such as --min-direct-api-coverage 70%, or a --baseline".to_owned(),
            )),
        }
    }
}
