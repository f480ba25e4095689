//! Drafts as source files, in the style of the tests that they came from.

mod class;
mod layout;
mod method;
mod names;

pub use class::{expression_source, single_test_source};
pub use layout::{Chosen, lay_out};
