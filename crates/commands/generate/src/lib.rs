//! `firsthand generate`: searches for defects, and for the few tests that add something. `docs/generate.md` describes
//! the method, and [`run`] is the entry point.
//!
//! For each target, `class_search` takes these steps:
//!
//! 1. `instrument` puts in the probes of the coverage `goals`, and the mutants.
//! 2. The `factory` makes sequences from the operations of the test `cluster` and the values of `seeding`.
//! 3. The `search` has them run by `execution`, and keeps those that come closer to a goal or show `defects`.
//! 4. `evaluation` finds their regression assertions, and `suite` minimizes them to a few tests.
//!
//! `proof` then writes the tests of all targets down, and keeps those that compile and pass. Nothing here writes
//! outside a scratch folder.

mod class_search;
mod cluster;
mod command;
mod defects;
mod evaluation;
mod execution;
mod factory;
mod generator;
mod goals;
mod instrument;
mod invariants;
mod jdk;
mod json;
mod minimization;
mod options;
mod project;
mod proof;
mod results;
pub mod runtool;
mod search;
mod seeding;
mod sequence;
mod suite;
mod summary;
mod target;
#[cfg(test)]
mod tests;

pub use crate::command::{Targets, run};
pub use crate::generator::Generator;
pub use crate::json::{json_schema, write_json};
pub use crate::options::Options;
pub use crate::proof::is_meant_to_fail;
pub use crate::results::{ClassResult, Generation, WrittenFiles};
pub use crate::summary::Summary;
pub use crate::target::Target;
