//! Loads and analyses the data, with progress and warnings on the terminal.

use firsthand_load::inputs::{self, Inputs};
use firsthand_load::{Analysed, Options};
use firsthand_worker::{Error, Result};

use crate::console::Console;
use crate::progress::{self, Progress};

/// [`Inputs::load`], with a sign of life.
pub fn inputs(options: &inputs::Options) -> Result<Inputs> {
    let _progress = Progress::waiting("Reading the data");
    Inputs::load(options, true)
}

/// For the commands that bring tests of their own, and so can do without a recording.
pub fn described(options: &inputs::Options) -> Result<Inputs> {
    let _progress = Progress::waiting("Reading the data");
    let mut inputs = Inputs::load(options, false)?;
    if inputs.projects.iter().all(|project| project.test_classes.is_empty()) {
        let message = "new tests need the project's class path; describe it with `firsthand prepare`, and give --data";
        return Err(Error::Input(message.to_owned()));
    }
    inputs.notices.retain(|notice| notice.kind != "empty_run");
    Ok(inputs)
}

/// For the commands that need to know the tests.
pub fn recorded(options: &inputs::Options) -> Result<Inputs> {
    let inputs = inputs(options)?;
    if inputs.recordings.is_empty() {
        let message =
            "JaCoCo's data does not say which test ran what; run the tests with Firsthand's agent, and give --data";
        return Err(Error::Input(message.to_owned()));
    }
    Ok(inputs)
}

/// Fails if there is no code to judge.
pub fn analyse<'i>(
    inputs: &'i Inputs,
    options: &Options,
    per_test: bool,
    changed_since: Option<&str>,
    console: Console,
) -> Result<Analysed<'i>> {
    let analysed = Analysed::new(inputs, options, per_test, changed_since, &progress::stage)?;
    if !analysed.analysis.files.is_empty() {
        return Ok(analysed);
    }
    console.warn(&analysed.notices);
    Err(Error::Input(match analysed.analysis.excluded.len() {
        0 => format!("there is no code to report in {}; compile the application", inputs.class_roots()),
        _ => "every class with code is left out; check --include and --exclude".to_owned(),
    }))
}
