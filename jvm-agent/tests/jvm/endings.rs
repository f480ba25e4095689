//! JVMs that end badly, and agents that are given wrongly.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::thread::sleep;
use std::time::Duration;

use firsthand_testkit::{Jvm, Project, Recording, agent, files, maven, run};
use serde_json::Value;

use crate::support::{QUICK, Recorded, fixture, method, record, record_any, results, tests};

static ENDINGS: LazyLock<Project> =
    LazyLock::new(|| fixture("steps").fixture("tests/fixtures/endings").libraries(maven::junit4()).compile());

fn ending(jvm: Jvm, how: &str) -> Jvm {
    jvm.after(QUICK).after([format!("-Dending={how}")]).junit4(&["tests.EndingTest"])
}

fn endless(recording: &Recording<'_>) -> Command {
    recording.jvm().after(QUICK).main("tests.Endless", &["2000000000"]).command()
}

fn assert_first_test_is_kept(report: &Value) {
    assert_eq!(report["complete"], false);
    assert_eq!((&tests(report)[0]["method"], &tests(report)[0]["outcome"]), (&"first".into(), &"passed".into()));
    assert_eq!(method(report, "app.Steps", "one")["called_directly"], true);
}

#[test]
fn an_exit_or_halt_inside_a_test_keeps_the_finished_ones() {
    for how in ["exit", "halt"] {
        let Recorded { outcome, report } = record_any(&ENDINGS, |jvm| ending(jvm, how));
        assert_eq!(outcome.code, Some(7), "{outcome}");
        assert_first_test_is_kept(&report);
    }
}

#[test]
fn an_exit_between_two_classes_is_no_complete_run() {
    let Recorded { report, .. } =
        record_any(&ENDINGS, |jvm| jvm.after(["-Dending=none"]).main("tests.ExitingRows", &[]));
    assert_first_test_is_kept(&report);
}

#[test]
fn a_kill_loses_at_most_the_last_second() {
    let recording = ENDINGS.prepare();
    let mut jvm = ending(recording.jvm(), "hang").command().stdout(Stdio::piped()).spawn().unwrap();
    assert!(BufReader::new(jvm.stdout.as_mut().unwrap()).lines().any(|line| line.unwrap().contains("hanging")));
    sleep(Duration::from_secs(1));
    jvm.kill().unwrap();
    jvm.wait().unwrap();
    assert_first_test_is_kept(&recording.report());
}

#[test]
fn after_a_kill_at_any_moment_the_data_opens_and_is_incomplete() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut with_tests = 0;
    for _ in 0..100 {
        let recording = ENDINGS.prepare();
        let prepared = files::walk(recording.data()).len();
        let mut jvm = endless(&recording).spawn().unwrap();
        while files::walk(recording.data()).len() == prepared {
            assert!(jvm.try_wait().unwrap().is_none());
            sleep(Duration::from_millis(1));
        }
        // From the moment that the file exists, and more often early than late.
        sleep(Duration::from_secs_f64(random.f64().powi(3) * 1.5));
        jvm.kill().unwrap();
        jvm.wait().unwrap();
        let report = recording.report();
        assert_eq!(report["complete"], false);
        with_tests += usize::from(report["tests"]["count"] != 0);
    }
    assert!(with_tests > 0);
}

#[cfg(unix)]
#[test]
fn tests_pass_when_the_run_file_cannot_grow() {
    let recording = ENDINGS.prepare();
    let java = recording.jvm().after(["-XX:-UsePerfData"]).main("tests.Endless", &["100000"]).command();
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -f 400 && exec \"$@\"", "sh"]).arg(java.get_program()).args(java.get_args());
    let outcome = run(&mut limited).success();
    assert_eq!(outcome.stderr.lines().count(), 1, "{outcome}");
    assert!(outcome.stderr.contains("cannot write the run file"), "{outcome}");
    let report = recording.report();
    assert_eq!(report["complete"], false);
    assert!((1..100_000).contains(&report["tests"]["count"].as_u64().unwrap()));
}

#[test]
fn twice_is_harmless_also_from_two_copies() {
    let once = results(&record(&ENDINGS, |jvm| ending(jvm, "none")));
    let copy = ENDINGS.root().join(agent().file_name().unwrap());
    std::fs::copy(agent(), &copy).unwrap();
    for library in [agent(), copy] {
        let recording = ENDINGS.prepare();
        let again = recording.option().replace(agent().to_str().unwrap(), library.to_str().unwrap());
        assert_eq!(ending(recording.jvm().after([again]), "none").run().success().stderr, "");
        let report = recording.report_with(["--per-test"]);
        assert_eq!((results(&report), &report["complete"]), (once.clone(), &true.into()));
    }
}

#[test]
fn wrong_options_get_one_line_and_the_tests_run() {
    for options in ["", "=", "=destfile=x,append=true", "=/no/such\nfolder"] {
        let outcome =
            ending(ENDINGS.jvm().after([format!("-agentpath:{}{options}", agent().display())]), "none").run().success();
        assert!(outcome.stdout.contains("OK (2 tests)") && !outcome.stdout.contains("firsthand"), "{outcome}");
        assert_eq!(outcome.stderr.lines().count(), 1, "{outcome}");
        assert!(outcome.stderr.starts_with("firsthand: ") && outcome.stderr.contains("firsthand prepare"), "{outcome}");
    }
}
