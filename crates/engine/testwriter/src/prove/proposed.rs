//! A new test that is to be proved, and the reasons for which it may be dropped.

use std::collections::BTreeMap;
use std::fmt;

use firsthand_classfile::{ClassName, MethodRef};
use firsthand_worker::{Status, Test};

/// A test class as it would be offered.
#[derive(Debug, Clone)]
pub struct NewClass {
    pub name: ClassName,
    pub text: String,
    pub proposed_tests: Vec<ProposedTest>,
}

/// A test that a command would like to offer. Several drafts can share one [`Test`].
#[derive(Debug, Clone)]
pub struct ProposedTest {
    /// The caller's number for the draft. It stays the same from round to round.
    pub id: usize,
    pub test: Test,
    /// The one method that the test is written for, if there is one.
    pub method: Option<MethodRef>,
    pub oracle: Oracle,
    /// Whether it runs code that asks for the time or for a random number.
    pub is_nondeterministic: bool,
}

/// Where a test's expectations come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Oracle {
    /// From a test that a person wrote.
    Handwritten,
    /// From what the code was seen to do. The test pins that.
    Regression,
    /// The test shows a defect, and so must fail.
    ErrorRevealing,
}

/// Why a proposed test is not offered.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum DropReason {
    /// With javac's message, if it got as far as that.
    DoesNotCompile(Option<String>),
    /// Its source holds the value of a variable, a property or a JVM option.
    HoldsSecret,
    Fails,
    /// It passes, though it is meant to show a defect.
    DoesNotFail,
    /// It also passes when its method does nothing.
    ChecksNothing,
    /// It does not call its method directly.
    NotReached,
    /// It passes only at some times, in some orders or on some machines.
    Flaky,
    /// The guard stopped it. The text completes "it tried to".
    Refused(String),
}

impl DropReason {
    /// For a run that has not ended as it should: the refusal if there was one, and else this reason.
    pub fn unless_refused(self, status: &Status) -> Self {
        match status {
            Status::Refused(what) => Self::Refused(what.clone()),
            _ => self,
        }
    }
}

/// By [`ProposedTest::id`].
pub type DropReasons = BTreeMap<usize, DropReason>;

/// The words that follow "a test that".
impl fmt::Display for DropReason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DoesNotCompile(None) => write!(out, "would not compile"),
            Self::DoesNotCompile(Some(error)) => {
                write!(out, "would not compile ({})", error.lines().next().unwrap_or_default())
            }
            Self::HoldsSecret => write!(out, "would hold the value of a variable or property"),
            Self::Fails => write!(out, "failed"),
            Self::DoesNotFail => write!(out, "would not fail again"),
            Self::ChecksNothing | Self::NotReached => write!(out, "would not check the method"),
            Self::Flaky => write!(out, "would depend on time, chance, order or the machine"),
            Self::Refused(what) => write!(out, "tried to {what}"),
        }
    }
}
