//! `firsthand baseline`.

use std::io::Write;
use std::path::PathBuf;

use firsthand_load::inputs::{self, Inputs};
use firsthand_project::paths::shown;
use firsthand_report::BaselineUpdate;
use firsthand_worker::{Error, Result};

use crate::console::Console;
use crate::subcommand::Subcommand;
use crate::{baseline_file, load};

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    inputs: inputs::Options,
    /// The file to write
    #[arg(long, value_name = "FILE", default_value = "firsthand-baseline.txt")]
    baseline: PathBuf,
    /// Only take out the gaps that have been closed, and add none
    #[arg(long)]
    prune: bool,
    #[command(flatten)]
    selection: firsthand_load::Options,
    #[command(flatten)]
    console: Console,
}

impl Subcommand for Options {
    const NAME: &str = "baseline";
    const ABOUT: &str = "Write down today's gaps, so that `check --baseline` fails only new ones";
    const EXAMPLES: &[&str] =
        &["firsthand baseline --data target/firsthand", "firsthand baseline --data target/firsthand --prune"];

    fn run(self) -> Result<()> {
        let file = &self.baseline;
        let to_prune = if self.prune {
            Some(baseline_file::read(file)?)
        } else {
            baseline_file::check_replaceable(file)?;
            None
        };
        let inputs = Inputs::load(&self.inputs, true)?;
        let analysed = load::analyse(&inputs, &self.selection, false, None, self.console)?;
        self.console.warn(&analysed.notices);

        let update = BaselineUpdate::of(&analysed.analysis, &analysed.notices, to_prune).map_err(Error::Input)?;
        if update.is_change() {
            baseline_file::write(file, &update.new)?;
        }
        self.console.print(|out| writeln!(out, "Firsthand: {}", update.summary(&shown(file))))
    }
}
