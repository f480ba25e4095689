//! A test case: a sequence with its assertions.

use std::sync::Arc;

use crate::model::{Call, Value};
use crate::state::{Digest, Outcome};
use crate::types::CallTypes;

#[derive(Debug, Clone, Default)]
pub struct TestCase {
    /// Without any `test` before it, and starting in lower case.
    pub name: String,
    pub comment: String,
    pub statements: Vec<TestStatement>,
    /// Whether its types are written without arguments, which compiles where we cannot tell them.
    pub is_raw: bool,
}

#[derive(Debug, Clone)]
pub struct TestStatement {
    pub call: Call,
    /// With these, a result that is used once is written where it is used.
    pub types: Option<Arc<CallTypes>>,
    pub assertion: Option<Assertion>,
    /// Whether a blank line comes before it.
    pub stands_apart: bool,
}

/// What is asserted of a call.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Assertion {
    /// `null`, a literal, or an object with this text.
    Observed(Digest),
    Equal(Value),
    NotNull,
    NotSame(Value),
    Throws(String),
}

impl TestStatement {
    pub fn plain(call: Call) -> Self {
        Self { call, types: None, assertion: None, stands_apart: false }
    }

    /// It asserts the outcome, if an assertion can.
    pub fn expecting(call: Call, outcome: &Outcome) -> Self {
        Self { assertion: Assertion::of(outcome), ..Self::plain(call) }
    }

    /// Whether an assertion can say that a call had this outcome.
    pub fn can_expect(outcome: &Outcome) -> bool {
        Assertion::of(outcome).is_some()
    }

    pub fn expects_exception(&self) -> bool {
        matches!(self.assertion, Some(Assertion::Throws(_)))
    }
}

impl Assertion {
    /// The regression assertion for an outcome, if there is one.
    pub fn of(outcome: &Outcome) -> Option<Self> {
        match outcome {
            Outcome::Threw(class) => Some(Self::Throws(class.clone())),
            Outcome::Returned(value) if is_comparable_by_text(value) => Some(Self::Observed(value.clone())),
            _ => None,
        }
    }
}

fn is_comparable_by_text(value: &Digest) -> bool {
    let Some(class) = value.class.as_deref() else { return true };
    // The text of these is not what their `toString` gives.
    let has_other_text = class.ends_with("[]") || class == "java.util.Date" || class == "java.lang.Class";
    value.text.is_some() && !has_other_text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_value_whose_text_a_test_can_get_is_asserted() {
        let can_expect = |class, text| TestStatement::can_expect(&Outcome::Returned(Digest::of_literal(class, text)));
        assert!(can_expect("java.lang.Integer", "3"));
        assert!(!can_expect("int[]", "[3]"));
        assert!(!can_expect("java.util.Date", "0"));
        assert!(!TestStatement::can_expect(&Outcome::Hung));
    }
}
