//! What the instructions say of a condition.

mod comparison;
mod reader;

pub use comparison::{Comparison, Relation, Value};
pub use reader::{ConditionReader, Exit};
