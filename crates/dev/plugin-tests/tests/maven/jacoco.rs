//! Life beside JaCoCo's own plugin.

use std::fs;

use firsthand_testkit::{Jdk, files, jacoco, run};

use crate::build::{Build, TESTS, assert_failed, assert_one_line, entry, reach};

const REFUND: &str = "GiftCard.refund(J)V";

fn with_jacoco(build: Build, phase: &str) -> Build {
    let plugin = format!(
        "<plugin><groupId>org.jacoco</groupId><artifactId>jacoco-maven-plugin</artifactId><version>{}</version>\
         <executions><execution><phase>{phase}</phase><goals><goal>prepare-agent</goal></goals></execution></executions>\
         </plugin></plugins>",
        jacoco::VERSION
    );
    build.edit("pom.xml", "</plugins>", &plugin);
    build
}

/// Has JaCoCo record a refund in a JVM that the plugin knows nothing of.
fn refund_outside_maven(build: &Build, exec: &str) {
    let body = "var card = new shop.GiftCard(9); card.charge(9); card.refund(9);";
    files::write(
        &build.path("Night.java"),
        format!("class Night {{ public static void main(String[] a) {{ {body} }} }}"),
    );
    let mut java = Jdk::system().java();
    java.arg(jacoco::agent_option(&build.path(exec)) + ",includes=shop.*");
    run(java.arg("-cp").arg(build.path("target/classes")).arg(build.path("Night.java"))).success();
}

/// The counters of the whole report.
fn totals(xml: &str) -> Vec<&str> {
    let tail = &xml[xml.rfind("</package>").unwrap()..];
    tail.split('<').map(str::trim).filter(|tag| tag.starts_with("counter")).collect()
}

