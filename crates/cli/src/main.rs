//! The `firsthand` command. Files, processes and the terminal are handled here, and nowhere below.

mod baseline;
mod check;
mod console;
mod failure;
mod git;
mod inputs;
mod output;
mod prepare;
mod report;
mod sources;
mod study;

use std::process::ExitCode;

use clap::Parser;

use crate::failure::Failure;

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
}

fn main() -> ExitCode {
    let command = Command::parse();
    let result = std::panic::catch_unwind(|| match command {
        Command::Prepare(options) => prepare::run(*options),
        Command::Report(options) => report::run(*options),
        Command::Check(options) => check::run(*options),
        Command::Baseline(options) => baseline::run(*options),
    });
    match result.unwrap_or(Err(Failure::Bug)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            if !matches!(failure, Failure::Rule) {
                eprintln!("firsthand: error: {failure}");
            }
            failure.exit_code()
        }
    }
}
