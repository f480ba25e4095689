//! The recorded depot project, copies of it to damage, and helpers that read a JSON report.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use firsthand_testkit::{Outcome, Project, Recording, cli, files, maven, run};
use serde_json::Value;
use tempfile::TempDir;

pub const REACHES: [&str; 6] = ["direct", "indirect", "internal", "unattributed", "unknown", "missed"];
pub const DEPOT_TESTS: [&str; 4] = ["depot.ClassesTest", "depot.OrdersTest", "depot.TrucksTest", "depot.WeighingTest"];

pub static DEPOT: LazyLock<Project> = LazyLock::new(|| compile("depot"));
pub static RECORDED: LazyLock<Recording> = LazyLock::new(|| record(&DEPOT, &DEPOT_TESTS));
pub static REPORT: LazyLock<Value> = LazyLock::new(|| RECORDED.report());

pub fn compile(fixture: &str) -> Project {
    Project::builder().fixture(Path::new("tests/fixtures").join(fixture)).libraries(maven::junit4()).compile()
}

pub fn record<'p>(project: &'p Project, tests: &[&str]) -> Recording<'p> {
    let recording = project.prepare();
    recording.jvm().junit4(tests).run().success();
    recording
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap_or_else(|| panic!("{list} is no list")).iter()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text"))
}

/// `Cart$Line.add`, without the package.
pub fn name(method: &Value) -> String {
    format!("{}.{}", text(&method["class"]).rsplit('.').next().unwrap(), text(&method["name"]))
}

/// The one entry with this [`name`], which may be followed by its descriptor.
#[track_caller]
pub fn entry<'r>(list: &'r Value, wanted: &str) -> &'r Value {
    let with_descriptor = |method: &Value| name(method) + method["descriptor"].as_str().unwrap_or("");
    let matches = |method: &&Value| name(method) == wanted || with_descriptor(method) == wanted;
    let found: Vec<_> = items(list).filter(matches).collect();
    assert_eq!(found.len(), 1, "{wanted} in {:?}", items(list).map(name).collect::<Vec<_>>());
    found[0]
}

/// The rows of the list, and the findings that are folded into them.
pub fn each_finding(report: &Value) -> impl Iterator<Item = &Value> {
    items(&report["findings"]).flat_map(|row| std::iter::once(row).chain(items(&row["folded"])))
}

pub fn finding_of<'r>(report: &'r Value, method: &str) -> &'r Value {
    each_finding(report).find(|finding| name(&finding["methods"][0]) == method).unwrap_or_else(|| panic!("{method}"))
}

pub fn notice_kinds(report: &Value) -> Vec<&str> {
    items(&report["notices"]).map(|notice| text(&notice["kind"])).collect()
}

/// Holds each `// expect: direct; branches 1 direct, 1 missed` in the sources against the report.
#[track_caller]
pub fn check_expectations(project: &Project, report: &Value) {
    let mut expected = BTreeMap::new();
    let mut found = BTreeMap::new();
    for source in files::with_extension(&project.sources(), "java") {
        let file = items(&report["files"]).find(|file| project.root().join(text(&file["path"])) == source);
        for (number, line) in (1..).zip(files::read(&source).lines()) {
            let Some((_, expectation)) = line.split_once("// expect: ") else { continue };
            let place = format!("{}:{number}", source.file_name().unwrap().display());
            expected.insert(place.clone(), expectation.to_owned());
            found.insert(place, file.map(|file| describe(file, number)).unwrap_or_default());
        }
    }
    assert!(!expected.is_empty());
    found.retain(|place, found| expected[place] != *found);
    assert!(found.is_empty(), "these lines are not as expected: {found:#?}");
}

fn describe(file: &Value, number: u64) -> String {
    let reaches: Vec<_> =
        REACHES.into_iter().filter(|reach| items(&file["lines"][reach]).any(|line| line == number)).collect();
    let Some(branches) = items(&file["branches"]).find(|entry| entry["line"] == number) else {
        return reaches.join("+");
    };
    let counts =
        REACHES.iter().filter(|reach| branches[reach] != 0).map(|reach| format!("{} {reach}", branches[reach]));
    format!("{}; branches {}", reaches.join("+"), counts.collect::<Vec<_>>().join(", "))
}

/// A copy of a recorded project, by default the depot, in another folder, to damage.
pub struct Checkout {
    folder: TempDir,
}

impl Checkout {
    pub fn new() -> Self {
        Self::of(&DEPOT, &RECORDED)
    }

    pub fn of(project: &Project, recording: &Recording) -> Self {
        let folder = files::scratch();
        files::copy_tree(recording.data(), &folder.path().join("target/data"), |_| true);
        files::copy_tree(&project.classes(), &folder.path().join("target/classes"), |_| true);
        files::copy_tree(&project.sources(), &folder.path().join("src/main"), |_| true);
        Self { folder }
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    pub fn run_file(&self) -> PathBuf {
        files::with_extension(&self.path("target/data"), "fhrun").remove(0)
    }

    /// `firsthand report` with just these arguments.
    pub fn bare(&self, arguments: &[&str]) -> Outcome {
        self.firsthand(&[&["report"], arguments].concat())
    }

    pub fn firsthand(&self, arguments: &[&str]) -> Outcome {
        run(Command::new(cli()).current_dir(self.folder.path()).args(arguments))
    }

    pub fn report(&self, arguments: &[&str]) -> Outcome {
        self.bare(&[&["--data", "target/data"], arguments].concat())
    }

    pub fn json(&self, arguments: &[&str]) -> Value {
        self.json_and_warnings(arguments).report
    }

    pub fn json_and_warnings(&self, arguments: &[&str]) -> Reported {
        let outcome = self.report(&[&["--json", "-"], arguments].concat()).success();
        Reported { report: serde_json::from_str(&outcome.stdout).unwrap(), warnings: outcome.stderr }
    }
}

pub struct Reported {
    pub report: Value,
    pub warnings: String,
}

#[track_caller]
pub fn assert_refused(outcome: Outcome, parts: &[&str]) {
    assert!(outcome.code == Some(2) && parts.iter().all(|part| outcome.stderr.contains(part)), "{outcome}");
}
