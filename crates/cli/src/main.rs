//! The `firsthand` command. Files, processes and the terminal are handled here, and nowhere below.

mod arguments;
mod baseline_file;
mod commands;
mod console;
mod help;
mod new_tests;
mod out_folder;
mod output;
mod progress;
mod report_files;
mod study;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use firsthand_prepare::agent;
use firsthand_worker::Error;

use crate::commands::{
    baseline, bench, check, compare, generate, mutate, plugin, prepare, report, runtool, schema, states, suggest, why,
};

/// A report makes millions of small allocations. With glibc's allocator it takes a fifth longer, or more.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Tells the code that your tests aim at from the code that they only pass through.
#[derive(Debug, Parser)]
#[command(name = "firsthand", version)]
enum Command {
    /// Describe the project, clear the earlier data of this run, and print the JVM option that records
    Prepare(Box<prepare::Options>),
    /// Print direct and indirect coverage, and what is worth a test
    Report(Box<report::Options>),
    /// Fail unless the coverage meets the rules
    Check(Box<check::Options>),
    /// Write down today's gaps, so that `check --baseline` fails only new ones
    Baseline(Box<baseline::Options>),
    /// Print the tests that cover a method, class or line, or what a test calls
    Why(Box<why::Options>),
    /// Write and prove tests for untested methods, from the tests of their siblings
    Suggest(Box<suggest::Options>),
    /// Change the code in small ways, and show the changes that no test notices
    Mutate(Box<mutate::Options>),
    /// Draw the state machines of classes from their tests, with the transitions that no test tries
    States(Box<states::Options>),
    /// Search for crashes and broken contracts, and write a few proven tests for the gaps
    Generate(Box<generate::Options>),
    /// Run test suites on the same code, and show what each covers and kills that the others do not
    Compare(Box<compare::Options>),
    /// Hold a contest of test generators, and rank them
    Bench(Box<bench::Options>),
    /// Generate tests as a contest asks for them on standard input
    Runtool(Box<runtool::Options>),
    /// Print the script that completes commands and options in a shell
    Completions(help::Completions),
    /// Print the JSON Schema of what --json writes
    Schema(schema::Options),
    /// Answer the request of a build plugin on standard input
    #[command(hide = true)]
    Plugin,
}

impl Command {
    fn run(self) -> Result<(), Error> {
        match self {
            Self::Prepare(options) => prepare::run(*options),
            Self::Report(options) => report::run(*options),
            Self::Check(options) => check::run(*options),
            Self::Baseline(options) => baseline::run(*options),
            Self::Why(options) => why::run(*options),
            Self::Suggest(options) => suggest::run(*options),
            Self::Mutate(options) => mutate::run(*options),
            Self::States(options) => states::run(*options),
            Self::Generate(options) => generate::run(*options),
            Self::Compare(options) => compare::run(*options),
            Self::Bench(options) => bench::run(*options),
            Self::Runtool(options) => runtool::run(*options),
            Self::Completions(options) => help::completions(&options, Self::command()),
            Self::Schema(options) => schema::run(&options),
            Self::Plugin => plugin::run(),
        }
    }
}

fn main() -> ExitCode {
    let result = std::panic::catch_unwind(|| parse()?.run());
    match result.unwrap_or(Err(Error::Internal("the message above".to_owned()))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            if !matches!(failure, Error::RuleFailed) {
                eprintln!("firsthand: error: {failure}");
            }
            ExitCode::from(failure.exit_code())
        }
    }
}

fn parse() -> Result<Command, Error> {
    let matches = help::with_examples(Command::command()).get_matches_from(arguments::expanded()?);
    Ok(Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()))
}
