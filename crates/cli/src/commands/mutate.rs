//! `firsthand mutate`.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use firsthand_analysis::MethodId;
use firsthand_gates::{Counter, Gate, Rule};
use firsthand_html::Sources;
use firsthand_mutants::{LeftOut, Results, Score, Unfit};
use firsthand_mutate::{History, Journal, Outcome, Settings};
use firsthand_project::paths;
use firsthand_report::{Check, Mutations, Report, count};
use rayon::prelude::*;

use crate::console::Console;
use crate::history;
use crate::output;
use crate::report_files::Formats;
use crate::study;
use firsthand_analyze::Study;
use firsthand_analyze::inputs::{self, Inputs};
use firsthand_analyze::sources::OnDisk;
use firsthand_worker::{Error, Result};

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    inputs: inputs::Options,
    /// Mutate only these classes, by binary name with * and ? (repeatable)
    #[arg(long, value_name = "GLOB")]
    class: Vec<String>,
    /// Mutate only the methods that changed since the merge base with this Git branch or commit
    #[arg(long, value_name = "REF")]
    changed_since: Option<String>,
    /// Fail unless the tests detect this share of the mutants, as 80% or 0.8
    #[arg(long, value_name = "RATIO", value_parser = |text: &str| Rule::on(Counter::MutationScore, text))]
    min_mutation_score: Option<Rule>,
    #[command(flatten)]
    history: history::Options,
    /// Run every mutant, whatever the history says
    #[arg(long)]
    fresh: bool,
    /// Run only the I-th of N parts, from 1
    #[arg(long, value_name = "I/N", value_parser = shard, conflicts_with = "min_mutation_score")]
    shard: Option<(u64, u64)>,
    /// Run nothing: report what the shards have found, and fail if a verdict is missing
    #[arg(long, conflicts_with_all = ["shard", "fresh"])]
    merge: bool,
    /// How many JVMs to run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
    /// How long a test may wait, beyond ten times what it usually takes
    #[arg(long, value_name = "SECONDS", default_value_t = 5, value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
    #[command(flatten)]
    study: firsthand_analyze::Options,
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

pub fn run(options: Options) -> Result<()> {
    let Files { json, html, stryker, out } = &options.files;
    let inputs = study::load_recorded(&options.inputs)?;
    let pit_xml = out.as_ref().unwrap_or(&options.inputs.data[0]).join("mutations.xml");
    let outputs: Vec<_> = [json, stryker].into_iter().flatten().chain([&pit_xml]).collect();
    output::check_distinct(outputs.iter().copied(), &options.inputs.jacoco)?;
    let changed_since = options.changed_since.as_deref();
    let mut study = study::analyze(&inputs, &options.study, html.is_some(), changed_since, options.console)?;
    let chosen = study.classes_named(&options.class)?;
    let name = options.shard.map_or("history".to_owned(), |(own, all)| format!("shard-{}-of-{all}", own + 1));
    let folder = &options.history.folders(&options.inputs)[0];
    let journal = (!options.merge).then(|| Journal::open(folder, &name)).transpose()?;
    let history = if options.fresh {
        History::default()
    } else {
        options.history.read(&options.inputs, journal.as_ref(), &mut study)?
    };
    options.console.warn(&study.notices);
    let Outcome { results, reused } =
        options.judge(&inputs, &study, |id| chosen[id.class], &history, journal.as_ref())?;

    let formats = Formats::html_only(html.clone());
    if html.is_some() {
        // Earlier runs may have judged other classes.
        options.history.apply(&options.inputs, &inputs, &mut study, false)?;
        formats.write(&inputs, &study, None)?;
    }
    let sources = sources_of(&results, &inputs, &study);
    let (from_root, from_here) = (study.paths_from(&inputs.root), study.paths_from_here());
    let report = |paths| Report { analysis: &study.analysis, paths, notices: &study.notices };
    let mutations = |paths| Mutations { report: report(paths), results: &results, sources: &sources };
    output::write(&pit_xml, |mut out| mutations(&from_root).write_pit_xml(&mut out))?;
    stryker.iter().try_for_each(|file| output::write(file, |mut out| mutations(&from_root).write_stryker(&mut out)))?;
    json.iter()
        .try_for_each(|file| output::write(file, |mut out| mutations(&from_root).write_json(reused, &mut out)))?;
    let prints = !outputs.iter().any(|file| output::is_stdout(file));
    if prints {
        let whole = formats.front_page().or(json.as_deref().map(paths::shown));
        let rest = whole.map_or("--top N shows more".to_owned(), |file| format!("all in {file}"));
        options.console.print(|out| mutations(&from_here).write(options.top, reused, &rest, out))?;
    }

    let Some(rule) = &options.min_mutation_score else { return require_a_usable_test(&results) };
    study.take_in(results);
    let outcomes = [Gate::new(&study.analysis, "", None).judge(rule)];
    let check =
        Check::new(Report { analysis: &study.analysis, paths: &from_here, notices: &study.notices }, &outcomes, false);
    if prints {
        options
            .console
            .print(|out| std::io::Write::write_all(out, b"\n").and_then(|()| check.write_without_notes(3, out)))?;
    }
    if check.passed() { Ok(()) } else { Err(Error::RuleFailed) }
}

