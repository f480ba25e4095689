//! An abstraction function, as a table: for each concrete state, the values that make its abstract state.

use std::sync::Arc;

use crate::model::{Abstraction, Fact};

#[derive(Debug)]
pub struct AbstractionFunction {
    pub abstraction: Abstraction,
    /// The names of its methods or fields.
    pub by: Vec<String>,
    /// Concrete states that agree in all of these are one abstract state.
    pub dimensions: Vec<Arc<Dimension>>,
    /// The slots of the trial calls that it reads results from.
    pub observer_slots: Vec<usize>,
    pub basis: Basis,
}

/// What a function reads, with what tends to explain most first. A *flag* is a truth value or an enum constant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// What the user has chosen.
    Chosen,
    /// All the flags that change, together.
    AllFlags,
    /// A query that gives a flag.
    Flag,
    FlagField,
    Query,
    Field,
    Other,
}

/// One thing that is read from each state: a result, a field, or the branches of a call.
#[derive(Debug)]
pub struct Dimension {
    pub exact: Partition,
    /// With values in buckets, such as `> 1`.
    pub bucketed: Option<Partition>,
    /// Whether all its values are flags.
    pub is_flag: bool,
}

/// The concrete states, sorted by one value.
#[derive(Debug)]
pub struct Partition {
    /// For each concrete state, the position of its value if that is known.
    pub value_of_state: Vec<Option<usize>>,
    /// Each value, as the facts that describe it.
    pub values: Vec<Vec<Fact>>,
}

/// A concrete state's value in each partition; `None` if one is not known.
pub fn values_of_state(partitions: &[&Partition], state: usize) -> Option<Vec<usize>> {
    partitions.iter().map(|partition| partition.value_of_state[state]).collect()
}
