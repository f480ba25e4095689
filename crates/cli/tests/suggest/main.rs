//! `firsthand suggest` on small projects, with a real javac and real test frameworks.

mod cards;
mod styles;

use firsthand_testkit::{Outcome, Recording, files, run, schema};
use serde_json::Value;

struct Suggested {
    outcome: Outcome,
    json: Value,
    root: std::path::PathBuf,
}

fn suggest(recording: &Recording<'_>, arguments: &[&str]) -> Suggested {
    let mut command = recording.firsthand("suggest");
    let root = command.get_current_dir().unwrap().to_owned();
    let outcome = run(command.args(["--json", "target/suggest.json"]).args(arguments)).success();
    let json = root.join("target/suggest.json");
    schema::assert_valid("suggest", &json);
    Suggested { outcome, json: files::read_json(&json), root }
}

impl Suggested {
    /// For each candidate, the kind of its test or of the reason that it has none.
    fn kinds(&self) -> Vec<String> {
        let mut kinds = Vec::new();
        for candidate in self.candidates() {
            let class = candidate["class"].as_str().unwrap().rsplit('.').next().unwrap();
            let name = candidate["name"].as_str().unwrap();
            let kind = candidate["test"]["kind"].as_str().or(candidate["reason"]["kind"].as_str()).unwrap();
            kinds.push(format!("{class}.{name} {kind}"));
        }
        kinds
    }

    fn candidates(&self) -> &[Value] {
        self.json["candidates"].as_array().unwrap()
    }

    #[track_caller]
    fn text(&self, class: &str) -> String {
        let Some(file) = self.json["files"].as_array().unwrap().iter().find(|file| file["class"] == class) else {
            panic!("no {class}: {}", self.outcome)
        };
        files::read(&self.root.join(file["path"].as_str().unwrap()))
    }
}
