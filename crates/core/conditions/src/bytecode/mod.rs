//! What the instructions say of a condition.

mod comparison;
mod kotlin;
mod reader;
mod texts;

pub use comparison::{Comparison, Relation, Value};
pub use reader::{ConditionReader, Exit};
pub(crate) use texts::{constant_text, pool_text};
