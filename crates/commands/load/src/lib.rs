//! The step that every command starts with: reading what the tests recorded, and analysing it.
//!
//! A command that needs more than its `Context`, such as source files or `--class`, takes [`inputs::Inputs`] and [`Analysed`] too.

mod analysed;
pub mod carried;
pub mod context;
pub mod due;
mod git;
pub mod inputs;
mod source_search;
mod source_text;
pub mod sources;

pub use analysed::{Analysed, Options};
