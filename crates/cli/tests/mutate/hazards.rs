use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use firsthand_testkit::{Project, files, maven};

use crate::{app, mutate, record};

#[test]
fn static_state_bad_tests_and_harmful_mutants_leave_every_verdict_right() {
    let project = Project::builder().fixture("tests/fixtures/hazards").libraries(maven::junit5()).compile();
    let precious = project.root().join("precious.txt");
    let turns = files::outside();
    files::write(&precious, "keep");
    let option = format!("-Dturns={}", turns.path().display());
    let recording = project.prepare_with([format!("--jvm-option={option}"), "--jvm-option=-Xmx256m".to_owned()]);
    // A class that asked for this order itself would be run only as a whole.
    let order = "-Djunit.jupiter.testmethod.order.default=org.junit.jupiter.api.MethodOrderer$MethodName".to_owned();
    recording.jvm().after([option, order]).junit5(&["lab.StateTest", "lab.OddTest", "lab.HarmTest"]).run();

    // With one worker, each mutant meets whatever those before it have left behind.
    let mutated = mutate(&recording, &["--threads", "1", "--timeout", "4"]);
    mutated.assert_as_marked(&project);
    assert_eq!(mutated.left_out(), ["isFlaky flaky", "isRed failed"]);
    assert!(mutated.outcome.stdout.contains("OddTest.isRed  failed when it was recorded"), "{}", mutated.outcome);
    assert_eq!(files::read(&precious), "keep");
    assert_eq!(mutate(&recording, &[]).left_out(), mutated.left_out());
}

/// Only the test that checks nothing runs `total`. The table is too large to be compared, and must not pass for unchanged.
#[test]
fn a_change_at_the_end_of_a_huge_static_table_reaches_the_test_that_reads_it() {
    let main = "
        static final double[] TABLE = new double[3_000_000];
        static double total(double price, double tax) {
          return price + tax; //: math killed, primitive_returns killed
        }
        public static void fill() { TABLE[2_999_999] = total(1, 2); }
        public static double last() {
          if (TABLE[2_999_999] == 0) { fill(); }
          return TABLE[2_999_999];
        }";
    let test = "
        @Test public void fills() { App.fill(); }
        @Test public void reads() { assertEquals(3, App.last(), 0); }";
    let project = app(main, test).compile();
    mutate(&record(&project, &[]), &[]).assert_as_marked(&project);
}

/// The second mutant makes the test write to a file for as long as its JVM lives.
#[test]
fn a_killed_run_leaves_no_worker_and_the_next_goes_on_where_it_stopped() {
    let main = "public class Two { public static int a() { return 1; } public static int b() { return 1; } }";
    let test = r#"import java.io.*;
        public class TwoTest {
          @org.junit.Test public void a() { org.junit.Assert.assertEquals(1, Two.a()); }
          @org.junit.Test public void b() throws Exception {
            try (RandomAccessFile flag = new RandomAccessFile(System.getProperty("flag"), "rw")) {
              if (Two.b() == 0 && flag.length() == 0) {
                while (true) { try { flag.write(1); Thread.sleep(10); } catch (InterruptedException e) {} }
              }
            }
          }
        }"#;
    let project =
        Project::builder().main("Two.java", main).test("TwoTest.java", test).libraries(maven::junit4()).compile();
    let outside = files::outside();
    let temporary = files::scratch();
    let flag = outside.path().join("flag");
    let option = format!("-Dflag={}", flag.display());
    let recording = project.prepare_with([format!("--jvm-option={option}")]);
    recording.jvm().after([option]).junit4(&["TwoTest"]).run().success();

    let mut command = recording.firsthand("mutate");
    let mut child =
        command.args(["--timeout", "600"]).env("TMPDIR", temporary.path()).stdout(Stdio::null()).spawn().unwrap();
    let length = || flag.metadata().map_or(0, |file| file.len());
    let until = |what: &str, holds: &dyn Fn() -> bool| {
        let start = Instant::now();
        while !holds() {
            assert!(start.elapsed() < Duration::from_secs(120), "{what}");
            thread::sleep(Duration::from_millis(20));
        }
    };
    until("the second mutant never ran", &|| length() > 0);
    child.kill().unwrap();
    child.wait().unwrap();
    until("the worker lives on", &|| {
        let before = length();
        thread::sleep(Duration::from_secs(1));
        length() == before
    });
    let resumed = mutate(&recording, &[]);
    assert_eq!(
        [&resumed.json["reused"], &resumed.json["totals"]["killed"], &resumed.json["totals"]["survived"]],
        [1, 1, 1]
    );
}
