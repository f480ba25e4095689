//! The user's own state folder, which keeps each run's [`Launch`] and the key of digests out of the project.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Error, Launch, Result};

const FORMAT_VERSION: u32 = 1;
const KEY_FILE: &str = "key";
const MAX_AGE: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// One file of the state folder.
#[derive(Debug, Serialize, Deserialize)]
struct Entry {
    format: u32,
    /// A hash of the `project.json` that this belongs to, since that file may be replaced by another machine's.
    description: u64,
    root: PathBuf,
    launch: Launch,
}

/// What a launch is kept and found by.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Key<'k> {
    /// From [`name_for`].
    pub name: u64,
    /// The bytes of the run's `project.json`.
    pub description: &'k [u8],
    pub root: &'k Path,
}

/// A run folder always gets the same name, so a new launch replaces the one before.
pub(crate) fn name_for(run_folder: &Path) -> u64 {
    xxh3_64(run_folder.as_os_str().as_encoded_bytes())
}

pub(crate) fn keep(key: Key<'_>, launch: &Launch) -> Result<()> {
    let entry = Entry {
        format: FORMAT_VERSION,
        description: xxh3_64(key.description),
        root: key.root.to_owned(),
        launch: launch.clone(),
    };
    let folders = folders_for(key.root);
    for folder in &folders {
        let _ = fs::remove_file(folder.join(file_name(key)));
        sweep(folder);
    }

    let mut refusals = Vec::new();
    for folder in &folders {
        match write(folder, &file_name(key), &entry) {
            Ok(()) => return Ok(()),
            Err(cause) => refusals.push(format!("{}: {cause}", folder.display())),
        }
    }
    Err(Error::NoStateFolder { refusals: refusals.join("; ") })
}

/// `None` if this machine has no launch that fits. A damaged one counts as none, since the build can make it again.
pub(crate) fn find(key: Key<'_>) -> Option<Launch> {
    folders().iter().find_map(|folder| find_in(folder, key))
}

fn find_in(folder: &Path, key: Key<'_>) -> Option<Launch> {
    require_private(folder).ok()?;
    let bytes = fs::read(folder.join(file_name(key))).ok()?;
    let entry: Entry = serde_json::from_slice(&bytes).ok()?;
    if entry.format != FORMAT_VERSION || entry.description != xxh3_64(key.description) {
        return None;
    }
    // In a copy of the checkout, such a launch would lead the tests to the files of the original.
    let has_moved = fs::canonicalize(&entry.root).ok() != fs::canonicalize(key.root).ok();
    let old_root = entry.root.to_string_lossy();
    if has_moved && entry.launch.values().any(|value| value.contains(&*old_root)) {
        return None;
    }
    Some(entry.launch)
}

/// The key of [`crate::private_digest`].
pub(crate) fn find_key() -> Option<Vec<u8>> {
    let private = folders().into_iter().filter(|folder| require_private(folder).is_ok());
    private.filter_map(|folder| fs::read(folder.join(KEY_FILE)).ok()).find(|key| !key.is_empty())
}

/// Beside the launches of a project at `root`. Of builds that do so at once, the first wins.
pub(crate) fn make_key(root: &Path) {
    let mut key = [0; 16];
    if getrandom::fill(&mut key).is_err() {
        return;
    }
    for folder in folders_for(root) {
        if let Ok(draft) = draft_in(&folder, &key) {
            let _ = draft.persist_noclobber(folder.join(KEY_FILE));
            return;
        }
    }
}

fn file_name(key: Key<'_>) -> String {
    format!("{:016x}.json", key.name)
}

/// The best first. The temporary folder serves a user without a home, as in many containers.
fn folders() -> Vec<PathBuf> {
    let mut folders = Vec::new();
    if let Ok(base) = etcetera::choose_base_strategy() {
        // Windows has no state folder. Its cache folder is the one that does not roam to other machines.
        let state = base.state_dir().unwrap_or_else(|| base.cache_dir());
        folders.push(state.join("firsthand").join("launches"));
    }
    folders.push(std::env::temp_dir().join(temporary_name()));
    folders
}

/// Some CI jobs put the home folder inside the checkout, to have it cached. That one then comes last.
fn folders_for(root: &Path) -> Vec<PathBuf> {
    let mut folders = folders();
    folders.sort_by_key(|folder| folder.starts_with(root));
    folders
}

fn write(folder: &Path, name: &str, entry: &Entry) -> io::Result<()> {
    draft_in(folder, &serde_json::to_vec(entry)?)?.persist(folder.join(name))?;
    Ok(())
}

fn draft_in(folder: &Path, content: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    create_private(folder)?;
    require_private(folder)?;
    // A temporary file is made with mode 0600, and no reader sees it half written.
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(content)?;
    Ok(file)
}

/// Removes the launches of runs that have not been prepared for long.
fn sweep(folder: &Path) {
    if require_private(folder).is_err() {
        return;
    }
    for file in fs::read_dir(folder).into_iter().flatten().flatten().filter(|file| file.file_name() != KEY_FILE) {
        let written = file.metadata().and_then(|metadata| metadata.modified());
        if written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > MAX_AGE)) {
            let _ = fs::remove_file(file.path());
        }
    }
}

#[cfg(unix)]
fn temporary_name() -> String {
    format!(".firsthand-launches-{}", rustix::process::geteuid().as_raw())
}

#[cfg(unix)]
fn create_private(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::DirBuilderExt;
    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// Whoever can write a launch can run code as the user, and anyone can make a folder in the temporary one.
#[cfg(unix)]
fn require_private(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::MetadataExt;
    let metadata = fs::symlink_metadata(folder)?;
    let is_ours = metadata.is_dir() && metadata.uid() == rustix::process::geteuid().as_raw();
    if is_ours && metadata.mode() & 0o077 == 0 {
        return Ok(());
    }
    Err(io::Error::other("it is not a folder of this user with mode 0700"))
}

/// On Windows, both folders lie in the user's profile, which others cannot read.
#[cfg(not(unix))]
fn temporary_name() -> String {
    ".firsthand-launches".to_owned()
}

#[cfg(not(unix))]
fn create_private(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}

#[cfg(not(unix))]
fn require_private(folder: &Path) -> io::Result<()> {
    fs::metadata(folder).map(drop)
}
