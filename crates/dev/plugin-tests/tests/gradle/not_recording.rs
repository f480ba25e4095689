//! Builds in which there is nothing to report, or nothing can be recorded. The tests run all the same.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};

use firsthand_testkit::{Profile, files};

use crate::build::{Build, REFUNDS, assert_failed, assert_one_line, assert_says, reach};

#[test]
fn skipping_loads_no_native_code_and_leaves_no_result_that_passes_for_a_recording() {
    let build = Build::shop();
    build.write("gradle.properties", "firsthand.minLineCoverage=100%\norg.gradle.configuration-cache=true");
    assert_one_line(&build.gradle("check -Pfirsthand.skip").success(), "skipped");
    let by_variable = build.gradle_with("check", |gradle| gradle.env("FIRSTHAND_SKIP", "1")).success();
    assert_one_line(&by_variable, "skipped");
    assert!(!build.path(".gradle/firsthand").exists() && !build.path("build/firsthand").exists());
    assert_failed(&build.gradle("check"), &["1 of 1 rule failed"]);
}

#[test]
fn tests_that_the_script_skips_get_one_line() {
    let build = Build::shop();
    build.configure("firsthand.minLineCoverage = 1\ntasks.named('test') { onlyIf { false } }");
    assert_failed(&build.gradle("check"), &["the build file skips all tests"]);
    assert_one_line(&build.gradle("test").success(), "nothing to record, as tests are skipped");
}

#[test]
fn a_library_that_the_jvm_refuses_is_a_warning_and_with_a_rule_a_failure() {
    let build = Build::shop();
    let cli = Profile::current().cli();
    build.write(&format!("blocked/{DLL_PREFIX}firsthand_agent{DLL_SUFFIX}"), "not a library");
    std::fs::copy(&cli, build.path("blocked").join(cli.file_name().unwrap())).unwrap();
    build.gradle("test").success();

    let outcome = build.gradle("test -Pfirsthand.natives=blocked").success();
    assert_one_line(&outcome, "not recording: the test JVM cannot load");
    assert!(!build.has_report() && !files::walk(&build.path("build/test-results/test")).is_empty());
    let gated = build.gradle("check -Pfirsthand.natives=blocked -Pfirsthand.minLineCoverage=0");
    assert_failed(&gated, &["the rules cannot be checked: the test JVM cannot load"]);
    assert_says(&build.gradle("test").success(), &["11 tests ran"]);
}

#[cfg(unix)]
#[test]
fn the_library_is_chosen_by_the_test_jvm_and_an_unknown_platform_is_named() {
    use std::os::unix::fs::PermissionsExt;

    let build = Build::shop();
    let java = build.gradle.jdk().tool("java");
    build.write("jdk/bin/java", &format!("#!/bin/sh\nexec '{}' -Dos.arch=riscv64 \"$@\"\n", java.display()));
    std::fs::set_permissions(build.path("jdk/bin/java"), std::fs::Permissions::from_mode(0o755)).unwrap();
    build.configure("tasks.named('test') { executable = file('jdk/bin/java').path }");
    let outcome = build.gradle("test").success();
    assert_one_line(&outcome, "-riscv64");
    assert_says(&outcome, &["not recording", "firsthand.natives"]);
}

#[test]
fn failed_tests_get_one_line_and_a_report_when_asked_and_leave_no_stale_hits() {
    let build = Build::shop();
    build.add_test("test", "RefundTest", &format!("{REFUNDS} fail();"));
    let outcome = build.gradle("check -Pfirsthand.minLineCoverage=100%");
    assert_failed(&outcome, &["There were failing tests"]);
    assert_one_line(&outcome, "no report, as the build failed; `gradle firsthandReport`");
    assert!(!build.has_report());
    assert_says(&build.gradle("firsthandReport").success(), &["12 tests (1 failed)"]);
    assert_eq!(reach(&build.report(), "GiftCard.refund"), "direct");

    build.remove("src/test/java/shop/RefundTest.java").gradle("test").success();
    assert_eq!(reach(&build.report(), "GiftCard.refund"), "missed");
}

#[test]
fn a_script_that_takes_the_agent_off_the_command_line_is_told_so() {
    let build = Build::shop();
    build.configure("tasks.named('test') { jvmArgumentProviders.clear() }");
    assert_one_line(&build.gradle("test").success(), "replaces the jvmArgumentProviders of :test");
}
