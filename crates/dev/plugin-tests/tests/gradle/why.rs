use crate::build::{Build, assert_failed, assert_says};

#[test]
fn why_names_the_tests_of_a_method_in_another_project_and_runs_none() {
    let build = Build::library(&["fines", "loans"]);
    assert_failed(&build.gradle("firsthandWhy --name Tariff"), &["nothing is recorded; run `gradle test`"]);
    build.gradle("test").success();
    let outcome = build.gradle("firsthandWhy --name Tariff.daysUntilCapped").success();
    assert_says(&outcome, &["LoanTest.theFineStopsGrowing"]);
    assert!(!outcome.stdout.contains(":loans:test"), "{outcome}");
}
