//! A contest of test generators, by the rules of Jahangirova and Terragni, "SBFT Tool Competition 2023 - Java Test Case
//! Generation Track", and of its harness.
//!
//! The [`Config`] names the tools, which users know as generators. The subjects are classes drawn from the project. Each
//! tool runs once for each subject, budget and repetition, and its tests are measured into a record with a score. The
//! ranking follows from the records alone, so a contest can be resumed and sharded.

mod config;
mod contest;
mod json;
mod options;
mod ranking;
mod record;
mod report;
mod results;
mod runs;
mod stats;
mod subjects;
mod tool;

pub use crate::config::Config;
pub use crate::contest::Contest;
pub use crate::json::{json, json_schema};
pub use crate::options::Options;
pub use crate::report::{csv_table, page, write_summary};
pub use crate::results::{Outcome, Results, run};
