//! The folder of one run inside a data folder.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::description::Description;
use crate::error::io_error;
use crate::{Error, Launch, Project, Result};

pub(crate) const RUNS: &str = "runs";
const DESCRIPTION: &str = "project.json";
pub(crate) const NOT_RECORDED: &str = "not-recorded";
const RUN_EXTENSION: &str = "fhrun";

/// One run (the unit tests, say): a project description, and a run file for each of its JVMs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RunFolder {
    path: PathBuf,
}

impl RunFolder {
    /// The run folder at `path`, which is all that the agent is told.
    pub fn at(path: &Path) -> Self {
        Self { path: std::path::absolute(path).unwrap_or_else(|_| path.to_owned()) }
    }

    /// Describes the project, and removes the run files that this run had before. Nothing is written outside
    /// `data`, so a scratch run leaves nothing behind; a lasting one goes on with [`Self::save_launch_in_state_folder`].
    pub fn prepare(data: &Path, name: &str, project: &Project) -> Result<Self> {
        if name.is_empty() || name.starts_with('.') || !name.chars().all(|c| c.is_alphanumeric() || " -_.".contains(c))
        {
            return Err(Error::BadRunName(name.to_owned()));
        }
        let folder = Self::at(&data.join(RUNS).join(name));
        fs::create_dir_all(&folder.path).map_err(io_error("create", &folder.path))?;
        folder.run_files()?.iter().try_for_each(|file| fs::remove_file(file).map_err(io_error("remove", file)))?;
        folder.describe(project)?;
        let marker = folder.path.join(NOT_RECORDED);
        if marker.exists() {
            fs::remove_file(&marker).map_err(io_error("remove", &marker))?;
        }
        Ok(folder)
    }

    /// Replaces the description, and keeps the run files.
    pub fn describe(&self, project: &Project) -> Result<()> {
        project.save(&self.path, &self.path.join(DESCRIPTION))
    }

    /// Puts the launch of the project that was just described into the user's state folder.
    pub fn save_launch_in_state_folder(&self, launch: &Launch) -> Result<()> {
        self.description(None)?.keep(launch)
    }

    /// The runs of a data folder, by name. A folder without any of a run's files is none.
    pub fn all_in(data: &Path) -> Result<Vec<Self>> {
        let mut runs = Vec::new();
        for folder in children(&data.join(RUNS))?.iter().filter(|path| path.is_dir()).map(|path| Self::at(path)) {
            if folder.is_described() || folder.path.join(NOT_RECORDED).exists() || !folder.run_files()?.is_empty() {
                runs.push(folder);
            }
        }
        Ok(runs)
    }

    /// Whether there is a description for [`RunFolder::project`] to read.
    pub fn is_described(&self) -> bool {
        self.path.join(DESCRIPTION).exists()
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Reads the description, with its paths under `root` if that is given, and with its launch if this machine has it.
    pub fn project(&self, root: Option<&Path>) -> Result<Project> {
        Ok(self.description(root)?.with_launch())
    }

    fn description(&self, root: Option<&Path>) -> Result<Description> {
        Description::read(&self.path, &self.path.join(DESCRIPTION), root)
    }

    pub fn run_files(&self) -> Result<Vec<PathBuf>> {
        let mut files = children(&self.path)?;
        files.retain(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(RUN_EXTENSION)));
        Ok(files)
    }

    /// Whether both have the same run files. One is named for its process and the moment that it started.
    pub fn has_run_files_of(&self, other: &Self) -> Result<bool> {
        let names_and_sizes = |folder: &Self| -> Result<Vec<_>> {
            let describe = |file: &PathBuf| {
                (file.file_name().map(ToOwned::to_owned), fs::metadata(file).map(|found| found.len()).ok())
            };
            Ok(folder.run_files()?.iter().map(describe).collect())
        };
        Ok(names_and_sizes(self)? == names_and_sizes(other)?)
    }

    /// Replaces the run files of another folder.
    pub fn copy_run_files_to(&self, other: &Self) -> Result<()> {
        fs::create_dir_all(&other.path).map_err(io_error("create", &other.path))?;
        other.run_files()?.iter().try_for_each(|file| fs::remove_file(file).map_err(io_error("remove", file)))?;
        for file in self.run_files()? {
            let copy = other.path.join(file.file_name().unwrap_or_default());
            fs::copy(&file, &copy).map_err(io_error("write", &copy))?;
        }
        Ok(())
    }

    /// Creates the run file of this process. Containers repeat process ids, so the name is counted up until it is new.
    pub fn create_run_file(&self, unix_millis: u64) -> Result<File> {
        let mut stamp = unix_millis;
        loop {
            let path = self.path.join(format!("{stamp}-{}.{RUN_EXTENSION}", std::process::id()));
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => stamp += 1,
                created => return created.map_err(io_error("create", &path)),
            }
        }
    }
}

/// The sorted entries of a folder; none if it does not exist.
pub(crate) fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>());
    let mut paths = match listed {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        listed => listed.map_err(io_error("list", folder))?,
    };
    paths.sort();
    Ok(paths)
}
