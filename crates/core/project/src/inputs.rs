//! The files, resources and variables that tests read: how they are stored, and whether they have changed since.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use firsthand_rundata::{AccessKind, Input};

use crate::configuration::Configuration;
use crate::description::{portable, resolve};
use crate::digest::{self, mix, of_text, sum};
use crate::paths::{real_path, relative};
use crate::{ClassRoots, Project, Secrets};

/// A larger file is told by its size and time, since a test may read only a little of it.
const MAX_DIGESTED_BYTES: u64 = 256 << 20;

/// A project's inputs as they are now.
#[derive(Debug)]
pub struct Inputs {
    root: PathBuf,
    real_root: PathBuf,
    secrets: Secrets,
    /// As the tests see them.
    variables: BTreeMap<String, String>,
    /// Where the project's own resources lie. Those of libraries change only with their jars.
    resource_paths: Vec<PathBuf>,
    resource_roots: OnceLock<Option<ClassRoots>>,
    configuration: OnceLock<Configuration>,
}

impl Inputs {
    pub fn of(project: &Project) -> Self {
        let text = |text: OsString| text.to_string_lossy().into_owned();
        let mut variables = BTreeMap::from_iter(std::env::vars_os().map(|(name, value)| (text(name), text(value))));
        variables.retain(|name, _| !project.launch.unset_env.contains(name));
        variables.extend(project.launch.env.clone());
        let folders = project.classpath.iter().chain(&project.module_path).filter(|path| path.is_dir());
        Self {
            root: project.root.clone(),
            real_root: real_path(&project.root),
            secrets: Secrets::of(&project.launch),
            variables,
            resource_paths: project.test_classes.iter().chain(&project.classes).chain(folders).cloned().collect(),
            resource_roots: OnceLock::new(),
            configuration: OnceLock::new(),
        }
    }

    pub fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    /// The project's folders and jars of classes, and the other folders of its class path.
    pub fn resource_paths(&self) -> &[PathBuf] {
        &self.resource_paths
    }

    /// A file or folder, by its absolute path. With `moves_with_root`, the tests reach it from inside the project even
    /// if it lies outside.
    pub fn file(&self, kind: AccessKind, path: &Path, moves_with_root: bool) -> Input {
        let inside = path.strip_prefix(&self.root).or_else(|_| path.strip_prefix(&self.real_root)).ok();
        let target = match inside {
            // The name of a file that is there lies in the project anyway.
            Some(inside) if path.exists() => portable(inside).to_string_lossy().into_owned(),
            Some(inside) => self.secrets.mask(&relative(inside, &self.root)),
            None => {
                let from_root = pathdiff::diff_paths(path, &self.real_root).filter(|_| moves_with_root);
                self.secrets.mask(&relative(from_root.as_deref().unwrap_or(path), &self.root))
            }
        };
        self.input(kind, target)
    }

    /// A variable, resource or bundle.
    pub fn named(&self, kind: AccessKind, name: &str) -> Input {
        let is_in_project = || self.resource_roots().is_some_and(|roots| roots.digest_of_resource(name).is_some());
        let is_plain = kind == AccessKind::Variable || !self.secrets.occur_in(name) || is_in_project();
        self.input(kind, if is_plain { name.to_owned() } else { self.secrets.mask(name) })
    }

    /// What belongs in [`Input::left`] once the tests have made the file.
    pub fn left(&self, input: &Input) -> u64 {
        self.digest(AccessKind::Read, &input.target)
    }

    pub fn is_unchanged(&self, input: &Input) -> bool {
        self.digest(input.kind, &input.target) == input.digest
            || input.left.is_some_and(|left| left == self.left(input))
    }

    /// Also true of a listing in which only class files have come or gone.
    pub fn is_unchanged_but_for_classes(&self, input: &Input) -> bool {
        // A shortened digest has no upper half.
        let has_halves = input.kind == AccessKind::List && input.digest >> 32 != 0;
        self.is_unchanged(input) || has_halves && self.digest(input.kind, &input.target) >> 32 == input.digest >> 32
    }

    fn input(&self, kind: AccessKind, target: String) -> Input {
        Input { kind, digest: self.digest(kind, &target), target, left: None, library: None }
    }

    /// It is published, so where it covers what may be secret it has too few bits to confirm a guess.
    fn digest(&self, kind: AccessKind, target: &str) -> u64 {
        let plain = self.secrets.unmask(target);
        let is_in_project = Path::new(target).is_relative() && !target.starts_with("..");
        let is_hidden = target.split('/').any(|name| name.starts_with('.'));
        let whole = match kind {
            AccessKind::Variable => return self.digest_of_variables(target),
            AccessKind::Resource => self.resource_roots().and_then(|roots| roots.digest_of_resource(&plain)),
            AccessKind::Bundle => self.resource_roots().map(|roots| roots.digest_of_bundle(&plain)),
            _ => Some(digest_of_file(&resolve(&self.real_root, plain.as_ref()), kind)),
        };
        let whole = whole.unwrap_or(digest::ABSENT);
        if target.contains("${") {
            // With another value in it, or none, the name is that of another file, which says nothing about the first.
            return short(mix(&[whole, of_text(&plain)]));
        }
        if is_in_project && !is_hidden { whole } else { short(whole) }
    }

    fn digest_of_variables(&self, target: &str) -> u64 {
        let is_meant = |name: &str| match target.strip_suffix('*') {
            Some(start) => name.starts_with(start) || self.configuration().may_use(name),
            None => name == target || (cfg!(windows) && name.eq_ignore_ascii_case(target)),
        };
        let root = self.root.to_string_lossy();
        let meant = self.variables.iter().filter(|(name, _)| is_meant(name));
        short(sum(meant.map(|(name, value)| mix(&[of_text(name), of_text(&value.replace(&*root, "\0"))]))))
    }

    fn configuration(&self) -> &Configuration {
        self.configuration.get_or_init(|| self.resource_roots().map(Configuration::read).unwrap_or_default())
    }

    fn resource_roots(&self) -> Option<&ClassRoots> {
        self.resource_roots.get_or_init(|| ClassRoots::open(&self.resource_paths).ok()).as_ref()
    }
}

fn digest_of_file(file: &Path, kind: AccessKind) -> u64 {
    let Ok(found) = file.metadata() else { return digest::ABSENT };
    match kind {
        AccessKind::List if found.is_dir() => {
            let entries = std::fs::read_dir(file).into_iter().flatten().flatten();
            digest_of_listing(&Vec::from_iter(entries.map(|entry| entry.file_name().to_string_lossy().into_owned())))
        }
        AccessKind::List if found.is_file() => {
            ClassRoots::open(&[file.to_owned()]).map_or(1, |jar| digest_of_listing(&jar.names()))
        }
        AccessKind::Read if found.len() > MAX_DIGESTED_BYTES => {
            let changed = found.modified().ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
            mix(&[found.len(), changed.unwrap_or_default().as_nanos() as u64])
        }
        _ => digest::of_file(file, kind),
    }
}

/// The upper half, which is never zero, leaves out the class files.
fn digest_of_listing(names: &[String]) -> u64 {
    let others = names.iter().filter(|name| !name.ends_with(".class"));
    let of_others = sum(others.map(|name| of_text(name)));
    let of_all = sum(names.iter().map(|name| of_text(name)));
    1 << 63 | of_others << 32 | of_all & 0xffff_ffff
}

/// Sixteen bits, and never the same for something as for nothing.
fn short(whole: u64) -> u64 {
    if whole == digest::ABSENT { whole } else { 1 << 16 | whole & 0xffff }
}
