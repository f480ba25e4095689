//! The runs of the data folders.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use firsthand_analysis::Recording;
use firsthand_project::paths::shown;
use firsthand_project::{Modules, Project, RunFolder};
use firsthand_report::{Notice, Severity};
use firsthand_rundata::Run;
use firsthand_worker::{Error, Result};
use rayon::prelude::*;

use crate::carried::{self, RunFile};
use crate::due::RecordedTests;

/// What the folders of `--data` hold.
#[derive(Debug, Default)]
pub struct DataFolders {
    /// If there are any, at least one describes its project.
    pub runs: Vec<RunFolder>,
    /// The code of the modules that any folder lists.
    pub modules: Vec<Project>,
    /// For their folders of classes, the folders of those modules.
    pub module_folders: BTreeMap<PathBuf, PathBuf>,
}

#[derive(Debug, Default)]
pub struct Recorded {
    pub recordings: Vec<Recording>,
    pub notices: Vec<Notice>,
}

/// A folder that is given twice counts once.
pub fn folders(data: &[PathBuf], root: Option<&Path>) -> Result<DataFolders> {
    let mut found = DataFolders::default();
    let mut seen = HashSet::new();
    let mut is_new = |folder: &Path| -> Result<bool> {
        Ok(seen.insert(fs::canonicalize(folder).map_err(Error::io("locate", folder))?))
    };
    for folder in data {
        let own_runs = runs_in(folder)?;
        let modules = Modules::in_folder(folder, root)?;
        if own_runs.is_empty() && modules.is_none() {
            let state = if folder.exists() { "is not a Firsthand data folder" } else { "does not exist" };
            return Err(Error::Input(format!(
                "{} {state}; give the --data folder of `firsthand prepare`, which under Maven is target/firsthand",
                folder.display()
            )));
        }
        if is_new(folder)? {
            found.runs.extend(own_runs);
        }
        let modules = modules.unwrap_or_default();
        for module in &modules.data {
            let runs = runs_in(module)?;
            if runs.is_empty() {
                return Err(Error::Input(format!(
                    "{} stands for a whole build, but {} has no runs; run all tests again, or copy that folder too",
                    folder.display(),
                    shown(module)
                )));
            }
            if is_new(module)? {
                found.runs.extend(runs);
            }
        }
        found.modules.extend(modules.code);
        found.module_folders.extend(modules.folders);
    }
    if let Some(first) = found.runs.first()
        && !found.runs.iter().any(RunFolder::is_described)
    {
        return Err(Error::Input(undescribed(first, !first.run_files()?.is_empty()).message));
    }
    Ok(found)
}

fn runs_in(folder: &Path) -> Result<Vec<RunFolder>> {
    if folder.is_dir() { Ok(RunFolder::all_in(folder)?) } else { Ok(Vec::new()) }
}

/// Having no recording at all is an error, unless there is other data.
pub fn read(folders: &[RunFolder], has_other_data: bool) -> Result<Recorded> {
    let mut recorded = Recorded::default();
    for of_folder in folders.par_iter().map(read_folder).collect::<Result<Vec<_>>>()? {
        recorded.recordings.extend(of_folder.recordings);
        recorded.notices.extend(of_folder.notices);
    }
    if recorded.recordings.is_empty() && !has_other_data {
        return Err(Error::Input(match recorded.notices.pop() {
            Some(notice) => notice.message,
            None => "no module has recorded tests; run them first".to_owned(),
        }));
    }
    Ok(recorded)
}

fn read_folder(folder: &RunFolder) -> Result<Recorded> {
    let paths = folder.run_files()?;
    if !folder.is_described() {
        return Ok(Recorded { recordings: Vec::new(), notices: vec![undescribed(folder, !paths.is_empty())] });
    }
    let mut notices = Vec::new();
    let mut incomplete = |kind, message| notices.push(Notice::new(Severity::Incomplete, kind, message));
    if paths.is_empty() {
        let advice = "run the tests with the option that `firsthand prepare` prints";
        incomplete("empty_run", format!("nothing was recorded in {}; {advice}", shown(folder.path())));
    }
    let mut files = Vec::new();
    for result in paths.par_iter().map(|path| read_one(path)).collect::<Vec<_>>() {
        match result {
            Ok(file) => files.push(file),
            Err(message) => incomplete("unreadable_run", message),
        }
    }
    let suite = folder.suite().unwrap_or_else(|error| {
        incomplete("unreadable_run", error.to_string());
        None
    });
    carried::replace(&mut files, suite.as_ref());
    if let Some(suite) = suite.filter(|suite| !suite.classes.is_empty()) {
        let due = RecordedTests::of(&files, &suite).notice(folder);
        if paths.is_empty() && due.is_some() {
            // All its tests are due, which says more than that it is empty.
            notices.clear();
        }
        notices.extend(due);
    }
    let recording = |file: RunFile| Recording { name: folder.name(), location: shown(&file.path), run: file.run };
    Ok(Recorded { recordings: files.into_iter().map(recording).collect(), notices })
}

fn undescribed(folder: &RunFolder, has_files: bool) -> Notice {
    let path = shown(folder.path());
    if has_files {
        let message = format!("{path} has run files but no project.json; run its tests again, or remove it");
        Notice::new(Severity::Incomplete, "unreadable_run", message)
    } else {
        let message = format!("nothing was recorded in {path}; the build that ran those tests warned why");
        Notice::new(Severity::Incomplete, "empty_run", message)
    }
}

fn read_one(file: &Path) -> std::result::Result<RunFile, String> {
    let location = shown(file);
    let bytes = fs::read(file).map_err(|cause| format!("cannot read {location}: {cause}"))?;
    let run = Run::read(&bytes).map_err(|cause| format!("cannot use {location}: {cause}"))?;
    Ok(RunFile { path: file.to_owned(), run })
}
