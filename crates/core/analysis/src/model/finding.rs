//! A row of the ranked list of what is worth a test.

use crate::{MethodId, ScopeRef};

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    /// The kind of the first method.
    pub kind: FindingKind,
    /// Best first. Several if the finding is folded.
    pub methods: Vec<MethodId>,
    pub fold: Option<Fold>,
    /// The findings that were folded into this one, one for each method but the first.
    pub rest: Vec<Finding>,
    /// The lines and branches that never ran in the first method, and in the private helpers that only wait for it.
    pub missed_lines: u32,
    pub missed_branches: u32,
    /// A test of the test class that is named for the first method's class, where a new test belongs.
    pub beside: Option<ScopeRef>,
    /// Whether the first method or its class is.
    pub deprecated: bool,
    pub(crate) score: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum FindingKind {
    /// A method with logic that never ran, while its twin in a sibling class did.
    UntestedSibling,
    /// Any other method with logic that never ran.
    NeverRan,
    /// An indirect method with branches that never ran.
    IndirectGap,
    /// An indirect method that only tests of unrelated classes reach.
    OnlyInPassing,
    /// A small method that never ran.
    SmallNeverRan,
}

/// What the methods of a finding have in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    /// They have the same name and descriptor, in different classes.
    Method,
    /// They are in one class.
    Class,
    /// They are in one class, of which nothing ran.
    UntouchedClass,
}
