//! `firsthand completions`.

use firsthand_worker::Result;

use crate::output;
use crate::subcommand::with_examples;

pub const NAME: &str = "completions";
const EXAMPLES: &[&str] = &[
    "firsthand completions bash > ~/.local/share/bash-completion/completions/firsthand",
    "firsthand completions zsh > ~/.zfunc/_firsthand",
    "firsthand completions fish > ~/.config/fish/completions/firsthand.fish",
];

pub fn definition() -> clap::Command {
    let shell = clap::Arg::new("shell")
        .value_name("SHELL")
        .required(true)
        .value_parser(clap::value_parser!(clap_complete::Shell));
    let command =
        clap::Command::new(NAME).about("Print the script that completes commands and options in a shell").arg(shell);
    with_examples(command, EXAMPLES)
}

pub fn run(matches: &clap::ArgMatches, mut program: clap::Command) -> Result<()> {
    let shell: clap_complete::Shell = *matches.get_one("shell").expect("clap requires it");
    // The generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, "firsthand", &mut script);
    output::write("-".as_ref(), |out| out.write_all(&script))
}
