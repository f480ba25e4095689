//! The verdicts of earlier runs: how they are stored, and which of them still hold.

mod data_files;
mod format;
mod incremental;
mod store;

pub use incremental::{IncrementalAnalysis, NewVerdict, SuiteTest};
pub use store::{History, HistoryWriter};
