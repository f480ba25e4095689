//! What came of the candidates.

use firsthand_analysis::MethodId;
use firsthand_classfile::ClassName;
use firsthand_testwriter::TestFile;
use firsthand_testwriter::prove::DropReason;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Debug, Default)]
pub struct Suggestions {
    pub files: Vec<TestFile>,
    /// One for each candidate.
    pub outcomes: Vec<Outcome>,
}

impl Suggestions {
    /// Takes in those from a later project. They replace earlier outcomes, unless that project has no test of a twin.
    pub(crate) fn merge(&mut self, later: Self) {
        for mut outcome in later.outcomes {
            if let Ok(offer) = &mut outcome.test {
                offer.file += self.files.len();
            }
            match self.outcomes.iter_mut().find(|earlier| earlier.method == outcome.method) {
                Some(_) if matches!(outcome.test, Err(Reason::NoDirectTest)) => {}
                Some(earlier) => *earlier = outcome,
                None => self.outcomes.push(outcome),
            }
        }
        self.files.extend(later.files);
    }

    pub fn offers(&self) -> impl Iterator<Item = &Offer> {
        self.outcomes.iter().filter_map(|outcome| outcome.test.as_ref().ok())
    }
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
    pub test_method: Option<String>,
    pub kind: OfferKind,
    pub adapted_from: TestName,
    /// The mutants of the method that it kills, if they could be tried.
    pub kills: Option<firsthand_mutate::Kills>,
}

/// A recorded test.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, JsonSchema)]
pub struct TestName {
    /// The class that ran it, which may have inherited it.
    #[schemars(with = "String")]
    pub class: ClassName,
    pub method: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OfferKind {
    Adapted,
    Unsupported,
    Subclass,
    Pinned,
}

/// An expectation of a twin's test that the candidate does not meet.
#[derive(Debug, Clone)]
pub struct Disagreement {
    pub twin: MethodId,
    pub test: TestName,
    /// The receiver and the call, as source.
    pub instance: String,
    pub call: String,
    pub expected: String,
    pub actual: String,
    /// From 0 to 3: 2 if both objects were made of the same things, and 1 if only one of them throws.
    pub suspicion: u8,
}

/// Why a candidate has no test.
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
    Flaky,
    Differs,
    /// It would hold the value of a variable, a property or a JVM option.
    HoldsSecret,
    ChecksNothing,
}

impl From<DropReason> for Reason {
    fn from(reason: DropReason) -> Self {
        match reason {
            DropReason::DoesNotCompile(error) => Self::DoesNotCompile(error.unwrap_or_default()),
            DropReason::HoldsSecret => Self::HoldsSecret,
            DropReason::Fails | DropReason::DoesNotFail => Self::Fails(None),
            DropReason::ChecksNothing => Self::ChecksNothing,
            DropReason::NotReached => Self::NotReached,
            DropReason::Refused(what) => Self::Refused(what),
            DropReason::Flaky => Self::Flaky,
        }
    }
}

impl Reason {
    /// Its stable name in the JSON.
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::NoDirectTest => "no_direct_test",
            Self::NoSource => "no_source",
            Self::NoTemplate => "no_template",
            Self::NoInstance => "no_instance",
            Self::DoesNotCompile(_) => "does_not_compile",
            Self::Fails(_) => "fails",
            Self::NotReached => "not_reached",
            Self::Refused(_) => "refused",
            Self::Flaky => "unsteady",
            Self::Differs => "differs",
            Self::HoldsSecret => "holds_secret",
            Self::ChecksNothing => "checks_nothing",
        }
    }

    pub fn message(&self) -> &'static str {
        match self {
            Self::NoDirectTest => "no passing test calls a twin directly",
            Self::NoSource => "no test of a twin has its Java source under --test-sources",
            Self::NoTemplate => "no test of a twin can be cut down to a short one that checks the call",
            Self::NoInstance => "no way was found to get an instance of the class",
            Self::DoesNotCompile(_) => "the adapted tests do not compile",
            Self::Fails(_) => "the adapted tests throw, with each receiver that was tried",
            Self::NotReached => "the adapted tests do not reach the method",
            Self::Refused(_) => "the guard refused what the test tried to do",
            Self::Flaky => "the test depends on time, chance, order or the machine",
            Self::Differs => "it disagrees with its twin, in a way that cannot be pinned",
            Self::HoldsSecret => "the test would hold the value of a variable or property",
            Self::ChecksNothing => "the test also passes when the method does nothing",
        }
    }

    pub fn detail(&self) -> Option<&str> {
        match self {
            Self::DoesNotCompile(error) => error.lines().next(),
            Self::Fails(thrown) => thrown.as_deref(),
            Self::Refused(what) => Some(what),
            _ => None,
        }
    }

    /// How far the attempt got. A candidate keeps the reason of the one that got furthest.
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
            Self::Flaky => 8,
            Self::Differs => 9,
            Self::HoldsSecret => 10,
            Self::ChecksNothing => 11,
        }
    }
}
