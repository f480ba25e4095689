//! Source files, in the style of a project's own tests.

mod assertion_library;
mod assertions;
mod class;
mod conventions;
mod literal;
mod names;
mod style;
mod wrap;

pub use class::{source_file, test_annotation};
pub use conventions::Conventions;
pub use literal::{is_readable, literal};
pub use names::{class_names, numbered};
pub use style::Style;
pub use wrap::wrapped;
