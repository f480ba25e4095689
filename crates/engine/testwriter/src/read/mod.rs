//! The project's classes and the sources of its tests.

mod bytecode;
mod scope;
mod sources;
mod test_classes;
mod types;

pub use bytecode::{Bytecode, named_classes};
pub use scope::{Scope, bound_arguments, is_plain, substitute, truth};
pub use sources::Sources;
pub use test_classes::{SourceFile, TestClasses};
pub use types::Types;
