//! `firsthand plugin`: one request on standard input, and one reply on standard output.

use std::io::{self, BufRead, Read};
use std::thread;

use firsthand_plugin::{Captured, Request};
use firsthand_report::OptionSpelling;
use firsthand_worker::{Error, Result};

use crate::subcommand::usage_error;
use crate::{commands, console, output};

pub const NAME: &str = "plugin";
const MAX_REQUEST_BYTES: u64 = 256 << 20;

pub fn definition() -> clap::Command {
    clap::Command::new(NAME).about("Answer the request of a build plugin on standard input").hide(true)
}

pub fn run() -> Result<()> {
    let request = read_request()?;
    // The plugin keeps the pipe open. The system closes it however the build tool ends, so that is when we end too.
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        firsthand_worker::exit_after_reports();
    });
    let reply = firsthand_plugin::run(request, run_command)?;
    output::write("-".as_ref(), |out| Ok(serde_json::to_writer(out, &reply)?))
}

fn read_request() -> Result<Request> {
    let mut line = String::new();
    let mut input = io::stdin().lock().take(MAX_REQUEST_BYTES);
    input.read_line(&mut line).map_err(Error::io("read a request from", "standard input".as_ref()))?;
    serde_json::from_str(&line).map_err(|cause| {
        // The cause itself may quote a value, which may be secret.
        Error::Input(format!(
            "cannot read the plugin's request at column {}; if you set firsthand.natives, build those files from the \
             same release as the plugin",
            cause.column()
        ))
    })
}

fn run_command(name: &str, options: &[String], spelling: OptionSpelling) -> Result<Captured> {
    let command = commands::ALL.iter().find(|command| command.name == name);
    let command = command.ok_or_else(|| Error::Internal(format!("that a plugin asked for the command `{name}`")))?;
    let parsed = (command.definition)().no_binary_name(true).try_get_matches_from(options);
    let matches = parsed.map_err(|error| usage_error(&error))?;
    console::capture(spelling, || (command.run)(&matches))
}

#[cfg(test)]
mod tests {

    use firsthand_plugin::parameters::{ALL, Parameter, of};

    fn commands_of(parameter: &Parameter) -> Vec<&'static str> {
        let mut commands: Vec<_> = parameter.goals().filter(|goal| *goal != "check").collect();
        if parameter.has_scope("select") {
            commands
                .extend(["report", "check", "baseline", "why", "mutate", "suggest", "states", "generate", "compare"]);
        } else if parameter.has_scope("extent") {
            commands.extend(["report", "check", "mutate"]);
        } else if parameter.has_scope("output") {
            commands.extend(["report", "check"]);
        } else if parameter.has_scope("rule") {
            commands.push("check");
        }
        commands
    }

    #[test]
    fn every_parameter_names_an_option_of_its_commands() {
        let program = crate::program();
        for parameter in ALL.iter() {
            for command in commands_of(parameter) {
                let mut arguments = program.find_subcommand(command).unwrap().get_arguments();
                let is_its_option = |argument: &clap::Arg| argument.get_long().unwrap_or("name") == parameter.option;
                assert!(arguments.any(is_its_option), "`{command}` has no --{}", parameter.option);
            }
        }
    }

    #[test]
    fn every_one_line_rule_of_check_has_a_parameter_of_the_same_name() {
        let program = crate::program();
        let options = program.find_subcommand("check").unwrap().get_arguments().filter_map(clap::Arg::get_long);
        let rules: Vec<_> = options.filter(|option| option.starts_with("min-") || option.starts_with("max-")).collect();
        assert!(rules.contains(&"min-mutation-score"));
        for option in rules {
            let parameter = of("rule").find(|parameter| parameter.option == option).unwrap();
            assert_eq!(parameter.name.to_lowercase(), option.replace('-', ""));
        }
    }
}
