//! A project in two versions, for what gates make of a change.

use std::path::Path;
use std::sync::LazyLock;

use firsthand_testkit::{Outcome, Project, Recording, files, maven, run};

use crate::support::{compile, record};

static OLD: LazyLock<Project> = LazyLock::new(|| {
    let older = |path: &str| without_new_lines(&files::read(&Path::new("tests/fixtures/till").join(path)));
    (Project::builder().fixture("tests/fixtures/till").libraries(maven::junit4()))
        .main("till/Till.java", &older("main/till/Till.java"))
        .test("till/TillTest.java", &older("test/till/TillTest.java"))
        .test("till/DiscountTest.java", &older("test/till/DiscountTest.java"))
        .compile()
});
pub static NEW: LazyLock<Project> = LazyLock::new(|| compile("till"));

pub static BEFORE: LazyLock<Recording> = LazyLock::new(|| record(&OLD, &["till.TillTest"]));
/// With a new method that is tested, and one that is not.
pub static AFTER: LazyLock<Recording> = LazyLock::new(|| record(&NEW, &["till.TillTest"]));
/// With tests of that one, and of one of two siblings.
pub static TESTED: LazyLock<Recording> =
    LazyLock::new(|| record(&NEW, &["till.TillTest", "till.DiscountTest", "till.DebitTest"]));

pub fn without_new_lines(source: &str) -> String {
    source.split_inclusive('\n').filter(|line| !line.trim_end().ends_with("// new")).collect()
}

pub fn check(recording: &Recording, arguments: &[&str]) -> Outcome {
    run(recording.firsthand("check").args(arguments))
}

#[track_caller]
pub fn assert_failed(outcome: &Outcome, parts: &[&str]) {
    assert!(outcome.code == Some(1) && parts.iter().all(|part| outcome.stdout.contains(part)), "{outcome}");
}
