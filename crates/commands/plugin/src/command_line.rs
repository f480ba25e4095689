//! A goal is a command with options. So a build's settings are parsed and checked by the very code that parses a user's.

use firsthand_report::OptionSpelling;
use firsthand_worker::Result;

/// Runs a command, given its name and options, without printing. A rule that fails is no error here.
pub type CommandLine = fn(&str, &[String], OptionSpelling) -> Result<Captured>;

/// What a command has printed.
#[derive(Debug, Default)]
pub struct Captured {
    /// One for each time that it printed. If there is a verdict, it is the last.
    pub parts: Vec<String>,
    pub warnings: String,
    /// Whether no rule has failed.
    pub has_passed: bool,
}
