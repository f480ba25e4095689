use crate::build::{Build, assert_failed};

#[test]
fn why_names_the_tests_of_a_method_in_another_module() {
    let build = Build::library();
    let outcome = build.mvn(&["test", "firsthand:why", "-Dfirsthand.name=Tariff.daysUntilCapped"]).success();
    assert!(outcome.stdout.contains("LoanTest.theFineStopsGrowing"), "{outcome}");
    assert_failed(&build.mvn(&["firsthand:why"]), &["say what to explain", "-Dfirsthand.name=Cart.add"]);
}