/// That no test can be run again is a fault of the set-up, also without a rule.
fn require_a_usable_test(results: &Results) -> Result<()> {
    let score = Score::of(&results.mutants);
    let failing = results.left_out.iter().find(|test| matches!(test.why, Unfit::FailsAgain { .. }));
    match failing.filter(|_| score.unjudged > 0 && score.unjudged + score.no_coverage == score.judged()) {
        Some(LeftOut { test, why: Unfit::FailsAgain { failure } }) => Err(Error::Input(format!(
            "no test that reaches the mutants passes when it is run again; {}.{} fails with {failure}. Start what the \
             tests need, and check that they have a junit-platform-launcher if they use the JUnit Platform",
            test.class, test.method
        ))),
        _ => Ok(()),
    }
}

impl Options {
    fn judge(
        &self,
        inputs: &Inputs,
        study: &Study<'_>,
        wanted: impl Fn(MethodId) -> bool,
        history: &History,
        journal: Option<&Journal>,
    ) -> Result<Outcome> {
        let Some(journal) = journal else {
            let outcome = history::judge(inputs, study, wanted, history, None)?;
            return match Score::of(&outcome.results.mutants).pending {
                0 => Ok(outcome),
                missing => Err(Error::Input(format!(
                    "{missing} of {} have no verdict that holds for this code and these tests; give every shard's folder \
                     with --history, or leave out --merge to run them here",
                    count(outcome.results.mutants.len(), "mutant")
                ))),
            };
        };
        let settings = Settings {
            journal,
            code: firsthand_worker::Code::ProjectTests,
            threads: firsthand_worker::thread_count(self.threads),
            patience: Duration::from_secs(self.timeout),
            shard: self.shard.unwrap_or((0, 1)),
        };
        history::judge(inputs, study, wanted, history, Some(&settings))
    }
}

/// The part from 0, and the number of parts.
pub fn shard(text: &str) -> std::result::Result<(u64, u64), &'static str> {
    let numbers =
        text.split_once('/').and_then(|(own, all)| Some((own.trim().parse().ok()?, all.trim().parse().ok()?)));
    let valid = numbers.filter(|(own, all): &(u64, u64)| (1..=*all).contains(own));
    valid.map(|(own, all)| (own - 1, all)).ok_or("write it as 2/4, with the first number from 1 to the second")
}

fn sources_of(results: &Results, inputs: &Inputs, study: &Study<'_>) -> Vec<Vec<String>> {
    let mut wanted = vec![false; study.analysis.files.len()];
    results.by_method().for_each(|(method, _)| wanted[study.analysis.file_of(method)] = true);
    let lines = |(file, wanted): (usize, bool)| {
        let text = wanted.then(|| OnDisk { inputs, study }.of_file(file).text).flatten();
        text.iter().flat_map(|text| text.lines()).map(str::to_owned).collect()
    };
    wanted.into_par_iter().enumerate().map(lines).collect()
}
