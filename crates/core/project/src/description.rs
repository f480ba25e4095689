//! `project.json`: what `firsthand prepare` was told, except for the values that may be secret.

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::io_error;
use crate::{Error, Launch, Result, state};

const FORMAT_VERSION: u32 = 2;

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
    /// It lies in the user's state folder, and never with the rest.
    #[serde(skip)]
    pub launch: Launch,
    /// Whether `launch` is empty only because this machine does not have it.
    #[serde(skip)]
    pub launch_is_missing: bool,
    /// The digest of the launch that the tests were recorded with. Read it through [`Project::settings_digest`].
    #[serde(rename = "settings")]
    pub recorded_settings: Option<u16>,
    pub working_dir: Option<PathBuf>,
    pub java: Option<PathBuf>,
    pub release: Option<u32>,
    pub encoding: Option<String>,
    /// The user's annotations that make a method a handler.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub handlers: Vec<String>,
    /// The private digest of the POMs or scripts that a plugin has taken all this from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build_files: Option<u64>,
    /// That of the profiles and properties with which the build read them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build_choices: Option<u64>,
}

/// The file's content.
#[derive(Serialize)]
struct Stored {
    #[serde(flatten)]
    header: Header,
    #[serde(flatten)]
    project: Project,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    /// The name of the launch in the state folder, in hexadecimal. `None` if the launch is empty.
    launch: Option<String>,
}

/// All that a file of any version has.
#[derive(Deserialize)]
struct Version {
    format: u32,
}

/// A `project.json` as it was read, before the state folder is asked.
#[derive(Debug)]
pub(crate) struct Description {
    pub project: Project,
    launch_name: Option<u64>,
    bytes: Vec<u8>,
}

impl Description {
    pub fn read(folder: &Path, file: &Path, root: Option<&Path>) -> Result<Self> {
        Self::parse(std::fs::read(file).map_err(io_error("read", file))?, folder, file, root)
    }

    fn parse(bytes: Vec<u8>, folder: &Path, file: &Path, root: Option<&Path>) -> Result<Self> {
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let json = text.as_bytes();
        let bad = |cause| Error::BadDescription { path: file.to_owned(), cause };
        let version = serde_json::from_slice::<Version>(json).map_err(bad)?.format;
        if version > FORMAT_VERSION {
            return Err(Error::NewerDescription { path: file.to_owned(), version });
        }
        let header: Header = serde_json::from_slice(json).map_err(bad)?;
        let launch_name = header.launch.map(|name| u64::from_str_radix(&name, 16)).transpose();
        let launch_name = launch_name.map_err(serde::de::Error::custom).map_err(bad)?;

        let mut project: Project = serde_json::from_slice(json).map_err(bad)?;
        project.launch_is_missing = launch_name.is_some();
        if version == 1 {
            // It has `jvm_options` and `env` among its own keys.
            project.launch = serde_json::from_slice(json).map_err(bad)?;
        }
        let root = match root {
            Some(root) => resolve(&std::path::absolute(root).map_err(io_error("locate", root))?, "".as_ref()),
            None => resolve(folder, &project.root),
        };
        project.paths_mut().for_each(|path| *path = resolve(&root, path));
        project.root = root;
        Ok(Self { project, launch_name, bytes })
    }

    /// The project with its launch, if this machine has that.
    pub fn with_launch(mut self) -> Project {
        if let Some(launch) = self.key().and_then(state::find) {
            self.project.launch = launch;
            self.project.launch_is_missing = false;
        }
        self.project
    }

    /// Puts the launch where [`Self::with_launch`] looks for it.
    pub fn keep(&self, launch: &Launch) -> Result<()> {
        self.key().map_or(Ok(()), |key| state::keep(key, launch))
    }

    fn key(&self) -> Option<state::Key<'_>> {
        Some(state::Key { name: self.launch_name?, description: &self.bytes, root: &self.project.root })
    }
}

impl Project {
    /// Reads a copy of a `project.json` that was found in `file`, with its paths under `root`.
    pub fn from_copy(bytes: Vec<u8>, file: &Path, root: &Path) -> Result<Self> {
        Ok(Description::parse(bytes, root, file, Some(root))?.with_launch())
    }

    /// Changes with the settings that the tests were recorded with. It is the same on a machine without the launch.
    pub fn settings_digest(&self) -> u16 {
        self.recorded_settings.unwrap_or_else(|| self.launch.digest())
    }

    /// Tests that run without their launch would give other results than in the build.
    pub fn require_launch(&self) -> Result<()> {
        if self.launch_is_missing {
            return Err(Error::NoLaunch { root: self.root.clone() });
        }
        Ok(())
    }

    /// Paths under the root are stored relative to it. So is the root to `folder`, if that lies inside it, so that a
    /// checkout can be moved together with its data.
    pub(crate) fn save(&self, folder: &Path, file: &Path) -> Result<()> {
        let mut project = self.clone();
        project.recorded_settings = Some(self.settings_digest());
        project.paths_mut().for_each(|path| *path = path.strip_prefix(&self.root).map_or(path.clone(), portable));
        if let Ok(inside) = folder.strip_prefix(&self.root)
            && inside.components().all(|part| matches!(part, Component::Normal(_)))
        {
            project.root = portable(&inside.components().map(|_| Component::ParentDir).collect::<PathBuf>());
        }
        let has_launch = self.launch != Launch::default() || self.launch_is_missing;
        let launch = has_launch.then(|| format!("{:016x}", state::name_for(folder)));
        let stored = Stored { header: Header { format: FORMAT_VERSION, launch }, project };

        // Another command may be reading the file, as when shards of mutants share a machine.
        let partial = file.with_extension(format!("{}.partial", std::process::id()));
        serde_json::to_string_pretty(&stored)
            .map_err(std::io::Error::other)
            .and_then(|text| std::fs::write(&partial, text + "\n"))
            .and_then(|()| std::fs::rename(&partial, file))
            .map_err(io_error("write", file))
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
pub(crate) fn portable(relative: &Path) -> PathBuf {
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
