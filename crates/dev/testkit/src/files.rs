//! Folders, copies and the cache on disk.

use std::fmt::Display;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, io};

use tempfile::TempDir;

/// The root of this checkout.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(3).expect("this crate lies three folders below the root")
}

/// Cargo's target folder for the running test or task.
pub fn target() -> PathBuf {
    profile_folder().parent().expect("a profile lies in a target folder").to_owned()
}

pub(crate) fn profile_folder() -> PathBuf {
    let mut folder = env::current_exe().expect("the running program has a path");
    folder.pop();
    if folder.ends_with("deps") || folder.ends_with("examples") {
        folder.pop();
    }
    folder
}

/// Where downloads and slow results are kept between runs: `firsthand` in the user's cache folder.
pub fn cache() -> PathBuf {
    let base = env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    base.or_else(|| Some(env::home_dir()?.join(".cache"))).expect("set HOME or XDG_CACHE_HOME").join("firsthand")
}

/// A new empty folder under `target/tmp`, removed when dropped.
pub fn scratch() -> TempDir {
    let parent = target().join("tmp");
    create_folder(&parent);
    checked(tempfile::Builder::new().prefix("scratch-").tempdir_in(&parent), "create a folder in", &parent)
}

/// A new empty folder that lies in no checkout, not even in this one. It is removed when dropped.
pub fn outside() -> TempDir {
    checked(tempfile::Builder::new().prefix("outside-").tempdir(), "create a folder in", &env::temp_dir())
}

/// All that could be changed of a file or folder.
#[derive(Debug, PartialEq, Eq)]
pub struct FileState {
    pub path: PathBuf,
    pub permissions: fs::Permissions,
    /// Of a file. That of a folder changes with any temporary file.
    pub modified: Option<SystemTime>,
    pub contents: Option<String>,
}

/// The state of everything below `folder`, to compare with a later one.
pub fn snapshot(folder: &Path) -> Vec<FileState> {
    let mut states = Vec::new();
    for entry in checked(fs::read_dir(folder), "list", folder) {
        let path = checked(entry, "list", folder).path();
        let metadata = checked(fs::symlink_metadata(&path), "examine", &path);
        if metadata.is_dir() {
            states.extend(snapshot(&path));
        }
        let modified = metadata.modified().ok().filter(|_| metadata.is_file());
        let contents = metadata.is_file().then(|| fingerprint(checked(fs::read(&path), "read", &path)));
        states.push(FileState { path, permissions: metadata.permissions(), modified, contents });
    }
    states.sort_by(|one, other| one.path.cmp(&other.path));
    states
}

/// The folder `kind/name` of the cache, filled by `fill` the first time. Safe across threads and processes; a `fill`
/// that panics or is killed leaves nothing that a later call would trust.
pub fn cached(kind: &str, name: &str, fill: impl FnOnce(&Path)) -> PathBuf {
    let folder = cache().join(kind).join(name);
    let complete = folder.join(".complete");
    if !complete.exists() {
        let _lock = lock(&format!("{kind}-{name}"));
        if !complete.exists() {
            remove_folder(&folder);
            create_folder(&folder);
            fill(&folder);
            write(&complete, "");
        }
    }
    folder
}

/// A short name for a cache entry that depends on `inputs`.
pub fn fingerprint(inputs: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    inputs.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// Waits for a lock shared by all of the user's processes, and holds it until the result is dropped.
pub fn lock(name: &str) -> File {
    let folder = cache().join("locks");
    create_folder(&folder);
    let path = folder.join(name);
    let file = checked(File::create(&path), "create", &path);
    checked(file.lock(), "lock", &path);
    file
}

/// Every file below `folder`, sorted; none if it does not exist.
pub fn walk(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut pending = Vec::from_iter(folder.is_dir().then(|| folder.to_owned()));
    while let Some(next) = pending.pop() {
        for entry in checked(fs::read_dir(&next), "list", &next) {
            let path = checked(entry, "list", &next).path();
            if path.is_dir() { pending.push(path) } else { found.push(path) }
        }
    }
    found.sort();
    found
}

/// The files below `folder` whose names end in `.extension`, sorted.
pub fn with_extension(folder: &Path, extension: &str) -> Vec<PathBuf> {
    walk(folder).into_iter().filter(|file| file.extension().is_some_and(|found| found == extension)).collect()
}

/// Copies the files below `from` that `keep` accepts, given their relative paths, into `to`.
pub fn copy_tree(from: &Path, to: &Path, keep: impl Fn(&Path) -> bool) {
    for file in walk(from) {
        let relative = file.strip_prefix(from).expect("the walk stays below its root");
        if keep(relative) {
            let copy = to.join(relative);
            create_folder(copy.parent().expect("a file has a folder"));
            checked(fs::copy(&file, copy), "copy", &file);
        }
    }
}

/// Reads a text file, replacing what is not UTF-8.
pub fn read(file: &Path) -> String {
    String::from_utf8_lossy(&checked(fs::read(file), "read", file)).into_owned()
}

/// Reads a JSON file.
pub fn read_json(file: &Path) -> serde_json::Value {
    checked(serde_json::from_str(&read(file)), "parse", file)
}

/// Writes a file, and the folders that lead to it.
pub fn write(file: &Path, contents: impl AsRef<[u8]>) {
    create_folder(file.parent().expect("a file has a folder"));
    checked(fs::write(file, contents), "write", file);
}

/// Creates a folder and those that lead to it.
pub fn create_folder(folder: &Path) {
    checked(fs::create_dir_all(folder), "create", folder);
}

/// Removes a folder with all that is in it, if it exists.
pub fn remove_folder(folder: &Path) {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        result => checked(result, "remove", folder),
    }
}

#[track_caller]
pub(crate) fn checked<T>(result: Result<T, impl Display>, verb: &str, path: &Path) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("cannot {verb} {}: {error}", path.display()),
    }
}
