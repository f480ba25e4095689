//! What the search asks of whatever runs its sequences.

use std::collections::BTreeSet;

use firsthand_worker::Result;
use serde::Serialize;

use super::results::{Feedback, Infection, JvmLoss, Observation};
use crate::sequence::{Sequence, Statement};

pub trait SequenceExecutor {
    /// Runs each sequence up to its first statement that does not return.
    fn measure(&self, attempts: &[Attempt]) -> Result<Batch<Feedback>>;

    /// From now on, [`Self::measure`] tells the fitness for this goal only if it beats the threshold. It tells nothing
    /// of a goal without one.
    fn set_threshold(&self, threshold: Threshold);

    /// Runs each sequence to its end, past any exception. One that costs the JVM has no observations.
    fn observe(&self, sequences: &[&[Statement]]) -> Result<Vec<Option<Vec<Observation>>>>;

    /// Runs each sequence with each of these mutants that would change a value in it. One that costs the JVM, or that
    /// no test may have, has no infections.
    fn run_mutants(&self, sequences: &[ObservedSequence], mutants: &BTreeSet<usize>) -> Result<Vec<Vec<Infection>>>;
}

/// A sequence that the search tries.
#[derive(Debug)]
pub struct Attempt {
    pub sequence: Sequence,
    /// The goal that it is to come closer to. A fitness that only equals the threshold is told for that one too.
    pub target_goal: Option<usize>,
    pub checks_contracts: bool,
}

/// A sequence beats it with a smaller distance, or with the same distance at an earlier position.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Threshold {
    pub goal: usize,
    pub distance: f64,
    pub position: usize,
}

#[derive(Debug)]
pub enum Batch<T> {
    /// One result for each sequence.
    Done(Vec<T>),
    /// The JVM is gone with all results, and may have said at which call.
    Lost(Option<JvmLoss>),
}

/// A sequence, followed by calls of observers.
#[derive(Debug, Clone)]
pub struct ObservedSequence {
    pub statements: Sequence,
    /// How many statements come before the observers.
    pub core_length: usize,
}

impl ObservedSequence {
    /// Without the observers.
    pub fn core(&self) -> &[Statement] {
        &self.statements[..self.core_length]
    }
}
