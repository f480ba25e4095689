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
