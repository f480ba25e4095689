//! `firsthand affected`, and the file work of affected and limited runs.
//!
//! [`plan`] holds an earlier recording against the project as it is now, and writes nothing. [`Plan::write`] then
//! starts the run's folder with a snapshot, the carried tests and the list of all tests. After the tests, [`finish`]
//! notes how they ended and saves the history. `firsthand-changes` decides what a change can affect.

mod build_files;
mod class_files;
mod class_list;
mod command;
mod earlier;
mod engines;
mod environment;
mod finish;
mod history;
mod json;
mod libraries;
mod plan;
mod reasons;
mod request;
mod settings;
mod snapshot;
mod tally;
mod today;
mod unstarted;

pub use build_files::digest as digest_of_build_files;
pub use command::{Affected, Options, run};
pub use finish::{Finished, finish};
pub use firsthand_project::suite::{Mode, Ran};
pub use history::SavedRun;
pub use json::{json, json_schema};
pub use plan::{DueClass, Plan, plan};
pub use request::{Filter, Request, Takes};
pub use settings::is_of_build_tool;
pub use tally::Tally;
pub use unstarted::{Unstarted, carry_forward, described_runs};
