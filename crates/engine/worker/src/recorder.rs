//! Our agent, watching tests that are not the project's own.

use std::fs;
use std::path::{Path, PathBuf};

use firsthand_project::{Project, Result, RunFolder};
use firsthand_rundata::Run;

#[derive(Debug)]
pub struct Recorder {
    folder: RunFolder,
    /// The JVM option that records.
    pub option: String,
}

impl Recorder {
    /// `tests` are their class folders, and `scratch` is an empty one.
    pub fn new(project: &Project, agent: &Path, tests: &[PathBuf], scratch: &Path) -> Result<Self> {
        let test_classes = [tests, &project.test_classes].concat();
        let folder = RunFolder::prepare(scratch, "trial", &Project { test_classes, ..project.clone() })?;
        Ok(Self { option: format!("-agentpath:{}={}", agent.display(), folder.path().display()), folder })
    }

    /// One for each JVM that has left something.
    pub fn runs(self) -> Result<Vec<Run>> {
        Ok(self.folder.run_files()?.into_iter().filter_map(|file| Run::read(&fs::read(file).ok()?).ok()).collect())
    }
}
