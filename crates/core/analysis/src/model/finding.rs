//! A row of the ranked list of what is worth a test.

use std::ops::RangeInclusive;

use crate::{MethodId, Minor, ScopeRef};

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    /// The kind of the first method.
    pub kind: FindingKind,
    /// Best first. Several if the finding is folded.
    pub methods: Vec<MethodId>,
    pub fold: Option<Fold>,
    /// The findings that were folded into this one, one for each method but the first.
    pub rest: Vec<Finding>,
    /// What is missing in the first method, worst first.
    pub gaps: Vec<Gap>,
    /// The branches that never ran in the first method, its lambdas and its helpers. Each is in one finding only.
    pub branches: Vec<MissedBranches>,
    /// The lines and branches that never ran in the first method, and in the private helpers that only wait for it.
    pub missed_lines: u32,
    pub missed_branches: u32,
    /// A test of the test class that is named for the first method's class, where a new test belongs.
    pub beside: Option<ScopeRef>,
    /// Why it is ranked down.
    pub minor: Option<Minor>,
    /// Whether neither the application, nor a test that ran, nor a framework that we know calls the first method.
    pub is_uncalled: bool,
    /// How much its gaps count where they are. 1 in a plain method.
    pub(crate) importance: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum FindingKind {
    /// A method with mutants that no test notices.
    Survivor,
    /// A method with logic that never ran, while its twin in a sibling class did.
    UntestedSibling,
    /// Any other method with logic that never ran.
    NeverRan,
    /// An indirect method that tests could call, with branches that never ran.
    IndirectGap,
    /// Any other method that ran, with branches or lines that did not.
    MissedBranch,
    /// An indirect method that only tests of unrelated classes reach.
    OnlyInPassing,
    /// A small method that never ran.
    SmallNeverRan,
}

/// One thing that a test could add.
#[derive(Debug, Clone, PartialEq)]
pub struct Gap {
    /// The finding's method, or a lambda in it.
    pub method: MethodId,
    pub line: Option<u32>,
    pub missing: Missing,
    /// The lines that never ran for want of it, ascending. Each is in one gap only.
    pub lines: Vec<u32>,
    /// Those of them that changed, in an analysis that is limited to a change. Lines without code do not end a range.
    pub changed_lines: Vec<RangeInclusive<u32>>,
    /// Whether its own line changed.
    pub is_changed: bool,
    /// The position among the parts of the method's code that never ran.
    pub(crate) part: Option<usize>,
    pub(crate) cost: Cost,
}

/// What a bug in a gap would cost.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Cost {
    /// 1 for a plain line.
    pub weight: f64,
    pub minor: Option<Minor>,
}

/// Each text is a quote of the source.
#[derive(Debug, Clone, PartialEq)]
pub enum Missing {
    /// All of the method.
    Method,
    /// Some of a line's branches, where the source does not say which.
    Branches {
        missed: u32,
        total: u32,
    },
    /// A condition never had this value.
    Value {
        condition: String,
        value: bool,
    },
    /// The operand of `?.` or `?:` never was null, or never was anything else.
    Null {
        operand: String,
        is_null: bool,
    },
    /// A loop never had an element, or never ran out of them.
    Element {
        iterable: String,
        has_element: bool,
    },
    /// A case was never chosen.
    Case {
        labels: String,
    },
    /// A switch without a default never had a value that it does not list.
    OtherValue {
        switch: String,
    },
    /// With the simple name of a class that it catches.
    Catch {
        class: String,
        clause: Option<String>,
    },
    Lambda {
        source: Option<String>,
    },
    /// Lines that no branch leads to, as after a call that always threw.
    Lines,
    Survivor(SurvivingChange),
}

/// A change to the code that no test notices.
#[derive(Debug, Clone, PartialEq)]
pub struct SurvivingChange {
    /// `negated a condition`.
    pub description: String,
    /// The source that it changes, and what it makes of that. The latter is empty for a removal.
    pub edit: Option<[String; 2]>,
    /// Whether it drops or alters an effect, such as a save or an amount.
    pub is_harmful: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct MissedBranches {
    pub line: Option<u32>,
    pub count: u32,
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
    /// They lack the same branches.
    SameGap,
}

impl Finding {
    /// The line to send a reader to.
    pub fn line(&self) -> Option<u32> {
        self.gaps.first().and_then(|gap| gap.line)
    }

    /// The lines of all its gaps, ascending.
    pub fn lines(&self) -> Vec<u32> {
        let mut lines: Vec<_> = self.gaps.iter().flat_map(|gap| gap.lines.iter().copied()).collect();
        lines.sort_unstable();
        lines
    }

    /// The changed lines of all its gaps, ascending.
    pub fn changed_lines(&self) -> Vec<RangeInclusive<u32>> {
        let mut ranges: Vec<_> = self.gaps.iter().flat_map(|gap| gap.changed_lines.iter().cloned()).collect();
        ranges.sort_by_key(|range| *range.start());
        ranges
    }

    /// A finding without gaps, which is not yet folded.
    pub(crate) fn new(kind: FindingKind, method: MethodId) -> Self {
        Self {
            kind,
            methods: vec![method],
            fold: None,
            rest: Vec::new(),
            gaps: Vec::new(),
            branches: Vec::new(),
            missed_lines: 0,
            missed_branches: 0,
            beside: None,
            minor: None,
            is_uncalled: false,
            importance: 1.0,
        }
    }
}

impl Gap {
    pub(crate) fn new(method: MethodId, line: Option<u32>, missing: Missing, cost: Cost) -> Self {
        Self {
            method,
            line,
            missing,
            lines: Vec::new(),
            changed_lines: Vec::new(),
            is_changed: false,
            part: None,
            cost,
        }
    }

    /// Whether a maintainer would hardly test it, wherever it is.
    pub fn is_minor(&self) -> bool {
        self.cost.minor.is_some()
    }
}

impl Cost {
    /// Of what guards against something that should not happen.
    pub const DEFENSIVE: Self = Self { weight: 0.3, minor: Some(Minor::Defensive) };

    pub fn of(weight: f64) -> Self {
        Self { weight, minor: None }
    }
}