#[test]
fn both_record_when_jacoco_is_prepared_after_us_and_our_xml_has_its_counters() {
    let build = with_jacoco(Build::shop(), "process-test-classes");
    build.configure_surefire("<argLine>@{argLine} -Xmx200m</argLine>");
    let outputs = ["-Dfirsthand.jacocoXml=target/ours/jacoco.xml", "-Dfirsthand.jacocoExec=target/ours.exec"];
    build.mvn(&[&["test"], &outputs[..]].concat()).success();
    assert_eq!(build.report()["tests"]["count"], TESTS);

    let [theirs, from_our_exec] = ["jacoco", "ours"].map(|name| {
        let exec = build.path(&format!("target/{name}.exec"));
        let xml = build.path(&format!("{name}.xml"));
        run(&mut jacoco::xml_report(&exec, &build.path("target/classes"), &xml)).success();
        files::read(&xml)
    });
    assert!(totals(&theirs).contains(&r#"counter type="CLASS" missed="1" covered="8"/>"#), "{:?}", totals(&theirs));
    assert_eq!(totals(&from_our_exec), totals(&theirs));
    assert_eq!(totals(&files::read(&build.path("target/ours/jacoco.xml"))), totals(&theirs));
}

#[test]
fn jacocos_stale_hits_are_not_merged_but_another_exec_file_is() {
    let build = with_jacoco(Build::shop(), "initialize");
    build.add_test("RefundTest", "GiftCard card = new GiftCard(9); card.charge(9); card.refund(9);");
    // Files from before the recording.
    build.mvn(&["test", "-Dfirsthand.skip"]).success();
    refund_outside_maven(&build, "target/old.exec");

    // JaCoCo appends, so its file still has the hits of the test that is now gone.
    build.remove("src/test/java/shop/RefundTest.java").remove("target/test-classes/shop/RefundTest.class");
    let outcome = build.mvn(&["test"]).success();
    assert!(outcome.stdout.contains("old.exec has hits from before this recording"), "{outcome}");
    assert!(entry(&build.report(), "siblings", REFUND).is_some());

    // A file of some tests, one of which is gone since, and what `jacoco:merge` makes of it.
    build.add_test("RefundTest", "GiftCard card = new GiftCard(9); card.charge(9); card.refund(9);");
    build.mvn(&["test", "-Dtest=RefundTest", "-Djacoco.destFile=target/part.exec"]).success();
    build.remove("src/test/java/shop/RefundTest.java").remove("target/test-classes/shop/RefundTest.class");
    build.mvn(&["test", "-Djacoco.destFile=target/part.exec"]).success();
    let merged = build.path("target/merged.exec");
    run(jacoco::cli().arg("merge").arg(build.path("target/part.exec")).arg("--destfile").arg(merged)).success();
    let outcome = build.mvn(&["firsthand:report"]).success();
    assert!(entry(&build.report(), "siblings", REFUND).is_some());
    assert!(!outcome.stdout.contains("merged.exec"), "a copy is known by its sessions, not by its age: {outcome}");

    refund_outside_maven(&build, "target/night.exec");
    let before = fs::read(build.path("target/part.exec")).unwrap();
    let outcome = build.mvn(&["firsthand:report", "-Dfirsthand.jacocoExec=target/part.exec"]).success();
    let report = build.report();
    assert!(entry(&report, "siblings", REFUND).is_none());
    assert!(entry(&report, "methods", REFUND).unwrap()["lines"]["unattributed"].as_u64() > Some(0));
    assert!(outcome.stdout.contains("which JaCoCo's agent writes"), "{outcome}");
    assert_eq!(fs::read(build.path("target/part.exec")).unwrap(), before);
}

#[test]
fn a_broken_exec_file_costs_the_report_only_if_the_user_named_it() {
    let build = Build::shop();
    files::write(&build.path("target/coverage/other.exec"), "#!/bin/sh");
    let outcome = build.mvn(&["test", "-Dfirsthand.minLineCoverage=50%"]).success();
    let warns = |line: &str| line.starts_with("[WARNING] Firsthand: merging none") && line.contains("other.exec");
    assert!(outcome.stdout.lines().any(warns), "{outcome}");
    assert_eq!(build.report()["tests"]["count"], TESTS);

    let named = build.mvn(&["firsthand:report", "-Dfirsthand.jacocoFiles=target/coverage/other.exec"]).success();
    assert_one_line(&named, "WARNING", "no report: cannot use");
}

#[test]
fn jacocos_data_alone_gives_the_sibling_candidates() {
    let build = with_jacoco(Build::shop(), "initialize");
    assert_one_line(&build.mvn(&["firsthand:report"]).success(), "INFO", "run `mvn firsthand:record test`");
    build.mvn(&["test", "-Dfirsthand.skip"]).success();
    let outcome = build.mvn(&["firsthand:report"]).success();
    assert_one_line(&outcome, "INFO", "JaCoCo saw");
    assert!(outcome.stdout.contains("src/main/java/shop/GiftCard.java:"), "{outcome}");
    assert!(entry(&build.report(), "siblings", REFUND).is_some());

    // So does its XML, with groups as in an aggregate report, and as an editor on Windows leaves it.
    let exec = build.path("target/jacoco.exec");
    let xml = build.path("jacoco.xml");
    run(&mut jacoco::xml_report(&exec, &build.path("target/classes"), &xml)).success();
    assert!(files::read(&xml).contains("<!DOCTYPE"));
    build.edit("jacoco.xml", "<package ", "<group name=\"shop\">\r\n<package ");
    build.edit("jacoco.xml", "</package>", "</package>\r\n</group>").edit("jacoco.xml", "<?xml", "\u{feff}<?xml");
    let whole = fs::read(&exec).unwrap();
    files::write(&build.path("cut.exec"), &whole[..whole.len() - 3]);
    build.remove("target/jacoco.exec").remove("target/firsthand/report.json");
    build.mvn(&["firsthand:report", "-Dfirsthand.jacocoFiles=jacoco.xml"]).success();
    assert!(entry(&build.report(), "siblings", REFUND).is_some());
    let cut = build.mvn(&["firsthand:check", "-Dfirsthand.minLineCoverage=0", "-Dfirsthand.jacocoFiles=cut.exec"]);
    assert_failed(&cut, &["cut.exec", "it is cut off"]);
}

#[test]
fn in_a_whole_build_no_modules_file_is_overwritten_and_that_of_a_module_without_tests_is_not_merged() {
    let build = with_jacoco(Build::library(), "initialize");
    let theirs = build.path("loans/target/jacoco.exec");
    let outcome = build.mvn(&["test", "-Dfirsthand.jacocoExec=loans/target/jacoco.exec"]).success();
    assert!(outcome.stdout.contains("jacoco.exec, which JaCoCo's agent writes"), "{outcome}");

    // As if `fines` once had the test that is gone now.
    fs::rename(&theirs, build.path("fines/target/old.exec")).unwrap();
    build.edit("loans/src/test/java/loans/LoanTest.java", "tariff.daysUntilCapped()", "20");
    build.mvn(&["test", "-Dfirsthand.jacocoExec=loans/target/jacoco.exec"]).success();
    assert_eq!(reach(&build.report(), "daysUntilCapped"), "missed");
}
