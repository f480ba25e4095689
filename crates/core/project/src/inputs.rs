//! The files, resources and variables that tests read: how they are stored, and whether they have changed since.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use firsthand_rundata::{AccessKind, Input};
use rustc_hash::FxHashSet;
use wildmatch::WildMatch;

use crate::description::{portable, resolve};
use crate::digest::{self, mix, of_text, sum};
use crate::listed_variables::{self, ListedVariables};
use crate::paths::{real_path, relative};
use crate::{ClassRoots, Project, Secrets, private_digest};

/// A larger file is told by its size and time, since a test may read only a little of it.
const MAX_DIGESTED_BYTES: u64 = 256 << 20;
/// No private digest has this bit.
const IS_LISTING: u64 = 1 << 63;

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
    /// Whether each of those is a folder that the class path has as it is.
    has_only_folders: bool,
    resource_roots: OnceLock<Option<ClassRoots>>,
    resource_names: OnceLock<FxHashSet<String>>,
    starts_of_libraries: Vec<String>,
    listed_variables: OnceLock<ListedVariables>,
}

impl Inputs {
    pub fn of(project: &Project) -> Self {
        let text = |text: OsString| text.to_string_lossy().into_owned();
        let mut variables = BTreeMap::from_iter(std::env::vars_os().map(|(name, value)| (text(name), text(value))));
        variables.retain(|name, _| !project.launch.unset_env.contains(name));
        variables.extend(project.launch.env.clone());
        let folders = Vec::from_iter(project.classpath.iter().chain(&project.module_path).filter(|path| path.is_dir()));
        let own = || project.test_classes.iter().chain(&project.classes);
        Self {
            root: project.root.clone(),
            real_root: real_path(&project.root),
            secrets: Secrets::of(&project.launch),
            variables,
            has_only_folders: own().all(|path| folders.contains(&path)),
            resource_paths: own().chain(folders).cloned().collect(),
            resource_roots: OnceLock::new(),
            resource_names: OnceLock::new(),
            starts_of_libraries: listed_variables::starts_of_libraries(project),
            listed_variables: OnceLock::new(),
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
        self.input(kind, self.target_of(path, moves_with_root))
    }

    /// How the path of a [`Self::file`] is stored.
    pub fn target_of(&self, path: &Path, moves_with_root: bool) -> String {
        let inside = path.strip_prefix(&self.root).or_else(|_| path.strip_prefix(&self.real_root)).ok();
        match inside {
            // The name of a file that is there lies in the project anyway.
            Some(inside) if path.exists() => portable(inside).to_string_lossy().into_owned(),
            Some(inside) => self.secrets.mask(&relative(inside, &self.root)),
            None => {
                let from_root = pathdiff::diff_paths(path, &self.real_root).filter(|_| moves_with_root);
                self.secrets.mask(&relative(from_root.as_deref().unwrap_or(path), &self.root))
            }
        }
    }

    /// A variable, resource or bundle.
    pub fn named(&self, kind: AccessKind, name: &str) -> Input {
        let is_in_project = || self.digest_of_resource(kind, name) != digest::ABSENT;
        let is_plain = kind == AccessKind::Variable || !self.secrets.occur_in(name) || is_in_project();
        self.input(kind, if is_plain { name.to_owned() } else { self.secrets.mask(name) })
    }

    /// For a resource that is there, by its presence alone. `None` if it may be read from a jar, and so unseen.
    pub fn lookup(&self, name: &str) -> Option<Input> {
        let input = self.has_only_folders.then(|| self.input(AccessKind::Lookup, name.to_owned()))?;
        (input.digest != digest::ABSENT).then_some(input)
    }

    /// What belongs in [`Input::left`] once the tests have made the file.
    pub fn left(&self, input: &Input) -> u64 {
        self.digest(AccessKind::Read, &input.target)
    }

    pub fn is_unchanged(&self, input: &Input) -> bool {
        let is_private = is_private(input.kind, &input.target);
        let is_same = |old: u64, new: u64| if is_private { private_digest::is_same(old, new) } else { old == new };
        is_same(input.digest, self.digest(input.kind, &input.target))
            || input.left.is_some_and(|left| is_same(left, self.left(input)))
    }

    /// Also true of a listing in which only class files have come or gone.
    pub fn is_unchanged_but_for_classes(&self, input: &Input) -> bool {
        let has_halves = input.kind == AccessKind::List && input.digest & IS_LISTING != 0;
        self.is_unchanged(input) || has_halves && self.digest(input.kind, &input.target) >> 32 == input.digest >> 32
    }

    fn input(&self, kind: AccessKind, target: String) -> Input {
        Input { kind, digest: self.digest(kind, &target), target, left: None, library: None }
    }

    fn digest(&self, kind: AccessKind, target: &str) -> u64 {
        let plain = self.secrets.unmask(target);
        let of_file = || digest_of_file(&resolve(&self.real_root, plain.as_ref()), kind);
        let whole = match (kind, target.contains("${")) {
            (AccessKind::Variable, _) => self.digest_of_variables(target),
            (AccessKind::Lookup, _) => self.digest_of_places(target),
            (AccessKind::Resource | AccessKind::Bundle, false) => self.digest_of_resource(kind, target),
            (AccessKind::Resource | AccessKind::Bundle, true) => {
                let by_name = [target, &plain].map(|name| self.digest_of_resource(kind, name));
                sum(by_name.into_iter().chain([self.digest_of_names_like(kind, target)]))
            }
            (_, false) => of_file(),
            // With another value in it, or none, the name is that of another file, which says nothing about the first.
            (_, true) => mix(&[of_file(), of_text(&plain)]),
        };
        if is_private(kind, target) { private_digest::of(whole) } else { whole }
    }

    /// Of the folders that have a resource, by their paths from the root.
    fn digest_of_places(&self, name: &str) -> u64 {
        let having = self.resource_paths.iter().filter(|folder| folder.join(name.trim_start_matches('/')).exists());
        sum(having.map(|folder| of_text(&relative(folder, &self.root))))
    }

    fn digest_of_resource(&self, kind: AccessKind, name: &str) -> u64 {
        match self.resource_roots() {
            Some(roots) if kind == AccessKind::Bundle => roots.digest_of_bundle(name),
            Some(roots) => roots.digest_of_resource(name).unwrap_or(digest::ABSENT),
            None => digest::ABSENT,
        }
    }

    /// Only the name of a resource that is not there is masked, and mostly it has a value by chance, such as a branch's
    /// name. Whatever that value is by now, the resource cannot appear without a new name that fits around the masks.
    fn digest_of_names_like(&self, kind: AccessKind, masked: &str) -> u64 {
        let mut pieces = masked.trim_matches('/').split("${");
        let mut pattern = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            pattern.extend(["*", piece.split_once('}').map_or("", |(_, rest)| rest)]);
        }
        if kind == AccessKind::Bundle {
            pattern.push('*');
        }
        let pattern = WildMatch::new(&pattern);
        let fits = |name: &&String| name.ends_with(".class") == masked.ends_with(".class") && pattern.matches(name);
        let names =
            self.resource_names.get_or_init(|| self.resource_roots().map(ClassRoots::all_names).unwrap_or_default());
        sum(names.iter().filter(fits).map(|name| of_text(name)))
    }

    fn digest_of_variables(&self, target: &str) -> u64 {
        let is_meant = |name: &str| match target.strip_suffix('*') {
            Some(start) => self.listed_variables().counts(name, start),
            None => name == target || (cfg!(windows) && name.eq_ignore_ascii_case(target)),
        };
        let root = self.root.to_string_lossy();
        let meant = self.variables.iter().filter(|(name, _)| is_meant(name));
        sum(meant.map(|(name, value)| mix(&[of_text(name), of_text(&value.replace(&*root, "\0"))])))
    }

    fn listed_variables(&self) -> &ListedVariables {
        let read = || ListedVariables::new(self.resource_roots(), self.starts_of_libraries.clone());
        self.listed_variables.get_or_init(read)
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
    IS_LISTING | of_others << 32 | of_all & 0xffff_ffff
}

/// Whether an input may be secret: a variable, or what is masked, hidden or outside the project.
fn is_private(kind: AccessKind, target: &str) -> bool {
    let is_hidden = target.split('/').any(|name| name.starts_with('.'));
    kind == AccessKind::Variable || target.contains("${") || is_hidden || !Path::new(target).is_relative()
}
