//! What an analysis is given.

use firsthand_classfile::ClassName;
use firsthand_jacoco::{Exec, Report};
use firsthand_rundata::Run;

use crate::{ExclusionReason, Globs};

#[derive(Debug, Clone, Copy)]
pub struct Input<'r> {
    /// The application's class files. Of several with one name, the first is reported unless another was loaded.
    pub classes: &'r [ClassBytes],
    pub recordings: &'r [Recording],
    /// JaCoCo's data, to merge.
    pub exec: &'r Exec,
    pub xml: &'r [Report],
}

#[derive(Debug)]
pub struct ClassBytes {
    /// Where the file is, for messages.
    pub location: String,
    /// The name that its path implies, for when it cannot be read.
    pub name: ClassName,
    /// The number of the folder or jar that holds it.
    pub root: usize,
    /// Whether it lies under `META-INF/versions`.
    pub versioned: bool,
    /// Why it is not reported, if its place decides that.
    pub left_out: Option<ExclusionReason>,
    pub bytes: Vec<u8>,
}

/// What one JVM recorded.
#[derive(Debug)]
pub struct Recording {
    /// The name of the run, such as `test`.
    pub name: String,
    /// Where the file is, for messages.
    pub location: String,
    pub run: Run,
}

/// A scope among the recordings: the position of its recording, and its own in that.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ScopeRef {
    pub recording: usize,
    pub position: usize,
}

impl Recording {
    /// Of tests that we have run ourselves, so that no message names it.
    pub fn unnamed(run: Run) -> Self {
        Self { name: String::new(), location: String::new(), run }
    }
}

#[derive(Debug, Default)]
pub struct Options {
    /// The classes to report; all if there is no glob.
    pub include: Globs,
    pub exclude: Globs,
    /// Classes, or `Class#method`, that are counted but neither listed nor gated.
    pub excuse: Globs,
    /// Annotations that excuse a class or method, by simple or qualified name.
    pub excuse_annotations: Vec<String>,
    /// More annotations that mark entry points, by simple or qualified name.
    pub entry_points: Vec<String>,
    /// Likewise for handlers.
    pub handlers: Vec<String>,
    /// Whether to keep the lines that each trace ran.
    pub per_test: bool,
}
