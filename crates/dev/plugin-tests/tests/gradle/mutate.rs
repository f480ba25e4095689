use crate::build::{Build, assert_failed, assert_says};

#[test]
fn mutate_runs_the_tests_first_and_fails_on_its_minimum() {
    let build = Build::shop();
    let outcome = build.gradle("firsthandMutate --class *Card --mutators STRONGER,-MATH --min-mutation-score 100%");
    assert_failed(&outcome, &["FAILED  min-mutation-score 100%"]);
    assert_says(&outcome, &["killed, "]);
    assert!(!outcome.stdout.contains("Tests left out") && !outcome.stdout.contains(" 0 killed"), "{outcome}");
    let mutants = firsthand_testkit::files::read(&build.path("build/firsthand/mutate.json"));
    assert!(mutants.contains("\"remove_conditionals_") && !mutants.contains("\"math\""), "{mutants}");
}

/// The signal reaches only the client. The daemon then cancels the build.
#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_and_the_budget_leave_a_report_of_the_unjudged_and_the_next_run_goes_on() {
    use crate::build::{in_our_home, turn};
    use crate::shared::processes::{HANGS, assert_ended_by, assert_went_on, interrupt};

    let build = Build::shop();
    let checkout = build.path("").canonicalize().unwrap();
    let json = build.path("build/firsthand/mutate.json");
    let gradle = |words: &str| build.gradle_with(words, |gradle| gradle.env("CHECKOUT", &checkout)).success();
    firsthand_testkit::files::remove_folder(&build.path("src/test"));
    build.add_test("test", "HangingTest", HANGS);
    gradle("test");

    let mut mutate = build.gradle.command();
    in_our_home(&mut mutate).env("CHECKOUT", &checkout).args(["--offline", "firsthandMutate", "--test-timeout=3600"]);
    let turn = turn();
    interrupt(&mutate, &checkout);
    drop(turn);
    assert_ended_by("interruption", &json);

    let outcome = gradle("firsthandMutate --test-timeout=3600 -Dfirsthand.budget=1s");
    assert_says(&outcome, &["unjudged: the budget ran out"]);
    assert_ended_by("budget", &json);

    build.remove("../hang");
    gradle("firsthandMutate");
    assert_went_on(&json);
}
