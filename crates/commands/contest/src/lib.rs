//! A contest of test generators, by the rules of Jahangirova and Terragni, "SBFT Tool Competition 2023 - Java Test Case
//! Generation Track", and of its harness.
//!
//! The [`Config`] names generators. Each [`play`]s once for each class, budget and repetition, and its tests are measured
//! into a [`Record`]. The [`Standings`] follow from the records alone, so a contest can be resumed and sharded.

mod choose;
mod config;
mod record;
mod standings;
mod stats;
mod tool;

use std::path::PathBuf;

pub use crate::choose::candidates;
pub use crate::config::{Config, Entrant, Way, read_rankings, time};
pub use crate::record::{Record, Round};
pub use crate::standings::{Standing, Standings};
pub use crate::stats::{Friedman, Pair, median};
pub use crate::tool::{Assignment, Played, play};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Worker(#[from] firsthand_worker::Error),
    #[error(transparent)]
    Project(#[from] firsthand_project::Error),
    /// Of a file that the user wrote.
    #[error("{}{}: {fault}", path.display(), line.map(|it| format!(":{it}")).unwrap_or_default())]
    Wrong { path: PathBuf, line: Option<usize>, fault: String },
    #[error("the generator {name} {fault}; mend its entry, and run again to resume. It said:\n{said}")]
    Generator { name: String, fault: String, said: String },
}
