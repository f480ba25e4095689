//! Measures test suites on the same code, after Bacchelli, Ciancarini and Rossi, "On the effectiveness of manual and
//! automatic unit test generation" (2008).
//!
//! [`run`] compares suites. For each one, [`measure`] compiles it, finds its tests, runs them a few times to see which are
//! sound, records those and runs the mutants against them. Nothing here writes outside a scratch folder.

mod comparison;
mod evaluator;
mod health;
mod json;
mod measure;
mod metrics;
mod minimize;
mod mutation;
mod options;
mod report;
mod suite;
mod trim;
mod unique;

pub use crate::comparison::{Comparison, Subset, run};
pub use crate::evaluator::Evaluator;
pub use crate::health::Health;
pub use crate::json::{json, json_schema};
pub use crate::measure::{SuiteResult, measure};
pub use crate::metrics::Counter;
pub use crate::options::Options;
pub use crate::report::{csv_table, page, write_summary};
pub use crate::suite::Suite;
