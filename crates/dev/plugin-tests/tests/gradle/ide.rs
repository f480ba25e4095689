//! What IDEs do through Gradle's Tooling API.

use firsthand_testkit::{files, run};

use crate::build::{Build, assert_says, in_our_home, turn};

#[test]
fn an_ide_imports_the_build_and_debugs_tests_after_clean() {
    let build = Build::shop();
    let mut ide = build.gradle.jdk().java();
    ide.args(["-XX:TieredStopAtLevel=1", "-cp"]).arg(build.gradle.home().join("lib/*"));
    ide.arg(files::workspace().join("crates/dev/plugin-tests/tests/fixtures/Ide.java"));
    let _turn = turn();
    let outcome = run(in_our_home(&mut ide).arg(build.gradle.home()).arg(build.path(""))).success();
    let stops = "stopped at shop.Cart:18 with quantity = 1";
    assert_says(&outcome, &["imported shop", "11 tests ran", stops, "runs part of the suite"]);
    assert_eq!(outcome.stdout.matches("tests ran").count(), 2, "{outcome}");
    assert!(!build.launch("test").jvm_options.concat().contains("jdwp"));
}
