//! Beside Gradle's JaCoCo plugin, and in its place.

use firsthand_testkit::{files, jacoco, maven, run};

use crate::build::{Build, assert_says, reach};

/// The counters of the whole report, which end it.
fn totals(xml: &str) -> &str {
    xml.rsplit_once("</package>").unwrap().1.trim()
}

/// Downloads JaCoCo, and returns the lines that apply its plugin.
fn jacoco_plugin() -> String {
    let version = jacoco::VERSION;
    maven::resolve(&[
        &format!("org.jacoco:org.jacoco.agent:{version}"),
        &format!("org.jacoco:org.jacoco.ant:{version}"),
    ]);
    format!("apply plugin: 'jacoco'\njacoco.toolVersion = '{version}'")
}

#[test]
fn no_projects_file_is_overwritten_and_that_of_a_project_without_tests_is_not_merged() {
    let build = Build::library(&["fines", "loans"]);
    let words = "test -Pfirsthand.jacocoExec=loans/build/jacoco/test.exec";
    let outcome = build.append("loans/build.gradle", &jacoco_plugin()).gradle(words).success();
    assert_says(&outcome, &["test.exec, which JaCoCo's agent writes"]);

    // As if `fines` once had the test that is gone now.
    std::fs::rename(build.path("loans/build/jacoco/test.exec"), build.path("fines/build/old.exec")).unwrap();
    build.edit("loans/src/test/java/loans/LoanTest.java", "tariff.daysUntilCapped()", "20").gradle(words).success();
    assert_eq!(reach(&build.report(), "Tariff.daysUntilCapped"), "missed");
}

#[test]
fn jacoco_reports_the_same_with_us_and_we_write_what_it_does() {
    let build = Build::shop();
    build.configure(&jacoco_plugin()).configure(
        "tasks.named('jacocoTestReport') { reports.xml.required = true; reports.html.required = false }
         firsthand.jacocoXml = layout.buildDirectory.file('ours.xml')",
    );
    let theirs = || files::read(&build.path("build/reports/jacoco/test/jacocoTestReport.xml"));
    build.gradle("test jacocoTestReport -Pfirsthand.skip").success();
    let alone = theirs();

    let outcome = build.gradle("test jacocoTestReport -Pfirsthand.jacocoExec=build/jacoco/test.exec").success();
    assert_says(&outcome, &["11 tests ran", "which JaCoCo's agent writes"]);
    assert_eq!(totals(&theirs()), totals(&alone));
    assert_eq!(totals(&files::read(&build.path("build/ours.xml"))), totals(&alone));
    assert!(!build.launch("test").jvm_options.concat().contains("jacoco"));

    // Data from outside the tests is found and merged, and a broken file costs no report.
    let main = "public class Main { public static void main(String[] a) { new shop.ThreeForTwo(null).savingOn(new shop.Cart()); } }";
    let mut java = build.write("Main.java", main).gradle.jdk().java();
    java.current_dir(build.path("")).arg(jacoco::agent_option(&build.path("build/jacoco/run.exec")));
    run(java.args(["-cp", "build/classes/java/main", "Main.java"])).success();
    build.gradle("firsthandReport").success();
    assert_eq!(reach(&build.report(), "ThreeForTwo.savingOn"), "unattributed");
    let outcome = build.write("build/jacoco/run.exec", "not JaCoCo's").gradle("firsthandReport").success();
    assert_says(&outcome, &["merging none of the .exec files", "run.exec", "11 tests ran"]);
}
