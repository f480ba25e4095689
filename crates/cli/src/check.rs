//! `firsthand check`.

use std::io::Write;
use std::path::PathBuf;

use firsthand_gates::{Counter, Element, Gate, Rule};
use firsthand_report::{Check, Report, write_check_json};

use crate::console::Console;
use crate::failure::{Failure, Result};
use crate::report::Formats;
use crate::study::{self, Study};
use crate::{baseline, inputs, output};

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    inputs: inputs::Options,
    #[command(flatten)]
    study: study::Options,
    /// Also write the outcome as JSON; with `-`, print that instead
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// How many methods to test, or elements that break a rule, to print
    #[arg(long, value_name = "N", default_value_t = 5)]
    top: usize,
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
    let outputs: Vec<_> = options.json.iter().cloned().chain(options.formats.files()).collect();
    output::check_distinct(outputs.iter(), &read)?;
    let baseline = options.rules.baseline.as_deref().map(baseline::read).transpose()?;
    let inputs = study::load(&options.inputs)?;
    let per_test = options.formats.needs_per_test();
    let study = Study::new(&inputs, &options.study, per_test, options.rules.changed_since.as_deref(), options.console)?;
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
        return Err(Failure::Input(format!("the globs of the rule {} select nothing; {hint}", outcome.rule)));
    }

    let check = |paths| {
        Check::new(Report { analysis: &study.analysis, paths, notices: &study.notices }, &outcomes, baseline.is_some())
    };
    let (from_root, from_here) = (study.paths_from(&inputs.root), study.paths_from_here());
    if let Some(file) = &options.json {
        output::write(file, |mut out| write_check_json(&check(&from_root), &mut out))?;
    }
    let check = check(&from_here);
    options.formats.write(&inputs, &study, Some(&check))?;
    if !outputs.iter().any(|file| output::is_stdout(file)) {
        options.console.print(|out| check.write(options.top, out))?;
        let page = options.formats.front_page();
        options.console.print(|out| page.iter().try_for_each(|page| writeln!(out, "  The report is in {page}")))?;
    }
    if check.passed() { Ok(()) } else { Err(Failure::Rule) }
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
        ];
        match (Vec::from_iter(short.into_iter().flatten().chain(&self.rule).cloned()), &self.baseline) {
            (rules, _) if !rules.is_empty() => Ok(rules),
            (_, Some(_)) => Ok(Rule::against_any_gap()),
            (_, None) => Err(Failure::Input(
                "there is no rule to check; add one, such as --min-direct-api-coverage 70%, or a --baseline".to_owned(),
            )),
        }
    }
}
