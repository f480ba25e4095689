//! What `Trials.java` says of a sequence.

use firsthand_sequences::Outcome;
use serde::Deserialize;

#[derive(Debug, Deserialize)]
pub struct Searched {
    /// For each step that returned: `n` for null, `s` for an object of the subject's, and `o` for any other.
    pub kinds: String,
    /// Of the step after those, or of the last.
    pub ending: Ending,
    pub news: Vec<Approach>,
    /// The short texts among the results.
    pub texts: Vec<String>,
    pub breaches: Vec<Breach>,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub enum Ending {
    Returned,
    /// It made an object with the help of a clock or dice.
    Timely,
    Threw(Crash),
    /// What the guard refused. The text completes "it tried to".
    Refused(String),
    /// What the guard noticed.
    Touched(String),
    /// It took too many steps, or too much memory.
    Heavy,
    NotMade,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Crash {
    pub class: String,
    pub raised_at: Option<Frame>,
    /// The innermost frame in the subject.
    pub own: Option<Frame>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct Frame {
    pub class: String,
    pub method: String,
    /// 0 if it is not known.
    pub line: u32,
}

/// How near a sequence came to a goal.
#[derive(Debug, Clone, Deserialize)]
pub struct Approach {
    pub goal: usize,
    pub distance: f64,
    pub step: usize,
    /// The numbers that were compared, or the texts with a NUL between them.
    pub left: f64,
    pub right: f64,
    pub texts: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Breach {
    pub contract: Contract,
    /// Of the first object.
    pub class: String,
    pub steps: Vec<usize>,
    pub crash: Option<Crash>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum Contract {
    /// With its position among the user's.
    Invariant(usize),
    EqualsItself,
    EqualsNull,
    EqualsStranger,
    Symmetric,
    Transitive,
    HashSteady,
    HashAgrees,
    HasText,
    ComparesToItself,
    Antisymmetric,
    OrderTransitive,
    CloneIsNew,
    CloneHasClass,
    CloneEquals,
}

/// One step of a sequence that is observed.
#[derive(Debug, Clone, Deserialize)]
pub struct Seen {
    pub ending: Ending,
    pub outcome: Outcome,
    /// Those that it was the first to meet.
    pub goals: Vec<usize>,
    pub is_subject: bool,
}

/// A mutant that has changed a value.
#[derive(Debug, Clone, Deserialize)]
pub struct Infection {
    pub mutant: usize,
    /// Whether the sequence then fails without any assertion.
    pub fails: bool,
    /// The steps that end otherwise, each with whether it then throws or gives null.
    pub steps: Vec<(usize, bool)>,
}

/// A call has cost the JVM.
#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Loss {
    /// In the batch.
    pub position: usize,
    pub step: usize,
    /// The one that was on, or 0.
    pub mutant: usize,
}
