//! The files that this JVM has used so far, and those that it made itself.

use std::path::{Path, PathBuf};

use firsthand_project::digest::ABSENT;
use firsthand_project::paths::{absolute, real_path};
use firsthand_rundata::{AccessKind, Input};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::slots::Slot;

/// A file that is replaced more often than this keeps its version, which only ties more tests together.
const MAX_VERSION: u32 = 1000;

#[derive(Debug, Default)]
pub struct KnownFiles {
    /// As they were when first used.
    pub inputs: FxHashMap<FileUse, Input>,
    /// The inputs that did not exist.
    pub absent: FxHashMap<Slot, FileUse>,
    /// Whether a symbolic link was made, through which an own folder may lead to other files.
    pub has_links: bool,
    /// What was made, replaced or deleted. A folder stands for all that is in it.
    own: FxHashSet<PathBuf>,
    /// For each file that a test has written, by its real path: how often it has lost its content since.
    versions: FxHashMap<PathBuf, u32>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct FileUse {
    pub kind: AccessKind,
    /// Absolute.
    pub path: PathBuf,
}

impl KnownFiles {
    /// The file that an absolute path leads to, unless that is the JVM's own.
    pub fn unless_own(&self, kind: AccessKind, path: PathBuf) -> Option<PathBuf> {
        let target = if self.has_links && self.is_own(&path) { real_path(&path) } else { path };
        let may_be_restored = || kind == AccessKind::Read && self.was_read_as_found(&target);
        (!self.is_own(&target) || may_be_restored()).then_some(target)
    }

    /// A test that saves a file before it overwrites it may put it back for the later ones.
    fn was_read_as_found(&self, path: &Path) -> bool {
        let read = FileUse { kind: AccessKind::Read, path: path.to_owned() };
        self.inputs.get(&read).is_some_and(|input| input.digest != ABSENT)
    }

    pub fn is_own(&self, path: &Path) -> bool {
        path.ancestors().any(|ancestor| self.own.contains(ancestor))
    }

    /// It is about to be made, unless it is there already.
    pub fn note_created(&mut self, path: &Path) {
        if !path.exists() {
            self.note_own(path);
        }
    }

    /// It is about to lose its content, unless it is a folder.
    pub fn note_replaced(&mut self, path: &Path) {
        if !path.is_dir() {
            self.note_own(path);
        }
    }

    /// It is about to go, if it is a file that is there.
    pub fn note_deleted(&mut self, path: &Path) {
        if path.is_file() {
            self.note_own(path);
        }
    }

    /// Gives the version of a real path.
    pub fn note_written(&mut self, path: &Path) -> u32 {
        *self.versions.entry(path.to_owned()).or_default()
    }

    /// What a test has written at a real path, which may be a whole folder that it moved there, and its version.
    pub fn written_at<'p>(&self, path: &'p Path) -> Option<(&'p Path, u32)> {
        path.ancestors().find_map(|written| Some((written, *self.versions.get(written)?)))
    }

    fn note_own(&mut self, path: &Path) {
        if let Some(version) = self.versions.get_mut(&real_path(path)) {
            *version = MAX_VERSION.min(*version + 1);
        }
        let Some(path) = absolute(path).ok().filter(|path| !self.is_own(path)) else { return };
        // Code often goes on with the canonical path.
        let real = path.parent().zip(path.file_name()).map(|(folder, name)| real_path(folder).join(name));
        self.own.extend(real);
        self.own.insert(path);
    }
}
