//! `modules.txt`: the modules of a whole build, so that one data folder stands for all of theirs.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::data_folder::{way_to, write};
use crate::description::resolve;
use crate::error::io_error;
use crate::{Error, Project, Result};

const FILE: &str = "modules.txt";
const HEADER: &str = "firsthand modules ";
const FORMAT_VERSION: u32 = 2;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Modules {
    /// The data folders of the modules that have runs.
    pub data: Vec<PathBuf>,
    /// The code of each module, whether it has tests or not.
    pub code: Vec<Project>,
    /// For each folder of classes, the folder of its module. Version 1 has none.
    pub folders: BTreeMap<PathBuf, PathBuf>,
}

impl Modules {
    /// Removes the list of an earlier build.
    pub fn forget(data: &Path) {
        let _ = std::fs::remove_file(data.join(FILE));
    }

    /// Makes the folder `data` stand for these modules, of a build that lies in `root`.
    pub fn write(&self, data: &Path, root: &Path) -> Result<()> {
        let mut lines = vec![format!("{HEADER}{FORMAT_VERSION}"), format!("root\t{}", way_to(root, data))];
        for module in &self.code {
            let paths: Vec<_> = module.classes.iter().chain(&module.sources).map(|path| way_to(path, root)).collect();
            lines.push(format!("code\t{}", paths.join("\t")));
        }
        for (classes, folder) in &self.folders {
            lines.push(format!("module\t{}\t{}", way_to(folder, root), way_to(classes, root)));
        }
        lines.extend(self.data.iter().map(|folder| format!("data\t{}", way_to(folder, data))));
        write(&data.join(FILE), &(lines.join("\n") + "\nend\n"))
    }

    /// The list in a data folder, if it has one, with the modules' code under `root` if that is given.
    pub fn in_folder(data: &Path, root: Option<&Path>) -> Result<Option<Self>> {
        let folder = std::path::absolute(data).map_err(io_error("locate", data))?;
        let path = data.join(FILE);
        let bytes = match std::fs::read(&path) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
            read => read.map_err(io_error("read", &path))?,
        };
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let bad = |line| Error::BadModules { path: path.clone(), line };
        let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !line.is_empty());
        let version = lines.next().and_then(|(_, line)| line.strip_prefix(HEADER)?.parse().ok()).ok_or(bad(1))?;
        if version > FORMAT_VERSION {
            return Err(Error::NewerDescription { path, version });
        }
        let mut modules = Self::default();
        let mut root = root.map(Path::to_owned);
        for (number, line) in lines {
            let at = |base: &Path, path: &str| resolve(base, path.as_ref());
            match (&line.split('\t').collect::<Vec<_>>()[..], &root) {
                (["root", _], Some(_)) => {}
                (["root", stored], None) => root = Some(at(&folder, stored)),
                (["data", data], _) => modules.data.push(at(&folder, data)),
                (["code", classes, sources @ ..], Some(root)) => modules.code.push(Project {
                    root: root.clone(),
                    classes: vec![at(root, classes)],
                    sources: sources.iter().map(|source| at(root, source)).collect(),
                    ..Project::default()
                }),
                (["module", folder, classes], Some(root)) => {
                    modules.folders.insert(at(root, classes), at(root, folder));
                }
                // A list that is cut short would hide modules from a gate.
                (["end"], _) => return Ok(Some(modules)),
                _ => return Err(bad(number)),
            }
        }
        Err(bad(text.lines().count()))
    }
}
