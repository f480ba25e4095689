//! What a selection is made from.

use std::fmt;

use firsthand_classfile::ClassName;
use firsthand_rundata::{Input, Run};

use crate::Everything;

/// A recording, and all that is different today.
#[derive(Clone)]
pub struct Changes<'a> {
    /// The class files that the runs were recorded or carried with.
    pub old: Classes<'a>,
    pub new: Classes<'a>,
    /// One for each JVM of one run of tests, carried and fresh.
    pub runs: &'a [Run],
    /// Whether a file, listing, resource or variable is no longer as it was. It is asked once for each.
    pub has_changed: &'a (dyn Fn(&Input) -> bool + Sync),
    /// Whether a listing that has changed differs in more than class files.
    pub has_changed_apart_from_classes: &'a (dyn Fn(&Input) -> bool + Sync),
    pub everything: Option<Everything>,
    /// Test classes that must run in any case.
    pub due: &'a [ClassName],
}

/// The bytes of class files, in the order of the class path.
#[derive(Debug, Clone, Default)]
pub struct Classes<'a> {
    pub application: Vec<&'a [u8]>,
    pub tests: Vec<&'a [u8]>,
}

impl fmt::Debug for Changes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Changes").field("everything", &self.everything).field("due", &self.due).finish_non_exhaustive()
    }
}
