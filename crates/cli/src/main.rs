//! The `firsthand` command. It parses arguments, calls a command's crate, and prints or writes the result.

mod arguments;
mod baseline_file;
mod commands;
mod completions;
mod console;
mod load;
mod new_tests;
mod out_folder;
mod output;
mod plugin;
mod progress;
mod progress_log;
mod report_files;
mod schema;
mod subcommand;

use std::process::ExitCode;

use firsthand_worker::{Error, Result};

use crate::subcommand::{Entry, with_examples};

/// A report makes millions of small allocations. With glibc's allocator it takes a fifth longer, or more.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SCHEMA: Entry = Entry::of::<schema::Options>();

const EXAMPLES: &[&str] = &[
    "firsthand prepare --data build/firsthand --classes build/classes --test-classes build/test-classes",
    "firsthand report --data build/firsthand --html build/firsthand",
    "firsthand why Cart.add --data build/firsthand",
];

fn main() -> ExitCode {
    let result = std::panic::catch_unwind(run).unwrap_or_else(|_| Err(Error::Internal("the message above".to_owned())));
    let Err(error) = result else { return ExitCode::SUCCESS };
    if !matches!(error, Error::RuleFailed | Error::Stopped) {
        eprintln!("firsthand: error: {error}");
    }
    ExitCode::from(error.exit_code())
}

fn run() -> Result<()> {
    let matches = program().get_matches_from(arguments::expanded()?);
    let (name, options) = matches.subcommand().expect("clap requires one");
    match name {
        completions::NAME => completions::run(options, program()),
        plugin::NAME => plugin::run(),
        _ => {
            let command = commands::ALL.iter().chain([&SCHEMA]).find(|command| command.name == name);
            (command.expect("clap takes no other name").run)(options)
        }
    }
}

/// The commands that work on a project, and then those that are about the commands.
fn program() -> clap::Command {
    let program = clap::Command::new("firsthand")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Tells the code that your tests aim at from the code that they only pass through")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(commands::ALL.iter().map(|command| (command.definition)()))
        .subcommands([completions::definition(), (SCHEMA.definition)(), plugin::definition()]);
    with_examples(program, EXAMPLES)
}

#[cfg(test)]
mod tests {
    use super::program;

    #[test]
    fn every_example_is_a_valid_command_line() {
        let whole = program();
        for command in whole.get_subcommands().chain([&whole]).filter(|command| !command.is_hide_set()) {
            let help = command.get_after_help().unwrap().to_string();
            let examples: Vec<&str> = help.lines().skip(1).map(str::trim).collect();
            assert!(!examples.is_empty(), "{} has no example", command.get_name());
            for example in examples {
                let parsed = program().try_get_matches_from(example.split(' ').take_while(|word| *word != ">"));
                assert!(parsed.is_ok(), "{example}: {}", parsed.unwrap_err());
            }
        }
    }
}
