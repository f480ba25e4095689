//! Under each framework, the tests are those that its own listener hears of.

use firsthand_testkit::{Project, maven};
use serde_json::Value;

use crate::support::{
    QUICK, Recorded, assert_as_commented, fixture, java_at_least, list, record_any, spring_test, tests, text,
};

/// The fixture's `Main` prints a line for each test, as `TEST class name outcome`.
fn check(name: &str, libraries: &[&str], count: usize) -> Value {
    let project: Project =
        fixture("steps").fixture(format!("tests/fixtures/{name}")).libraries(maven::resolve(libraries)).compile();
    let Recorded { outcome, report } = record_any(&project, |jvm| jvm.after(QUICK).main("tests.Main", &[]));
    let mut heard: Vec<_> = outcome.stdout.lines().filter_map(|line| line.strip_prefix("TEST ")).collect();
    let shown = |test: &Value| ["class", "name", "outcome"].map(|key| text(&test[key])).join(" ");
    let attempts = tests(&report).iter().chain(list(&report["tests"]["earlier_attempts"]));
    let mut recorded: Vec<_> = attempts.map(shown).collect();
    heard.sort_unstable();
    recorded.sort_unstable();
    assert_eq!(recorded, heard, "{outcome}");
    assert_eq!((heard.len(), &report["complete"]), (count, &true.into()), "{outcome}");
    assert_as_commented(&project, &report);
    report
}

/// Work around a whole class is direct, but no test's.
fn assert_fixture_scope(report: &Value, class: &str) {
    let calls = |scope: &Value| list(&scope["direct"]).iter().any(|call| call == "app.Steps.beforeAll()V");
    let owners: Vec<_> =
        list(&report["tests"]["fixtures"]).iter().filter(|scope| calls(scope)).map(|scope| &scope["class"]).collect();
    assert_eq!(owners, [class]);
}

#[test]
fn junit_3() {
    check("junit3", &["junit:junit:3.8.2"], 5);
    check("junit3", &["junit:junit:4.13.2"], 5);
}

#[test]
fn junit_4() {
    for version in ["junit:junit:4.12", "junit:junit:4.13.2"] {
        assert_fixture_scope(&check("junit4", &[version], 10), "tests.Main$Plain");
    }
}

#[test]
fn junit_5_and_6() {
    let versions = [("5.7.2", "1.7.2"), ("5.13.4", "1.13.4"), ("6.0.1", "6.0.1")];
    for (jupiter, platform) in &versions[..if java_at_least(17) { 3 } else { 2 }] {
        let libraries = [
            format!("org.junit.jupiter:junit-jupiter:{jupiter}"),
            format!("org.junit.vintage:junit-vintage-engine:{jupiter}"),
            format!("org.junit.platform:junit-platform-launcher:{platform}"),
        ];
        assert_fixture_scope(&check("jupiter", &libraries.each_ref().map(String::as_str), 15), "tests.Main$Plain");
    }
}

#[test]
fn testng() {
    for version in ["6.14.3", if java_at_least(11) { "7.11.0" } else { "7.5.1" }] {
        let report = check("testng", &[&format!("org.testng:testng:{version}")], 10);
        assert_fixture_scope(&report, "tests.Main$Plain");
        let flaky: Vec<_> = tests(&report).iter().filter(|test| test["flaky"] == true).collect();
        assert!(flaky.len() == 1 && flaky[0]["name"] == "retried", "TestNG {version}: {flaky:?}");
        assert_eq!(["flaky", "aborted"].map(|key| &report["tests"][key]), [1, 0], "TestNG {version}");
    }
}

#[test]
fn an_engine_that_ends_tests_with_new_descriptors_as_kotest_does() {
    check("engine", &["org.junit.platform:junit-platform-launcher:1.13.4"], 2);
}

#[test]
fn a_spring_context_is_fixture_work_even_if_it_fails_to_start() {
    let project = fixture("steps").fixture("tests/fixtures/context").libraries(spring_test()).compile();
    let Recorded { report, .. } =
        record_any(&project, |jvm| jvm.after(QUICK).junit5(&["tests.Contexts$Broken", "tests.Contexts$Sound"]));
    assert_eq!((&report["complete"], &report["tests"]["count"]), (&true.into(), &2.into()));
    assert_as_commented(&project, &report);
    assert_fixture_scope(&report, "tests.Contexts$Sound");
}
