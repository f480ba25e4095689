//! One project's commits, each built with the affected tests and with all of them.

use std::path::{Path, PathBuf};

use anyhow::Result;
use firsthand_testkit::files;

use super::checkout::{Build, Checkout, Variant};
use super::class_level::Recorded;
use super::differences::Differences;
use crate::bench::options::{Options, name_of};
use crate::bench::targets::ratio;

pub struct Replay {
    pub name: String,
    pub steps: Vec<Step>,
    /// The affected build once more, with nothing changed.
    pub repeated: Build,
    /// As the last commit has left it.
    pub affected: Checkout,
    /// The full build of the last commit.
    pub full: Recorded,
}

/// One commit.
pub struct Step {
    pub commit: String,
    pub affected: Build,
    /// Of this commit, or else of the last one that was built with it.
    jacoco: Build,
    has_own_jacoco: bool,
    all_classes: usize,
    /// How many test classes Ekstazi's rule picks.
    class_level: usize,
    pub differences: Differences,
}

impl Replay {
    pub fn of(project: &Path, options: &Options) -> Result<Self> {
        let name = name_of(project);
        let folder: PathBuf = files::target().join("bench/affected").join(&name);
        files::remove_folder(&folder);
        let affected = Checkout::of(project, &folder, Variant::Affected);
        let full = Checkout::of(project, &folder, Variant::Full);
        let jacoco = Checkout::of(project, &folder, Variant::Jacoco);

        let commits = affected.last_commits(options.commits + 1)?;
        // With no recording all tests run, and the start is of no interest but for what it leaves.
        affected.build_at(&commits[0])?;
        full.build_at(&commits[0])?;
        jacoco.compile_at(&commits[0])?;
        let mut recorded = Recorded::in_folders(&full.run_folders()?)?;
        let mut steps = Vec::<Step>::new();
        for (number, commit) in commits[1..].iter().enumerate() {
            let affected_build = affected.build_at(commit)?;
            let has_own_jacoco = number % options.jacoco_every.get() == 0;
            let jacoco_build = match steps.last() {
                Some(last) if !has_own_jacoco => last.jacoco.clone(),
                _ => jacoco.build_at(commit)?,
            };
            let all_classes = full.build_at(commit)?.test_classes;
            let earlier = std::mem::replace(&mut recorded, Recorded::in_folders(&full.run_folders()?)?);
            let step = Step {
                commit: commit.clone(),
                affected: affected_build,
                jacoco: jacoco_build,
                has_own_jacoco,
                all_classes,
                class_level: earlier.count_selected(&recorded),
                differences: Differences::between(&affected.report()?, &full.report()?),
            };
            eprintln!("{name}: {}", step.cells().join(" | "));
            steps.push(step);
        }
        let repeated = affected.build("repeated")?;
        Ok(Self { name, steps, repeated, affected, full: recorded })
    }

    pub fn share_run(&self) -> f64 {
        mean(self.steps.iter().map(|step| step.share_of(step.affected.test_classes)))
    }

    pub fn share_by_class_level(&self) -> f64 {
        mean(self.steps.iter().map(|step| step.share_of(step.class_level)))
    }

    pub fn test_time(&self) -> f64 {
        mean(self.steps.iter().map(Step::test_time))
    }

    pub fn build_time(&self) -> f64 {
        mean(self.steps.iter().filter_map(Step::build_time))
    }
}

impl Step {
    pub const HEADINGS: [&str; 7] = [
        "commit",
        "classes run",
        "by class level",
        "test time ÷ JaCoCo's",
        "build ÷ JaCoCo's",
        "totals",
        "most because",
    ];

    pub fn cells(&self) -> [String; 7] {
        [
            self.commit.clone(),
            format!("{} of {}", self.affected.test_classes, self.all_classes),
            self.class_level.to_string(),
            format!("{:.2}", self.test_time()),
            self.build_time().map(|time| format!("{time:.2}")).unwrap_or_default(),
            if self.differences.totals_differ { "differ" } else { "equal" }.to_owned(),
            self.affected.reason.clone(),
        ]
    }

    fn test_time(&self) -> f64 {
        ratio(self.affected.test_seconds, self.jacoco.test_seconds)
    }

    /// What is compiled differs from commit to commit, so no other's build can stand in.
    fn build_time(&self) -> Option<f64> {
        self.has_own_jacoco.then(|| ratio(self.affected.seconds, self.jacoco.seconds))
    }

    fn share_of(&self, classes: usize) -> f64 {
        ratio(classes as f64, self.all_classes as f64)
    }
}

pub fn mean(figures: impl Iterator<Item = f64>) -> f64 {
    let figures: Vec<_> = figures.collect();
    ratio(figures.iter().sum(), figures.len() as f64)
}
