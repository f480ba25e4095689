//! Builds whose top POM lists the modules but is not their parent. These run on Maven 3.9, whatever is on the PATH.

use firsthand_testkit::{Outcome, files};

use crate::build::{Build, MAVEN_3_9, assert_failed, goal, reach};
use crate::whole_build::summary;

/// The library, with its top POM moved into a module `parent`.
fn library() -> Build {
    let build = Build::library().on_maven(MAVEN_3_9);
    let pom = files::read(&build.path("pom.xml"));
    let modules = &pom[pom.find("<modules>").unwrap()..pom.find("</modules>").unwrap()];
    build.write("parent/pom.xml", &pom.replace(modules, "<modules>"));
    for module in ["fines", "loans"] {
        build.edit(&format!("{module}/pom.xml"), "</parent>", "<relativePath>../parent</relativePath></parent>");
    }
    let top = format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>g</groupId><artifactId>all</artifactId><version>1</version>\
         <packaging>pom</packaging>{modules}<module>parent</module></modules><build><plugins></plugins></build></project>"
    );
    build.write("pom.xml", &top);
    build
}

#[track_caller]
fn assert_combined(build: &Build, outcome: &Outcome, tests: u32) {
    assert!(summary(outcome)[0].contains(&format!("Firsthand: {tests} tests ran")), "{outcome}");
    assert_eq!(reach(&build.report(), "daysUntilCapped"), "direct");
}

#[test]
fn the_parents_block_gives_one_report_and_gate_in_the_top_folder_with_failsafe_counted() {
    let build = library();
    let failsafe = "<plugin><artifactId>maven-failsafe-plugin</artifactId><version>3.5.4</version><executions>\
                    <execution><goals><goal>integration-test</goal></goals></execution></executions></plugin>";
    build.edit("parent/pom.xml", "</plugins>", &format!("{failsafe}</plugins>"));
    build.edit("parent/pom.xml", "50%", "100%");
    let test = "class FineIT { @org.junit.jupiter.api.Test void late() {
                  new fines.Tariff(1).fineFor(1); new fines.Tariff(1).fineFor(0); } }";
    build.write("loans/src/test/java/FineIT.java", test);
    // The top POM is built last, so its `clean` comes after all tests.
    let outcome = build.mvn(&["clean", "verify", "-Dfirsthand.csv=target/all.csv"]).success();
    assert_combined(&build, &outcome, 3);
    assert!(outcome.stdout.contains("2 rules passed") && build.path("target/all.csv").exists(), "{outcome}");
}

#[test]
fn no_block_is_needed_on_the_command_line_and_one_in_the_top_pom_needs_extensions() {
    let build = library();
    let block = build.cut_block("parent/pom.xml");
    assert_combined(&build, &build.mvn(&[&goal("record"), "test", "--threads", "2"]).success(), 2);

    // The rules would pass on the one module that has them, in this build and in the next.
    let own = format!("<build><plugins>{block}</plugins></build></project>");
    let outcome = build.edit("loans/pom.xml", "</project>", &own).mvn(&["test"]);
    assert_failed(&outcome, &["cannot be checked: the plugin is missing in fines;", "set wholeBuild to false"]);
    let outcome = build.mvn(&[&goal("check"), "-Dfirsthand.minLineCoverage=0"]);
    assert_failed(&outcome, &["not recorded (the plugin is missing in fines)"]);
    let left_out = "<properties><firsthand.skip>true</firsthand.skip></properties></project>";
    let outcome = build.edit("fines/pom.xml", "</project>", left_out).mvn(&["test"]).success();
    assert!(outcome.stdout.contains("2 rules passed") && !outcome.stdout.contains("is missing"), "{outcome}");
    build.edit("fines/pom.xml", left_out, "</project>").edit("loans/pom.xml", &own, "</project>");

    let outcome = build.edit("pom.xml", "<plugins>", &format!("<plugins>{block}")).mvn(&["test"]);
    assert_failed(&outcome, &["the plugin is missing in fines and 1 more", "<extensions>true</extensions>"]);

    let outcome =
        build.edit("pom.xml", "<executions>", "<extensions>true</extensions><executions>").mvn(&["test"]).success();
    assert_combined(&build, &outcome, 2);
    assert!(outcome.stdout.contains("2 rules passed"), "{outcome}");
}
