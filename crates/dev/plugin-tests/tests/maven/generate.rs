use firsthand_testkit::files;

use crate::build::Build;

#[test]
fn a_module_without_tests_gets_some_which_the_next_build_runs_and_compares() {
    let build = Build::shop();
    std::fs::rename(build.path("src/test/java"), build.path("manual")).unwrap();
    let options = ["-Dfirsthand.classes=*.GiftCard", "-Dfirsthand.steps=1500", "-Dfirsthand.apply"];
    let outcome = build.mvn(&[&["test", "firsthand:generate"], &options[..]].concat()).success();
    assert!(outcome.stdout.contains("Added 1 class to the test sources"), "{outcome}");

    let suites = "-Dfirsthand.suites=manual=manual,new=src/test/java";
    let outcome = build.mvn(&["test", "firsthand:compare", options[0], suites, "-Dfirsthand.runs=1"]).success();
    assert!(outcome.stdout.contains("-Dfirsthand.keep=NAME writes"), "{outcome}");
    let new = files::read_json(&build.path("target/firsthand/compare.json"))["suites"][1]["total"].take();
    assert_eq!(new["tests"], build.report()["tests"]["count"]);
    assert!(new["alone"]["lines"].as_u64() > Some(0), "{new}");
}
