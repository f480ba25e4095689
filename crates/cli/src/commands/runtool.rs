//! `firsthand runtool`.

use std::io::{self, Write};

use firsthand_generate::runtool::{self, Output};
use firsthand_prepare::agent::Agent;
use firsthand_worker::Result;

use crate::output;
use crate::subcommand::Subcommand;

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    runtool: runtool::Options,
    #[command(flatten)]
    agent: Agent,
}

impl Subcommand for Options {
    const NAME: &str = "runtool";
    const ABOUT: &str = "Generate tests as a contest asks for them on standard input";
    const EXAMPLES: &[&str] = &["firsthand runtool --classpath junit.jar --classpath hamcrest-core.jar"];

    fn run(self) -> Result<()> {
        let agent = self.agent.find()?;
        runtool::run(&self.runtool, &agent.path, &mut io::stdin().lock(), &put_out)
    }
}

fn put_out(what: Output<'_>) -> Result<()> {
    match what {
        Output::Reply(line) => {
            output::check_stdout(writeln!(io::stdout(), "{line}").and_then(|()| io::stdout().flush()))
        }
        Output::TestFile { path, text } => output::write(path, |out| out.write_all(text.as_bytes())),
        Output::Warning(line) => {
            eprintln!("firsthand: {line}");
            Ok(())
        }
    }
}
