//! Draws the subjects of a contest: the classes that the tools must test.

use std::fs;
use std::path::Path;

use firsthand_analysis::{Class, Input, analyse};
use firsthand_generate::{Generator, Target};
use firsthand_report::{Notice, Severity, count};
use firsthand_worker::{Context, Error, Result, Timeout};

use crate::contest::{Contest, fingerprint};

const SUBJECTS_FILE: &str = "classes.txt";
const MIN_BRANCHES: u32 = 2;
const MAX_TRIVIAL_COMPLEXITY: u32 = 5;

/// The first candidates that are testable. They are stored, so that a contest goes on with those that it began with.
pub fn draw(contest: &Contest<'_>) -> Result<Vec<String>> {
    let config = contest.config;
    let candidates = candidates(contest)?;
    let file = contest.out.join(SUBJECTS_FILE);
    let draw_id = fingerprint((&candidates, config.subject_count, config.trial));
    let heading = format!("firsthand contest classes, format 1, draw {draw_id}");

    let mut subjects = stored(&file, &heading);
    if subjects.is_empty() || !subjects.iter().all(|subject| candidates.contains(subject)) {
        subjects = first_testable(contest, &candidates)?;
    }
    if subjects.is_empty() {
        let message = "no class has 2 branches and a method of complexity above 5, and gets a test in the trial; \
            widen --class, or set `trial = 0`";
        return Err(Error::Input(message.to_owned()));
    }
    if subjects.len() < config.subject_count {
        let wanted = count(config.subject_count, "class");
        let message = format!("only {} of the {wanted} asked for can be drawn", subjects.len());
        (contest.warn)(Notice::new(Severity::Warning, "few_classes", message));
    }
    fs::create_dir_all(contest.out).map_err(Error::io("write", &file))?;
    fs::write(&file, format!("{heading}\n{}\n", subjects.join("\n"))).map_err(Error::io("write", &file))?;
    Ok(subjects)
}

/// The top-level classes with enough logic, in the order that the seed draws them.
fn candidates(contest: &Contest<'_>) -> Result<Vec<String>> {
    let analysed = contest.analysed;
    let mut names = Vec::new();
    for (class, is_named) in analysed.analysis.classes.iter().zip(analysed.classes_named(&contest.options.class)?) {
        if is_named && class.is_reported() && !class.name.contains('$') && has_logic(class) {
            names.push(class.name.to_string());
        }
    }
    names.dedup();
    fastrand::Rng::with_seed(contest.config.seed).shuffle(&mut names);
    names.retain(|name| contest.locate(name).is_some());
    Ok(names)
}

fn has_logic(class: &Class) -> bool {
    let mut method_counts = class.methods.iter().filter_map(|method| method.fine_counts);
    class.totals.branches.total() >= MIN_BRANCHES
        && method_counts.any(|counts| counts.complexity.total > MAX_TRIVIAL_COMPLEXITY)
}

/// None unless the file has this heading.
fn stored(file: &Path, heading: &str) -> Vec<String> {
    let bytes = fs::read(file).unwrap_or_default();
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let mut lines = text.lines();
    if lines.next() == Some(heading) { lines.map(str::to_owned).collect() } else { Vec::new() }
}

/// A trial takes time, so no more candidates get one than are still needed.
fn first_testable(contest: &Contest<'_>, candidates: &[String]) -> Result<Vec<String>> {
    let config = contest.config;
    let mut subjects = Vec::new();
    let mut waiting = candidates;
    while subjects.len() < config.subject_count && !waiting.is_empty() {
        let needed = config.subject_count - subjects.len();
        let (batch, rest) = waiting.split_at(needed.min(waiting.len()));
        let passed = if config.trial == 0 { batch.to_vec() } else { trial(contest, batch)? };
        subjects.extend(batch.iter().filter(|class| passed.contains(class)).cloned());
        waiting = rest;
    }
    Ok(subjects)
}

/// The classes that our generator writes a test for within some steps, which come out the same on every machine.
fn trial(contest: &Contest<'_>, classes: &[String]) -> Result<Vec<String>> {
    // What the project's own tests cover plays no part.
    let input = Input { recordings: &[], ..contest.inputs.for_analysis() };
    let analysis = &analyse(&input, &Default::default());
    let timeout = Timeout::from_seconds(contest.options.timeout.as_secs());
    let options = firsthand_generate::Options {
        steps: Some(contest.config.trial),
        ..firsthand_generate::Options::for_contest(contest.config.seed, timeout)
    };
    let mut testable = Vec::new();
    for project in 0..contest.context.projects.len() {
        let is_in_project = |class: &&String| contest.locate(class).is_some_and(|location| location.project == project);
        let targets: Vec<_> =
            classes.iter().filter(is_in_project).flat_map(|class| Target::named(analysis, class)).collect();
        if !targets.is_empty() {
            let context = Context { analysis, project_of: &[], ..contest.context.for_project(project) };
            testable.extend(Generator::new(context, None, &[])?.testable(&targets, &options)?);
        }
    }
    Ok(testable)
}
