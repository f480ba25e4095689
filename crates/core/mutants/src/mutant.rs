//! One small change to one method.

use firsthand_analysis::{Analysis, MethodId, Reach};

use crate::edit::Edit;
use crate::operator::Operator;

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
    /// The position of the instruction, ascending. There are several where the compiler copied a `finally` block.
    pub places: Vec<usize>,
    /// The same places as PIT numbers them.
    pub pit_indexes: Vec<u32>,
    pub line: Option<u32>,
    pub operator: Operator,
    pub edit: Edit,
    pub position_on_line: PositionOnLine,
}

/// Tells an instruction from those of its kind on the same line of its method. Those without a mutant count too. The
/// kinds are conditional jumps, one arithmetic operation on any type, negations, increments, calls of one name, and
/// returns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PositionOnLine {
    /// From 0.
    pub index: usize,
    pub count: usize,
}

impl Mutant {
    /// The class of its line.
    pub fn reach(&self, analysis: &Analysis<'_>) -> Reach {
        let method = &analysis[self.method];
        let line = method.lines.iter().find(|line| Some(line.number) == self.mutation.line);
        line.map_or(method.reach(), |line| method.reach_of(line))
    }
}

impl Mutation {
    /// `negated a condition (2 of 3 on the line)`.
    pub fn description(&self) -> String {
        let words = (self.operator.describe)(&self.edit);
        let PositionOnLine { index, count } = self.position_on_line;
        if count > 1 { format!("{words} ({} of {count} on the line)", index + 1) } else { words }
    }
}
