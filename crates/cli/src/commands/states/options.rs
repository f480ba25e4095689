//! The command line of `firsthand states`.

use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use firsthand_states::Wishes;

use crate::console::Console;
use firsthand_analyze::inputs;
use firsthand_worker::Timeout;

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    pub(super) inputs: inputs::Options,
    /// The classes to draw, by binary name with * and ? (repeatable) [default: the five most tested that can change]
    #[arg(long, value_name = "GLOB")]
    pub(super) class: Vec<String>,
    /// Gets a folder for each class, with its SVG, DOT, JSON and tests [default: states in the first --data]
    #[arg(long, value_name = "DIR")]
    pub(super) out: Option<PathBuf>,
    /// Also write all machines as JSON; with `-`, print that instead of the summary
    #[arg(long, value_name = "FILE")]
    pub(super) json: Option<PathBuf>,
    /// Also write the HTML report into this folder, with the machines on their classes' pages
    #[arg(long, value_name = "DIR")]
    pub(super) html: Option<PathBuf>,
    /// Also put the tests for the gaps into the test sources; no file is overwritten
    #[arg(long)]
    pub(super) apply: bool,
    #[command(flatten)]
    pub(super) agent: crate::agent::Agent,
    #[command(flatten)]
    pub(super) study: firsthand_analyze::Options,
    #[command(flatten)]
    pub(super) history: firsthand_mutate::HistoryOptions,
    /// How many entries of each list to print
    #[arg(long, value_name = "N", default_value_t = 5)]
    pub(super) top: usize,
    #[command(flatten)]
    pub(super) console: Console,
    #[command(flatten, next_help_heading = "Machines")]
    machines: Machines,
    #[command(flatten, next_help_heading = "Limits")]
    limits: Limits,
}

#[derive(Debug, clap::Args)]
struct Machines {
    /// A machine by the results of these methods; Class#method is a static one of your own that takes the object (repeatable)
    #[arg(long, value_name = "A,B", value_parser = names)]
    observers: Vec<Names>,
    /// A machine by the branches that these methods take (repeatable)
    #[arg(long, value_name = "A,B", value_parser = names)]
    branches: Vec<Names>,
    /// Count only the conditionals that read one of these fields
    #[arg(long, value_name = "A,B", value_parser = names)]
    branch_fields: Vec<Names>,
    /// A machine by these fields (repeatable)
    #[arg(long, value_name = "A,B", value_parser = names)]
    fields: Vec<Names>,
    /// Show only these methods as transitions
    #[arg(long, value_name = "A,B", value_parser = names)]
    methods: Vec<Names>,
    /// A clock, counter or cache that is no part of any state, as a name or Class.name (repeatable)
    #[arg(long, value_name = "FIELD", value_parser = names)]
    ignore_field: Vec<Names>,
    /// Never put values into buckets such as `> 1`
    #[arg(long)]
    exact: bool,
    /// Tell what a field refers to by its values too, and not only by its structure
    #[arg(long)]
    keep_values: bool,
    /// Show only what the tests do, and look for no gaps
    #[arg(long)]
    no_generate: bool,
}

#[derive(Debug, clap::Args)]
struct Limits {
    /// How many calls may be tried on copies, for each class
    #[arg(long, value_name = "CALLS", default_value_t = 150_000)]
    budget: usize,
    /// The time for those calls
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = value_parser!(u64).range(1..=86_400))]
    time_limit: u64,
    /// The states of one machine, with INIT and exceptions
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = value_parser!(u16).range(2..=100))]
    max_states: u16,
    /// The machines of one class, unless you choose them
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u16).range(1..))]
    max_machines: u16,
    /// The tests to write for the gaps of one class
    #[arg(long, value_name = "N", default_value_t = 10)]
    max_tests: u16,
    #[command(flatten)]
    timeout: Timeout,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Names(Vec<String>);

/// The commas of `put(Object, Object)` part nothing.
fn names(list: &str) -> Result<Names, &'static str> {
    let mut depth = 0;
    let parts = list.split(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        letter == ',' && depth == 0
    });
    let names: Vec<_> = parts.map(|name| name.trim().to_owned()).collect();
    if names.iter().any(String::is_empty) { Err("give names with commas between them") } else { Ok(Names(names)) }
}

impl Options {
    pub(super) fn wishes(&self) -> Wishes {
        let (machines, limits) = (&self.machines, &self.limits);
        let lists = |all: &[Names]| Vec::from_iter(all.iter().map(|names| names.0.clone()));
        Wishes {
            observers: lists(&machines.observers),
            branches: lists(&machines.branches),
            branch_fields: lists(&machines.branch_fields).concat(),
            fields: lists(&machines.fields),
            methods: lists(&machines.methods).concat(),
            ignored_fields: lists(&machines.ignore_field).concat(),
            is_exact: machines.exact,
            keeps_values: machines.keep_values,
            generates: !machines.no_generate,
            budget: limits.budget,
            time_limit: Duration::from_secs(limits.time_limit),
            max_states: limits.max_states.into(),
            max_machines: limits.max_machines.into(),
            max_tests: limits.max_tests.into(),
            timeout: limits.timeout.get(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::names;

    #[test]
    fn commas_part_names_but_not_parameters() {
        assert_eq!(names("size, put(Object, Object),a.B#c").unwrap().0, ["size", "put(Object, Object)", "a.B#c"]);
        assert!(names("size,").is_err());
    }
}
