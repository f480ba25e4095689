//! One small change to one method.

use firsthand_analysis::MethodId;

use crate::{Edit, Operator};

/// A mutation in a method of an analysis.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mutant {
    pub method: MethodId,
    pub mutation: Mutation,
}

/// A change to a class file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mutation {
    /// The position among the class file's methods.
    pub member: usize,
    /// The instruction, ascending. There are several where the compiler copied a `finally` block.
    pub places: Vec<usize>,
    /// The same places as PIT numbers them.
    pub pit_indexes: Vec<u32>,
    pub line: Option<u32>,
    pub operator: Operator,
    pub edit: Edit,
    /// Of the instructions on this line of the method that are of the same sort (conditional jumps; this arithmetic
    /// operation on any type; negations; increments; calls of this name; returns): which one, from 0, and how many there
    /// are. Those without a mutant count too.
    pub rank: (usize, usize),
}
