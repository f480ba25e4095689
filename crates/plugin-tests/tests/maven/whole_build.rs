//! `examples/library`: a module without tests, and one whose tests use it.

use firsthand_testkit::files;
use serde_json::Value;

use crate::build::{Build, assert_failed};

fn reach<'r>(report: &'r Value, name: &str) -> &'r Value {
    &report["methods"].as_array().unwrap().iter().find(|method| method["name"] == name).unwrap()["reach"]
}

#[test]
fn all_modules_get_one_report_and_one_gate_and_part_of_them_gets_neither() {
    let build = Build::of("library", "library");
    let outcome = build.mvn(&["test"]).success();
    assert_eq!(outcome.stdout.matches("tests ran").count(), 1, "{outcome}");
    assert!(outcome.stdout.contains("2 rules passed"), "{outcome}");
    let report = build.report();
    assert_eq!(["renew", "daysUntilCapped", "fineFor"].map(|it| reach(&report, it)), ["direct", "direct", "indirect"]);

    // A module that no test loads, built in parallel, and the other one loaded from its jar.
    let pom = files::read(&build.path("fines/pom.xml"));
    files::write(&build.path("fees/pom.xml"), pom.replace("fines", "fees"));
    let fee = "package fees;\npublic class Fee {\n int of(int n) {\n n++;\n n++;\n n++;\n return n; } }";
    files::write(&build.path("fees/src/main/java/fees/Fee.java"), fee);
    build.edit("pom.xml", "</modules>", "<module>fees</module></modules>");
    let outcome = build.mvn(&["package", "--threads", "3"]);
    assert_failed(&outcome, &["min-line-coverage 80%", "fees/src/main/java/fees/Fee.java:4"]);
    assert_eq!(reach(&build.report(), "daysUntilCapped"), "direct");

    assert!(build.mvn(&["firsthand:baseline", "firsthand:check"]).success().stdout.contains("no gap is new"));
    let part = build.mvn(&["test", "--projects", "loans", "--also-make"]).success();
    assert!(part.stdout.contains("rules not evaluated") && !part.stdout.contains("tests ran"), "{part}");
}

#[test]
fn module_by_module_one_without_tests_passes_no_rule() {
    let build = Build::of("library", "library");
    let outcome = build.edit("pom.xml", "<wholeBuild>true</wholeBuild>", "").mvn(&["test"]);
    assert_failed(&outcome, &["on project fines", "this build ran no tests", "wholeBuild"]);
}
