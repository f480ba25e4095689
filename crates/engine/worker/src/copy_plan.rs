//! What a scratch copy holds: the tests' module, and any other part of the checkout that they write to.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use firsthand_project::paths::real_path;
use firsthand_project::{FORK_NUMBER, Project};
use walkdir::{DirEntry, WalkDir};

use crate::error::{Error, Result};
use crate::scratch;

const MAX_FILES: usize = 200_000;
const MAX_BYTES: u64 = 2 << 30;
/// Of one folder.
const MAX_LINKS: usize = 2_000;
/// So many folders above the checkout are mirrored with their entries.
const LEVELS_ABOVE: usize = 2;
const VERSION_CONTROL: [&str; 3] = [".git", ".hg", ".svn"];
/// Tests seldom write to these, and they can be huge.
const LINKED: [&str; 6] = [".git", ".hg", ".svn", ".gradle", ".idea", "node_modules"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    Folder,
    File,
    /// It leads to the original.
    Link,
}

/// All paths are absolute and real.
#[derive(Debug, Clone)]
pub struct Plan {
    /// By their originals.
    pub entries: BTreeMap<PathBuf, Entry>,
    /// The folders that no worker may write to.
    pub checkout: Vec<PathBuf>,
    pub temporary: PathBuf,
    /// The files and folders that are copied, by each name that the build may have for them.
    copied: BTreeMap<PathBuf, PathBuf>,
    /// The project's root as the build names it, and as it really is.
    named_root: PathBuf,
    real_root: PathBuf,
    bytes: u64,
}

impl Plan {
    pub fn of(project: &Project) -> Result<Self> {
        let named = module_folder(project);
        let module = real_path(&named);
        let root = real_path(&project.root);
        let mut plan = Self {
            entries: BTreeMap::new(),
            checkout: vec![checkout_around(&root).to_owned(), module.clone()],
            temporary: real_path(&std::env::temp_dir()),
            copied: BTreeMap::from([(named, module.clone())]),
            named_root: project.root.clone(),
            real_root: root,
            bytes: 0,
        };
        plan.mirror(&plan.temporary.clone(), 0);
        plan.copy(&module)?;
        Ok(plan)
    }

    /// Each name of something that is copied, and its real path.
    pub fn names(&self) -> impl Iterator<Item = (&Path, &Path)> {
        self.copied.iter().map(|(name, real)| (name.as_path(), real.as_path()))
    }

    /// `None` if the path is copied already, or would make the copy too large.
    pub fn including(&self, path: &Path) -> Option<Self> {
        let is_mirrored = |place: &Path| self.entries.get(place) == Some(&Entry::Folder);
        let outermost = path.ancestors().take_while(|place| !is_mirrored(place)).last()?;
        let is_linked = self.entries.get(outermost) == Some(&Entry::Link);
        if !is_linked && self.copied.values().any(|copied| outermost.starts_with(copied)) {
            return None;
        }
        let mut wider = self.clone();
        wider.entries.remove(outermost);
        wider.copy(outermost).ok().map(|()| wider)
    }

    /// Links are followed, so that none leads back.
    fn copy(&mut self, original: &Path) -> Result<()> {
        if let Ok(inside) = original.strip_prefix(&self.real_root) {
            // Collecting drops the separator that an empty `inside` adds.
            let name = self.named_root.join(inside).components().collect();
            self.copied.insert(name, original.to_owned());
        }
        self.copied.insert(original.to_owned(), original.to_owned());
        let levels = original.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.checkout[0])).count();
        if let Some(parent) = original.parent() {
            self.mirror(parent, levels + LEVELS_ABOVE - 1);
        }
        self.entries.remove(original);

        let mut walk = WalkDir::new(original).follow_links(true).into_iter();
        while let Some(found) = walk.next() {
            let Ok(found) = found else { continue };
            let is_folder = found.file_type().is_dir();
            let is_linked = found.depth() > 0 && is_folder && LINKED.iter().any(|name| found.file_name() == *name);
            if is_folder && (is_linked || is_ours(&found)) {
                walk.skip_current_dir();
                if is_linked {
                    self.entries.insert(found.into_path(), Entry::Link);
                }
            } else if is_folder {
                self.entries.insert(found.into_path(), Entry::Folder);
            } else if found.file_type().is_file() {
                self.bytes += found.metadata().map_or(0, |file| file.len());
                self.entries.insert(found.into_path(), Entry::File);
            }
            if self.bytes > MAX_BYTES || self.entries.len() > MAX_FILES {
                let limit = if self.bytes > MAX_BYTES { "2 GB" } else { "200,000 files" };
                return Err(Error::TooLarge { folder: original.to_owned(), limit });
            }
        }
        Ok(())
    }

    /// Adds a folder and those above it. It and the next `levels` get links to their entries.
    fn mirror(&mut self, folder: &Path, levels: usize) {
        for (level, place) in folder.ancestors().enumerate() {
            self.entries.insert(place.to_owned(), Entry::Folder);
            if level > levels {
                continue;
            }
            let entries = fs::read_dir(place).into_iter().flatten().flatten().take(MAX_LINKS);
            for entry in entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with(scratch::PREFIX)) {
                self.entries.entry(entry.path()).or_insert(Entry::Link);
            }
        }
    }
}

/// A scratch folder, a data folder, or the unpacked native files.
fn is_ours(folder: &DirEntry) -> bool {
    let name = folder.file_name().to_string_lossy();
    name.starts_with(scratch::PREFIX)
        || name == "firsthand-natives"
        || (name == "firsthand" && folder.path().join("runs").is_dir())
}

/// The working folder, or the module around it, whose files tests reach through `basedir`.
fn module_folder(project: &Project) -> PathBuf {
    let working = project.working_dir.as_deref().unwrap_or(&project.root);
    let is_shared = |folder: &&Path| !folder.to_string_lossy().contains(FORK_NUMBER);
    let working = working.ancestors().find(is_shared).unwrap_or(working);
    let holds_tests = |folder: &&Path| project.test_sources.first().is_none_or(|sources| sources.starts_with(folder));
    working
        .ancestors()
        .find(holds_tests)
        .filter(|folder| folder.starts_with(&project.root))
        .unwrap_or(working)
        .to_owned()
}

/// The working tree that a project lies in. A home that is under version control is none.
fn checkout_around(root: &Path) -> &Path {
    let home = std::env::home_dir().map(|home| real_path(&home));
    let is_below_home = |folder: &&Path| home.as_ref().is_none_or(|home| !home.starts_with(folder));
    let is_tree = |folder: &&Path| VERSION_CONTROL.iter().any(|name| folder.join(name).exists());
    root.ancestors().take_while(is_below_home).find(is_tree).unwrap_or(root)
}
