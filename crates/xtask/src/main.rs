//! The project's tasks: `cargo xtask --help`.

mod lint;
mod matrix;
mod shell;

use std::panic;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
use firsthand_testkit::{Jdk, maven};

#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask", about = "Builds, tests and measures Firsthand")]
enum Task {
    /// Run all tests; needs Rust, JDK 17 or newer, and Maven
    Test,
    /// Check rustfmt, Clippy and google-java-format
    Lint {
        /// Format the sources instead of checking them
        #[arg(long)]
        fix: bool,
    },
    /// Run the agent's tests on several JDKs, installing those that are missing
    Matrix {
        /// Feature versions
        #[arg(long, value_name = "N", num_args = 1.., default_values_t = [8, 11, 17, 21, 25])]
        jdk: Vec<u32>,
    },
}

fn main() -> ExitCode {
    // The harness reports a missing or failing tool by panicking, with a message meant for the user.
    panic::set_hook(Box::new(|panic| eprintln!("error: {}", panic.payload_as_str().unwrap_or("unknown cause"))));
    let result = match Task::parse() {
        Task::Test => test(),
        Task::Lint { fix } => lint::run(fix),
        Task::Matrix { jdk } => matrix::run(&jdk),
    };
    if let Err(error) = &result {
        eprintln!("error: {error:#}");
    }
    ExitCode::from(u8::from(result.is_err()))
}

fn test() -> Result<()> {
    // Found out here once, rather than by every test after minutes of compiling.
    let jdk = Jdk::system();
    ensure!(
        jdk.feature() >= 17,
        "the tests need JDK 17 or newer, but {} is older; set JAVA_HOME",
        jdk.home().display()
    );
    firsthand_testkit::run(maven::command().arg("--version")).success();
    shell::run(shell::cargo().args(["test", "--workspace", "--no-fail-fast"]))
}
