//! What an analysis is given.

use firsthand_jacoco::{Exec, Report};
use firsthand_rundata::Run;
use wildmatch::WildMatch;

use crate::{ExclusionReason, names};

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
    /// The binary name that its path implies, for when it cannot be read.
    pub name: String,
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
    /// Whether to keep the lines that each trace ran.
    pub per_test: bool,
}

/// Patterns for binary class names, with `*` and `?`. JaCoCo's path form (`a/b/*.class`) means the same.
#[derive(Debug, Default)]
pub struct Globs(Vec<(String, WildMatch)>);

/// In one pattern, any further `**/` stands for at least one folder.
const MAX_FOLDER_WILDCARDS: usize = 4;

impl Globs {
    pub fn new(patterns: &[String]) -> Self {
        let compile = |pattern: &String| {
            let dotted = names::binary_name(pattern.trim().trim_end_matches(".class"));
            // `**/` stands for no folder, or for some.
            let mut parts = dotted.splitn(MAX_FOLDER_WILDCARDS + 1, "**.");
            let first = Vec::from_iter(parts.next().map(str::to_owned));
            let forms = parts.fold(first, |forms, part| {
                forms.iter().flat_map(|form| [format!("{form}{part}"), format!("{form}*.{part}")]).collect()
            });
            forms.iter().map(|form| (pattern.clone(), WildMatch::new(form))).collect::<Vec<_>>()
        };
        Self(patterns.iter().flat_map(compile).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any pattern matches a name that is written with dots.
    pub fn matches(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// The first pattern that matches the text.
    pub(crate) fn find(&self, text: &str) -> Option<&str> {
        self.0.iter().find(|(_, glob)| glob.matches(text)).map(|(pattern, _)| &**pattern)
    }

    /// The first pattern that matches a class, or a class that it is nested in.
    pub fn find_class(&self, name: &str) -> Option<&str> {
        self.find(name).or_else(|| name.match_indices('$').find_map(|(end, _)| self.find(&name[..end])))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_stars_stand_for_any_number_of_packages() {
        let globs = Globs::new(&["**/dto/**/Cart.class".to_owned()]);
        let found =
            ["dto.Cart", "a.b.dto.Cart$1", "a.dto.c.Cart", "a.dto.GoCart", "nodto.Cart"].map(|it| globs.find_class(it));
        assert_eq!(found.map(|glob| glob.is_some()), [true, true, true, false, false]);
    }
}
