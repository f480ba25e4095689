//! Recording a fixture, and holding the report against the comments in its sources.
//!
//! - `// direct: A.b C.d` before a test lists the methods that it calls directly.
//! - `// ran by: one two` after a line of the application lists the tests that run it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use firsthand_testkit::{Jdk, Jvm, Outcome, Project, ProjectBuilder, files, maven};
use serde_json::Value;

/// Short runs are over before the optimising compiler could help.
pub const QUICK: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];

pub fn fixture(name: &str) -> ProjectBuilder {
    Project::builder().fixture(Path::new("tests/fixtures").join(name))
}

pub fn java_at_least(feature: u32) -> bool {
    Jdk::current().feature() >= feature
}

/// With JUnit 5.
pub fn spring_test() -> Vec<PathBuf> {
    let spring = if java_at_least(17) { "6.2.11" } else { "5.3.39" };
    let libraries = ["test", "context"].map(|part| format!("org.springframework:spring-{part}:{spring}"));
    [maven::junit5(), maven::resolve(&libraries.each_ref().map(String::as_str))].concat()
}

pub struct Recorded {
    pub outcome: Outcome,
    pub report: Value,
}

/// Runs a JVM with the agent to its end, whatever its exit code.
pub fn record_any(project: &Project, program: impl Fn(Jvm) -> Jvm) -> Recorded {
    let recording = project.prepare();
    let outcome = program(recording.jvm().after(["-Xverify:all"])).run();
    assert!(!outcome.stderr.contains("firsthand:"), "{outcome}");
    Recorded { outcome, report: recording.report_with(["--per-test"]) }
}

/// Records a run in which all tests pass.
pub fn record(project: &Project, program: impl Fn(Jvm) -> Jvm) -> Value {
    let Recorded { outcome, report } = record_any(project, |jvm| program(jvm.after(QUICK)));
    outcome.success();
    assert_eq!(report["complete"], true, "{}", report["notices"]);
    report
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text"))
}

pub fn tests(report: &Value) -> &[Value] {
    list(&report["tests"]["list"])
}

pub fn method<'r>(report: &'r Value, class: &str, name: &str) -> &'r Value {
    let found = list(&report["methods"]).iter().find(|method| method["class"] == class && method["name"] == name);
    found.unwrap_or_else(|| panic!("the report has no {class}.{name}"))
}

pub fn notices(report: &Value) -> String {
    list(&report["notices"]).iter().map(|notice| text(&notice["message"])).collect::<Vec<_>>().join("\n")
}

/// Each test's direct calls, with their descriptors, by the name of its method.
pub fn direct_calls(report: &Value) -> BTreeMap<String, BTreeSet<String>> {
    let mut calls = BTreeMap::<_, BTreeSet<_>>::new();
    for test in tests(report) {
        let own = list(&test["direct"]).iter().map(|call| text(call).to_owned());
        calls.entry(text(&test["method"]).to_owned()).or_default().extend(own);
    }
    calls
}

/// Checks the comments of both kinds, for the tests that the comments name and the run has.
#[track_caller]
pub fn assert_as_commented(project: &Project, report: &Value) {
    let mut wrong = Vec::new();
    let mut checked = 0;
    let mut check = |subject: String, expected: &str, mut actual: Vec<String>| {
        let mut expected: Vec<_> = expected.split_whitespace().collect();
        expected.sort_unstable();
        actual.sort_unstable();
        checked += 1;
        if expected != actual {
            wrong.push(format!("{subject}\n  expected {expected:?}\n  recorded {actual:?}"));
        }
    };
    let calls = direct_calls(report);
    for source in files::walk(&project.test_sources()).iter().map(|file| files::read(file)) {
        for comment in source.split("// direct:").skip(1) {
            let (expected, rest) = comment.split_once('\n').unwrap();
            let name = test_name(rest);
            let recorded = calls.get(name).unwrap_or_else(|| panic!("{name} is not among {:?}", calls.keys()));
            let short = |call: &String| call.split('(').next().unwrap().split_once('.').unwrap().1.to_owned();
            check(format!("the direct calls of {name}"), expected, recorded.iter().map(short).collect());
        }
    }
    for file in files::walk(&project.sources()) {
        let path = file.strip_prefix(project.root()).unwrap().to_str().unwrap();
        for (line, source) in (1..).zip(files::read(&file).lines()) {
            if let Some((_, expected)) = source.split_once("// ran by:") {
                let ran = |test: &&Value| test["lines"][path].as_array().is_some_and(|all| all.contains(&line.into()));
                let names: BTreeSet<_> =
                    tests(report).iter().filter(ran).map(|test| text(&test["method"]).to_owned()).collect();
                check(format!("the tests that ran {path}:{line}"), expected, Vec::from_iter(names));
            }
        }
    }
    assert!(checked > 0, "the fixture has no comments to check");
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// The name of the first method that `source` declares, in Java, Kotlin or Groovy.
fn test_name(source: &str) -> &str {
    let start = ["void ", "fun ", "def "].iter().filter_map(|word| source.find(word).map(|at| at + word.len())).min();
    source[start.unwrap()..].split('(').next().unwrap().trim_matches(['"', '`'])
}

/// What must not depend on the other agents in a JVM, or on the order of its threads.
pub fn results(report: &Value) -> Value {
    let by_test = tests(report).iter().map(|test| {
        (
            format!("{} {} {}", test["class"], test["method"], test["name"]),
            serde_json::json!([test["lines"], test["direct"]]),
        )
    });
    serde_json::json!({ "methods": report["methods"], "files": report["files"], "tests": by_test.collect::<serde_json::Map<_, _>>() })
}
