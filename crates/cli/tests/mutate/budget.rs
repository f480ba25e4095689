//! Runs that end early, and what they say on the way.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::thread;
use std::time::{Duration, Instant};

use firsthand_testkit::{Project, Recording, files, run};

use crate::{Mutated, app, mutate, property, record, text};

/// The least valuable mutant comes first in the class.
const MAIN: &str = r#"
  public String toString() { return "app"; }
  public static int total(int price, int tax) { return price + tax; }"#;

/// The mutant of `toString` hangs while a file exists, and says so with a file in its own temporary folder.
const TEST: &str = r#"
  @Test public void adds() { assertEquals(3, App.total(1, 2)); }
  @Test public void isShown() throws Exception {
    if (new App().toString().isEmpty() && new File(System.getProperty("hang")).exists()) {
      File.createTempFile("hanging", ".flag");
      Thread.sleep(600_000);
    }
  }"#;

static PROJECT: LazyLock<Project> = LazyLock::new(|| app(MAIN, TEST).compile());

/// It makes the file `hang`.
fn record_hanging(hang: &Path) -> Recording<'static> {
    files::write(hang, "");
    record(&PROJECT, &[property("hang", hang)])
}

#[track_caller]
fn assert_only_to_string_is_unjudged(json: &serde_json::Value, ended_by: &str) {
    let verdict = |mutant: &serde_json::Value| format!("{} {}", text(&mutant["name"]), text(&mutant["verdict"]));
    let verdicts = Vec::from_iter(json["mutants"].as_array().unwrap().iter().map(verdict));
    assert_eq!(verdicts, ["toString unjudged", "total killed", "total killed"]);
    assert_eq!(json["ended_by"], ended_by);
}

#[track_caller]
fn assert_goes_on(resumed: &Mutated) {
    assert_eq!(resumed.tally(), "killed 2, survived 1");
    assert!(resumed.json["reused"] == 2 && resumed.json["ended_by"].is_null(), "{}", resumed.json);
}

/// A budget is wall time. So a machine that is too slow for one gets twice as much, until `attempt` finds what it
/// expects. It is given the seconds, and fails with what it has found instead.
#[track_caller]
fn assert_with_some_budget(attempt: impl Fn(u64) -> Result<(), String>) {
    let mut found = Vec::new();
    for seconds in [7, 14, 28, 56, 112] {
        match attempt(seconds) {
            Ok(()) => return,
            Err(instead) => found.push(instead),
        }
    }
    panic!("no budget was enough:\n{}", found.join("\n"));
}

#[test]
fn at_the_budget_the_most_valuable_mutants_are_judged_and_no_gate_passes_on_the_others() {
    let folder = files::outside();
    let hang = folder.path().join("hang");
    let recording = record_hanging(&hang);
    let json = recording.data().join("mutate.json");
    let options = ["--fresh", "--timeout=600", "--min-mutation-score=1%", "--json"];

    assert_with_some_budget(|seconds| {
        let stopped = run(recording.firsthand("mutate").arg(format!("--budget={seconds}s")).args(options).arg(&json));
        assert_eq!(stopped.code, Some(1), "{stopped}");
        let progress = "Firsthand: Trying mutants: 2 of 3 mutants judged, score so far 100%, about ";
        if !stopped.stderr.lines().any(|line| line.starts_with(progress) && line.ends_with(" s left")) {
            return Err(stopped.to_string());
        }
        assert!(stopped.stdout.contains("App.toString()  unjudged: the budget ran out"), "{stopped}");
        Ok(())
    });
    assert_only_to_string_is_unjudged(&files::read_json(&json), "budget");
    assert_eq!(run(recording.firsthand("check").arg("--min-mutation-score=1%")).code, Some(1));

    std::fs::remove_file(&hang).unwrap();
    assert_goes_on(&mutate(&recording, &["--budget=1h"]));
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_a_report_and_no_scratch_folder() {
    let folder = files::outside();
    let hang = folder.path().join("hang");
    let recording = record_hanging(&hang);
    let json = recording.data().join("mutate.json");
    let temporary = files::scratch();

    let mut command = recording.firsthand("mutate");
    command.args(["--timeout=600", "--json"]).arg(&json).env("TMPDIR", temporary.path());
    let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut find_flag = Command::new("find");
    find_flag.arg(temporary.path()).args(["-name", "hanging*.flag"]);
    let start = Instant::now();
    while run(&mut find_flag).stdout.is_empty() {
        assert!(start.elapsed() < Duration::from_secs(120), "the last mutant never ran");
        thread::sleep(Duration::from_millis(100));
    }
    run(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())])).success();
    let output = child.wait_with_output().unwrap();

    assert_eq!(output.status.code(), Some(130));
    assert!(String::from_utf8_lossy(&output.stdout).contains("App.toString()  unjudged: the run was interrupted"));
    assert_only_to_string_is_unjudged(&files::read_json(&json), "interruption");
    assert!(files::walk(temporary.path()).is_empty());
    std::fs::remove_file(&hang).unwrap();
    assert_goes_on(&mutate(&recording, &[]));
}

/// `slow` is worth more, but its test alone would take the whole budget.
#[test]
fn a_budget_that_is_too_short_for_all_tests_still_gives_verdicts() {
    let main = r#"
      public static int slow(int price, int tax) { return price + tax; }
      public static String quick() { return "app"; }"#;
    let test = r#"
      @Test public void isSlow() throws Exception {
        Thread.sleep(new File(System.getProperty("hang")).exists() ? 600_000 : Long.getLong("millis"));
        App.slow(1, 2);
      }
      @Test public void isQuick() { assertEquals("app", App.quick()); }"#;
    let project = app(main, test).compile();
    assert_with_some_budget(|seconds| {
        let folder = files::outside();
        let hang = folder.path().join("hang");
        // Run three times, as `mutate` reckons, the test takes over half of the budget.
        let millis = format!("-Dmillis={}", seconds * 200);
        let recording = record(&project, &[property("hang", &hang), millis]);
        files::write(&hang, "");
        let tally = mutate(&recording, &[&format!("--budget={seconds}s"), "--threads=1"]).tally();
        if tally == "killed 1, unjudged 2" { Ok(()) } else { Err(tally) }
    });
}
