//! What the writer of a format is given.

use crate::check::Check;
use crate::report::Report;

#[derive(Debug, Clone, Copy)]
pub struct FormatInput<'a> {
    /// Its paths start at the top of the checkout, as code scanning and coverage services want them.
    pub report: Report<'a>,
    /// What came of the rules, if the command is `check`.
    pub check: Option<&'a Check<'a>>,
    /// The address below which the repository's files can be read, ending in `/`.
    pub link_base: Option<&'a str>,
    /// Whether the user gave the format's per-test flag. The analysis then has the lines of each test.
    pub per_test: bool,
}
