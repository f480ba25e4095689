//! `firsthand mutate` on small projects, with real JVMs, real test frameworks and the real PIT.

mod frameworks;
mod hazards;
mod history;
mod operators;

use std::collections::BTreeMap;

use firsthand_testkit::{Outcome, Project, Recording, files, run};
use serde_json::Value;

struct Mutated {
    outcome: Outcome,
    json: Value,
}

fn mutate(recording: &Recording<'_>, arguments: &[&str]) -> Mutated {
    let file = recording.data().join("mutate.json");
    let outcome = run(recording.firsthand("mutate").arg("--json").arg(&file).args(arguments)).success();
    Mutated { outcome, json: files::read_json(&file) }
}

impl Mutated {
    fn mutants(&self) -> &[Value] {
        self.json["mutants"].as_array().unwrap()
    }

    fn left_out(&self) -> Vec<String> {
        let tests = self.json["left_out"].as_array().unwrap().iter();
        tests.map(|it| format!("{} {}", text(&it["test"]["method"]), text(&it["reason"]))).collect()
    }

    /// Each line of the application that has a `//:` must have the mutants and verdicts that follow it.
    #[track_caller]
    fn assert_as_marked(&self, project: &Project) {
        let mut found = BTreeMap::<_, Vec<_>>::new();
        for it in self.mutants() {
            let place = (project.root().join(text(&it["file"])), it["line"].as_u64().unwrap());
            found.entry(place).or_default().push(format!("{} {}", text(&it["operator"]), text(&it["verdict"])));
        }
        let (mut marked, mut wrong) = (0, Vec::new());
        for file in files::with_extension(&project.sources(), "java") {
            for (number, line) in (1..).zip(files::read(&file).lines()) {
                let Some((_, expected)) = line.split_once(" //:") else { continue };
                let found = found.remove(&(file.clone(), number)).unwrap_or_default().join(", ");
                marked += 1;
                wrong.extend((found != expected.trim()).then(|| format!("{} has {found}", line.trim())));
            }
        }
        assert!(marked > 0 && wrong.is_empty(), "{}\n{}", wrong.join("\n"), self.outcome);
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
