//! `firsthand mutate` on small projects, with real JVMs, real test frameworks and the real PIT.

mod budget;
mod choice;
mod contexts;
mod frameworks;
mod hazards;
mod history;
mod kotlin;
mod operators;
mod outside;
mod sharing;
mod surroundings;
mod survivors;

use std::collections::BTreeMap;

use firsthand_testkit::{Outcome, Project, Recording, files, maven, run};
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

/// A project with the classes `App` and `AppTest`, on JUnit 4.
fn app(main: &str, test: &str) -> firsthand_testkit::ProjectBuilder {
    let imports = "import java.io.*; import java.net.*; import java.nio.file.*; import java.util.*;";
    let test_imports = "import org.junit.*; import static org.junit.Assert.*;";
    Project::builder()
        .main("App.java", &format!("{imports} public class App {{{main}\n}}"))
        .test("AppTest.java", &format!("{imports} {test_imports} public class AppTest {{{test}\n}}"))
        .libraries(maven::junit4())
}

/// Runs the tests of an [`app`] with these JVM options.
fn record<'p>(project: &'p Project, options: &[String]) -> Recording<'p> {
    let recording = project.prepare_with(options.iter().map(|option| format!("--jvm-option={option}")));
    recording.jvm().after(options).junit4(&["AppTest"]).run().success();
    recording
}

fn property(name: &str, path: &std::path::Path) -> String {
    format!("-D{name}={}", path.display())
}

impl Mutated {
    /// How many mutants have each verdict, as in `killed 2, survived 1`.
    fn tally(&self) -> String {
        let mut counts = BTreeMap::<&str, usize>::new();
        self.mutants().iter().for_each(|mutant| *counts.entry(text(&mutant["verdict"])).or_default() += 1);
        Vec::from_iter(counts.iter().map(|(verdict, count)| format!("{verdict} {count}"))).join(", ")
    }

    fn mutants(&self) -> &[Value] {
        self.json["mutants"].as_array().unwrap()
    }

    fn left_out(&self) -> Vec<String> {
        let tests = self.json["left_out"].as_array().unwrap().iter();
        tests.map(|left_out| format!("{} {}", text(&left_out["test"]["method"]), text(&left_out["reason"]))).collect()
    }

    /// Each line of the application that has a `//:` must have the mutants and verdicts that follow it.
    #[track_caller]
    fn assert_as_marked(&self, project: &Project) {
        let mut found = BTreeMap::<_, Vec<_>>::new();
        for mutant in self.mutants() {
            let place = (project.root().join(text(&mutant["file"])), mutant["line"].as_u64().unwrap());
            found.entry(place).or_default().push(format!("{} {}", text(&mutant["operator"]), text(&mutant["verdict"])));
        }
        let mut marked = 0;
        let mut wrong = Vec::new();
        for file in ["java", "kt"].iter().flat_map(|extension| files::with_extension(&project.sources(), extension)) {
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
