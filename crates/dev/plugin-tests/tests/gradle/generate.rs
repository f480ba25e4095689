use firsthand_testkit::files;

use crate::build::Build;

#[test]
fn a_project_without_tests_gets_some_which_the_next_build_runs_and_compares() {
    let build = Build::shop();
    std::fs::rename(build.path("src/test/java"), build.path("manual")).unwrap();
    let outcome = build.gradle("firsthandGenerate --class *.GiftCard --steps 1500 --apply").success();
    assert!(outcome.stdout.contains("Added 1 class to the test sources"), "{outcome}");

    build.gradle("firsthandCompare --class *.GiftCard --suite new=src/test/java --runs 1").success();
    let new = files::read_json(&build.path("build/firsthand/compare.json"))["suites"][0]["total"].take();
    assert_eq!(new["tests"], build.report()["tests"]["count"]);
    assert!(new["mutants"]["covered"].as_u64() > Some(0), "{new}");
}
