//! The sums for a class, a source file, a package, a module or the project.

use std::ops::AddAssign;

use crate::{Counts, Reach};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Totals {
    pub lines: Counts,
    pub branches: Counts,
    /// By how each one's entry was reached.
    pub methods: Counts,
    /// Over the accessible methods that are not excused.
    pub api_lines: Counts,
    pub api_branches: Counts,
    /// The lines that ran only in work that no test could claim.
    pub shared_only_lines: u32,
    pub excused_methods: u32,
    /// Those of the excused methods that the user named.
    pub silenced_methods: u32,
    pub distribution: Distribution,
}

/// The methods with direct or indirect lines, by their share of indirect ones: 0%, some, or 100%.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Distribution {
    pub direct: u32,
    pub partly_indirect: u32,
    pub indirect: u32,
}

#[derive(Debug)]
pub struct SourceFile {
    /// The package's folders and the file's name: `shop/Cart.java`.
    pub name: String,
    /// The root of its classes, as in [`crate::ClassBytes::root`].
    pub root: usize,
    pub lines: Vec<FileLine>,
    pub totals: Totals,
}

#[derive(Debug, Clone, Copy)]
pub struct FileLine {
    pub number: u32,
    pub reach: Reach,
    pub branches: Counts,
}

#[derive(Debug)]
pub struct Package {
    pub name: String,
    pub totals: Totals,
}

/// A Maven module, a Gradle project, or the like of another build tool.
#[derive(Debug)]
pub struct Module {
    /// Its folder, from the project's root. That root itself is `.`.
    pub name: String,
    /// Those of its classes, as in [`crate::ClassBytes::root`].
    pub roots: Vec<usize>,
    pub totals: Totals,
}

impl SourceFile {
    /// `None` for a line that does not count.
    pub(crate) fn line(&self, number: u32) -> Option<&FileLine> {
        self.lines.binary_search_by_key(&number, |line| line.number).ok().map(|at| &self.lines[at])
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.lines += other.lines;
        self.branches += other.branches;
        self.methods += other.methods;
        self.api_lines += other.api_lines;
        self.api_branches += other.api_branches;
        self.shared_only_lines += other.shared_only_lines;
        self.excused_methods += other.excused_methods;
        self.silenced_methods += other.silenced_methods;
        self.distribution.direct += other.distribution.direct;
        self.distribution.partly_indirect += other.distribution.partly_indirect;
        self.distribution.indirect += other.distribution.indirect;
    }
}
