//! What came of the candidates.

use firsthand_analysis::MethodId;
use firsthand_testwriter::TestFile;
use firsthand_testwriter::prove::DropReason;

#[derive(Debug, Default)]
pub struct Suggestions {
    pub files: Vec<TestFile>,
    /// One for each candidate.
    pub outcomes: Vec<Outcome>,
}

#[derive(Debug)]
pub struct Outcome {
    pub method: MethodId,
    pub test: Result<Offer, Reason>,
    pub disagreement: Option<Disagreement>,
    /// What the guard has refused to its drafts. Each text completes "it tried to".
    pub refused: Vec<String>,
}

#[derive(Debug)]
pub struct Offer {
    /// The position in [`Suggestions::files`].
    pub file: usize,
    /// `None` where the class inherits its tests.
    pub method: Option<String>,
    pub kind: OfferKind,
    /// The class and method of the test that it came from.
    pub source: (String, String),
    /// The mutants of the method that it kills, if they could be tried.
    pub kills: Option<firsthand_mutate::Kills>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OfferKind {
    Adapted,
    Unsupported,
    Subclass,
    Pinned,
}

/// An expectation of a twin's test that the candidate does not meet.
#[derive(Debug)]
pub struct Disagreement {
    pub twin: MethodId,
    /// The class and method of that test.
    pub test: (String, String),
    /// The receiver and the call, as source.
    pub instance: String,
    pub call: String,
    pub expected: String,
    pub actual: String,
    /// From 0 to 3: 2 if both objects were made of the same things, and 1 if only one of them throws.
    pub suspicion: u8,
}

/// Why a candidate has no test. Later ones got further.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reason {
    NoDirectTest,
    NoSource,
    NoTemplate,
    NoInstance,
    /// With javac's message.
    DoesNotCompile(String),
    /// With what was thrown, if that ended the test.
    Fails(Option<String>),
    NotReached,
    /// The text completes "it tried to".
    Refused(String),
    Unsteady,
    Differs,
    /// It would hold the value of a variable, a property or a JVM option.
    HoldsSecret,
    ChecksNothing,
}

impl From<DropReason> for Reason {
    fn from(flaw: DropReason) -> Self {
        match flaw {
            DropReason::DoesNotCompile(error) => Self::DoesNotCompile(error.unwrap_or_default()),
            DropReason::HoldsSecret => Self::HoldsSecret,
            DropReason::Fails | DropReason::DoesNotFail => Self::Fails(None),
            DropReason::ChecksNothing => Self::ChecksNothing,
            DropReason::NotReached => Self::NotReached,
            DropReason::Refused(what) => Self::Refused(what),
            DropReason::Flaky => Self::Unsteady,
        }
    }
}

impl Reason {
    pub(crate) fn progress(&self) -> u8 {
        match self {
            Self::NoDirectTest => 0,
            Self::NoSource => 1,
            Self::NoTemplate => 2,
            Self::NoInstance => 3,
            Self::DoesNotCompile(_) => 4,
            Self::NotReached => 5,
            Self::Fails(_) => 6,
            Self::Refused(_) => 7,
            Self::Unsteady => 8,
            Self::Differs => 9,
            Self::HoldsSecret => 10,
            Self::ChecksNothing => 11,
        }
    }
}
