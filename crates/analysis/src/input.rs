//! What an analysis is given.

use firsthand_jacoco::{Exec, Report};
use firsthand_rundata::Run;
use wildmatch::WildMatch;

use crate::names;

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
    /// The number of the folder or jar that holds it.
    pub root: usize,
    /// Whether it lies under `META-INF/versions`.
    pub versioned: bool,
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

#[derive(Debug, Default)]
pub struct Options {
    /// The classes to report; all if there is no glob.
    pub include: Globs,
    pub exclude: Globs,
    /// Classes, or `Class#method`, that are counted but neither listed nor gated.
    pub excuse: Globs,
    /// More annotations that mark entry points, by simple or qualified name.
    pub entry_points: Vec<String>,
    /// Whether to keep the lines that each trace ran.
    pub per_test: bool,
}

/// Patterns for binary class names, with `*` and `?`. JaCoCo's path form (`a/b/*.class`) means the same.
#[derive(Debug, Default)]
pub struct Globs(Vec<(String, WildMatch)>);

impl Globs {
    pub fn new(patterns: &[String]) -> Self {
        let compile = |pattern: &str| WildMatch::new(&names::binary_name(pattern.trim().trim_end_matches(".class")));
        Self(patterns.iter().map(|pattern| (pattern.clone(), compile(pattern))).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The first pattern that matches the text.
    pub(crate) fn find(&self, text: &str) -> Option<&str> {
        self.0.iter().find(|(_, glob)| glob.matches(text)).map(|(pattern, _)| &**pattern)
    }

    /// The first pattern that matches a class, or a class that it is nested in.
    pub(crate) fn find_class(&self, name: &str) -> Option<&str> {
        self.find(name).or_else(|| name.match_indices('$').find_map(|(end, _)| self.find(&name[..end])))
    }
}
