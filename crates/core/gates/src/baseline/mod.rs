//! The gaps that a project had when it adopted its rules.
//!
//! A baseline holds plain counts for every method, excused or not, and never findings. Each count can only fall when a
//! test is added, and none depends on the ranking or the excuses, which a later release may change.

mod entries;
mod file;
mod gap;
mod lasting_name;

pub use entries::Baseline;
pub(crate) use entries::NewGaps;
pub use file::BaselineError;
pub use lasting_name::{LastingName, kotlin_name, lasting_name};
