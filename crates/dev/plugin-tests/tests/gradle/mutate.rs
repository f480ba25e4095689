use crate::build::Build;

#[test]
fn mutate_runs_the_tests_first_and_fails_on_its_minimum() {
    let build = Build::shop();
    let outcome = build.gradle("firsthandMutate --class *Card --min-mutation-score 100%");
    for line in ["killed, ", "FAILED  min-mutation-score 100%", "BUILD FAILED"] {
        assert!(outcome.stderr.contains(line), "no {line}: {outcome}");
    }
    assert!(!outcome.stderr.contains("Tests left out") && !outcome.stderr.contains(" 0 killed"), "{outcome}");
}
