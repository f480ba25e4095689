//! Runs mutants against the tests that reach them, and keeps the verdicts. `docs/mutation.md` describes the method.
//!
//! From the top down: the `command` lists the mutants, and `verdicts` takes what it can from the `history`. The others
//! go to the `projects` in turn, under a budget one `portion` at a time. For each, a `unit` writes the mutant
//! `schemata`, runs the `infection` analysis, and has the `tester` find the verdicts of its `batches`, which the
//! `collector` stores. All tests run in a `runner`.

mod batches;
mod class_files;
mod class_graph;
mod closed_loops;
mod collector;
mod command;
mod deleted_tests;
mod field_readers;
mod fingerprint;
mod flakiness;
mod flaky_killers;
mod history;
mod infection;
mod inlined;
mod new_tests;
mod options;
mod portion;
mod progress;
mod projects;
mod recorded_tests;
mod runner;
mod schedule;
mod schemata;
mod suite;
mod tester;
mod unit;
mod verdicts;

pub use crate::command::{Plan, require_a_usable_test, run, source_lines};
pub use crate::new_tests::{Kills, NewTest, kills, pass_alone};
pub use crate::options::{HistoryOptions, Options};
pub use crate::progress::Progress;
pub use crate::runner::RUNTIME_CLASSES;
pub use crate::schemata::{MutantId, Schemata, write as write_schemata};
pub use crate::verdicts::{Outcome, run_without_history};
