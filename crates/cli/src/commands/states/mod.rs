//! `firsthand states`.

mod files;
mod options;
pub mod store;
mod summary;

use firsthand_states::{ClassMachines, Extractor, has_instances, is_used, most_tested};
use firsthand_worker::Supervisor;

use self::files::ClassFolder;
pub use self::options::Options;
use crate::output;
use crate::report_files::Formats;
use crate::study;
use firsthand_analyze::Study;
use firsthand_analyze::context::ContextParts;
use firsthand_analyze::inputs::Inputs;
use firsthand_worker::{Error, Result};

/// Without `--class`.
const DEFAULT_CLASSES: usize = 5;

pub fn run(options: Options) -> Result<()> {
    output::check_distinct(options.json.iter(), &options.inputs.jacoco)?;
    let inputs = study::load_recorded(&options.inputs)?;
    let mut study = study::analyze(&inputs, &options.study, options.html.is_some(), None, options.console)?;
    options.console.warn(&study.notices);
    let (classes, not_drawn) = chosen(&study, &inputs, &options.class)?;
    let out = options.inputs.out_or(options.out.as_deref(), "states");
    let folders = classes
        .iter()
        .map(|class| ClassFolder::open(&out, &study.analysis.classes[*class].name, &inputs, options.console));
    let folders = folders.collect::<Result<Vec<_>>>()?;

    let (prints, mut all) = (!options.json.as_deref().is_some_and(output::is_stdout), Vec::new());
    // Each class is written as soon as it is done, so that an interruption loses only one.
    for_each_class(&options, &inputs, &study, &classes, &folders, |at, found| {
        let filed = folders[at].fill(&found, options.apply, &inputs)?;
        store::save(&inputs, &study.analysis, classes[at], &found, &filed)?;
        if prints {
            options.console.print(|out| summary::class(&found, &filed, options.top, out))?;
        }
        all.push((found, filed));
        Ok(())
    })?;
    if let Some(file) = &options.json {
        files::write_json(file, all.iter().map(|(_, filed)| &filed.json))?;
    }
    if options.html.is_some() {
        options.history.apply(&options.inputs, &inputs, &mut study, false)?;
    }
    Formats::html_only(options.html.clone()).write(&inputs, &study, None)?;
    if prints {
        options.console.print(|out| summary::ending(&all, not_drawn, &options, out))?;
    }
    Ok(())
}

/// Positions in the analysis, and how many more classes would be worth a machine.
fn chosen(study: &Study<'_>, inputs: &Inputs, globs: &[String]) -> Result<(Vec<usize>, usize)> {
    let analysis = &study.analysis;
    if globs.is_empty() {
        let mut classes = most_tested(analysis, &inputs.classes);
        let more = classes.drain(DEFAULT_CLASSES.min(classes.len())..).count();
        return Ok((classes, more));
    }
    let mut classes = Vec::new();
    for glob in globs {
        let is_named = study.classes_named(std::slice::from_ref(glob))?;
        let mut named: Vec<_> = (0..is_named.len()).filter(|at| is_named[*at]).collect();
        // A glob also names the classes inside those that it matches.
        let is_outer = |at: &usize| !analysis.classes[*at].name.contains('$') || glob.contains('$');
        if named.iter().any(is_outer) {
            named.retain(is_outer);
        }
        named.retain(|class| has_instances(analysis, &inputs.classes, *class));
        if named.is_empty() {
            return Err(Error::Input(format!(
                "--class {glob} matches only abstract classes, interfaces or enums; name a class that has objects of its own"
            )));
        }
        named.retain(|class| is_used(analysis, *class, &|_| true));
        if named.is_empty() {
            return Err(Error::Input(format!(
                "no recorded test uses {glob}, so there is no state to start from; write a first test, and run the tests again"
            )));
        }
        classes.extend(named);
    }
    classes.sort_unstable();
    classes.dedup_by_key(|class| &analysis.classes[*class].name);
    Ok((classes, 0))
}

/// A class goes by the tests of the first run that uses it.
fn for_each_class(
    options: &Options,
    inputs: &Inputs,
    study: &Study<'_>,
    classes: &[usize],
    folders: &[ClassFolder],
    mut take: impl FnMut(usize, ClassMachines) -> Result<()>,
) -> Result<()> {
    let (agent, wishes) = (options.agent.find()?, options.wishes());
    let parts = ContextParts::new(inputs, &agent.path)?;
    let mut open = Vec::from_iter(0..classes.len());
    for number in 0..inputs.projects.len() {
        let context = parts.context(&study.analysis, &crate::progress::stage).for_project(number);
        let is_own = |recording: usize| context.is_own(recording);
        let own: Vec<_> = open.extract_if(.., |at| is_used(&study.analysis, classes[*at], &is_own)).collect();
        if own.is_empty() {
            continue;
        }
        let supervisor = Supervisor::open(context.project())?;
        let extractor = Extractor::new(context, &wishes, &supervisor)?;
        for at in own {
            let is_taken = |class: &str| {
                folders[at].tests.is_taken(class) || firsthand_testwriter::has_source(class, &inputs.projects)
            };
            take(at, extractor.machines(classes[at], &is_taken)?)?;
        }
    }
    Ok(())
}
