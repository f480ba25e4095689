//! Tests that run more than once. Gradle retries in a new JVM, as here; Surefire's reruns are tested with the plugin.

use std::sync::LazyLock;

use firsthand_testkit::{Project, Recording, maven, run};

use crate::support::items;

const TESTS: &str = r#"
import static org.junit.Assert.*;
public class Tests {
  public static class Old {
    @org.junit.Test public void steady() { new Door().open(); }
    @org.junit.Test public void shaky() { assertTrue(Boolean.getBoolean("warm")); }
    @org.junit.Test public void broken() { assertTrue(Boolean.getBoolean("mended")); }
  }
  public static class New {
    @org.junit.jupiter.params.ParameterizedTest
    @org.junit.jupiter.params.provider.ValueSource(ints = {1, 2})
    void rows(int row) { new Door().open(); assertTrue(row == 1 || Boolean.getBoolean("warm")); }
  }
  @org.junit.runner.RunWith(org.junit.runners.Parameterized.class)
  public static class Namesakes {
    @org.junit.runners.Parameterized.Parameters(name = "same")
    public static Object[] rows() { return new Object[] {false, true}; }
    @org.junit.runners.Parameterized.Parameter public boolean passes;
    @org.junit.Test public void row() { new Door().open(); assertTrue(passes); }
  }
}"#;

static PROJECT: LazyLock<Project> = LazyLock::new(|| {
    let door = "public class Door { public void open() {} }";
    Project::builder().main("Door.java", door).test("Tests.java", TESTS).libraries(maven::junit5()).compile()
});

#[track_caller]
fn assert_headline(recording: &Recording, start: &str) {
    let outcome = run(&mut recording.firsthand("report")).success();
    assert!(outcome.stdout.starts_with(&format!("Firsthand: {start} ran")), "{outcome}");
}

#[test]
fn a_test_that_is_retried_in_a_new_jvm_counts_once_with_its_last_outcome() {
    let recording = PROJECT.prepare();
    for option in ["-Dwarm=false", "-Dwarm=true"] {
        recording.jvm().after([option]).junit4(&["Tests$Old"]).run();
        recording.jvm().after([option]).junit5(&["Tests$New"]).run();
    }
    assert_headline(&recording, "5 tests (1 failed, 2 flaky)");
    let tests = &recording.report()["tests"];
    let flaky: Vec<_> = items(&tests["list"]).filter(|test| test["flaky"] == true).collect();
    assert_eq!([&flaky[0]["method"], &flaky[1]["method"]], ["shaky", "rows"]);
    assert_eq!([items(&tests["list"]).count(), items(&tests["earlier_attempts"]).count()], [5, 5]);
}

#[test]
fn namesakes_and_tests_that_pass_twice_are_no_reruns() {
    let recording = PROJECT.prepare();
    recording.jvm().junit4(&["Tests$Namesakes"]).run();
    for _ in 0..2 {
        recording.jvm().after(["-Dwarm=true", "-Dmended=true"]).junit4(&["Tests$Old"]).run().success();
    }
    assert_headline(&recording, "8 tests (1 failed)");
}

#[test]
fn a_pass_in_another_run_does_not_make_up_for_a_failure() {
    let [unit, integration] = [PROJECT.prepare(), PROJECT.prepare()];
    unit.jvm().junit4(&["Tests$Old"]).run();
    integration.jvm().after(["-Dwarm=true", "-Dmended=true"]).junit4(&["Tests$Old"]).run().success();
    let report = unit.report_with(["--data".as_ref(), integration.data()]);
    assert_eq!(["count", "failed", "flaky"].map(|key| &report["tests"][key]), [6, 2, 0]);
}
