//! The test-retry plugin, which runs failed tests again in a new JVM.

use firsthand_testkit::{class_path, maven};

use crate::build::{Build, TESTS, assert_says};

#[test]
fn a_test_that_passes_on_a_retry_counts_once_as_flaky() {
    let build = Build::shop();
    let jars = class_path(maven::resolve(&["org.gradle:test-retry-gradle-plugin:1.6.2"]));
    let jars = jars.to_string_lossy().replace('\\', "/");
    let plugin = format!("buildscript {{ dependencies {{ classpath files('{jars}'.split(File.pathSeparator)) }} }}");
    build.edit("build.gradle", "plugins {", &format!("{plugin}\nplugins {{"));
    build.configure("apply plugin: 'org.gradle.test-retry'\ntasks.named('test') { retry { maxRetries = 2 } }");
    let fails_once = r#"java.io.File mark = new java.io.File("build/tried");
        try { assertFalse(mark.createNewFile()); } catch (java.io.IOException failure) { fail(failure); }"#;
    build.add_test("test", "ShakyTest", fails_once);

    let outcome = build.gradle("test").success();
    assert_says(&outcome, &[&format!("{} tests (1 flaky) ran", TESTS + 1)]);
    assert_eq!(build.report()["tests"]["earlier_attempts"][0]["outcome"], "failed");
}
