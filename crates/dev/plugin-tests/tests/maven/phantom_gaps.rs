//! Fully tested code passes every rule, and a test that Surefire runs again counts once.

use std::process::Command;

use firsthand_testkit::{cli, files, run};
use serde_json::Value;

use crate::build::Build;

fn counts(report: &Value) -> [&Value; 3] {
    ["count", "failed", "flaky"].map(|key| &report["tests"][key])
}

/// It has a bean that Quarkus changes, a `return` in a try-with-resources, a utility class and a flaky test.
#[test]
fn a_fully_tested_quarkus_application_passes_rules_of_100_percent() {
    let build = Build::of(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/quarkus"), "parking");
    let outcome = build.mvn(&["test"]).success();
    for expected in ["4 tests (1 flaky) ran 100%", "3 rules passed"] {
        assert!(outcome.stdout.contains(expected), "{outcome}");
    }
    let report = build.report();
    assert_eq!(counts(&report), [4, 0, 1]);
    assert_eq!(["total", "direct"].map(|key| &report["totals"]["branches"][key]), [4, 4]);
    assert!(report["notices"] == serde_json::json!([]) && report["findings"] == serde_json::json!([]), "{outcome}");

    let mut export = Command::new(cli());
    export.current_dir(build.path("")).args(["report", "--data", "target/firsthand", "--jacoco-xml", "report.xml"]);
    run(&mut export).success();
    let xml = files::read(&build.path("report.xml"));
    let of_meter = xml.split("<sourcefile name=\"Meter.java\">").nth(1).unwrap().split("</sourcefile>").next().unwrap();
    for counter in [r#"type="LINE" missed="0" covered="6""#, r#"type="BRANCH" missed="0" covered="2""#] {
        assert!(of_meter.contains(counter), "{of_meter}");
    }
}

#[test]
fn a_junit_4_test_that_surefire_runs_again_counts_once_with_its_last_outcome() {
    let build = Build::shop();
    let junit4 =
        "<dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency>";
    build.edit("pom.xml", "</dependencies>", &format!("{junit4}</dependencies>"));
    let provider =
        "<groupId>org.apache.maven.surefire</groupId><artifactId>surefire-junit4</artifactId><version>3.5.4</version>";
    let surefire = "<artifactId>maven-surefire-plugin</artifactId>";
    build.edit(
        "pom.xml",
        surefire,
        &format!("{surefire}<dependencies><dependency>{provider}</dependency></dependencies>"),
    );
    let source = "package shop; public class OldTest { static int tries;
        @org.junit.Test public void steady() { new Cart(); }
        @org.junit.Test public void shaky() { org.junit.Assert.assertTrue(++tries > 1); }
        @org.junit.Test public void broken() { org.junit.Assert.fail(); } }";
    build.write("src/test/java/shop/OldTest.java", source);
    build.mvn(&["test", "-Dsurefire.rerunFailingTestsCount=2", "-Dmaven.test.failure.ignore"]).success();
    assert_eq!(counts(&build.report()), [3, 1, 1]);
}
