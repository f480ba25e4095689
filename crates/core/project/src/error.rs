//! The one error of this crate.

use std::io;
use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("{} is not a Firsthand project description ({cause}); run `firsthand prepare` and the tests again", path.display())]
    BadDescription { path: PathBuf, cause: serde_json::Error },
    #[error("{} has format version {version}, which is newer than this Firsthand; upgrade it", path.display())]
    NewerDescription { path: PathBuf, version: u32 },
    #[error(
        "the run name {0:?} cannot name a folder; use letters, digits, spaces, '-', '_' and '.', and start with no '.'"
    )]
    BadRunName(String),
    #[error(
        "cannot keep the options of the test JVM ({refusals}); to run tests again, as `mutate` does, set \
         XDG_STATE_HOME to a folder that you can write"
    )]
    NoStateFolder { refusals: String },
    #[error(
        "this machine does not have the JVM options, properties and variables of the tests in {}, which are never \
         stored with the project; run this command through the Maven or Gradle plugin, which hands them over, or \
         repeat `firsthand prepare` with --keep-recording",
        root.display()
    )]
    NoLaunch { root: PathBuf },
    #[error(
        "{} holds the data of the module in {}; give each module its own outputDirectory, or delete that folder",
        data.display(),
        owner.display()
    )]
    OtherOwner { data: PathBuf, owner: PathBuf },
    #[error("{} is damaged at line {line}; run the build's tests or its report again", path.display())]
    BadModules { path: PathBuf, line: usize },
    #[error("{} is damaged ({cause}), so tests may be missing; run the tests again", path.display())]
    BadSuite { path: PathBuf, cause: serde_json::Error },
    #[error("{} is neither a folder of class files nor a jar ({cause})", path.display())]
    BadJar { path: PathBuf, cause: zip::result::ZipError },
}

pub fn io_error(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Io { action, path: path.to_owned(), cause }
}
