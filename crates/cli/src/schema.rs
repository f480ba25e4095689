//! `firsthand schema`.

use clap::builder::PossibleValuesParser;
use firsthand_worker::Result;

use crate::subcommand::Subcommand;
use crate::{commands, output};

#[derive(Debug, clap::Args)]
pub struct Options {
    /// The command whose --json it describes
    #[arg(value_parser = commands_with_json(), default_value = "report")]
    command: String,
}

impl Subcommand for Options {
    const NAME: &str = "schema";
    const ABOUT: &str = "Print the JSON Schema of what --json writes";
    const EXAMPLES: &[&str] = &["firsthand schema report > report.schema.json"];

    fn run(self) -> Result<()> {
        let command = commands::ALL.iter().find(|command| command.name == self.command);
        let json_schema = command.and_then(|command| command.json_schema).expect("clap takes no other name");
        output::write("-".as_ref(), |out| writeln!(out, "{:#}", json_schema().as_value()))
    }
}

fn commands_with_json() -> PossibleValuesParser {
    let with_json = commands::ALL.iter().filter(|command| command.json_schema.is_some());
    PossibleValuesParser::new(with_json.map(|command| command.name))
}
