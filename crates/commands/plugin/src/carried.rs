//! The runs that a build does not start, whose last recording stands in for them.

use std::path::PathBuf;
use std::time::SystemTime;

use firsthand_affected::{Tally, Unstarted};
use firsthand_project::RunFolder;
use firsthand_worker::Result;
use walkdir::WalkDir;

use crate::build::Build;
use crate::folders::holds_code;
use crate::protocol::Module;
use crate::set_aside;

/// Brings the module's runs, or only the named one, up to today's classes, and notes which of their tests are due. They
/// come from the history if the data folder lacks them.
pub fn bring_up_to_date(build: &Build<'_>, module: &Module, only_run: Option<&str>) -> Result<()> {
    let data = module.data();
    data.check_owner(&module.directory)?;
    let names = firsthand_affected::carry_forward(&Unstarted {
        data: data.path(),
        root: &build.request.root,
        history: &build.history(),
        only_run,
        takes: None,
        set_aside: None,
    })?;
    // A run that had no tests is no missing one.
    let is_empty = |name: &&String| data.run(name).is_described() && !data.has_recorded(name);
    for name in names.iter().filter(is_empty).filter(|name| still_due(module, name) == 0) {
        set_aside::one(&data, name)?;
    }
    Ok(())
}

/// For a goal that follows no tests: after a clean build, only the history has the recording.
pub fn restore_from_history(build: &Build<'_>) -> Result<()> {
    let is_recorded = |module: &&Module| module.data().run_names().iter().any(|run| module.data().has_recorded(run));
    if build.history().is_empty() || build.has_shards() || build.members.iter().any(is_recorded) {
        return Ok(());
    }
    let mut missing = None;
    for module in build.members.iter().filter(|module| holds_code(&module.test_sources)) {
        bring_up_to_date(build, module, None)?;
        if !module.data().has_runs() && set_aside::names(&module.data()).is_empty() {
            missing = Some(format!("the history lacks those of {}", module.label));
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
    let is_outdated = |classes: &[PathBuf], sources: &[PathBuf], with_resources: &str| {
        // A build tool may leave class files alone although a source was touched, so the last recording counts too.
        let mut built = classes.to_vec();
        built.extend(runs.iter().map(|run| run.path().to_owned()));
        let mut sources = [sources, &[module.directory.join(with_resources)]].concat();
        sources.retain(|folder| !folder.starts_with(&module.build_directory));
        last_change(&built).is_some_and(|time| last_change(&sources) > Some(time))
    };
    let lacks_classes = module.has_code() && !holds_code(&module.classes);
    let projects = runs.iter().filter_map(|run| run.project(None).ok());
    let own_tests: Vec<_> = projects.filter_map(|project| project.test_classes.into_iter().next()).collect();
    !module.is_compiled_now && (lacks_classes || is_outdated(&module.classes, &module.sources, "src/main"))
        || is_outdated(&own_tests, &module.test_sources, "src/test")
}

fn last_change(folders: &[PathBuf]) -> Option<SystemTime> {
    let entries = folders.iter().flat_map(WalkDir::new).flatten();
    entries.filter_map(|entry| entry.metadata().ok()?.modified().ok()).max()
}
