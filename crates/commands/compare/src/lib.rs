//! Measures test suites on the same code, after Bacchelli, Ciancarini and Rossi, "On the effectiveness of manual and
//! automatic unit test generation" (2008).
//!
//! A [`Gauge`] compiles a suite, finds its tests, runs them a few times to see which are sound, records those and runs
//! the mutants against them. Nothing here writes outside a scratch folder.

mod discover;
mod figures;
mod health;
mod keep;
mod measure;
mod suite;
mod trim;

use std::time::Duration;

use firsthand_analysis::Options;
use firsthand_worker::{Compiler, Context, Supervisor};
use firsthand_worker::{Error, Result};

pub use crate::figures::{Alone, Figures, Share};
pub use crate::health::Health;
pub use crate::keep::Kept;
pub use crate::measure::Measured;
pub use crate::suite::Suite;

/// Measures suites of one project.
#[derive(Debug)]
pub struct Gauge<'g> {
    pub context: Context<'g>,
    pub supervisor: &'g Supervisor,
    pub compiler: &'g Compiler<'g>,
    /// Which of the application's classes are measured.
    pub options: &'g Options,
    /// How often each test is run to see whether it is sound.
    pub runs: u8,
    /// Whether the runs differ in their order.
    pub shuffles: bool,
    /// For each test.
    pub timeout: Duration,
    /// Whether a class with many mutants gets only some of them.
    pub samples_mutants: bool,
    pub threads: usize,
}
