//! What a test runner's JVM is asked, and what it answers. `TestRunner.java` is the other side.

use std::collections::HashMap;

use firsthand_worker::Footprint;
use serde::{Deserialize, Serialize};

use crate::recorded_tests::TestId;
use crate::schemata::MutantId;

/// A test, by one of its two selectors. It is sent as that selector's position.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "usize", into = "usize")]
pub struct TestCall {
    pub test: TestId,
    pub uses_outermost_suite: bool,
}

impl From<TestCall> for usize {
    fn from(call: TestCall) -> Self {
        2 * call.test + usize::from(call.uses_outermost_suite)
    }
}

impl From<usize> for TestCall {
    fn from(position: usize) -> Self {
        Self { test: position / 2, uses_outermost_suite: position % 2 == 1 }
    }
}

/// The class loader that runs a job. A JVM has one warm, one cold and one control loader at a time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Loader {
    /// The one that all mutants share, and whose code has been compiled.
    Warm,
    /// A new one that takes its place.
    NewWarm,
    /// A new one for one mutant.
    NewCold,
    /// The last of those, with the state that its tests have left.
    SameCold,
    /// A new one without a mutant, to compare the cold one with.
    NewControl,
    SameControl,
}

#[derive(Debug, Serialize)]
pub struct Request<'r> {
    loader: &'static str,
    needs_new_loader: bool,
    needs_same_loader: bool,
    #[serde(flatten)]
    job: &'r Job<'r>,
}

impl<'r> Request<'r> {
    pub fn new(loader: Loader, job: &'r Job<'r>) -> Self {
        Self {
            loader: match loader {
                Loader::Warm | Loader::NewWarm => "warm",
                Loader::NewCold | Loader::SameCold => "cold",
                Loader::NewControl | Loader::SameControl => "control",
            },
            needs_new_loader: matches!(loader, Loader::NewWarm | Loader::NewCold | Loader::NewControl),
            needs_same_loader: matches!(loader, Loader::SameCold | Loader::SameControl),
            job,
        }
    }
}

#[derive(Debug, Serialize)]
#[serde(tag = "job", rename_all = "snake_case")]
pub enum Job<'j> {
    /// Is answered by a [`BaselineReport`]. The timeout is for each test.
    Baseline { tests: &'j [TestCall], passes: usize, timeout_millis: u64 },
    /// Is answered by a [`MutantReport`].
    Mutant { mutant: MutantId, tests: Vec<LimitedCall> },
    /// Is answered by a [`StaticState`].
    StaticState { timeout_millis: u64 },
}

#[derive(Debug, Serialize)]
pub struct LimitedCall {
    pub test: TestCall,
    pub max_steps: u64,
    pub free_millis: u64,
    pub timeout_millis: u64,
}

#[derive(Debug, Deserialize)]
pub struct Answer<Report> {
    pub is_loader_lost: bool,
    pub report: Option<Report>,
}

/// What tests did with no mutant active.
#[derive(Debug, Deserialize)]
pub struct BaselineReport {
    /// In the order in which they were asked for.
    pub tests: Vec<TestReport>,
    /// The work outside the tests.
    pub set_up: TestReport,
    pub reached: Vec<MutantId>,
    /// Those that were first reached from a library, which may have kept what they made.
    pub reached_from_library: Vec<MutantId>,
}

#[derive(Debug, Deserialize)]
pub struct TestReport {
    pub passes: Vec<Pass>,
    pub failure: Option<String>,
    /// The mutants that would have changed a value in the last pass; ascending.
    pub infecting: Vec<MutantId>,
    /// Those that would have done so more or less often in the first pass.
    pub infecting_once: Vec<MutantId>,
}

impl TestReport {
    /// In every pass.
    pub fn has_passed(&self) -> bool {
        self.passes.iter().all(|pass| pass.passed)
    }
}

#[derive(Debug, Deserialize)]
pub struct Pass {
    pub passed: bool,
    pub steps: u64,
    pub micros: u64,
    pub footprint: Footprint,
}

/// What tests did with one mutant active, or with none as a control.
#[derive(Debug, Deserialize)]
pub struct MutantReport {
    pub stop: Option<Stop>,
    /// In order; with the one that stopped the run.
    pub started: Vec<TestCall>,
    /// In how many of them the mutant changed a value.
    pub infected_tests: usize,
    /// Whether it did so at all, in a test or around one.
    pub has_infected: bool,
    /// The last to start, or the first to be asked for.
    pub latest: TestCall,
}

/// The test at which a run ended early, and why.
#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Stop {
    #[serde(deserialize_with = "test_of_call")]
    pub test: TestId,
    /// Which of its selector's members was running, if that is known.
    pub member: Option<usize>,
    pub kind: StopKind,
    pub steps: u64,
}

fn test_of_call<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<TestId, D::Error> {
    Ok(TestCall::deserialize(deserializer)?.test)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StopKind {
    Failed,
    OutOfSteps,
    OutOfTime,
    OutOfMemory,
    /// The JVM refused a class.
    Unloadable,
    Exited,
    /// By the guard. The runner turns it into an interruption.
    Refused,
}

impl StopKind {
    pub fn is_timeout(self) -> bool {
        matches!(self, Self::OutOfSteps | Self::OutOfTime)
    }
}

/// Digests by class and field, as `StaticState.java` describes them.
#[derive(Debug, Deserialize)]
pub struct StaticState {
    pub deep: Digests,
    pub shallow: Digests,
}

/// `None` where the state was too large or could not be read.
pub type Digests = HashMap<String, Option<i64>>;
