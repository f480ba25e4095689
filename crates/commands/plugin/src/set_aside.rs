//! Runs that no report counts any more, but that still tell a later build which tests a change affects.
//!
//! After `mvn test`, say, the report has no integration tests. The next `mvn verify` need not run them all for that.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use firsthand_project::DataFolder;
use firsthand_worker::{Error, Result};

/// As deep in the data folder as the runs are, since a run finds the project's root by the way up.
const FOLDER: &str = "set-aside";
/// For the recording from before limited runs that have left tests due. Those take each other's place in [`FOLDER`].
const RESERVE: &str = "reserve";

/// Where a run's earlier recordings may be.
pub fn folders(data: &DataFolder, run: &str) -> [PathBuf; 2] {
    [folder(data, run), data.path().join(RESERVE).join(run)]
}

fn folder(data: &DataFolder, run: &str) -> PathBuf {
    data.path().join(FOLDER).join(run)
}

/// Takes a run out of the reports.
pub fn one(data: &DataFolder, run: &str) -> Result<()> {
    let counted = data.run(run);
    if counted.is_described() {
        move_folder(counted.path(), &folder(data, run))?;
    }
    Ok(data.forget(run)?)
}

pub fn all(data: &DataFolder) -> Result<()> {
    data.forget_partial();
    data.run_names().iter().try_for_each(|run| one(data, run))
}

/// Makes reports count a run as missing, until it is prepared.
pub fn expect(data: &DataFolder, run: &str) -> Result<()> {
    one(data, run)?;
    Ok(data.expect(run)?)
}

/// Makes a run count again, unless there is a newer one.
pub fn bring_back(data: &DataFolder, run: &str) -> Result<()> {
    let kept = folder(data, run);
    let counted = data.run(run);
    if kept.is_dir() && !counted.path().exists() { move_folder(&kept, counted.path()) } else { Ok(()) }
}

pub fn names(data: &DataFolder) -> Vec<String> {
    let entries = fs::read_dir(data.path().join(FOLDER)).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
}

pub fn forget(data: &DataFolder, run: &str) -> Result<()> {
    folders(data, run).iter().try_for_each(|folder| remove_folder(folder))
}

/// Keeps the run's recording until [`forget`], unless an earlier one is kept so.
pub fn reserve(data: &DataFolder, run: &str) -> Result<()> {
    let [latest, reserved] = folders(data, run);
    if latest.is_dir() && !reserved.exists() { move_folder(&latest, &reserved) } else { remove_folder(&latest) }
}

fn move_folder(from: &Path, to: &Path) -> Result<()> {
    remove_folder(to)?;
    let parent = to.parent().map_or(Ok(()), fs::create_dir_all);
    parent.and_then(|()| fs::rename(from, to)).map_err(Error::io("move", from))
}

fn remove_folder(folder: &Path) -> Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.map_err(Error::io("remove", folder)),
    }
}
