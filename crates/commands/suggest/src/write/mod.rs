//! Drafts as source files, in the style of the tests that they came from.

mod class;
mod layout;
mod names;

pub use class::{Entry, file, probe_file};
pub use firsthand_testwriter::write::Style;
pub use layout::{Laid, lay_out};
