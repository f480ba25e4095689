//! The project's classes and the sources of its tests.

mod arguments;
mod bytecode;
mod flat_class;
mod folding;
mod sources;
mod test_classes;
mod types;

pub use arguments::{Binding, bind_arguments, is_plain, substitute};
pub use bytecode::{Bytecode, Creator, named_classes};
pub use flat_class::FlatClass;
pub use folding::boolean_value;
pub use sources::Sources;
pub use test_classes::{SourceFile, TestClasses};
pub use types::Types;
