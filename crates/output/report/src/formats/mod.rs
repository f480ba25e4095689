//! The list of the one-file formats that `report` and `check` write.
//!
//! To add one, write a file beside this one with a function `write`, and add an entry to [`FORMATS`]. The command line
//! makes its option from the entry.

mod csv;
mod input;
mod lcov;
mod markdown;
mod sarif;

use std::io::{self, Write};

pub use self::input::FormatInput;

/// In the order of `--help`.
pub const FORMATS: &[Format] = &[
    Format::new("sarif", "Write the findings as SARIF 2.1.0, for code scanning", sarif::write),
    Format::new("markdown", "Write a pull-request comment or job summary", markdown::write),
    Format::new("lcov", "Write line, branch and method coverage as an LCOV tracefile", lcov::write)
        .with_per_test_flag("lcov-test-names", "Add each test's lines to the tracefile, under its name"),
    Format::new("csv", "Write one row for each method", csv::write),
];

#[derive(Debug)]
pub struct Format {
    /// The option that names the file, without its dashes.
    pub option: &'static str,
    pub help: &'static str,
    pub write: WriteFormat,
    /// The flag that sets [`FormatInput::per_test`], if the format can show single tests.
    pub per_test_flag: Option<Flag>,
}

type WriteFormat = fn(&FormatInput<'_>, &mut dyn Write) -> io::Result<()>;

#[derive(Debug, Clone, Copy)]
pub struct Flag {
    /// Without its dashes.
    pub option: &'static str,
    pub help: &'static str,
}

impl Format {
    const fn new(option: &'static str, help: &'static str, write: WriteFormat) -> Self {
        Self { option, help, write, per_test_flag: None }
    }

    const fn with_per_test_flag(self, option: &'static str, help: &'static str) -> Self {
        Self { per_test_flag: Some(Flag { option, help }), ..self }
    }
}
