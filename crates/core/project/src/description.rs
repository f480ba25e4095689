//! `project.json`: what `firsthand prepare` was told.

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::io_error;
use crate::{Error, Launch, Result};

const FORMAT_VERSION: u32 = 1;

/// A project as one run sees it. In memory every path is absolute.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Project {
    pub root: PathBuf,
    /// Folders and jars of application code.
    pub classes: Vec<PathBuf>,
    pub test_classes: Vec<PathBuf>,
    pub sources: Vec<PathBuf>,
    pub test_sources: Vec<PathBuf>,
    /// The tests' whole class path.
    pub classpath: Vec<PathBuf>,
    pub module_path: Vec<PathBuf>,
    #[serde(flatten)]
    pub launch: Launch,
    pub working_dir: Option<PathBuf>,
    pub java: Option<PathBuf>,
    pub release: Option<u32>,
    pub encoding: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    content: T,
}

#[derive(Deserialize)]
struct Anything {}

impl Project {
    /// Paths under the root are stored relative to it. So is the root to `folder`, if that lies inside it, so that a
    /// checkout can be moved together with its data.
    pub(crate) fn save(&self, folder: &Path, file: &Path) -> Result<()> {
        let mut stored = self.clone();
        stored.paths_mut().for_each(|path| *path = path.strip_prefix(&self.root).map_or(path.clone(), portable));
        if let Ok(inside) = folder.strip_prefix(&self.root)
            && inside.components().all(|part| matches!(part, Component::Normal(_)))
        {
            stored.root = portable(&inside.components().map(|_| Component::ParentDir).collect::<PathBuf>());
        }
        let text = serde_json::to_string_pretty(&Versioned { format: FORMAT_VERSION, content: stored });
        text.map_err(std::io::Error::other)
            .and_then(|text| std::fs::write(file, text + "\n"))
            .map_err(io_error("write", file))
    }

    pub(crate) fn load(folder: &Path, file: &Path, root: Option<&Path>) -> Result<Self> {
        let bytes = std::fs::read(file).map_err(io_error("read", file))?;
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let bad = |cause| Error::BadDescription { path: file.to_owned(), cause };
        let version = serde_json::from_slice::<Versioned<Anything>>(json).map_err(bad)?.format;
        if version > FORMAT_VERSION {
            return Err(Error::NewerDescription { path: file.to_owned(), version });
        }
        let mut project: Self = serde_json::from_slice(json).map_err(bad)?;
        let root = match root {
            Some(root) => resolve(&std::path::absolute(root).map_err(io_error("locate", root))?, "".as_ref()),
            None => resolve(folder, &project.root),
        };
        project.paths_mut().for_each(|path| *path = resolve(&root, path));
        project.root = root;
        Ok(project)
    }

    fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let Self { classes, test_classes, sources, test_sources, classpath, module_path, working_dir, java, .. } = self;
        [classes, test_classes, sources, test_sources, classpath, module_path]
            .into_iter()
            .flatten()
            .chain(working_dir)
            .chain(java)
    }
}

/// A relative path with `/` on every system.
fn portable(relative: &Path) -> PathBuf {
    let parts: Vec<_> = relative.iter().collect();
    if parts.is_empty() { ".".into() } else { parts.join("/".as_ref()).into() }
}

/// Undoes leading `..` by name, as they were made, so that a build folder that is a link does not lead astray. Those in
/// `base` go first, or one of them would be taken for a folder's name.
pub(crate) fn resolve(base: &Path, path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    let mut parts = path.components().filter(|part| *part != Component::CurDir).peekable();
    for part in base.components().chain(std::iter::from_fn(|| parts.next_if_eq(&Component::ParentDir))) {
        match part {
            Component::ParentDir => drop(resolved.pop()),
            _ => resolved.push(part),
        }
    }
    resolved.extend(parts);
    resolved
}
