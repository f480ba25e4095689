//! What every format is made from: an analysis, the paths to show, and the notices about its data.

use firsthand_analysis::{Analysis, MethodId};

use crate::notices::{Notice, Severity};

#[derive(Debug, Clone, Copy)]
pub struct Report<'a> {
    pub analysis: &'a Analysis<'a>,
    /// For each of the analysis's files, the path to show.
    pub paths: &'a [String],
    pub notices: &'a [Notice],
}

impl<'a> Report<'a> {
    /// Whether all of the data was there and could be read.
    pub fn is_complete(&self) -> bool {
        self.notices.iter().all(|notice| notice.severity != Severity::Incomplete)
    }

    /// JaCoCo's data alone knows no callers.
    pub fn knows_callers(&self) -> bool {
        !self.analysis.traces.recordings.is_empty()
    }

    /// The path of a method's source file.
    pub fn path_of(&self, method: MethodId) -> &'a str {
        &self.paths[self.analysis.file_of(method)]
    }
}
