//! `firsthand states` on small projects, with real JVMs.

mod bug;
mod odd;
mod stack;
mod stack_model;

use std::collections::BTreeSet;
use std::path::PathBuf;

use firsthand_testkit::{Outcome, Recording, files, run};
use serde_json::Value;

struct Drawn {
    outcome: Outcome,
    classes: Vec<Value>,
    root: PathBuf,
}

/// The arguments have spaces between them.
fn states(recording: &Recording<'_>, arguments: &str) -> Drawn {
    let mut command = recording.firsthand("states");
    let root = command.get_current_dir().unwrap().to_owned();
    let folder = files::scratch();
    let json = folder.path().join("states.json");
    let outcome = run(command.arg("--json").arg(&json).args(arguments.split(' '))).success();
    Drawn { outcome, classes: items(&files::read_json(&json)["classes"]).to_vec(), root }
}

impl Drawn {
    #[track_caller]
    fn class(&self, name: &str) -> &Value {
        self.classes
            .iter()
            .find(|class| class["class"] == name)
            .unwrap_or_else(|| panic!("no {name}: {}", self.outcome))
    }

    #[track_caller]
    fn machine(&self, class: &str, title: &str) -> &Value {
        let found = items(&self.class(class)["machines"]).iter().find(|machine| machine["title"] == title);
        found.unwrap_or_else(|| panic!("no machine by {title}: {}", self.outcome))
    }
}

/// Each transition as `from | method | to`, with ` | gap` for one that no test takes.
fn transitions(machine: &Value) -> BTreeSet<String> {
    let state = |position: &Value| texts(&machine["states"][position.as_u64().unwrap() as usize]["label"]).join(" ");
    let row = |transition: &Value| {
        let gap = if transition["count"] == 0 { " | gap" } else { "" };
        format!("{} | {} | {}{gap}", state(&transition["from"]), text(&transition["method"]), state(&transition["to"]))
    };
    items(&machine["transitions"]).iter().map(row).collect()
}

#[track_caller]
fn assert_has(machine: &Value, wanted: &[&str]) {
    let all = transitions(machine);
    assert!(wanted.iter().all(|row| all.contains(*row)), "{wanted:#?} are not all among {all:#?}");
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn texts(list: &Value) -> Vec<&str> {
    items(list).iter().map(text).collect()
}
