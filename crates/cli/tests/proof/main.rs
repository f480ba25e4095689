//! What holds for all commands that write or run new tests: they harm and leak nothing, and pin nothing of this machine.

mod environments;
mod garbled;
mod refusals;
mod secrets;

use std::process::Command;

use firsthand_testkit::{Outcome, Recording, files, run, schema};
use serde_json::Value;

/// What a command has printed, and written as JSON.
struct Finished {
    outcome: Outcome,
    json: Value,
}

/// The arguments have spaces between them. `set_up` can change the command's environment.
fn firsthand(recording: &Recording<'_>, name: &str, arguments: &str, set_up: impl FnOnce(&mut Command)) -> Finished {
    let file = recording.data().join(format!("{name}.json"));
    let mut command = recording.firsthand(name);
    command.arg("--json").arg(&file).args(arguments.split_whitespace());
    set_up(&mut command);
    let outcome = run(&mut command);
    assert!(file.exists(), "{outcome}");
    schema::assert_valid(name, &file);
    Finished { outcome, json: files::read_json(&file) }
}

/// The candidate of `suggest` with this method name.
#[track_caller]
fn candidate<'j>(suggested: &'j Finished, name: &str) -> &'j Value {
    let found = suggested.json["candidates"].as_array().unwrap().iter().find(|candidate| candidate["name"] == name);
    found.unwrap_or_else(|| panic!("{name} is no candidate: {}", suggested.outcome))
}

/// All Java sources below a folder of the data folder.
fn sources(recording: &Recording<'_>, folder: &str) -> String {
    files::with_extension(&recording.data().join(folder), "java").iter().map(|file| files::read(file)).collect()
}
