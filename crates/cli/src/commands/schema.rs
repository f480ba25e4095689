//! `firsthand schema`.

use clap::builder::PossibleValuesParser;
use firsthand_worker::Result;
use schemars::Schema;

use crate::output;

/// The JSON Schema of what a command's `--json` writes.
struct JsonOutput {
    command: &'static str,
    schema: fn() -> Schema,
}

const JSON_OUTPUTS: &[JsonOutput] = &[
    JsonOutput { command: "report", schema: firsthand_report::report_json_schema },
    JsonOutput { command: "check", schema: firsthand_report::check_json_schema },
    JsonOutput { command: "why", schema: firsthand_report::why_json_schema },
    JsonOutput { command: "suggest", schema: firsthand_suggest::json_schema },
    JsonOutput { command: "mutate", schema: firsthand_report::mutation_schema },
    JsonOutput { command: "states", schema: firsthand_states::json_schema },
    JsonOutput { command: "generate", schema: firsthand_generate::json_schema },
    JsonOutput { command: "compare", schema: firsthand_compare::json_schema },
    JsonOutput { command: "bench", schema: firsthand_contest::json_schema },
];

#[derive(Debug, clap::Args)]
pub struct Options {
    /// The command whose --json it describes
    #[arg(value_parser = command_names(), default_value = "report")]
    command: String,
}

fn command_names() -> PossibleValuesParser {
    PossibleValuesParser::new(JSON_OUTPUTS.iter().map(|output| output.command))
}

pub fn run(options: &Options) -> Result<()> {
    let wanted = JSON_OUTPUTS.iter().find(|output| output.command == options.command);
    let schema = (wanted.expect("clap takes only the listed commands").schema)();
    output::write("-".as_ref(), |out| writeln!(out, "{:#}", schema.as_value()))
}
