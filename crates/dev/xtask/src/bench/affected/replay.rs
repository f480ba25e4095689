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

/// The builds of one commit whose times are compared, and which follow each other to meet the same load.
struct TimedBuild {
    commit: String,
    affected: Build,
    jacoco: Build,
    has_own_jacoco: bool,
    /// Of the affected build.
    report: PathBuf,
}

struct FullBuilds {
    builds: Vec<FullBuild>,
    last: Recorded,
}

struct FullBuild {
    test_classes: usize,
    class_level: usize,
    report: PathBuf,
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
        // Apart, so that a job which has nothing left to do can take the full builds of another.
        let (timed, full_builds) = rayon::join(
            || timed_builds(&name, &affected, &jacoco, &commits, options),
            || FullBuilds::of(&full, &commits),
        );
        let FullBuilds { builds, last } = full_builds?;
        let step = |(timed, full): (TimedBuild, FullBuild)| Step {
            commit: timed.commit,
            affected: timed.affected,
            jacoco: timed.jacoco,
            has_own_jacoco: timed.has_own_jacoco,
            all_classes: full.test_classes,
            class_level: full.class_level,
            differences: Differences::between(&files::read_json(&timed.report), &files::read_json(&full.report)),
        };
        let steps = timed?.into_iter().zip(builds).map(step).collect();
        let repeated = affected.build("repeated")?;
        Ok(Self { name, steps, repeated, affected, full: last })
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

/// For each commit but the first, which is of no interest but for what it leaves.
fn timed_builds(
    name: &str,
    affected: &Checkout,
    jacoco: &Checkout,
    commits: &[String],
    options: &Options,
) -> Result<Vec<TimedBuild>> {
    affected.build_at(&commits[0])?;
    jacoco.compile_at(&commits[0])?;
    let mut builds = Vec::<TimedBuild>::new();
    for (number, commit) in commits[1..].iter().enumerate() {
        let affected_build = affected.build_at(commit)?;
        let has_own_jacoco = number % options.jacoco_every.get() == 0;
        let jacoco_build = match builds.last() {
            Some(last) if !has_own_jacoco => last.jacoco.clone(),
            _ => jacoco.build_at(commit)?,
        };
        let Build { test_classes, test_seconds, reason, .. } = &affected_build;
        let time = ratio(*test_seconds, jacoco_build.test_seconds);
        eprintln!("{name} {commit}: {test_classes} classes in {time:.2} of JaCoCo's test time. {reason}");
        builds.push(TimedBuild {
            commit: commit.clone(),
            affected: affected_build,
            jacoco: jacoco_build,
            has_own_jacoco,
            report: affected.keep_report(commit)?,
        });
    }
    Ok(builds)
}

impl FullBuilds {
    /// Likewise for each commit but the first.
    fn of(full: &Checkout, commits: &[String]) -> Result<Self> {
        full.build_at(&commits[0])?;
        let mut last = Recorded::in_folders(&full.run_folders()?)?;
        let mut builds = Vec::new();
        for commit in &commits[1..] {
            let test_classes = full.build_at(commit)?.test_classes;
            let earlier = std::mem::replace(&mut last, Recorded::in_folders(&full.run_folders()?)?);
            let class_level = earlier.count_selected(&last);
            builds.push(FullBuild { test_classes, class_level, report: full.keep_report(commit)? });
        }
        Ok(Self { builds, last })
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
