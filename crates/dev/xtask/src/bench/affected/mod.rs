//! `cargo xtask bench affected`: replays a project's last commits, running only the affected tests beside all of them.

mod checkout;
mod class_level;
mod class_summary;
mod differences;
mod mutants;
mod replay;

use std::fmt::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use firsthand_testkit::{Profile, plugin};
use rayon::prelude::*;

use self::mutants::Safety;
use self::replay::{Replay, Step, mean};
use super::options::Options;
use super::targets::{Targets, ratio};
use crate::table::Table;

/// Over all projects.
const MIN_MUTANTS: usize = 1000;

struct Measured {
    replay: Replay,
    safety: Safety,
}

pub fn measure(options: &Options, targets: &mut Targets) -> Result<()> {
    ensure!(!options.project.is_empty(), "name a Git checkout that builds with `mvn test` as --project");
    plugin::install_as(checkout::PLUGIN_VERSION, &Profile::release());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.jobs.get()).build()?;
    let projects = options.project.par_iter().with_max_len(1);
    let results: Vec<_> = pool.install(|| projects.map(|project| measure_project(project, options)).collect());
    let mut measured = Vec::new();
    for (project, result) in options.project.iter().zip(results) {
        match result {
            Ok(result) => measured.push(result),
            Err(error) => println!("{} was not measured: {error:#}\n", project.display()),
        }
    }
    println!("{}", table_of_means(&measured));
    add_targets(&measured, targets);
    targets.add("projects not measured", "all", (options.project.len() - measured.len()) as f64, 0.0, None);
    Ok(())
}

/// Prints each result as soon as it has it.
fn measure_project(project: &Path, options: &Options) -> Result<Measured> {
    let replay = Replay::of(project, options)?;
    println!("{}", steps_in_words(&replay)?);
    let safety = mutants::check(&replay.affected, &replay.full, options.mutants)?;
    for miss in &safety.misses {
        println!("Not selected in {}: {miss}", replay.name);
    }
    let measured = Measured { replay, safety };
    println!("{}", table_of_means(std::slice::from_ref(&measured)));
    Ok(measured)
}

fn steps_in_words(replay: &Replay) -> Result<String> {
    let mut table = Table::new(&Step::HEADINGS);
    for step in &replay.steps {
        table.row(step.cells());
    }
    let mut text = format!("{}\n\n{table}\n", replay.name);
    for step in replay.steps.iter().filter(|step| !step.differences.lines.is_empty()) {
        writeln!(text, "Lines of another class than in a full run, at {}:", step.commit)?;
        for line in &step.differences.lines {
            writeln!(text, "- {line}")?;
        }
    }
    Ok(text)
}

fn table_of_means(measured: &[Measured]) -> Table {
    let mut table = Table::new(&[
        "project",
        "commits",
        "classes run",
        "by class level",
        "test time ÷ JaCoCo's",
        "build ÷ JaCoCo's",
        "equal totals",
        "killing test selected",
        "classes for a mutant",
    ]);
    for Measured { replay, safety } in measured {
        table.row([
            replay.name.clone(),
            replay.steps.len().to_string(),
            format!("{:.0}%", 100.0 * replay.share_run()),
            format!("{:.0}%", 100.0 * replay.share_by_class_level()),
            format!("{:.2}", replay.test_time()),
            format!("{:.2}", replay.build_time()),
            replay.steps.iter().filter(|step| !step.differences.totals_differ).count().to_string(),
            format!("{} of {}", safety.killed - safety.misses.len(), safety.killed),
            format!("{:.1}", ratio(safety.selected as f64, safety.killed as f64)),
        ]);
    }
    table
}

fn add_targets(measured: &[Measured], targets: &mut Targets) {
    let test_time = mean(measured.iter().map(|project| project.replay.test_time()));
    targets.add("test time ÷ a full run's under JaCoCo", "mean", test_time, 0.5, Some(0.2));
    for Measured { replay, safety } in measured {
        let name = &replay.name;
        let against_class_level = ratio(replay.share_run(), replay.share_by_class_level());
        targets.add("classes run ÷ class-level selection's", name, against_class_level, 1.0, None);
        targets.add("classes run with nothing changed", name, replay.repeated.test_classes as f64, 0.0, None);
        targets.add("killing tests not selected", name, safety.misses.len() as f64, 0.0, None);
    }
    let killed: usize = measured.iter().map(|project| project.safety.killed).sum();
    targets.add("killed mutants short of 1,000", "all", MIN_MUTANTS.saturating_sub(killed) as f64, 0.0, None);
}
