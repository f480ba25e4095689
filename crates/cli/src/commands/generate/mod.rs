//! `firsthand generate`.

mod json;
mod summary;

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use firsthand_generate::{Budget, Generated, Generator, Obstacle, Target, Wishes};
use firsthand_report::{Notice, Severity, count, printable};
use firsthand_testwriter::TestFile;

use crate::agent::Agent;
use crate::console::Console;
use crate::new_tests;
use crate::out_folder::OutFolder;
use crate::output;
use crate::study;
use firsthand_analyze::Study;
use firsthand_analyze::context::ContextParts;
use firsthand_analyze::inputs::{self, Inputs};
use firsthand_worker::Timeout;
use firsthand_worker::{Error, Result};

pub const MAX_TESTS: usize = 25;

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    inputs: inputs::Options,
    /// Aim at these whole classes, by binary name with * and ? (repeatable) [default: the report's findings]
    #[arg(long, value_name = "GLOB")]
    class: Vec<String>,
    /// The longest search for each class; it ends sooner once nothing new turns up
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = firsthand_contest::parse_time)]
    budget: Duration,
    /// Instead, the most sequences to try for each class, so that a seed always gives the same tests
    #[arg(long, value_name = "N", conflicts_with = "budget", value_parser = value_parser!(u64).range(1..))]
    steps: Option<u64>,
    /// Another one gives other tests
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// A class whose static methods each take an object and say whether it is sound (repeatable)
    #[arg(long, value_name = "CLASS")]
    invariants: Vec<String>,
    /// Search at random, without feedback or seeds, as a baseline
    #[arg(long)]
    random: bool,
    /// While a class has more tests, short ones of different methods are joined
    #[arg(long, value_name = "N", default_value_t = MAX_TESTS)]
    max_tests: usize,
    /// Where the new classes go, in package folders [default: generated-tests in the first --data]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also put the passing tests into the test sources; no file is overwritten
    #[arg(long)]
    apply: bool,
    /// Also write the tests and defects as JSON; with `-`, print that instead of the summary
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// How many classes to search at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    agent: Agent,
    #[command(flatten)]
    study: firsthand_analyze::Options,
    #[command(flatten)]
    history: firsthand_mutate::HistoryOptions,
    /// How many entries of each list to print
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    #[command(flatten)]
    console: Console,
}

/// Where the files of a run went, each by its class.
#[derive(Debug)]
struct Filed {
    folder: PathBuf,
    written: Vec<(String, PathBuf)>,
    applied: Vec<(TestFile, PathBuf)>,
}

pub fn run(options: Options) -> Result<()> {
    output::check_distinct(options.json.iter(), &options.inputs.jacoco)?;
    let inputs = study::load_described(&options.inputs)?;
    if inputs.recordings.is_empty() && options.class.is_empty() {
        let message =
            "no test is recorded, so there are no findings to aim at; run the tests, or name classes with --class";
        return Err(Error::Input(message.to_owned()));
    }
    let mut study = study::analyze(&inputs, &options.study, false, None, options.console)?;
    options.history.apply(&options.inputs, &inputs, &mut study, false)?;
    let mut targets = match &options.class[..] {
        [] => Target::gaps(&study.analysis, study.mutants.as_ref()),
        globs => Target::classes(&study.analysis, &study.classes_named(globs)?),
    };
    let homeless = targets.extract_if(.., |it| home_of(it, &inputs).is_none()).count();
    if homeless > 0 {
        let message =
            format!("{} lie in modules without a test class path, and are left out", count(homeless, "class"));
        study.notices.push(Notice::new(Severity::Warning, "no_test_class_path", message));
    }
    options.console.warn(&study.notices);
    let out = options.inputs.out_or(options.out.as_deref(), "generated-tests");
    let out = OutFolder::open(out, "generate", &inputs, options.console)?;

    let all = for_all_projects(&options, &inputs, &study, &targets, &out)?;
    let mut files = Vec::from_iter(all.iter().filter_map(|it| it.file.clone()));
    let passing = files.len();
    files.extend(all.iter().flat_map(|it| it.failing_files.iter().cloned()));
    let written = files.iter().map(|it| it.class.clone()).zip(out.fill(&files, &inputs)?).collect();
    let applied = new_tests::apply(&files[..if options.apply { passing } else { 0 }], true, &inputs)?;
    let applied = files.into_iter().zip(applied.into_iter().flatten()).collect();
    let filed = Filed { folder: out.path().to_owned(), written, applied };
    if let Some(file) = &options.json {
        output::write(file, |out| json::write(&study, &inputs, &all, &filed, out))?;
    }
    if !options.json.as_deref().is_some_and(output::is_stdout) {
        options.console.print(|out| summary::write(&study, &all, &filed, &options, out))?;
    }
    check_loaded(&all)
}

