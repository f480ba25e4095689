//! Kotlin Multiplatform, whose JVM target has no `main` source set and no `test` task.

use crate::build::{Build, assert_failed, assert_says, reach};

const COMMON: &str = "package till
expect fun currency(): String
class Till {
    fun price(cents: Int) = if (cents == 0) \"free\" else \"$cents ${currency()}\"
    fun refund(cents: Int) = -cents
}";

const TEST: &str = "package till
class TillTest {
    @kotlin.test.Test fun prices() = kotlin.test.assertEquals(\"3 EUR\", Till().price(3))
}";

#[test]
fn the_jvm_target_is_measured_with_true_paths_and_no_setting() {
    let build =
        Build::with_plugin("org.jetbrains.kotlin.multiplatform", "org.jetbrains.kotlin:kotlin-gradle-plugin:2.2.21");
    build.configure(
        "kotlin { jvm('desktop'); sourceSets.commonTest.dependencies { implementation kotlin('test') } }
         firsthand.minLineCoverage = '99%'",
    );
    build.write("gradle.properties", "kotlin.compiler.execution.strategy=in-process");
    // Files need not lie in their packages' folders, and both source sets may have one of the same name.
    build.write("src/commonMain/kotlin/Till.kt", COMMON).write("src/commonTest/kotlin/TillTest.kt", TEST);
    build.write("src/commonMain/kotlin/till/Money.kt", "package till\nexpect fun decimals(): Int");
    let of_jvm = "package till\n\nactual fun currency() = \"EUR\"\nactual fun decimals() = 2";
    build.write("src/desktopMain/kotlin/till/Money.kt", of_jvm);

    let outcome = build.gradle("check --warning-mode=none");
    assert_failed(&outcome, &["min-line-coverage 99%", "src/commonMain/kotlin/Till.kt:5"]);
    assert_says(&outcome, &["1 test ran"]);
    let report = build.report();
    assert_eq!(
        ["Till.price", "Till.refund", "MoneyKt.currency"].map(|name| reach(&report, name)),
        ["direct", "missed", "indirect"]
    );
    let paths: Vec<_> = report["files"].as_array().unwrap().iter().map(|file| &file["path"]).collect();
    assert_eq!(paths, ["src/desktopMain/kotlin/till/Money.kt", "src/commonMain/kotlin/Till.kt"]);

    assert_says(
        &build.edit("build.gradle", "99%", "50%").gradle("check --warning-mode=none").success(),
        &["1 rule passed"],
    );
}
