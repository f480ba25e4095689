//! Where the files of a release go.

use std::path::PathBuf;

use firsthand_testkit::files;

/// Holds a folder for each platform, as the plugins' jars do.
pub fn natives() -> PathBuf {
    files::target().join("dist/natives")
}

pub fn repository() -> PathBuf {
    files::target().join("dist/repository")
}

pub fn central_bundle() -> PathBuf {
    files::target().join("dist/central-bundle.zip")
}
