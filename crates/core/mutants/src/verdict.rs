//! What became of a mutant.

use firsthand_classfile::ClassName;
use firsthand_rundata::Outcome;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::mutant::Mutant;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MutationResult {
    pub mutant: Mutant,
    /// `None` if it has not been run since the last change that could affect it.
    pub verdict: Option<Verdict>,
}

/// The history stores this: any change to the names is a new format version.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub enum Verdict {
    Killed {
        /// The one that killed it.
        test: TestName,
        tests_run: u32,
    },
    TimedOut {
        /// The one that timed out.
        test: TestName,
        tests_run: u32,
    },
    /// With `tests_run` 0, tests reach the mutant, but in none of them would it change a value.
    Survived {
        tests_run: u32,
    },
    NoCoverage,
    /// The JVM ended or ran out of memory, or the mutant could not be run. The cause is a phrase.
    Error {
        cause: String,
    },
    /// No test detects it, but in some the guard has stopped it. The cause completes "it tried to".
    Refused {
        cause: String,
    },
    /// No test detects it, but one that might could not be used, or the run ended early. In the history it only takes
    /// an earlier line back.
    Unjudged {
        cause: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct TestName {
    /// A binary name.
    #[schemars(with = "String")]
    pub class: ClassName,
    /// Empty for a test that is no method.
    pub method: String,
    /// As the framework shows it, without the class.
    pub name: String,
}

/// A test that no verdict rests on.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LeftOut {
    pub test: TestName,
    #[serde(flatten)]
    pub reason: LeftOutReason,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "reason", rename_all = "snake_case")]
pub enum LeftOutReason {
    /// It failed when it was recorded.
    Failed,
    /// It gave up on an assumption when it was recorded.
    Aborted,
    /// It passed when it was recorded, and fails when it is run again.
    FailsAgain {
        /// What was thrown.
        failure: String,
    },
    /// Without a mutant it passes only sometimes.
    Flaky,
    /// It was recorded, and is no longer there.
    Deleted,
}

/// Why a run has not tried all of its mutants.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EarlyEnd {
    Budget,
    Interruption,
}

impl EarlyEnd {
    pub fn words(self) -> &'static str {
        match self {
            Self::Budget => "the budget ran out",
            Self::Interruption => "the run was interrupted",
        }
    }
}

impl Verdict {
    pub fn is_detected(&self) -> bool {
        self.detecting_test().is_some()
    }

    pub fn detecting_test(&self) -> Option<&TestName> {
        match self {
            Self::Killed { test, .. } | Self::TimedOut { test, .. } => Some(test),
            _ => None,
        }
    }

    pub fn cause(&self) -> Option<&str> {
        match self {
            Self::Error { cause } | Self::Refused { cause } | Self::Unjudged { cause } => Some(cause),
            _ => None,
        }
    }

    pub fn tests_run(&self) -> Option<u32> {
        match self {
            Self::Killed { tests_run, .. } | Self::TimedOut { tests_run, .. } | Self::Survived { tests_run } => {
                Some(*tests_run)
            }
            Self::NoCoverage | Self::Error { .. } | Self::Refused { .. } | Self::Unjudged { .. } => None,
        }
    }
}

impl LeftOutReason {
    pub fn of(recorded: Outcome) -> Option<Self> {
        match recorded {
            Outcome::Passed => None,
            Outcome::Failed | Outcome::Unfinished => Some(Self::Failed),
            Outcome::Aborted | Outcome::Skipped => Some(Self::Aborted),
        }
    }
}

/// The mutants of an analysis.
#[derive(Debug, Clone, Default)]
pub struct Results {
    /// By method and instruction.
    pub mutants: Vec<MutationResult>,
    /// Sorted.
    pub left_out: Vec<LeftOut>,
    pub early_end: Option<EarlyEnd>,
}

impl Results {
    /// Those without a verdict are unjudged. If there are none, the run was complete after all.
    pub fn end_early(&mut self, why: EarlyEnd) {
        for result in self.mutants.iter_mut().filter(|result| result.verdict.is_none()) {
            result.verdict = Some(Verdict::Unjudged { cause: why.words().to_owned() });
            self.early_end = Some(why);
        }
    }
}
