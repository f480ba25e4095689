//! The lines of a history file, each of which is one JSON object. `docs/formats.md` describes them.

use firsthand_mutants::{LeftOut, Verdict};
use firsthand_worker::AccessKind;
use serde::{Deserialize, Serialize};

use crate::options::MutantChoice;

pub const VERSION: u32 = 2;

/// The first line.
#[derive(Debug, Serialize, Deserialize)]
pub struct Heading {
    pub firsthand_mutation_history: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Line {
    Mutant(Entry),
    /// The data files that entries name by the id in `inputs`.
    Inputs {
        inputs: String,
        files: Vec<Input>,
    },
    /// The identity of a test that has failed without a mutant. The kills that it made before are void.
    Distrust {
        distrusted: String,
    },
    /// The mutants that a run was asked for. The latest counts.
    Choice(MutantChoice),
    /// Only in version 1. Whether a test can be used is found out anew in each run.
    LeftOut {
        left_out: LeftOut,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Class, method, descriptor, instruction and operator.
    pub mutant: String,
    #[serde(flatten)]
    pub verdict: Verdict,
    /// The digest of what the verdict depends on.
    pub basis: String,
    /// The identity of the test that detected it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    /// Whether the mutant changes static state, so that any test may come to notice it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stateful: bool,
    /// The ids of the data files that its tests read. Version 1 does not know them, so its verdicts only say which
    /// tests to try first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inputs: Option<Vec<String>>,
    /// For a mutant that timed out, the seconds of `--timeout`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waited: Option<u64>,
}

/// A data file or an inherited variable that a verdict rests on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// From the project's root. Any other is absolute, with `${name}` for the value of a variable or property in it.
    /// For a variable, its name.
    pub path: String,
    /// Whether the tests read it, listed it, or only asked whether it is there.
    pub access: AccessKind,
    pub digest: String,
}
