//! What the command line needs to know of a command.

use clap::ArgMatches;
use firsthand_worker::{Error, Result};
use schemars::Schema;

/// The parsed options of a command.
pub trait Subcommand: clap::Args {
    const NAME: &str;
    /// Its line in `firsthand --help`.
    const ABOUT: &str;
    /// Whole command lines, for the end of its `--help`.
    const EXAMPLES: &[&str];
    /// Describes what its `--json` writes.
    const JSON_SCHEMA: Option<fn() -> Schema> = None;

    fn run(self) -> Result<()>;
}

/// A [`Subcommand`] without its type, so that all fit one list.
#[derive(Debug, Clone, Copy)]
pub struct Entry {
    pub name: &'static str,
    pub json_schema: Option<fn() -> Schema>,
    /// For clap to parse by.
    pub definition: fn() -> clap::Command,
    /// Takes what clap has parsed.
    pub run: fn(&ArgMatches) -> Result<()>,
}

impl Entry {
    pub const fn of<S: Subcommand>() -> Self {
        Self { name: S::NAME, json_schema: S::JSON_SCHEMA, definition: definition::<S>, run: run::<S> }
    }
}

fn definition<S: Subcommand>() -> clap::Command {
    let command = S::augment_args(clap::Command::new(S::NAME)).about(S::ABOUT).long_about(None);
    with_examples(command, S::EXAMPLES)
}

fn run<S: Subcommand>(matches: &ArgMatches) -> Result<()> {
    S::from_arg_matches(matches).map_err(|error| usage_error(&error))?.run()
}

pub fn with_examples(command: clap::Command, examples: &[&str]) -> clap::Command {
    let header = *command.get_styles().get_header();
    command.after_help(format!("{header}Examples:{header:#}\n  {}", examples.join("\n  ")))
}

/// Only its first paragraph, without the usage of a command that the user may not have typed.
pub fn usage_error(error: &clap::Error) -> Error {
    let text = error.to_string();
    let lines = text.trim_start_matches("error: ").lines().map(str::trim);
    let paragraph: Vec<&str> = lines.take_while(|line| !line.is_empty()).collect();
    Error::Input(paragraph.join(" "))
}
