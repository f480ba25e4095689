use crate::build::Build;

#[test]
fn mutate_prints_the_survivors_and_fails_on_its_minimum() {
    let build = Build::shop();
    build.configure("<mutators><mutator>STRONGER</mutator><mutator>-MATH</mutator></mutators>");
    let outcome =
        build.mvn(&["test", "firsthand:mutate", "-Dfirsthand.classes=*Card", "-Dfirsthand.minMutationScore=100%"]);
    for line in ["killed, ", "FAILED  min-mutation-score 100%", "BUILD FAILURE"] {
        assert!(outcome.stdout.contains(line), "no {line}: {outcome}");
    }
    assert!(!outcome.stdout.contains("Tests left out") && !outcome.stdout.contains(" 0 killed"), "{outcome}");
    let mutants = firsthand_testkit::files::read(&build.path("target/firsthand/mutate.json"));
    assert!(mutants.contains("\"remove_conditionals_") && !mutants.contains("\"math\""), "{mutants}");
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_and_the_budget_leave_a_report_of_the_unjudged_and_the_next_run_goes_on() {
    use crate::shared::processes::{HANGS, assert_ended_by, assert_went_on, interrupt};

    let build = Build::shop();
    let checkout = build.path("").canonicalize().unwrap();
    let json = build.path("target/firsthand/mutate.json");
    let mvn = |arguments: &[&str]| build.mvn_with(arguments, |mvn| mvn.env("CHECKOUT", &checkout)).success();
    firsthand_testkit::files::remove_folder(&build.path("src/test"));
    build.add_test("HangingTest", HANGS).configure("<timeout>3600</timeout>");
    mvn(&["test"]);

    let mut mutate = firsthand_testkit::maven::command();
    mutate.env("CHECKOUT", &checkout).env_remove("FIRSTHAND_SKIP").args(["--offline", "firsthand:mutate"]);
    let log = interrupt(build.with_maven(&mut mutate), &checkout);
    assert!(log.contains("unjudged: the run was interrupted"), "{log}");
    assert_ended_by("interruption", &json);

    let outcome = mvn(&["firsthand:mutate", "-Dfirsthand.budget=1s"]);
    assert!(outcome.stdout.contains("unjudged: the budget ran out"), "{outcome}");
    assert_ended_by("budget", &json);

    build.remove("../hang");
    mvn(&["firsthand:mutate"]);
    assert_went_on(&json);
}
