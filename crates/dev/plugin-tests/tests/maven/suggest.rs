use crate::build::{Build, TESTS};

#[test]
fn the_test_that_suggest_applies_is_run_by_the_next_build_and_closes_its_gap() {
    let build = Build::shop();
    let outcome =
        build.mvn(&["test", "firsthand:suggest", "-Dfirsthand.apply", "-Dfirsthand.classes=*.GiftCard"]).success();
    assert!(outcome.stdout.contains("proven tests for 1 of 1 sibling candidate"), "{outcome}");
    build.mvn(&["test"]).success();
    let report = build.report();
    assert_eq!(report["tests"]["count"], TESTS + 1);
    assert!(report["siblings"].as_array().unwrap().iter().all(|sibling| sibling["class"] != "shop.GiftCard"));
}
