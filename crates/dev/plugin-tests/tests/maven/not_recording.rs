//! When we cannot or must not record, the build passes and one line says why.

use std::env::consts::EXE_SUFFIX;
use std::fs;

use firsthand_testkit::{agent, cli, files};

use crate::build::{Build, assert_one_line};

const ALL_RAN: &str = "Tests run: 11, Failures: 0";

#[test]
fn skipping_loads_no_native_code_and_the_late_arg_line_still_resolves() {
    let build = Build::shop();
    build.configure_surefire("<argLine>@{argLine} -Xmx200m</argLine>");
    let by_property = build.mvn(&["test", "-Dfirsthand.skip"]);
    let by_environment = build.mvn_with(&["test"], |mvn| mvn.env("FIRSTHAND_SKIP", "1"));
    for outcome in [by_property.success(), by_environment.success()] {
        assert_one_line(&outcome, "INFO", "skipped");
        assert!(outcome.stdout.contains(ALL_RAN), "{outcome}");
    }
    assert!(!build.path("target/firsthand-natives").exists());
    assert_one_line(&build.mvn(&["test", "-DskipTests"]).success(), "INFO", "tests are skipped");
    assert!(!build.path("target/firsthand").exists());
}

#[test]
fn pom_packaging_has_nothing_to_record() {
    let build = Build::shop();
    build.edit("pom.xml", "<properties>", "<packaging>pom</packaging><properties>");
    assert_one_line(&build.mvn(&["test"]).success(), "INFO", "pom packaging");
}

#[test]
fn test_classes_without_a_test_are_nothing_to_record() {
    let build = Build::shop();
    build.configure_surefire("<includes><include>**/*Spec.java</include></includes>");
    assert_one_line(&build.mvn(&["test"]).success(), "INFO", "Surefire ran no tests");
}

#[test]
fn tests_in_mavens_own_jvm_get_a_warning_with_the_fix() {
    let build = Build::shop();
    let outcome = build.mvn(&["test", "-DforkCount=0"]).success();
    assert_one_line(&outcome, "WARNING", "set forkCount to 1");
    assert!(outcome.stdout.contains(ALL_RAN) && !build.has_report(), "{outcome}");
}

#[test]
fn an_agent_that_cannot_be_loaded_is_kept_from_the_test_jvm() {
    let build = Build::shop();
    let natives = build.path("natives");
    files::write(&natives.join(agent().file_name().unwrap()), "not a library");
    fs::copy(cli(), natives.join(format!("firsthand{EXE_SUFFIX}"))).unwrap();
    let outcome = build.mvn(&["test", "-Dfirsthand.natives=natives"]).success();
    assert_one_line(&outcome, "WARNING", "the test JVM cannot load");
    assert!(outcome.stdout.contains(ALL_RAN) && !build.has_report(), "{outcome}");
}

#[cfg(unix)]
#[test]
fn the_test_jvm_decides_the_platform_and_one_that_we_lack_is_named() {
    use std::os::unix::fs::PermissionsExt;

    let build = Build::shop();
    let java = build.path("jdk/bin/java");
    let real = firsthand_testkit::Jdk::system().tool("java");
    files::write(&java, format!("#!/bin/sh\nexec '{}' -Dos.arch=m68k \"$@\"\n", real.display()));
    fs::set_permissions(&java, fs::Permissions::from_mode(0o755)).unwrap();
    let outcome = build.mvn(&["test", &format!("-Djvm={}", java.display())]).success();
    assert_one_line(&outcome, "WARNING", "-m68k; build them with");
    assert!(outcome.stdout.contains(ALL_RAN) && !build.has_report(), "{outcome}");
}

#[test]
fn a_module_leaves_the_output_directory_of_another_alone() {
    let first = Build::shop();
    let second = Build::shop();
    first.mvn(&["test"]).success();
    let data = first.path("target/firsthand");
    let before = files::walk(&data);
    let shared = format!("-Dfirsthand.outputDirectory={}", data.display());
    let outcome = second.mvn(&["test", "firsthand:report", &shared]).success();
    for start in ["not recording: ", "no report: "] {
        let warns = |line: &str| line.contains(start) && line.contains("its own outputDirectory");
        assert!(outcome.stdout.lines().any(warns), "{outcome}");
    }
    assert_eq!(files::walk(&data), before);
}
