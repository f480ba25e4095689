//! A scratch copy of the tests' working folder, so that nothing they do reaches the user's files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use crate::{Error, Result};
use firsthand_project::io_error;

const MAX_FILES: usize = 200_000;
const MAX_BYTES: u64 = 2 << 30;
/// No test reads these, and they can be huge.
const LEFT_OUT: [&str; 7] = [".git", ".hg", ".svn", ".gradle", ".idea", "node_modules", "firsthand"];

type Stamp = (u64, Option<SystemTime>);

#[derive(Debug)]
pub struct WorkingCopy {
    original: PathBuf,
    path: PathBuf,
    folders: BTreeSet<PathBuf>,
    /// By relative path, how each file looked once it was copied.
    files: BTreeMap<PathBuf, Option<Stamp>>,
}

impl WorkingCopy {
    /// Lists the original; [`Self::restore`] fills the copy. Links are followed, so that none leads back.
    pub fn plan(original: &Path, inside: &Path, scratch: &Path) -> Result<Self> {
        // One folder further down, so that `..` is scratch too.
        let path = inside.join("work").join(original.file_name().unwrap_or("project".as_ref()));
        let mut copy = Self { original: original.to_owned(), path, folders: BTreeSet::new(), files: BTreeMap::new() };
        let wanted = |entry: &walkdir::DirEntry| {
            let is_ours = entry.file_name() == "firsthand";
            let named = entry.depth() > 0 && LEFT_OUT.iter().any(|name| entry.file_name() == *name);
            entry.path() != scratch && !(named && (!is_ours || entry.path().join("runs").is_dir()))
        };
        let mut bytes = 0;
        for entry in WalkDir::new(original).follow_links(true).into_iter().filter_entry(wanted).flatten() {
            let relative = entry.path().strip_prefix(original).unwrap_or(entry.path()).to_owned();
            if entry.file_type().is_dir() {
                copy.folders.insert(relative);
            } else if entry.file_type().is_file() {
                bytes += entry.metadata().map_or(0, |file| file.len());
                copy.files.insert(relative, None);
            }
            if bytes > MAX_BYTES || copy.files.len() > MAX_FILES {
                let limit = if bytes > MAX_BYTES { "2 GB" } else { "200,000 files" };
                return Err(Error::TooLarge { folder: original.to_owned(), limit });
            }
        }
        Ok(copy)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Undoes whatever the last JVM did to the copy.
    pub fn restore(&mut self) -> Result<()> {
        let mut intact = BTreeSet::new();
        let mut entries = WalkDir::new(&self.path).min_depth(1).into_iter();
        while let Some(entry) = entries.next() {
            let Ok(entry) = entry else { continue };
            let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
            let relative = path.strip_prefix(&self.path).unwrap_or(path);
            let unchanged = || self.files.get(relative).copied().flatten() == entry.metadata().ok().map(stamp);
            if if is_folder { self.folders.contains(relative) } else { unchanged() } {
                intact.insert(relative.to_owned());
            } else if is_folder {
                entries.skip_current_dir();
                fs::remove_dir_all(path).map_err(io_error("remove", path))?;
            } else {
                fs::remove_file(path).map_err(io_error("remove", path))?;
            }
        }
        for folder in self.folders.difference(&intact).map(|folder| self.path.join(folder)).chain([self.path.clone()]) {
            fs::create_dir_all(&folder).map_err(io_error("create", &folder))?;
        }
        for (relative, copied) in self.files.iter_mut().filter(|(relative, _)| !intact.contains(*relative)) {
            let (from, to) = (self.original.join(relative), self.path.join(relative));
            match fs::copy(&from, &to) {
                // What we cannot read, the tests could not either.
                Err(_) if fs::File::open(&from).is_err() => {}
                result => {
                    *copied = Some(result.and_then(|_| to.metadata()).map(stamp).map_err(io_error("copy", &from))?)
                }
            }
        }
        Ok(())
    }

    /// The copy of a class path entry, if it has one.
    pub fn moved(&self, path: &Path) -> PathBuf {
        let copied = |relative: &&Path| self.folders.contains(*relative) || self.files.contains_key(*relative);
        path.strip_prefix(&self.original).ok().filter(copied).map_or_else(|| path.to_owned(), |it| self.path.join(it))
    }

    /// Points the paths in an option or a variable, such as Surefire's `basedir`, at the copy.
    pub fn redirect(&self, text: &str) -> String {
        let (original, copy) = (self.original.to_string_lossy(), self.path.to_string_lossy());
        let mut pieces = text.split(&*original);
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |text, rest| {
            let is_whole_name = rest.chars().next().is_none_or(|next| "/\\:;,=".contains(next));
            text + if is_whole_name { &copy } else { &original } + rest
        })
    }
}

fn stamp(file: Metadata) -> Stamp {
    (file.len(), file.modified().ok())
}
