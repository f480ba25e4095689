//! The runs that a build does not start, whose last recording stands in for them.

use std::path::PathBuf;
use std::time::SystemTime;

use firsthand_affected::{SavedRun, Tally, Unstarted};
use firsthand_project::{Project, RunFolder};
use firsthand_worker::Result;
use walkdir::WalkDir;

use crate::build::Build;
use crate::folders::holds_code;
use crate::protocol::{Module, Reply};
use crate::{choices, set_aside};

/// Runs of one module that its data folder or the history has.
pub struct LastRuns<'l> {
    build: &'l Build<'l>,
    module: &'l Module,
    runs: Vec<SavedRun>,
}

impl<'l> LastRuns<'l> {
    pub fn of(build: &'l Build<'l>, module: &'l Module, is_wanted: impl Fn(&str) -> bool) -> Result<Self> {
        let data = module.data();
        data.check_owner(&module.directory)?;
        let mut runs = firsthand_affected::described_runs(data.path(), Some(&build.request.root), &build.history())?;
        runs.retain(|run| is_wanted(&run.name));
        if data.has_runs() {
            // The history may still have a run that the build has since lost.
            runs.retain(|run| data.run(&run.name).is_described() || build.still_describes(&run.project));
        }
        Ok(Self { build, module, runs })
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// Why nothing can tell which of their tests are due: they know only their own class path, and class files.
    pub fn why_outdated(&self) -> Option<String> {
        let label = &self.module.label;
        if is_newer_than_classes(self.module, self.runs.iter().map(|run| &run.project)) {
            return Some(format!("{label} is not compiled as it is now"));
        }
        let is_described_anew = self.runs.iter().any(|run| !self.build.still_describes(&run.project));
        is_described_anew.then(|| format!("the build files have changed since the tests of {label} were recorded"))
    }

    /// Why they cannot stand in for tests that this build would have started in its own way.
    pub fn why_not_of_this_build(&self) -> Option<String> {
        let has_other_choices = self.runs.iter().any(|run| !choices::are_same(self.build, &run.project));
        let why = || format!("the tests of {} were recorded with other profiles or properties", self.module.label);
        self.why_outdated().or_else(|| has_other_choices.then(why))
    }

    /// Brings them up to today's classes in the data folder, and notes which of their tests are due.
    pub fn carry(&self) -> Result<()> {
        let data = self.module.data();
        for SavedRun { name, .. } in &self.runs {
            firsthand_affected::carry_forward(&Unstarted {
                data: data.path(),
                root: &self.build.request.root,
                history: &self.build.history(),
                only_run: Some(name),
                takes: None,
            })?;
            // A run that had no tests is no missing one.
            if data.run(name).is_described() && !data.has_recorded(name) && still_due(self.module, name) == 0 {
                set_aside::one(&data, name)?;
            }
        }
        Ok(())
    }
}

/// For a goal that follows no tests: after a clean build, only the history has the recording.
pub fn restore_from_history(build: &Build<'_>, reply: &mut Reply) -> Result<()> {
    let is_recorded = |module: &&Module| module.data().run_names().iter().any(|run| module.data().has_recorded(run));
    if build.history().is_empty() || build.has_shards() || build.members.iter().any(is_recorded) {
        return Ok(());
    }
    let tested = build.members.iter().filter(|module| holds_code(&module.test_sources));
    let all: Vec<_> = tested.map(|module| LastRuns::of(build, module, |_| true)).collect::<Result<_>>()?;
    if let Some(why) = all.iter().filter(|last| !last.is_empty()).find_map(LastRuns::why_outdated) {
        reply.note(&format!("the recording in the history is not used, as {why}"));
        return Ok(());
    }
    let mut missing = None;
    for last in &all {
        last.carry()?;
        let data = last.module.data();
        if !data.has_runs() && set_aside::names(&data).is_empty() {
            missing = Some(format!("the history lacks those of {}", last.module.label));
        }
    }
    match missing {
        Some(why) if build.members.iter().any(is_recorded) => Ok(build.folder().note_partial(&why)?),
        _ => Ok(()),
    }
}

/// How many test classes of a run have to run before it is whole.
pub fn still_due(module: &Module, run: &str) -> usize {
    Tally::of(&module.data().run(run)).map_or(0, |tally| tally.still_due)
}

/// Whether the class files of a module that this build does not test may be those of other sources than today's.
pub fn is_uncompiled(module: &Module) -> bool {
    let runs = RunFolder::all_in(module.data().path()).unwrap_or_default();
    let projects: Vec<_> = runs.iter().filter_map(|run| run.project(None).ok()).collect();
    is_newer_than_classes(module, projects.iter())
}

/// Only the descriptions of its runs know where its tests are compiled to.
fn is_newer_than_classes<'p>(module: &Module, projects: impl Iterator<Item = &'p Project>) -> bool {
    let runs = RunFolder::all_in(module.data().path()).unwrap_or_default();
    let is_outdated = |classes: &[PathBuf], sources: &[PathBuf], with_resources: &str| {
        // A build tool may leave class files alone although a source was touched, so the last recording counts too.
        let mut built = classes.to_vec();
        built.extend(runs.iter().map(|run| run.path().to_owned()));
        let mut sources = [sources, &[module.directory.join(with_resources)]].concat();
        sources.retain(|folder| !folder.starts_with(&module.build_directory));
        last_change(&built).is_some_and(|time| last_change(&sources) > Some(time))
    };
    let lacks_classes = module.has_code() && !holds_code(&module.classes);
    let own_tests: Vec<_> = projects.filter_map(|project| project.test_classes.first().cloned()).collect();
    !module.is_compiled_now && (lacks_classes || is_outdated(&module.classes, &module.sources, "src/main"))
        || is_outdated(&own_tests, &module.test_sources, "src/test")
}

fn last_change(folders: &[PathBuf]) -> Option<SystemTime> {
    let entries = folders.iter().flat_map(WalkDir::new).flatten();
    entries.filter_map(|entry| entry.metadata().ok()?.modified().ok()).max()
}
