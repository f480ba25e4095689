//! The runs that are only described, as those of a module whose tests a build does not start.

use std::fmt;
use std::path::{Path, PathBuf};

use firsthand_project::suite::Mode;
use firsthand_project::{DataFolder, Project, RunFolder};
use firsthand_worker::Result;

use crate::earlier;
use crate::history::{self, SavedRun};
use crate::plan::plan_as_recorded;
use crate::request::{Filter, Request, Takes};

/// The runs of one data folder.
pub struct Unstarted<'u> {
    pub data: &'u Path,
    pub root: &'u Path,
    pub history: &'u [PathBuf],
    /// Else all.
    pub only_run: Option<&'u str>,
    /// See [`Filter::takes`].
    pub takes: Option<Takes<'u>>,
}

/// Moves each recording to today's classes, and notes which tests are due. Gives the names of all runs that the folder
/// then has.
pub fn carry_forward(unstarted: &Unstarted<'_>) -> Result<Vec<String>> {
    let data = DataFolder::at(unstarted.data.to_owned());
    let runs = described_runs(unstarted.data, Some(unstarted.root), unstarted.history)?;
    for SavedRun { name, project } in runs.iter().filter(|run| unstarted.only_run.is_none_or(|only| only == run.name)) {
        let request = Request {
            data: unstarted.data,
            run: name,
            project,
            mode: Mode::Limited,
            history: unstarted.history,
            set_aside: &[],
            filter: Filter { takes: unstarted.takes, ..Filter::default() },
        };
        let found = earlier::find(&request);
        // The report tells by itself whether a recording without a snapshot is out of date.
        if found.recordings.is_empty() {
            continue;
        }
        let folder = data.run(name);
        if !is_compiled(project) {
            // Its tests are not known to be deleted, nor to be the same. The history still has them.
            data.expect(name)?;
            continue;
        }
        let plan = plan_as_recorded(found, &request)?;
        if folder.is_described() {
            folder.clear()?;
        } else {
            RunFolder::prepare(unstarted.data, name, project)?;
        }
        plan.write(&folder)?;
    }
    Ok(data.run_names())
}

/// Those of the data folder, and then those that only the history has. Without a `root` that is the current folder.
pub fn described_runs(data: &Path, root: Option<&Path>, history: &[PathBuf]) -> Result<Vec<SavedRun>> {
    let mut runs = Vec::new();
    for folder in RunFolder::all_in(data)?.iter().filter(|folder| folder.is_described()) {
        runs.push(SavedRun { name: folder.name(), project: folder.project(root)? });
    }
    let root = root.or(runs.first().map(|run| run.project.root.as_path())).unwrap_or(".".as_ref());
    for saved in history::runs_of(history, data, &firsthand_project::paths::absolute(root)?) {
        if runs.iter().all(|run| run.name != saved.name) {
            runs.push(saved);
        }
    }
    Ok(runs)
}

pub(crate) fn is_compiled(project: &Project) -> bool {
    project.classes.iter().any(|root| root.exists()) && project.test_classes.iter().any(|root| root.exists())
}

impl fmt::Debug for Unstarted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Unstarted").field("data", &self.data).finish_non_exhaustive()
    }
}
