//! The folder of an HTML report, which may hold anything else too. A file is ours only if it starts with our mark.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use firsthand_html::{FILES, FRONT_PAGE, MARK_LENGTH, is_ours};
use firsthand_project::lock;
use firsthand_project::paths::shown;
use firsthand_worker::{Error, Result};
use rayon::prelude::*;

use crate::output;

#[derive(Debug)]
pub struct HtmlFolder<'p> {
    path: &'p Path,
    /// The files of an earlier report that have not been written again.
    stale: Mutex<HashSet<PathBuf>>,
}

impl<'p> HtmlFolder<'p> {
    pub fn open(path: &'p Path) -> Result<Self> {
        if output::is_stdout(path) || path.is_file() {
            return Err(Error::Input(format!("--html {} is no folder; name one, or a new one", path.display())));
        }
        let page = path.join(FRONT_PAGE);
        if page.symlink_metadata().is_ok() && !has_mark(&page) {
            return Err(foreign(&page));
        }
        let files = path.join(FILES);
        fs::create_dir_all(&files).map_err(Error::io("create", &files))?;
        let listed = fs::read_dir(&files).map_err(Error::io("create", &files))?;
        let earlier: Vec<_> = listed.flatten().map(|entry| entry.path()).chain([page]).collect();
        Ok(Self { path, stale: Mutex::new(earlier.into_par_iter().filter(|file| has_mark(file)).collect()) })
    }

    /// `name` is relative to the folder.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let file = self.path.join(name);
        // Truncating makes some file systems flush at once, which takes far longer than a new file does.
        if lock(&self.stale).remove(&file) {
            remove(&file)?;
        }
        let mut new = match File::create_new(&file) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => return Err(foreign(&file)),
            created => created.map_err(Error::io("write", &file))?,
        };
        let written = new.write_all(bytes);
        if written.is_err() {
            // A file that the disk had no room for would lack the mark, and stand in the next report's way.
            let _ = fs::remove_file(&file);
        }
        written.map_err(Error::io("write", &file))
    }

    pub fn remove_stale(&self) -> Result<()> {
        lock(&self.stale).iter().try_for_each(|file| remove(file))
    }
}

/// A link is never ours.
fn has_mark(file: &Path) -> bool {
    let mut start = Vec::new();
    file.symlink_metadata().is_ok_and(|metadata| metadata.is_file())
        && File::open(file).and_then(|opened| opened.take(MARK_LENGTH).read_to_end(&mut start)).is_ok()
        && is_ours(&file.file_name().unwrap_or_default().to_string_lossy(), &start)
}

fn remove(file: &Path) -> Result<()> {
    match fs::remove_file(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.map_err(Error::io("remove", file)),
    }
}

fn foreign(file: &Path) -> Error {
    let file = shown(file);
    Error::Input(format!(
        "not overwriting {file}, which Firsthand did not write; remove it, or give --html another folder"
    ))
}
