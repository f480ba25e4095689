//! What the text of Java or Kotlin says of a condition. This is no parser: callers check what it finds against the
//! bytecode.

mod blocks;
mod conditions;
mod expressions;
mod quotes;
mod switches;
mod tokens;

pub use conditions::{Condition, Form};
pub(crate) use expressions::Ending;
pub use switches::{Case, NextCase, SourceSwitch};
pub use tokens::{Language, Tokens};
