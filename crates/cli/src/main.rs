//! The `firsthand` command. Files, processes and the terminal are handled here, and nowhere below.

mod failure;
mod inputs;
mod output;
mod prepare;
mod report;
mod sources;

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
}

fn main() -> ExitCode {
    let command = Command::parse();
    let result = std::panic::catch_unwind(|| match command {
        Command::Prepare(options) => prepare::run(*options),
        Command::Report(options) => report::run(*options),
    });
    match result.unwrap_or(Err(Failure::Bug)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("firsthand: error: {failure}");
            failure.exit_code()
        }
    }
}
