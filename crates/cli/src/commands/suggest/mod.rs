//! `firsthand suggest`.

mod json;
mod summary;
mod words;

use std::path::PathBuf;

use firsthand_analysis::MethodId;
use firsthand_suggest::{Reason, Suggestions};
use firsthand_testwriter::Written;

use crate::console::Console;
use crate::new_tests;
use crate::out_folder::OutFolder;
use crate::output;
use crate::study;
use firsthand_analyze::Study;
use firsthand_analyze::context::ContextParts;
use firsthand_analyze::inputs::{self, Inputs};
use firsthand_worker::Result;
use firsthand_worker::Timeout;

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    inputs: inputs::Options,
    /// Write tests only for these classes, by binary name with * and ? (repeatable)
    #[arg(long, value_name = "GLOB")]
    class: Vec<String>,
    /// Where the new classes go, in package folders [default: suggested-tests in the first --data]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also put them into the test sources; no file is overwritten
    #[arg(long)]
    apply: bool,
    /// With --apply, also the tests that only pin today's behaviour
    #[arg(long, requires = "apply")]
    include_pinned: bool,
    /// Also write what came of each candidate as JSON; with `-`, print that instead of the summary
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    agent: crate::agent::Agent,
    #[command(flatten)]
    study: firsthand_analyze::Options,
    /// How many entries of each list to print
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    #[command(flatten)]
    console: Console,
}

pub fn run(options: Options) -> Result<()> {
    output::check_distinct(options.json.iter(), &options.inputs.jacoco)?;
    let inputs = study::load_recorded(&options.inputs)?;
    let study = study::analyze(&inputs, &options.study, false, None, options.console)?;
    options.console.warn(&study.notices);
    let candidates = chosen(&study, &options.class)?;
    let out = options.inputs.out_or(options.out.as_deref(), "suggested-tests");
    let out = OutFolder::open(out, "suggest", &inputs, options.console)?;
    let suggestions = for_all_projects(&options, &inputs, &study, candidates, &out)?;

    let paths = out.fill(&suggestions.files, &inputs)?;
    let applied = match options.apply {
        true => new_tests::apply(&suggestions.files, options.include_pinned, &inputs)?,
        false => vec![None; paths.len()],
    };
    let written = Written { folder: out.path(), paths, applied };
    if let Some(file) = &options.json {
        output::write(file, |out| json::write(&study, &inputs, &suggestions, &written, out))?;
    }
    if !options.json.as_deref().is_some_and(output::is_stdout) {
        options.console.print(|out| summary::write(&study, &suggestions, &written, &options, out))?;
    }
    Ok(())
}

/// The candidates in the classes that the user named, except those that they silenced.
fn chosen(study: &Study<'_>, classes: &[String]) -> Result<Vec<MethodId>> {
    let (analysis, named) = (&study.analysis, study.classes_named(classes)?);
    let methods = analysis.siblings.iter().map(|sibling| sibling.method).filter(|id| !analysis[*id].is_silenced());
    Ok(methods.filter(|id| named[id.class]).collect())
}

/// Each run's tests are tried in turn, for the candidates that those before it have left without a test.
fn for_all_projects(
    options: &Options,
    inputs: &Inputs,
    study: &Study<'_>,
    mut open: Vec<MethodId>,
    out: &OutFolder,
) -> Result<Suggestions> {
    let agent = options.agent.find()?;
    let parts = ContextParts::new(inputs, &agent.path)?;
    let context = parts.context(&study.analysis, &crate::progress::stage);
    let mut all = Suggestions::default();
    for number in (0..inputs.projects.len()).filter(|number| context.project_of.contains(&Some(*number))) {
        let is_taken = |class: &str| {
            all.files.iter().any(|it| it.class == class)
                || out.is_taken(class)
                || firsthand_testwriter::has_source(class, &inputs.projects)
        };
        let found = firsthand_suggest::suggest(context.for_project(number), &open, options.timeout.get(), &is_taken);
        let Suggestions { files, outcomes } = found?;
        for mut outcome in outcomes {
            outcome.test.iter_mut().for_each(|offer| offer.file += all.files.len());
            match all.outcomes.iter_mut().find(|earlier| earlier.method == outcome.method) {
                Some(_) if matches!(outcome.test, Err(Reason::NoDirectTest)) => {}
                Some(earlier) => *earlier = outcome,
                None => all.outcomes.push(outcome),
            }
        }
        all.files.extend(files);
        open.retain(|id| all.outcomes.iter().any(|outcome| outcome.method == *id && outcome.test.is_err()));
    }
    Ok(all)
}
