//! `firsthand prepare`.

pub use firsthand_prepare::Options;
use firsthand_worker::Result;

use crate::output;
use crate::subcommand::Subcommand;

impl Subcommand for Options {
    const NAME: &str = "prepare";
    const ABOUT: &str =
        "Describe the project, clear the earlier data of this run, and print the JVM option that records";
    const EXAMPLES: &[&str] = &[
        "firsthand prepare --data build/firsthand --classes build/classes --test-classes build/test-classes --sources src",
    ];

    fn run(self) -> Result<()> {
        let Some(prepared) = firsthand_prepare::run(self)? else { return Ok(()) };
        output::print_notes(&prepared.notes);
        if let Some(warning) = prepared.warning {
            eprintln!("firsthand: warning: {warning}");
        }
        let line = [prepared.jvm_option.as_encoded_bytes(), b"\n"].concat();
        output::write("-".as_ref(), |out| out.write_all(&line))
    }
}
