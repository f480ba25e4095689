//! What became of a mutant.

use serde::{Deserialize, Serialize};

use crate::Mutant;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Judged {
    pub mutant: Mutant,
    /// `None` if it has not been run since the last change that could affect it.
    pub verdict: Option<Verdict>,
}

/// The history stores this: any change to the names is a new format version.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub enum Verdict {
    Killed {
        test: TestName,
        tests_run: u32,
    },
    TimedOut {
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
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TestName {
    /// A binary name.
    pub class: String,
    /// Empty for a test that is no method.
    pub method: String,
    /// As the framework shows it, without the class.
    pub name: String,
}
