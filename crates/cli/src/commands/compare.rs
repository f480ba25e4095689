//! `firsthand compare`.

use firsthand_compare as compare;
use firsthand_load::context::ContextParts;
use firsthand_load::inputs;
use firsthand_prepare::agent::Agent;
use firsthand_worker::Result;

use crate::console::{self, Console};
use crate::out_folder::OutFolder;
use crate::subcommand::Subcommand;
use crate::{load, output, progress};

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    inputs: inputs::Options,
    #[command(flatten)]
    compare: compare::Options,
    #[command(flatten)]
    agent: Agent,
    #[command(flatten)]
    selection: firsthand_load::Options,
    /// How many entries of each list to print
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    #[command(flatten)]
    console: Console,
    #[command(flatten, next_help_heading = "Reports")]
    files: output::TableFiles,
}

impl Subcommand for Options {
    const NAME: &str = "compare";
    const ABOUT: &str = "Run test suites on the same code, and show what each covers and kills that the others do not";
    const EXAMPLES: &[&str] = &[
        "firsthand compare --data target/firsthand --suite manual=src/test/java --suite new=new-tests --html compare.html",
        "firsthand compare --data target/firsthand --suite manual=target/test-classes --suite new=new-tests --keep new",
    ];
    const JSON_SCHEMA: Option<fn() -> schemars::Schema> = Some(firsthand_compare::json_schema);

    fn run(self) -> Result<()> {
        self.files.check(&self.inputs.jacoco)?;
        self.compare.check()?;
        let inputs = load::described(&self.inputs)?;
        let analysed = load::analyse(&inputs, &self.selection, false, None, self.console)?;
        let out = self.inputs.out_or(self.compare.out.as_deref(), "kept-tests");
        let out_folder = if self.compare.keep.is_some() {
            self.compare.check_out(&out)?;
            Some(OutFolder::open(out.clone(), "compare", &inputs, self.console)?)
        } else {
            None
        };

        let agent = self.agent.find()?;
        let parts = ContextParts::new(&inputs, &agent.path)?;
        let context = parts.context(&analysed.analysis, &progress::stage);
        let comparison = compare::run(&self.compare, context, &analysed, &self.selection, &out)?;

        if let (Some(folder), Some(subset)) = (&out_folder, &comparison.kept) {
            folder.fill_with(subset.files(&inputs.projects))?;
        }
        let page = compare::page(&comparison);
        self.files.write(
            &compare::json(&comparison),
            &compare::csv_table(&comparison),
            "Test suites compared",
            &page,
        )?;
        if self.files.prints() {
            let spelling = console::spelling();
            let full_report = self.files.fullest();
            self.console.print(|text| compare::write_summary(&comparison, self.top, full_report, &spelling, text))?;
        }
        Ok(())
    }
}
