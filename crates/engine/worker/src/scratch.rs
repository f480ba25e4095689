//! Scratch folders that only their user can enter, and that do not outlive us for long.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use firsthand_project::io_error;

use crate::{Result, lock, process};

pub const PREFIX: &str = "firsthand-scratch-";
/// Its owner holds a lock on it for as long as it lives.
const IN_USE: &str = "in-use";

/// What an interruption has to clear away.
static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

#[derive(Debug)]
pub struct Scratch {
    path: PathBuf,
    in_use: Option<File>,
}

impl Scratch {
    /// Also removes the folders that a killed run has left.
    pub fn new() -> Result<Self> {
        process::handle_interruptions();
        let parent = std::env::temp_dir();
        sweep(&parent);
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(PREFIX).tempdir_in(&parent).map_err(io_error("create a folder in", &parent))?;
        let path = real_path(&folder.keep());
        lock(&FOLDERS).push(path.clone());

        // It gets its name only once it is locked, or another run could take it for a leftover.
        let unnamed = path.join("new");
        let in_use = File::create(&unnamed).map_err(io_error("create", &unnamed))?;
        if in_use.try_lock().is_ok() {
            fs::rename(&unnamed, path.join(IN_USE)).map_err(io_error("rename", &unnamed))?;
        }
        Ok(Self { path, in_use: Some(in_use) })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        self.in_use = None;
        let _ = remove_tree(&self.path);
        lock(&FOLDERS).retain(|folder| *folder != self.path);
    }
}

pub fn remove_all() {
    for folder in lock(&FOLDERS).iter() {
        let _ = remove_tree(folder);
    }
}

fn sweep(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        if is_folder && entry.file_name().to_string_lossy().starts_with(PREFIX) {
            let is_abandoned = File::open(entry.path().join(IN_USE)).is_ok_and(|file| file.try_lock().is_ok());
            if is_abandoned {
                let _ = remove_tree(&entry.path());
            }
        }
    }
}

/// Also where a test has taken away a folder's permissions. Links are not followed.
pub fn remove_tree(folder: &Path) -> std::io::Result<()> {
    fs::remove_dir_all(folder).or_else(|_| {
        open_tree(folder);
        fs::remove_dir_all(folder)
    })
}

fn open_tree(folder: &Path) {
    open_folder(folder);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            open_tree(&entry.path());
        }
    }
}

/// Lets its owner list and change it.
pub fn open_folder(folder: &Path) {
    #[cfg(unix)]
    if folder
        .symlink_metadata()
        .is_ok_and(|found| found.is_dir() && std::os::unix::fs::MetadataExt::mode(&found) & 0o700 != 0o700)
    {
        let _ = fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o755));
    }
    #[cfg(not(unix))]
    let _ = folder;
}

/// Without links, as the guard compares paths. A path that does not exist stays as it is.
pub fn real_path(path: &Path) -> PathBuf {
    let Ok(real) = fs::canonicalize(path) else { return path.to_owned() };
    // Java knows nothing of the prefix that Windows adds.
    real.to_str().and_then(|text| text.strip_prefix(r"\\?\")).map_or(real.clone(), PathBuf::from)
}
