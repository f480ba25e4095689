//! What came of a search.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use firsthand_analysis::MethodId;
use firsthand_mutants::Mutant;
use firsthand_testwriter::TestFile;
use serde::Deserialize;

#[derive(Debug)]
pub struct Generated {
    /// The binary name of the class that was searched.
    pub class: String,
    /// The proven tests.
    pub file: Option<TestFile>,
    pub tests: Vec<Offer>,
    /// The worst first.
    pub defects: Vec<Defect>,
    /// The tests that show those.
    pub failing_files: Vec<TestFile>,
    /// How many of the report's findings lie in the class, and those that a new test calls directly.
    pub findings: usize,
    pub closed: Vec<MethodId>,
    /// What there was to gain: probes of lines and branches, and mutants that no test is known to kill.
    pub open_probes: usize,
    pub live_mutants: usize,
    pub steps: u64,
    /// What calls did that would tie a test to its machine or moment, and the names of their methods.
    pub stopped: BTreeMap<String, BTreeSet<String>>,
    /// By the name of a method, the first thing that the guard has refused to it. The text completes "it tried to".
    pub refused: BTreeMap<String, String>,
    /// How many tests were given up, by the reason.
    pub dropped: BTreeMap<String, usize>,
    pub obstacle: Option<Obstacle>,
}

/// Why nothing could be tried with a class.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub enum Obstacle {
    /// With the cause. The user has to mend this before the class can get any test.
    DoesNotLoad(String),
    /// The guard has stopped its static initializer. The text completes "it tried to".
    Refused(String),
    Other(String),
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DoesNotLoad(cause) => write!(out, "it cannot be loaded ({cause})"),
            Self::Refused(what) => write!(out, "it cannot be loaded, since it tried to {what}"),
            Self::Other(why) => write!(out, "{why}"),
        }
    }
}

/// A proven test, and what it adds to the project's tests and to the other new ones.
#[derive(Debug)]
pub struct Offer {
    pub method: String,
    pub statements: usize,
    /// Those of which it covers more.
    pub lines: Vec<u32>,
    pub probes: usize,
    /// The class, name and descriptor of each method that it is the first to call directly.
    pub calls: Vec<[String; 3]>,
    pub kills: Vec<Mutant>,
}

#[derive(Debug, Clone)]
pub struct Defect {
    pub kind: DefectKind,
    pub message: String,
    pub exception: Option<String>,
    /// Whether a contract breaks only once the object has accepted a null.
    pub(crate) follows_null: bool,
    /// Where it shows.
    pub class: String,
    pub method: String,
    pub line: Option<u32>,
    /// The class and the method of its failing test.
    pub test: (String, String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum DefectKind {
    BrokenInvariant,
    BrokenContract,
    LikelyBug,
    RejectedPrecondition,
}

impl Defect {
    /// The least is the worst.
    pub fn rank(&self) -> impl Ord + use<> {
        (self.kind == DefectKind::RejectedPrecondition, self.follows_null, self.kind)
    }
}
