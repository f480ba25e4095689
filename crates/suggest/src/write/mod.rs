//! Drafts as source files, in the style of the tests that they came from.

mod assertions;
mod class;
mod layout;
mod names;
mod style;
mod wrap;

pub use class::{Entry, file, probe_file};
pub use layout::{Laid, lay_out};
pub use style::Style;
