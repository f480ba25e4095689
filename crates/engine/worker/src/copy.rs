//! The scratch copies that workers run in, so that nothing they do reaches the user's files.
//!
//! A copy lies in a *mirror* of the file system, under the path of its original. The folders above it hold links to
//! their other entries, so `../data` is found, and the guard sees where a write through such a link would go. The
//! temporary folder is mirrored likewise.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Metadata, Permissions};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use firsthand_project::{io_error, lock};
use walkdir::WalkDir;

use crate::copy_plan::{Entry, Plan};
use crate::error::Result;
use crate::file_tree::{open_folder, remove_tree};

/// The copies of one project.
#[derive(Debug)]
pub struct Copies {
    plan: Mutex<Arc<Plan>>,
    /// Those that no JVM is working in.
    idle: Mutex<Vec<ScratchCopy>>,
}

#[derive(Debug)]
pub struct ScratchCopy {
    mirror: PathBuf,
    plan: Arc<Plan>,
    /// By its original, how each file looked once it was copied.
    stamps: BTreeMap<PathBuf, Stamp>,
}

#[derive(Debug, PartialEq, Eq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    permissions: Permissions,
}

/// Is handed back when it is dropped.
#[derive(Debug)]
pub struct BorrowedCopy {
    copies: Arc<Copies>,
    copy: Option<ScratchCopy>,
}

impl Copies {
    pub fn new(plan: Plan) -> Arc<Self> {
        Arc::new(Self { plan: Mutex::new(Arc::new(plan)), idle: Mutex::default() })
    }

    pub fn plan(&self) -> Arc<Plan> {
        lock(&self.plan).clone()
    }

    /// One that is as the original is. If none is idle, it is made in a `new_folder`.
    pub fn borrow(self: &Arc<Self>, new_folder: impl FnOnce() -> Result<PathBuf>) -> Result<BorrowedCopy> {
        let idle = lock(&self.idle).pop();
        let mut copy = match idle {
            Some(copy) => ScratchCopy { plan: self.plan(), ..copy },
            None => ScratchCopy { mirror: new_folder()?, plan: self.plan(), stamps: BTreeMap::new() },
        };
        copy.restore()?;
        Ok(BorrowedCopy { copies: self.clone(), copy: Some(copy) })
    }

    /// From now on, copies also hold this path of the checkout. Says whether they did not before.
    pub fn include(&self, path: &Path) -> bool {
        let mut plan = lock(&self.plan);
        let Some(wider) = plan.including(path) else { return false };
        *plan = Arc::new(wider);
        true
    }
}

impl ScratchCopy {
    pub fn mirror(&self) -> &Path {
        &self.mirror
    }

    /// Where a path is in the mirror.
    pub fn mirrored(&self, original: &Path) -> PathBuf {
        let mut path = self.mirror.clone();
        for part in original.components() {
            match part {
                Component::Prefix(drive) => {
                    path.push(drive.as_os_str().to_string_lossy().replace([':', '\\', '?'], ""))
                }
                Component::RootDir => {}
                _ => path.push(part),
            }
        }
        path
    }

    /// The copy of each file and folder that has one, by the names of its original.
    pub fn redirections(&self) -> BTreeMap<String, String> {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        self.plan.names().map(|(name, original)| (text(name), text(&self.mirrored(original)))).collect()
    }

    /// The copy of a class path entry, if it has one.
    pub fn moved(&self, path: &Path) -> PathBuf {
        let copy =
            |(name, original): (&Path, &Path)| Some(self.mirrored(&original.join(path.strip_prefix(name).ok()?)));
        self.plan.names().find_map(copy).filter(|copy| copy.exists()).unwrap_or_else(|| path.to_owned())
    }

    /// Points the paths in an option or a variable, such as Surefire's `basedir`, at the copy.
    pub fn redirect(&self, text: &str) -> String {
        let redirections = self.redirections();
        let mut redirected = String::new();
        let mut rest = text;
        while let Some(letter) = rest.chars().next() {
            let continues_name = redirected.ends_with(|last: char| last.is_alphanumeric() || "._".contains(last));
            let is_whole_name = |after: &&str| after.chars().next().is_none_or(|next| "/\\:;,= \n".contains(next));
            let found = redirections
                .iter()
                .find_map(|(name, copy)| Some((copy, rest.strip_prefix(name).filter(is_whole_name)?)));
            match found.filter(|_| !continues_name) {
                Some((copy, after)) => {
                    redirected.push_str(copy);
                    rest = after;
                }
                None => {
                    redirected.push(letter);
                    rest = &rest[letter.len_utf8()..];
                }
            }
        }
        redirected
    }

