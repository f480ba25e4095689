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

pub use crate::choose::candidates;
pub use crate::config::{Config, Entrant, Way, read_rankings, time};
pub use crate::record::{Record, Round};
pub use crate::standings::{Standing, Standings};
pub use crate::stats::{Friedman, Pair, median};
pub use crate::tool::{Assignment, Played, play};
use firsthand_worker::{Error, Result};
