//! Source files, in the style of a project's own tests.

mod assertions;
mod class;
mod conventions;
mod style;
mod wrap;

pub use assertions::{is_readable, literal};
pub use class::{class_names, numbered, source_file, test_annotation};
pub use conventions::Conventions;
pub use style::Style;
pub use wrap::wrapped;
