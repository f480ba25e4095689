//! An analysis in words and in the formats that programs read. Formats write to the stream that they are given, and
//! open no file.

mod check;
mod csv;
mod json;
mod keywords;
mod lcov;
mod markdown;
mod mutation;
mod notices;
mod option_spelling;
mod phrase;
mod roster;
mod sarif;
mod schema;
mod sections;
mod sheet;
mod summary;
mod terminal;
mod text;
mod why;
mod wording;

use firsthand_analysis::Analysis;

pub use crate::schema::schema_of;
pub use check::Check;
pub use csv::write_csv;
pub use json::{write_check_json, write_json, write_why_json};
pub use keywords::{Keyword, meaning};
pub use lcov::write_lcov;
pub use markdown::Markdown;
pub use mutation::{COMPARED, Change, Mutations, fate};
pub use notices::{Notice, Severity, notices_of, why_unknown};
pub use option_spelling::OptionSpelling;
pub use phrase::{Named, Phrase};
pub use roster::{Roster, Test};
pub use sarif::write_sarif;
pub use sections::Sections;
pub use sheet::{Block, Cell, Plot, Table, write_page};
pub use summary::Summary;
pub use terminal::{SCREEN_LINES, Terminal, lines_in, write_warnings};
pub use text::{count, escaped, printable};
pub use why::Why;
pub use wording::{Wording, advice_on, member, test_name};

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
    pub fn knows_callers(&self) -> bool {
        !self.analysis.traces.recordings.is_empty()
    }
}
