//! An analysis in words and as JSON. Formats write to the stream that they are given, and open no file.

mod check;
mod json;
mod notices;
mod terminal;
mod text;
mod wording;

use firsthand_analysis::Analysis;

pub use check::Check;
pub use json::{write_check_json, write_json};
pub use notices::{Notice, Severity, notices_of};
pub use terminal::{Terminal, write_warnings};
pub use text::count;

/// What every format is made from.
#[derive(Debug, Clone, Copy)]
pub struct Report<'a> {
    pub analysis: &'a Analysis<'a>,
    /// For each of the analysis's files, the path to show.
    pub paths: &'a [String],
    pub notices: &'a [Notice],
}

impl Report<'_> {
    /// Whether all of the data was there and could be read.
    pub fn is_complete(&self) -> bool {
        self.notices.iter().all(|notice| notice.severity != Severity::Incomplete)
    }

    /// JaCoCo's data alone knows no callers.
    fn knows_callers(&self) -> bool {
        !self.analysis.traces.recordings.is_empty()
    }
}
