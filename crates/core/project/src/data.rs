//! The folder of one run inside a data folder.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::description::Description;
use crate::error::io_error;
use crate::suite::Suite;
use crate::{Error, Launch, Project, Result};

pub(crate) const RUNS: &str = "runs";
pub(crate) const NOT_RECORDED: &str = "not-recorded";
const RUN_EXTENSION: &str = "fhrun";
const CARRIED: &str = "carried-";

/// One run (the unit tests, say): a project description, and a run file for each of its JVMs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RunFolder {
    path: PathBuf,
}

impl RunFolder {
    pub const DESCRIPTION: &str = "project.json";
    pub const SNAPSHOT: &str = "snapshot.fhsnap";
    pub const SUITE: &str = "suite.json";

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
        folder.clear()?;
        folder.describe(project)?;
        remove(&folder.path.join(NOT_RECORDED))?;
        Ok(folder)
    }

    /// Removes the recording, and keeps the description. In this order, what an interruption leaves is never taken for
    /// a whole recording.
    pub fn clear(&self) -> Result<()> {
        remove(&self.path.join(Self::SNAPSHOT))?;
        self.run_files()?.iter().try_for_each(|file| remove(file))?;
        remove(&self.path.join(Self::SUITE))
    }

    /// Replaces the description, and keeps the run files.
    pub fn describe(&self, project: &Project) -> Result<()> {
        project.save(&self.path, &self.path.join(Self::DESCRIPTION))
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
        self.path.join(Self::DESCRIPTION).exists()
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Reads the description, with its paths under `root` if that is given, and with its launch if this machine has it.
    pub fn project(&self, root: Option<&Path>) -> Result<Project> {
        Ok(self.description(root)?.with_launch())
    }

    fn description(&self, root: Option<&Path>) -> Result<Description> {
        Description::read(&self.path, &self.path.join(Self::DESCRIPTION), root)
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Also the carried ones.
    pub fn run_files(&self) -> Result<Vec<PathBuf>> {
        let mut files = children(&self.path)?;
        files.retain(|file| Self::is_run_file(file));
        Ok(files)
    }

    pub fn is_run_file(file: &Path) -> bool {
        file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(RUN_EXTENSION))
    }

    /// Whether a run file holds tests of an earlier run, and was not written by a JVM of this one.
    pub fn is_carried(file: &Path) -> bool {
        file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(CARRIED))
    }

    /// Whether any JVM has recorded since the run was prepared.
    pub fn has_fresh_run_files(&self) -> bool {
        self.run_files().is_ok_and(|files| files.iter().any(|file| !Self::is_carried(file)))
    }

    /// Adds these run files, which are carried forward at this time.
    pub fn add_carried(&self, files: &[Vec<u8>], unix_millis: u64) -> Result<()> {
        for (number, bytes) in files.iter().enumerate() {
            self.write(&format!("{CARRIED}{unix_millis}-{number:04}.{RUN_EXTENSION}"), bytes)?;
        }
        Ok(())
    }

    /// `None` after a plain `firsthand prepare`.
    pub fn suite(&self) -> Result<Option<Suite>> {
        let file = self.path.join(Self::SUITE);
        match fs::read(&file) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => Suite::parse(&read.map_err(io_error("read", &file))?, &file).map(Some),
        }
    }

    /// Replaces one of its files in one step.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let file = self.path.join(name);
        let partial = self.path.join(format!("{name}.partial"));
        fs::write(&partial, bytes).and_then(|()| fs::rename(&partial, &file)).map_err(io_error("write", &file))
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

    /// Replaces the run files of another folder, and its list of the tests that they must have.
    pub fn copy_run_files_to(&self, other: &Self) -> Result<()> {
        fs::create_dir_all(&other.path).map_err(io_error("create", &other.path))?;
        other.run_files()?.iter().try_for_each(|file| remove(file))?;
        remove(&other.path.join(Self::SUITE))?;
        let suite = Some(self.path.join(Self::SUITE)).filter(|file| file.exists());
        for file in suite.into_iter().chain(self.run_files()?) {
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

fn remove(file: &Path) -> Result<()> {
    match fs::remove_file(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.map_err(io_error("remove", file)),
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
