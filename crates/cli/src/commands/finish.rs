//! `firsthand finish`.

use std::path::PathBuf;

use firsthand_affected::Ran;
use firsthand_project::DataFolder;
use firsthand_worker::{Error, Result};

use crate::output;
use crate::subcommand::Subcommand;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// The folder that the tests have recorded into
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// The name of the run
    #[arg(long, value_name = "NAME", default_value = "test")]
    run: String,
    /// The build has run all that it would; a test that is still due is one that it leaves out, as by a tag
    #[arg(long)]
    ran_everything: bool,
    /// Likewise, but only of the classes that it has started
    #[arg(long, conflicts_with = "ran_everything")]
    ran_whole_classes: bool,
    /// Save the recording in this folder, for `prepare --affected` in a later build
    #[arg(long, value_name = "DIR")]
    history: Option<PathBuf>,
}

impl Subcommand for Options {
    const NAME: &str = "finish";
    const ABOUT: &str = "After the tests: say how many classes ran and why, and save the recording to a history";
    const EXAMPLES: &[&str] =
        &["firsthand finish --data build/firsthand --ran-everything --history .firsthand-history"];

    fn run(self) -> Result<()> {
        let folder = DataFolder::at(self.data.clone()).run(&self.run);
        if !folder.is_described() {
            let data = self.data.display();
            return Err(Error::Input(format!(
                "{data} has no run `{}`; give the --data and --run of `firsthand prepare`",
                self.run
            )));
        }
        let ran = match (self.ran_everything, self.ran_whole_classes) {
            (true, _) => Ran::Everything,
            (_, true) => Ran::WholeClasses,
            _ => Ran::Some,
        };
        let finished = firsthand_affected::finish(&folder, ran, self.history.as_slice())?;
        output::print_notes(&finished.notes);
        let Some(line) = finished.tally.line() else { return Ok(()) };
        output::write("-".as_ref(), |out| writeln!(out, "{line}"))
    }
}
