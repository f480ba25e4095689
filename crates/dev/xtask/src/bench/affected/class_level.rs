//! The baseline: how many test classes a selection by whole classes picks, as Ekstazi's does.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use firsthand_changes::{Changes, Classes, select_by_class};
use firsthand_project::{ClassRoots, Inputs, Project, RunFolder};
use firsthand_rundata::{Input, Run};

/// The runs of a full build, with the class files that they ran.
pub struct Recorded(Vec<RecordedRun>);

struct RecordedRun {
    project: Project,
    runs: Vec<Run>,
    classes: ClassFiles,
}

struct ClassFiles {
    application: Vec<Vec<u8>>,
    tests: Vec<Vec<u8>>,
}

/// Those of every module.
pub fn run_folders(root: &Path) -> Result<Vec<RunFolder>> {
    let data = root.join("target/firsthand");
    let modules = firsthand_project::Modules::in_folder(&data, None)?.unwrap_or_default();
    let mut folders = RunFolder::all_in(&data)?;
    for module in modules.data.iter().filter(|module| **module != data) {
        folders.extend(RunFolder::all_in(module)?);
    }
    Ok(folders)
}

impl Recorded {
    pub fn in_checkout(root: &Path) -> Result<Self> {
        let mut recorded = Vec::new();
        for folder in run_folders(root)? {
            let project = folder.project(None)?;
            let mut runs = Vec::new();
            for file in folder.run_files()? {
                runs.push(Run::read(&fs::read(file)?)?);
            }
            recorded.push(RecordedRun { classes: ClassFiles::of(&project)?, project, runs });
        }
        Ok(Self(recorded))
    }

    /// For the classes and files as they are now.
    pub fn count_selected(&self) -> Result<usize> {
        let mut count = 0;
        for RecordedRun { project, runs, classes } in &self.0 {
            let today = ClassFiles::of(project)?;
            let inputs = Inputs::of(project);
            let changes = Changes {
                old: classes.borrowed(),
                new: today.borrowed(),
                runs,
                has_changed: &|input: &Input| !inputs.is_unchanged(input),
                has_changed_apart_from_classes: &|input| !inputs.is_unchanged_but_for_classes(input),
                everything: None,
                due: &[],
            };
            count += select_by_class(&changes).len();
        }
        Ok(count)
    }
}

impl ClassFiles {
    fn of(project: &Project) -> Result<Self> {
        Ok(Self { application: read_all(&project.classes)?, tests: read_all(&project.test_classes)? })
    }

    fn borrowed(&self) -> Classes<'_> {
        Classes {
            application: self.application.iter().map(Vec::as_slice).collect(),
            tests: self.tests.iter().map(Vec::as_slice).collect(),
        }
    }
}

fn read_all(paths: &[PathBuf]) -> Result<Vec<Vec<u8>>> {
    let roots = ClassRoots::open(paths)?;
    roots.list()?.iter().map(|entry| Ok(entry.read()?)).collect()
}
