//! Scratch folders that only their user can enter, and that do not outlive us for long.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use firsthand_project::paths::real_path;
use firsthand_project::{io_error, lock};

use crate::error::Result;
use crate::file_tree::remove_tree;
use crate::interruption::{self, SCRATCH_FOLDERS};

pub const PREFIX: &str = "firsthand-scratch-";
/// Its owner holds a lock on it for as long as it lives.
const IN_USE: &str = "in-use";

#[derive(Debug)]
pub struct Scratch {
    path: PathBuf,
    in_use: Option<File>,
}

impl Scratch {
    /// Also removes the folders that a killed run has left.
    pub fn new() -> Result<Self> {
        interruption::install_handler();
        let parent = std::env::temp_dir();
        remove_abandoned(&parent);
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(PREFIX).tempdir_in(&parent).map_err(io_error("create a folder in", &parent))?;
        let path = real_path(&folder.keep());
        lock(&SCRATCH_FOLDERS).push(path.clone());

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
        lock(&SCRATCH_FOLDERS).retain(|folder| *folder != self.path);
    }
}

fn remove_abandoned(parent: &Path) {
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
