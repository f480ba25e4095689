//! A scenario: one call with its set-up and its assertions. A test consists of one or several.

use std::collections::BTreeSet;

use firsthand_sequences::{Assertion, TestStatement};

use crate::sequence::{Sequence, Statement};

#[derive(Debug, Clone)]
pub struct Scenario {
    pub sequence: Sequence,
    /// For each statement.
    pub assertions: Vec<Option<Assertion>>,
    /// The position of the call that it is about. The statements after that observe.
    pub focus: usize,
    /// Those that no scenario before it reaches.
    pub objectives: BTreeSet<Objective>,
}

/// A reason to keep a test.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Objective {
    /// With the number of a goal.
    Cover(usize),
    /// With the number of a mutant.
    Kill(usize),
}

impl Scenario {
    pub fn focal_call(&self) -> &Statement {
        &self.sequence[self.focus]
    }

    pub fn focal_assertion(&self) -> Option<&Assertion> {
        self.assertions[self.focus].as_ref()
    }

    pub fn test_statements(&self) -> Vec<TestStatement> {
        let mut statements = Vec::new();
        for (statement, assertion) in self.sequence.iter().zip(&self.assertions) {
            statements.push(TestStatement { assertion: assertion.clone(), ..statement.for_test() });
        }
        statements
    }
}
