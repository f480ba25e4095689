//! Tests that use threads, and tests that overlap.

use std::fmt::Write;

use firsthand_testkit::{Jvm, Project, maven};

use crate::support::{assert_as_commented, fixture, java_at_least, record, results, tests};

const FOUR_THREADS: [&str; 4] = [
    "-Djunit.jupiter.execution.parallel.enabled=true",
    "-Djunit.jupiter.execution.parallel.mode.default=concurrent",
    "-Djunit.jupiter.execution.parallel.config.strategy=fixed",
    "-Djunit.jupiter.execution.parallel.config.fixed.parallelism=4",
];

#[test]
fn work_on_other_threads_belongs_to_the_test_that_asked_for_it() {
    let project = fixture("threads").libraries(maven::junit5()).compile();
    for options in [&[][..], &FOUR_THREADS] {
        assert_as_commented(&project, &record(&project, |jvm| jvm.after(options).junit5(&["tests.ThreadsTest"])));
    }
}

#[test]
fn work_that_outlives_its_test_or_has_no_known_owner() {
    let project = fixture("background-work").libraries(maven::junit5()).compile();
    let report = record(&project, |jvm| jvm.junit5(&["tests.InTurn"]));
    let of_source = record(&project, |jvm| jvm.after(FOUR_THREADS).junit5(&["tests.LazySource"]));
    assert!(tests(&of_source).iter().all(|test| test["lines"] == serde_json::json!({})));
    assert_eq!(crate::support::method(&of_source, "app.Work", "source")["reach"], "direct");
    assert_eq!(crate::support::direct_calls(&report)["a0_submitsFromATask"].len(), 1);
    let report = record(&project, |jvm| jvm.after(FOUR_THREADS).junit5(&["tests.InTurn", "tests.Together"]));
    assert_as_commented(&project, &report);
    assert_eq!(report["totals"]["shared_only_lines"], 2);
    assert_eq!(crate::support::method(&report, "app.Work", "ownerless")["reach"], "indirect");
}

/// Tests with random arguments, whose set-up waits until `overlap` of them run at once.
fn overlapping(test: &str, before: &str, libraries: &[&str]) -> Project {
    let mut random = fastrand::Rng::with_seed(7);
    let mut application = String::new();
    let mut classes = String::new();
    for number in 0..20 {
        let next = if number == 19 { "x".to_owned() } else { format!("f{}(x / 3)", random.usize(number + 1..20)) };
        writeln!(application, "public int f{number}(int x) {{\nif (x % 2 == 0)\nreturn {next};\nThread.yield();\nreturn x % 3 > 0 ? 1\n: {next}; }}").unwrap();
    }
    for class in 0..4 {
        writeln!(classes, "public static class C{class} extends T {{").unwrap();
        for number in 0..25 {
            let method = random.usize(..20);
            let argument = random.u16(..);
            writeln!(
                classes,
                "@{test} public void t{number}() {{ for (int i = 0; i < 2000; i++) a.f{method}({argument}); }}"
            )
            .unwrap();
        }
        classes += "}\n";
    }
    let source = format!(
        "package tests; import java.util.concurrent.*; public abstract class T {{\n\
         static final CountDownLatch ALL = new CountDownLatch(Integer.getInteger(\"overlap\", 1)); app.A a;\n\
         @{before} public void meet() throws Exception {{ a = new app.A(); ALL.countDown(); if (!ALL.await(60, TimeUnit.SECONDS)) throw new Error(); }}\n{classes}}}"
    );
    let application = format!("package app; public class A {{\n{application}}}");
    Project::builder()
        .libraries(maven::resolve(libraries))
        .main("app/A.java", &application)
        .test("tests/T.java", &source)
        .test("Parallel.java", parallel_main(test))
        .compile()
}

fn parallel_main(test: &str) -> &'static str {
    if test == "org.junit.Test" {
        "public class Parallel { public static void main(String[] a) {\
         for (String id : a) while (new Thread().getId() < Long.parseLong(id)) {} System.exit(org.junit.runner.JUnitCore.runClasses(\
         new org.junit.experimental.ParallelComputer(true, true), tests.T.C0.class, tests.T.C1.class, tests.T.C2.class, tests.T.C3.class)\
         .getFailureCount()); } }"
    } else {
        ""
    }
}

const CLASSES: [&str; 4] = ["tests.T$C0", "tests.T$C1", "tests.T$C2", "tests.T$C3"];

fn assert_same_per_test(project: &Project, in_turn: impl Fn(Jvm) -> Jvm, at_once: impl Fn(Jvm) -> Jvm) {
    let expected = record(project, in_turn);
    assert_eq!(tests(&expected).len(), 100);
    assert_eq!(results(&record(project, |jvm| at_once(jvm.after(["-Doverlap=4"])))), results(&expected));
}

#[test]
fn junit_5_in_concurrent_mode() {
    let console = "org.junit.platform:junit-platform-console-standalone:1.13.4";
    let project = overlapping("org.junit.jupiter.api.Test", "org.junit.jupiter.api.BeforeEach", &[console]);
    assert_same_per_test(&project, |jvm| jvm.junit5(&CLASSES), |jvm| jvm.after(FOUR_THREADS).junit5(&CLASSES));
}

#[test]
fn junit_4_with_parallel_classes_and_methods() {
    let project = overlapping("org.junit.Test", "org.junit.Before", &["junit:junit:4.13.2"]);
    assert_same_per_test(&project, |jvm| jvm.junit4(&CLASSES), |jvm| jvm.main("Parallel", &[]));
}

#[test]
fn overlapping_tests_are_told_apart_after_thousands_of_threads() {
    let project = overlapping("org.junit.Test", "org.junit.Before", &["junit:junit:4.13.2"]);
    // The runtime lists rows for the ids below 4,096, and the pools' threads lie on both sides of that.
    assert_same_per_test(&project, |jvm| jvm.junit4(&CLASSES), |jvm| jvm.main("Parallel", &["4080"]));
}

#[test]
fn testng_with_parallel_methods() {
    let testng = if java_at_least(11) { "org.testng:testng:7.11.0" } else { "org.testng:testng:7.5.1" };
    let project = overlapping("org.testng.annotations.Test", "org.testng.annotations.BeforeMethod", &[testng]);
    let classes = CLASSES.join(",");
    let in_turn = ["-usedefaultlisteners", "false", "-testclass", &classes];
    let at_once = [&in_turn[..], &["-parallel", "methods", "-threadcount", "4"]].concat();
    assert_same_per_test(
        &project,
        |jvm| jvm.main("org.testng.TestNG", &in_turn),
        |jvm| jvm.main("org.testng.TestNG", &at_once),
    );
}
