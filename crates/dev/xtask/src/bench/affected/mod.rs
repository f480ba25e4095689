//! `cargo xtask bench affected`: replays a project's last commits, running only the affected tests beside all of them.

pub mod checkout;
mod class_level;
mod class_summary;
mod differences;
mod mutants;
mod replay;

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use firsthand_testkit::{Profile, plugin};
use rayon::prelude::*;

use self::mutants::{KilledMutants, Safety};
use self::replay::{Replay, Step, mean};
use super::options::Options;
use super::targets::{Targets, ratio};
use crate::table::Table;

/// Over all projects.
const MIN_MUTANTS: usize = 1000;

struct Measured {
    replay: Replay,
    mutants: KilledMutants,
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
    make_up_for_missing_mutants(&mut measured, options);
    for Measured { replay, safety, .. } in &measured {
        for miss in &safety.misses {
            println!("Not selected in {}: {miss}", replay.name);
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
    let share = options.mutants.get().div_ceil(options.project.len());
    let mutants = KilledMutants::of(&replay.affected, share)?;
    let mut measured = Measured { replay, mutants, safety: Safety::default() };
    println!("{}", table_of_means(std::slice::from_ref(&measured)));
    measured.apply_mutants(share, options);
    println!("{}", table_of_means(std::slice::from_ref(&measured)));
    Ok(measured)
}

/// The projects that have given the most go first, for as long as any has more.
fn make_up_for_missing_mutants(measured: &mut [Measured], options: &Options) {
    loop {
        let killed: usize = measured.iter().map(|project| project.safety.killed).sum();
        let missing = options.mutants.get().saturating_sub(killed);
        let with_more = measured.iter_mut().filter(|project| project.mutants.has_more());
        match with_more.max_by_key(|project| project.safety.killed) {
            Some(project) if missing > 0 => project.apply_mutants(missing, options),
            _ => return,
        }
    }
}

impl Measured {
    /// A failure costs the rest of the project's mutants, and not its replay.
    fn apply_mutants(&mut self, wanted: usize, options: &Options) {
        let Self { replay, mutants, safety } = self;
        let budget = Duration::from_secs(options.mutate_seconds);
        let taken = mutants.take(&replay.affected, wanted, budget);
        if let Err(error) = taken.and_then(|taken| safety.check(&taken, &replay.affected, &replay.full)) {
            println!("The mutants of {} were not all applied: {error:#}\n", replay.name);
            mutants.give_up();
        }
    }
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
    for Measured { replay, safety, .. } in measured {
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
    for Measured { replay, mutants, safety } in measured {
        let name = &replay.name;
        let against_class_level = ratio(replay.share_run(), replay.share_by_class_level());
        targets.add("classes run ÷ class-level selection's", name, against_class_level, 1.0, None);
        targets.add("classes run with nothing changed", name, replay.repeated.test_classes as f64, 0.0, None);
        targets.add("killing tests not selected", name, safety.misses.len() as f64, 0.0, None);
        targets.add("failures with mutants", name, f64::from(u8::from(mutants.has_failed)), 0.0, None);
    }
    let killed: usize = measured.iter().map(|project| project.safety.killed).sum();
    targets.add("killed mutants short of 1,000", "all", MIN_MUTANTS.saturating_sub(killed) as f64, 0.0, None);
}
