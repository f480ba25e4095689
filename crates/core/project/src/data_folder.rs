//! A module's data folder, as far as a build has to keep it in order.

use std::fs;
use std::io::ErrorKind;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use crate::data::{NOT_RECORDED, RUNS};
use crate::description::resolve;
use crate::error::io_error;
use crate::{Error, Result, RunFolder};

/// Why the latest tests were not recorded.
const PARTIAL: &str = "partial.txt";
/// The module's folder, relative to the data folder so that the two can move together.
const OWNER: &str = "module.txt";
/// Only a build that runs the generators knows their folders, so it notes them for later ones.
const SOURCE_ROOTS: &str = "source-roots.txt";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DataFolder {
    path: PathBuf,
}

impl DataFolder {
    pub fn at(path: PathBuf) -> Self {
        Self { path }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn run(&self, name: &str) -> RunFolder {
        RunFolder::at(&self.path.join(RUNS).join(name))
    }

    /// Only what is recognisably a run, since the user chooses the data folder.
    pub fn run_names(&self) -> Vec<String> {
        let runs = RunFolder::all_in(&self.path).unwrap_or_default();
        runs.iter().filter_map(|run| Some(run.path().file_name()?.to_str()?.to_owned())).collect()
    }

    pub fn has_runs(&self) -> bool {
        !self.run_names().is_empty()
    }

    /// Whether any JVM has recorded into this run.
    pub fn has_recorded(&self, run: &str) -> bool {
        self.run(run).run_files().is_ok_and(|files| !files.is_empty())
    }

    /// Empties a run so that reports count it as missing, until it is prepared.
    pub fn expect(&self, run: &str) -> Result<()> {
        self.forget_partial();
        self.forget(run)?;
        write(&self.run(run).path().join(NOT_RECORDED), "")
    }

    /// Removes a run, if it is there.
    pub fn forget(&self, run: &str) -> Result<()> {
        let folder = self.run(run);
        match fs::remove_dir_all(folder.path()) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed.map_err(io_error("remove", folder.path())),
        }
    }

    /// Notes that some tests ran unrecorded, so that no later build checks the older runs instead.
    pub fn note_partial(&self, reason: &str) -> Result<()> {
        write(&self.path.join(PARTIAL), reason)
    }

    pub fn forget_partial(&self) {
        let _ = fs::remove_file(self.path.join(PARTIAL));
    }

    /// What was noted since the last recording.
    pub fn why_partial(&self) -> Result<Option<String>> {
        read(&self.path.join(PARTIAL))
    }

    /// Refuses a folder that belongs to another module which still exists, since each would delete the other's runs.
    pub fn check_owner(&self, module: &Path) -> Result<()> {
        let Some(stored) = read(&self.path.join(OWNER))?.filter(|text| !text.trim().is_empty()) else { return Ok(()) };
        let owner = resolve(&self.path, stored.trim().as_ref());
        if owner.is_dir() && fs::canonicalize(&owner).ok() != fs::canonicalize(module).ok() {
            return Err(Error::OtherOwner { data: self.path.clone(), owner });
        }
        Ok(())
    }

    pub fn claim(&self, module: &Path) -> Result<()> {
        self.check_owner(module)?;
        write(&self.path.join(OWNER), &format!("{}\n", way_to(module, &self.path)))
    }

    pub fn note_source_roots(&self, roots: &[PathBuf], module: &Path) -> Result<()> {
        let lines: String = roots.iter().map(|root| way_to(root, module) + "\n").collect();
        write(&self.path.join(SOURCE_ROOTS), &lines)
    }

    pub fn source_roots(&self, module: &Path) -> Result<Vec<PathBuf>> {
        let noted = read(&self.path.join(SOURCE_ROOTS))?.unwrap_or_default();
        Ok(noted.lines().map(|root| resolve(module, root.as_ref())).collect())
    }
}

/// The way from `base` to `path`, or on another drive the path itself. With slashes, so that any system can read it.
pub(crate) fn way_to(path: &Path, base: &Path) -> String {
    let same_drive = path.components().next() == base.components().next();
    let way = pathdiff::diff_paths(path, base).filter(|_| same_drive).unwrap_or_else(|| path.to_owned());
    if way == Path::new("") { ".".to_owned() } else { way.to_string_lossy().replace(MAIN_SEPARATOR, "/") }
}

pub(crate) fn write(file: &Path, text: &str) -> Result<()> {
    let folders = file.parent().map_or(Ok(()), fs::create_dir_all);
    folders.and_then(|()| fs::write(file, text)).map_err(io_error("write", file))
}

fn read(file: &Path) -> Result<Option<String>> {
    match fs::read_to_string(file) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        read => read.map(Some).map_err(io_error("read", file)),
    }
}