    /// In bytes.
    pub fn size(&self) -> u64 {
        let entries = WalkDir::new(&self.mirror).into_iter().flatten();
        entries.filter_map(|entry| entry.metadata().ok()).map(|file| file.len().next_multiple_of(4096)).sum()
    }

    /// Undoes whatever the last JVM did to the copy.
    fn restore(&mut self) -> Result<()> {
        let plan = self.plan.clone();
        let originals: BTreeMap<_, _> =
            plan.entries.keys().map(|original| (self.mirrored(original), original.as_path())).collect();
        let intact = self.remove_all_but_intact(&originals)?;
        // A folder comes before what is in it.
        for (path, original) in originals {
            if !intact.contains(&path) {
                self.make(&path, original, plan.entries[original])?;
            }
        }
        Ok(())
    }

    /// `originals` are those of the plan, by their paths in the mirror. Gives the paths that are left.
    fn remove_all_but_intact(&self, originals: &BTreeMap<PathBuf, &Path>) -> Result<BTreeSet<PathBuf>> {
        let mut intact = BTreeSet::new();
        let mut folders = vec![self.mirror.clone()];
        while let Some(folder) = folders.pop() {
            open_folder(&folder);
            for found in fs::read_dir(&folder).map_err(io_error("list", &folder))?.flatten() {
                let path = found.path();
                let metadata = found.metadata().map_err(io_error("read", &path))?;
                if originals.get(&path).is_some_and(|original| self.is_intact(&path, &metadata, original)) {
                    if metadata.is_dir() {
                        folders.push(path.clone());
                    }
                    intact.insert(path);
                } else if metadata.is_dir() {
                    remove_tree(&path).map_err(io_error("remove", &path))?;
                } else {
                    fs::remove_file(&path).or_else(|_| fs::remove_dir(&path)).map_err(io_error("remove", &path))?;
                }
            }
        }
        Ok(intact)
    }

    fn is_intact(&self, path: &Path, found: &Metadata, original: &Path) -> bool {
        match self.plan.entries[original] {
            Entry::Folder => found.is_dir(),
            Entry::File => found.is_file() && self.stamps.get(original) == Some(&Stamp::of(found)),
            Entry::Link => found.is_symlink() && fs::read_link(path).is_ok_and(|target| target == original),
        }
    }

    fn make(&mut self, path: &Path, original: &Path, entry: Entry) -> Result<()> {
        match entry {
            Entry::Folder => fs::create_dir_all(path).map_err(io_error("create", path))?,
            Entry::File => match fs::copy(original, path).and_then(|_| path.metadata()) {
                Ok(copied) => drop(self.stamps.insert(original.to_owned(), Stamp::of(&copied))),
                // What we cannot read, the tests could not either.
                Err(_) if fs::File::open(original).is_err() => {}
                Err(cause) => return Err(io_error("copy", original)(cause).into()),
            },
            // Windows allows links only to some users. Without them, only paths through `..` are missed.
            Entry::Link => drop(link(original, path)),
        }
        Ok(())
    }
}

#[cfg(unix)]
use std::os::unix::fs::symlink as link;

#[cfg(windows)]
fn link(original: &Path, path: &Path) -> std::io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if original.is_dir() { symlink_dir(original, path) } else { symlink_file(original, path) }
}

impl Stamp {
    fn of(file: &Metadata) -> Self {
        Self { length: file.len(), modified: file.modified().ok(), permissions: file.permissions() }
    }
}

impl BorrowedCopy {
    /// Whether newer copies hold more of the checkout.
    pub fn is_outdated(&self) -> bool {
        !Arc::ptr_eq(&self.plan, &self.copies.plan())
    }
}

impl std::ops::Deref for BorrowedCopy {
    type Target = ScratchCopy;

    fn deref(&self) -> &ScratchCopy {
        self.copy.as_ref().expect("it is taken only when it is dropped")
    }
}

impl Drop for BorrowedCopy {
    fn drop(&mut self) {
        lock(&self.copies.idle).extend(self.copy.take());
    }
}
