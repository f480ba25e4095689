//! The runs of the data folders.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use firsthand_analysis::Recording;
use firsthand_project::{Modules, Project, RunFolder};
use firsthand_report::{Notice, Severity};
use firsthand_rundata::Run;
use rayon::prelude::*;

use firsthand_project::paths::shown;
use firsthand_worker::{Error, Result};

/// The runs, and the code of the modules that any folder lists. A folder that is given twice counts once. If there are
/// any runs, at least one describes its project.
pub fn folders(data: &[PathBuf], root: Option<&Path>) -> Result<(Vec<RunFolder>, Vec<Project>)> {
    let mut folders = Vec::new();
    let mut code = Vec::new();
    let mut seen = HashSet::new();
    let mut add = |data: &Path, runs: Vec<RunFolder>| -> Result<()> {
        if seen.insert(fs::canonicalize(data).map_err(Error::io("locate", data))?) {
            folders.extend(runs);
        }
        Ok(())
    };
    let runs_in = |data: &Path| if data.is_dir() { RunFolder::all_in(data) } else { Ok(Vec::new()) };
    for data in data {
        let runs = runs_in(data)?;
        let modules = Modules::in_folder(data, root)?;
        if runs.is_empty() && modules.is_none() {
            let state = if data.exists() { "is not a Firsthand data folder" } else { "does not exist" };
            return Err(Error::Input(format!(
                "{} {state}; give the --data folder of `firsthand prepare`, which under Maven is target/firsthand",
                data.display()
            )));
        }
        add(data, runs)?;
        let modules = modules.unwrap_or_default();
        for module in &modules.data {
            let runs = runs_in(module)?;
            if runs.is_empty() {
                return Err(Error::Input(format!(
                    "{} stands for a whole build, but {} has no runs; run all tests again, or copy that folder too",
                    data.display(),
                    shown(module)
                )));
            }
            add(module, runs)?;
        }
        code.extend(modules.code);
    }
    if let Some(first) = folders.first().filter(|_| !folders.iter().any(RunFolder::is_described)) {
        return Err(Error::Input(undescribed(first, !first.run_files()?.is_empty()).message));
    }
    Ok((folders, code))
}

/// Having no recording at all is an error, unless there is other data.
pub fn read(folders: &[RunFolder], other_data: bool) -> Result<(Vec<Recording>, Vec<Notice>)> {
    let mut files = Vec::new();
    let mut notices = Vec::new();
    for folder in folders {
        let name = folder.path().file_name().unwrap_or_default().to_string_lossy();
        let own = folder.run_files()?;
        if !folder.is_described() {
            notices.push(undescribed(folder, !own.is_empty()));
            continue;
        }
        if own.is_empty() {
            let message = format!(
                "nothing was recorded in {}; run the tests with the option that `firsthand prepare` prints",
                shown(folder.path())
            );
            notices.push(Notice::new(Severity::Incomplete, "empty_run", message));
        }
        files.extend(own.into_iter().map(|file| (name.to_string(), file)));
    }
    let mut recordings = Vec::new();
    for read in files.into_par_iter().map(|(name, file)| read_one(name, &file)).collect::<Vec<_>>() {
        match read {
            Ok(recording) => recordings.push(recording),
            Err(message) => notices.push(Notice::new(Severity::Incomplete, "unreadable_run", message)),
        }
    }
    if recordings.is_empty() && !other_data {
        let none = || "no module has recorded tests; run them first".to_owned();
        return Err(Error::Input(notices.pop().map_or_else(none, |notice| notice.message)));
    }
    Ok((recordings, notices))
}

fn undescribed(folder: &RunFolder, has_files: bool) -> Notice {
    let path = shown(folder.path());
    let (kind, message) = if has_files {
        ("unreadable_run", format!("{path} has run files but no project.json; run its tests again, or remove it"))
    } else {
        ("empty_run", format!("nothing was recorded in {path}; the build that ran those tests warned why"))
    };
    Notice::new(Severity::Incomplete, kind, message)
}

fn read_one(name: String, file: &Path) -> std::result::Result<Recording, String> {
    let location = shown(file);
    let bytes = fs::read(file).map_err(|cause| format!("cannot read {location}: {cause}"))?;
    let run = Run::read(&bytes).map_err(|cause| format!("cannot use {location}: {cause}"))?;
    Ok(Recording { name, location, run })
}
