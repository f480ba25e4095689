//! The project's classes and the sources of its tests.

mod bytecode;
mod scope;
mod sources;
mod types;

pub use bytecode::{Bytecode, named_classes};
pub use scope::{Scope, bound_arguments, is_plain, substitute, truth};
pub use sources::{Sources, Suite, TestClasses};
pub use types::Types;