/// Fails if a class could not be loaded, and so could get no test.
fn check_loaded(all: &[Generated]) -> Result<()> {
    let mut lines = Vec::new();
    for class in all {
        if let Some(Obstacle::DoesNotLoad(cause)) = &class.obstacle {
            lines.push(format!("  {}: {}", class.class, printable(cause)));
        }
    }
    if lines.is_empty() {
        return Ok(());
    }
    let advice = match lines.iter().any(|line| line.contains("UnsupportedClassVersionError")) {
        true => "Name a newer JVM with `firsthand prepare --java`, or with the build's toolchain.",
        false => "Give the build's tests what is missing, such as a property or a library, or use --exclude.",
    };
    let classes = count(lines.len(), "class");
    Err(Error::Input(format!("{classes} cannot be loaded, and got no tests:\n{}\n{advice}", lines.join("\n"))))
}

fn home_of(target: &Target, inputs: &Inputs) -> Option<usize> {
    inputs.classes.iter().filter(|it| it.name == target.class).find_map(|class| inputs.home_of(class))
}

fn for_all_projects(
    options: &Options,
    inputs: &Inputs,
    study: &Study<'_>,
    targets: &[Target],
    out: &OutFolder,
) -> Result<Vec<Generated>> {
    let agent = options.agent.find()?;
    let parts = ContextParts::new(inputs, &agent.path)?;
    let wishes = Wishes {
        budget: options.steps.map_or(Budget::Time(options.budget), Budget::Steps),
        seed: options.seed,
        is_guided: !options.random,
        max_tests: options.max_tests,
        timeout: options.timeout.get(),
        threads: firsthand_worker::thread_count(options.threads),
        shows_defects: true,
    };
    firsthand_generate::check_invariants(&options.invariants, &inputs.classes, &inputs.projects)?;
    let mut all = Vec::new();
    for number in 0..inputs.projects.len() {
        let own = Vec::from_iter(targets.iter().filter(|it| home_of(it, inputs) == Some(number)).cloned());
        if own.is_empty() {
            continue;
        }
        let context = parts.context(&study.analysis, &crate::progress::stage).for_project(number);
        let is_taken = |class: &str| out.is_taken(class) || firsthand_testwriter::has_source(class, &inputs.projects);
        let generator = Generator::new(context, study.mutants.as_ref(), &options.invariants)?;
        let generated =
            generator.compiler().and_then(|compiler| generator.generate(&compiler, &own, &wishes, &is_taken));
        match generated {
            Err(error) if inputs.projects.len() > 1 && matches!(error, Error::NoFramework) => {
                let message = format!("no tests for the module of {}: {error}", own[0].class);
                options.console.warn(&[Notice::new(Severity::Warning, "no_framework", message)]);
            }
            generated => all.extend(generated?),
        }
    }
    Ok(all)
}

impl Filed {
    fn path_of(&self, class: &str) -> Option<&PathBuf> {
        self.written.iter().find(|it| it.0 == class).map(|it| &it.1)
    }
}

/// The position of a class's source file in the analysis.
fn file_of(study: &Study<'_>, class: &str) -> Option<usize> {
    study.analysis.classes.iter().find(|it| it.name == class && it.is_reported()).map(|it| it.file)
}
