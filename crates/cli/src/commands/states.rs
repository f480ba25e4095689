//! `firsthand states`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use firsthand_load::Analysed;
use firsthand_load::context::ContextParts;
use firsthand_load::inputs::{self, Inputs};
use firsthand_prepare::agent::Agent;
use firsthand_states::{self as states, ClassFolder, WrittenClass};
use firsthand_worker::Result;

use crate::console::{self, Console};
use crate::out_folder::OutFolder;
use crate::report_files::Formats;
use crate::subcommand::Subcommand;
use crate::{load, new_tests, output, progress};

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    inputs: inputs::Options,
    #[command(flatten)]
    states: states::Options,
    // Else the last heading of the options above would go on.
    #[command(flatten, next_help_heading = None)]
    outputs: Outputs,
    #[command(flatten)]
    agent: Agent,
    #[command(flatten)]
    selection: firsthand_load::Options,
    #[command(flatten)]
    history: firsthand_mutate::HistoryOptions,
    /// How many entries of each list to print
    #[arg(long, value_name = "N", default_value_t = 5)]
    top: usize,
    #[command(flatten)]
    console: Console,
}

#[derive(Debug, clap::Args)]
struct Outputs {
    /// Also write all machines as JSON; with `-`, print that instead of the summary
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Also write the HTML report into this folder, with the machines on their classes' pages
    #[arg(long, value_name = "DIR")]
    html: Option<PathBuf>,
    /// Also put the tests for the gaps into the test sources; no file is overwritten
    #[arg(long)]
    apply: bool,
}

impl Outputs {
    /// Whether standard output is left for the summary.
    fn prints(&self) -> bool {
        !self.json.as_deref().is_some_and(output::is_stdout)
    }
}

impl Subcommand for Options {
    const NAME: &str = "states";
    const ABOUT: &str = "Draw the state machines of classes from their tests, with the transitions that no test tries";
    const EXAMPLES: &[&str] = &[
        "firsthand states --data target/firsthand --class shop.Cart --html target/firsthand",
        "firsthand states --data target/firsthand --class *.LruCache --observers isEmpty,isFull --out machines",
        "firsthand states --data target/firsthand --class shop.Order --fields status --apply",
    ];
    const JSON_SCHEMA: Option<fn() -> schemars::Schema> = Some(firsthand_states::json_schema);

    fn run(self) -> Result<()> {
        let Outputs { json, html, .. } = &self.outputs;
        output::check_distinct(json.iter(), &self.inputs.jacoco)?;
        let inputs = load::recorded(&self.inputs)?;
        let mut analysed = load::analyse(&inputs, &self.selection, html.is_some(), None, self.console)?;
        self.console.warn(&analysed.notices);
        let chosen = states::choose_classes(&self.states, &analysed, &inputs.classes)?;
        let written = write_each_class(&self, &inputs, &analysed, &chosen.classes)?;

        if let Some(file) = json {
            output::write(file, |out| states::write_json(&written, &inputs, out))?;
        }
        if html.is_some() {
            self.history.apply(&self.inputs, &inputs, &mut analysed, false)?;
        }
        Formats::html_only(html.clone()).write(&inputs, &analysed, None)?;
        if self.outputs.prints() {
            let spelling = console::spelling();
            let html = html.as_deref();
            self.console.print(|out| states::write_closing_summary(&written, chosen.left_out, html, &spelling, out))?;
        }
        Ok(())
    }
}

/// Writes and prints each class as soon as it is done.
fn write_each_class(
    options: &Options,
    inputs: &Inputs,
    analysed: &Analysed<'_>,
    classes: &[usize],
) -> Result<Vec<WrittenClass>> {
    let out = options.inputs.out_or(options.states.out.as_deref(), "states");
    let mut folders = BTreeMap::new();
    let mut test_folders = BTreeMap::new();
    for &class in classes {
        let folder = ClassFolder::open(&out, &analysed.analysis.classes[class].name)?;
        test_folders.insert(class, OutFolder::open(folder.tests_folder(), "states", inputs, options.console)?);
        folders.insert(class, folder);
    }

    let agent = options.agent.find()?;
    let parts = ContextParts::new(inputs, &agent.path)?;
    let context = parts.context(&analysed.analysis, &progress::stage);
    let is_taken = |class: usize, test_class: &str| test_folders[&class].is_taken(test_class);
    let mut all = Vec::new();
    states::run(&options.states, context, classes, is_taken, |class, machines| {
        let mut written = folders[&class].write_pictures(machines)?;
        let tests = written.machines.new_tests.as_slice();
        written.test_file = test_folders[&class].fill(tests, inputs)?.pop();
        if options.outputs.apply {
            written.applied_to = new_tests::apply(tests, true, inputs)?.pop().flatten();
        }
        states::store(&written, class, inputs, &analysed.analysis)?;
        if options.outputs.prints() {
            options
                .console
                .print(|out| states::write_class_summary(&written, options.top, &console::spelling(), out))?;
        }
        all.push(written);
        Ok(())
    })?;
    Ok(all)
}
