//! Source files, in the style of a project's own tests.

mod assertions;
mod class;
mod style;
mod wrap;

pub use assertions::literal;
pub use class::{class_names, source_file, test_annotation};
pub use style::Style;
pub use wrap::wrapped;
