//! A method's local variables, some of which mark where Kotlin inlined code.

use std::ops::Range;

/// Kotlin declares a variable with one of these names over each inline function's body, and each lambda inlined into one.
pub(super) const FUNCTION_MARKER: &str = "$i$f$";
pub(super) const LAMBDA_MARKER: &str = "$i$a$";

#[derive(Debug)]
pub(super) struct Variable {
    /// Without the `$iv` that each inlining appends.
    pub name: String,
    pub slot: u16,
    pub range: Range<usize>,
}

impl Variable {
    /// If it marks the body of an inline function, the name of that.
    pub fn function_name(&self) -> Option<&str> {
        self.name.strip_prefix(FUNCTION_MARKER)
    }

    pub fn marks_lambda(&self) -> bool {
        self.name.starts_with(LAMBDA_MARKER)
    }

    pub fn is_marker(&self) -> bool {
        self.marks_lambda() || self.function_name().is_some()
    }
}
