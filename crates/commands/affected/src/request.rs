//! What a build says of a run of tests before it starts.

use std::fmt;
use std::path::{Path, PathBuf};

use firsthand_project::Project;
use firsthand_project::suite::Mode;

/// Whether the build's standing patterns take a top-level class, by its binary name.
pub type Takes<'t> = &'t dyn Fn(&str) -> bool;

#[derive(Debug)]
pub struct Request<'r> {
    pub data: &'r Path,
    pub run: &'r str,
    pub project: &'r Project,
    pub mode: Mode,
    /// Folders that may hold an earlier recording.
    pub history: &'r [PathBuf],
    /// Run folders to which the build has moved earlier recordings.
    pub set_aside: &'r [PathBuf],
    pub filter: Filter<'r>,
}

/// Which tests the build runs when the user does not limit them.
#[derive(Default)]
pub struct Filter<'f> {
    /// Its includes, excludes and tags as any stable text. When that changes, all tests run. With `None` it is taken to
    /// be that of the recording.
    pub description: Option<String>,
    /// It keeps the classes of other runs from being due.
    pub takes: Option<Takes<'f>>,
    /// The properties and framework settings by which the user has chosen other tags for this one run.
    pub limiting_settings: Vec<String>,
}

impl Filter<'_> {
    pub(crate) fn takes(&self, class: &str) -> bool {
        class.is_empty() || self.takes.is_none_or(|takes| takes(class))
    }
}

impl fmt::Debug for Filter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Filter").field("limiting_settings", &self.limiting_settings).finish_non_exhaustive()
    }
}
