//! `cargo xtask bench affected`: replays a project's last commits, running only the affected tests beside all of them.

mod checkout;
mod class_level;
mod differences;
mod mutants;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use firsthand_testkit::{Profile, files, plugin};
use rayon::prelude::*;

use self::checkout::{Build, Checkout, Variant};
use self::class_level::Recorded;
use self::differences::Differences;
use self::mutants::Safety;
use super::options::Options;
use super::targets::{Targets, ratio};
use crate::table::Table;

struct Replay {
    name: String,
    steps: Vec<Step>,
    /// The affected build once more, with nothing changed.
    repeated: Build,
    safety: Safety,
}

/// One commit.
struct Step {
    commit: String,
    affected: Build,
    jacoco: Build,
    /// How many test classes Ekstazi's rule picks.
    class_level: usize,
    differences: Differences,
}

pub fn measure(options: &Options, targets: &mut Targets) -> Result<()> {
    ensure!(!options.project.is_empty(), "name a Git checkout that builds with `mvn test` as --project");
    plugin::install(&Profile::release());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.jobs.get()).build()?;
    let replay_all = || options.project.par_iter().with_max_len(1).map(|project| replay(project, options)).collect();
    let replays: Result<Vec<Replay>> = pool.install(replay_all);
    let replays = replays?;
    for replay in &replays {
        print_steps(replay);
    }
    print_means(&replays);
    add_targets(&replays, targets);
    Ok(())
}

fn replay(project: &Path, options: &Options) -> Result<Replay> {
    let name = super::options::name_of(project);
    let folder: PathBuf = files::target().join("bench/affected").join(&name);
    files::remove_folder(&folder);
    let affected = Checkout::of(project, &folder, Variant::Affected);
    let full = Checkout::of(project, &folder, Variant::Full);
    let jacoco = Checkout::of(project, &folder, Variant::Jacoco);

    let commits = affected.last_commits(options.commits + 1)?;
    for checkout in [&affected, &full, &jacoco] {
        checkout.build_at(&commits[0])?;
    }
    let mut steps = Vec::new();
    for commit in &commits[1..] {
        let recorded = Recorded::in_checkout(full.root())?;
        let affected_build = affected.build_at(commit)?;
        let jacoco_build = jacoco.build_at(commit)?;
        full.build_at(commit)?;
        let step = Step {
            commit: commit.clone(),
            affected: affected_build,
            jacoco: jacoco_build,
            class_level: recorded.count_selected()?,
            differences: Differences::between(&affected.report(), &full.report()),
        };
        eprintln!("{name}: {}", step.cells().join(" | "));
        steps.push(step);
    }
    let repeated = affected.build("repeated")?;
    let safety = mutants::check(&affected, options.mutants)?;
    Ok(Replay { name, steps, repeated, safety })
}

impl Step {
    fn test_time(&self) -> f64 {
        ratio(self.affected.test_seconds, self.jacoco.test_seconds)
    }

    fn build_time(&self) -> f64 {
        ratio(self.affected.seconds, self.jacoco.seconds)
    }

    fn share_of(&self, classes: usize) -> f64 {
        ratio(classes as f64, self.jacoco.test_classes as f64)
    }

    fn cells(&self) -> [String; 6] {
        [
            self.commit.clone(),
            format!("{} of {}", self.affected.test_classes, self.jacoco.test_classes),
            self.class_level.to_string(),
            format!("{:.2}", self.test_time()),
            format!("{:.2}", self.build_time()),
            if self.differences.totals_differ { "differ" } else { "equal" }.to_owned(),
        ]
    }
}

impl Replay {
    fn mean(&self, figure: impl Fn(&Step) -> f64) -> f64 {
        self.steps.iter().map(figure).sum::<f64>() / self.steps.len() as f64
    }

    fn share_run(&self) -> f64 {
        self.mean(|step| step.share_of(step.affected.test_classes))
    }

    fn share_by_class_level(&self) -> f64 {
        self.mean(|step| step.share_of(step.class_level))
    }
}

fn print_steps(replay: &Replay) {
    let mut table =
        Table::new(&["commit", "classes run", "by class level", "test time ÷ JaCoCo's", "build ÷ JaCoCo's", "totals"]);
    for step in &replay.steps {
        table.row(step.cells());
    }
    println!("{}\n\n{table}", replay.name);
    for step in replay.steps.iter().filter(|step| !step.differences.lines.is_empty()) {
        println!("Lines of another class than in a full run, at {}:", step.commit);
        for line in &step.differences.lines {
            println!("- {line}");
        }
    }
    for miss in &replay.safety.misses {
        println!("Not selected: {miss}");
    }
    println!();
}

fn print_means(replays: &[Replay]) {
    let mut table = Table::new(&[
        "project",
        "commits",
        "classes run",
        "by class level",
        "test time ÷ JaCoCo's",
        "build ÷ JaCoCo's",
        "equal totals",
        "killing test selected",
    ]);
    for replay in replays {
        let Safety { killed, misses } = &replay.safety;
        table.row([
            replay.name.clone(),
            replay.steps.len().to_string(),
            format!("{:.0}%", 100.0 * replay.share_run()),
            format!("{:.0}%", 100.0 * replay.share_by_class_level()),
            format!("{:.2}", replay.mean(Step::test_time)),
            format!("{:.2}", replay.mean(Step::build_time)),
            replay.steps.iter().filter(|step| !step.differences.totals_differ).count().to_string(),
            format!("{} of {killed}", killed - misses.len()),
        ]);
    }
    println!("{table}");
}

fn add_targets(replays: &[Replay], targets: &mut Targets) {
    for replay in replays {
        let name = &replay.name;
        targets.add("test time ÷ a full run's under JaCoCo", name, replay.mean(Step::test_time), 0.5, Some(0.2));
        let against_class_level = ratio(replay.share_run(), replay.share_by_class_level());
        targets.add("classes run ÷ class-level selection's", name, against_class_level, 1.0, None);
        targets.add("classes run with nothing changed", name, replay.repeated.test_classes as f64, 0.0, None);
        targets.add("killing tests not selected", name, replay.safety.misses.len() as f64, 0.0, None);
    }
}
