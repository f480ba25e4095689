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
