//! What an execution tells of a sequence, in the form that the Java side writes.

use firsthand_classfile::ClassName;
use firsthand_sequences::Outcome;
use serde::Deserialize;

/// What the search learns from one sequence.
#[derive(Debug, Deserialize)]
pub struct Feedback {
    /// A letter for each statement that returned: `n` for null, `t` for an object under test, and `o` for any other.
    pub result_kinds: String,
    /// Of the statement after those, or of the last.
    pub ending: Ending,
    /// For the goals whose thresholds it has beaten.
    pub fitness: Vec<Fitness>,
    /// The short texts among the results.
    pub texts: Vec<String>,
    pub violations: Vec<Violation>,
}

/// How a statement ended.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub enum Ending {
    Returned,
    /// It made an object with the help of a clock or of random numbers.
    Nondeterministic,
    Threw(Crash),
    /// What the guard refused. The text completes "it tried to".
    Refused(String),
    /// What the guard noticed that would tie a test to its machine or moment.
    UsedEnvironment(String),
    /// It took too many steps, or too much memory.
    OverLimit,
    /// The call could not be made, or would have changed an object that outlives the sequence.
    Invalid,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Crash {
    /// The class of what was thrown.
    pub exception: String,
    pub raised_at: Option<Frame>,
    /// The innermost frame in the class under test.
    pub frame_under_test: Option<Frame>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct Frame {
    pub class: ClassName,
    pub method: String,
    /// 0 if it is not known.
    pub line: u32,
}

/// How close a sequence came to a goal.
#[derive(Debug, Clone, Deserialize)]
pub struct Fitness {
    pub goal: usize,
    /// The branch distance, which is 0 once the goal is covered.
    pub distance: f64,
    /// Of the statement that came so close.
    pub position: usize,
    /// The numbers that were compared.
    pub left: f64,
    pub right: f64,
    /// Or the texts, with a NUL between them.
    pub texts: Option<String>,
}

impl Fitness {
    pub fn is_covered(&self) -> bool {
        self.distance == 0.0
    }
}

/// Some objects of a sequence break a contract.
#[derive(Debug, Clone, Deserialize)]
pub struct Violation {
    pub contract: Contract,
    /// Of the first object.
    pub class: String,
    /// The positions of the statements that gave the objects.
    pub objects: Vec<usize>,
    /// If the check threw.
    pub crash: Option<Crash>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum Contract {
    /// With its position among the user's invariants.
    Invariant(usize),
    EqualsReflexive,
    EqualsNull,
    EqualsPlainObject,
    EqualsSymmetric,
    EqualsTransitive,
    HashCodeConsistent,
    EqualsHashCode,
    ToStringNotNull,
    CompareToReflexive,
    CompareToAntisymmetric,
    CompareToTransitive,
    CloneIsNew,
    CloneHasSameClass,
    CloneEquals,
}

impl Contract {
    pub fn is_invariant(self) -> bool {
        matches!(self, Self::Invariant(_))
    }
}

/// What was seen of one statement.
#[derive(Debug, Clone, Deserialize)]
pub struct Observation {
    pub ending: Ending,
    pub outcome: Outcome,
    /// Those that it was the first of its sequence to cover.
    pub goals: Vec<usize>,
    /// Whether its result is an object of the class under test.
    pub is_under_test: bool,
}

/// A mutant that has changed a value.
#[derive(Debug, Clone, Deserialize)]
pub struct Infection {
    pub mutant: usize,
    /// Whether the sequence then fails without any assertion.
    pub fails: bool,
    pub differences: Vec<Difference>,
}

/// A statement that ends otherwise with a mutant.
#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Difference {
    pub position: usize,
    /// If so, even `assertNotNull` notices.
    pub throws_or_gives_null: bool,
}

/// A call has cost the JVM.
#[derive(Debug, Clone, Copy, Deserialize)]
pub struct JvmLoss {
    /// The position of the sequence in its batch.
    pub sequence: usize,
    /// The position of the call in that sequence.
    pub statement: usize,
    /// The one that was switched on, or 0.
    pub mutant: usize,
}
