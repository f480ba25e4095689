//! `firsthand suggest` on small projects, with a real javac and real test frameworks.

mod cards;
mod styles;

use firsthand_testkit::{Outcome, Recording, files, run};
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
    Suggested { outcome, json: files::read_json(&root.join("target/suggest.json")), root }
}

impl Suggested {
    /// For each candidate, the kind of its test or of the reason that it has none.
    fn kinds(&self) -> Vec<String> {
        let row = |it: &Value| {
            let kind = it["test"]["kind"].as_str().or(it["reason"]["kind"].as_str()).unwrap();
            format!(
                "{}.{} {kind}",
                it["class"].as_str().unwrap().rsplit('.').next().unwrap(),
                it["name"].as_str().unwrap()
            )
        };
        self.json["candidates"].as_array().unwrap().iter().map(row).collect()
    }

    #[track_caller]
    fn text(&self, class: &str) -> String {
        let file = self.json["files"].as_array().unwrap().iter().find(|file| file["class"] == class);
        files::read(
            &self.root.join(file.unwrap_or_else(|| panic!("no {class}: {}", self.outcome))["path"].as_str().unwrap()),
        )
    }
}
