//! The ways in which POMs and command lines set up Surefire and Failsafe.

use firsthand_testkit::files;
use serde_json::json;

use crate::build::{Build, TESTS, assert_one_line, entry, goal};

#[test]
fn a_literal_arg_line_is_kept_and_prepare_learns_how_the_tests_run() {
    let build = Build::shop();
    files::create_folder(&build.path("src/main/kotlin"));
    build.configure_surefire(
        "<argLine>-Xmx200m\n \"-Dwords=two words\" -Dfork=${surefire.forkNumber}</argLine>
         <forkCount>2</forkCount>
         <systemPropertyVariables><owner>${project.artifactId}</owner></systemPropertyVariables>
         <environmentVariables><SHOP>open</SHOP></environmentVariables>
         <properties><configurationParameters>junit.a = 1</configurationParameters></properties>
         <workingDirectory>src</workingDirectory>",
    );
    build.add_test("OptionsTest", r#"assertEquals("two words", System.getProperty("words"));"#);
    // Too long for Windows' command line.
    let long = "x".repeat(31_000);
    build.edit("pom.xml", "<owner>", &format!("<long>{long}</long><owner>"));
    build.mvn(&["test", "-Dregion=north", "-Ddb.password=hidden"]).success();
    assert_eq!(build.report()["tests"]["count"], TESTS + 1);

    let launch = build.launch("surefire");
    assert_eq!(launch.jvm_options, ["-ea", "-Xmx200m", "-Dwords=two words", "-Dfork=${surefire.forkNumber}"]);
    let properties = ["long", "owner", "region", "db.password"].map(|name| launch.properties[name].as_str());
    assert_eq!(properties, [&long, "shop", "north", "hidden"]);
    assert_eq!(json!(launch.env), json!({"SHOP": "open"}));
    assert_eq!(json!(launch.framework), json!({"configurationParameters": "junit.a = 1"}));
    assert_eq!(launch.forks, Some(2));
    let described = build.description("surefire");
    assert_eq!(described["working_dir"], "src");
    assert_eq!(described["release"], 17);
    assert_eq!(described["encoding"], "UTF-8");
    assert_eq!(
        described["sources"],
        json!(["src/main/java", "target/generated-sources/annotations", "src/main/kotlin"])
    );
    assert_eq!(described["classpath"][0], "target/test-classes");
    assert!(described["classpath"].to_string().contains("junit-jupiter-api"));
    assert!(described["java"].as_str().unwrap().contains("bin"));
}

#[test]
fn a_pom_that_does_not_name_us_is_recorded_from_the_command_line_even_in_an_odd_path() {
    let build = Build::shop_in("a b,c=d 'é' $$x @{y}");
    build.cut_block("pom.xml");
    let outcome = build.mvn(&[&goal("record"), "test"]).success();
    assert!(outcome.stdout.contains("GiftCard.refund"), "{outcome}");
    assert_eq!(build.report()["tests"]["count"], TESTS);
}

#[test]
fn failsafe_adds_to_the_report_and_the_next_build_starts_over() {
    let build = Build::shop();
    build.bind_failsafe();
    // With `record` twice, as when a parent POM has it too, and with `report` bound: still one report.
    let again = "<execution><id>again</id><goals><goal>record</goal><goal>report</goal></goals></execution>";
    build.edit("pom.xml", "<executions>", &format!("<executions>{again}"));
    build.mvn(&["verify"]).success();
    assert_eq!(build.report()["notices"], json!([]), "Failsafe without tests is no news");

    build.add_test("ShippingIT", "assertEquals(4_90, new Shipping().quote(new Cart()));");
    let is_direct = |method| entry(&build.report(), "methods", method).unwrap()["called_directly"] == true;

    assert_one_line(&build.mvn(&["verify"]).success(), "INFO", "12 tests");
    assert!(is_direct("Shipping.quote(Lshop/Cart;)J") && is_direct("GiftCard.charge(J)V"));

    assert_one_line(&build.mvn(&["verify", "-DskipTests"]).success(), "INFO", "tests are skipped");

    // A selection for one plugin still gives the report of both.
    let full = build.report()["totals"].clone();
    for selection in ["-Dit.test=ShippingIT", "-Dtest=CartTest"] {
        let outcome = build.mvn(&["verify", selection]).success();
        assert!(outcome.stdout.contains("part of the suite") && outcome.stdout.contains("12 tests ran"), "{outcome}");
        assert_eq!(build.report()["totals"], full, "{selection}");
    }

    // A switch of the project's own runs the two kinds of tests in two builds, which add up.
    build.configure_surefire("<skipTests>${skipUTs}</skipTests>");
    assert!(build.mvn(&["verify", "-DskipUTs"]).success().stdout.contains("12 tests ran"));
    let profile = "<profiles><profile><id>it</id><properties><skipUTs>true</skipUTs></properties></profile></profiles>";
    let outcome = build.edit("pom.xml", "<build>", &format!("{profile}<build>")).mvn(&["verify", "-Pit"]).success();
    assert!(outcome.stdout.contains("12 tests ran"), "{outcome}");
    // Tests that the POM has given up do not count with their old hits.
    assert!(build.edit("pom.xml", "${skipUTs}", "true").mvn(&["verify"]).success().stdout.contains("1 test ran"));
    assert!(!is_direct("GiftCard.charge(J)V"));
    build.edit("pom.xml", "<skipTests>true", "<skipTests>false");

    // Only Failsafe cannot be recorded.
    build.edit(
        "pom.xml",
        "integration-test</goal></goals>",
        "integration-test</goal></goals><configuration><forkCount>0</forkCount></configuration>",
    );
    let outcome = build.mvn(&["verify", "firsthand:report"]).success();
    assert!(outcome.stdout.contains("nothing was recorded in target/firsthand/runs/failsafe"), "{outcome}");
    assert_eq!((&build.report()["complete"], &build.report()["tests"]["count"]), (&json!(false), &json!(TESTS)));

    build.remove("src/test/java/shop/GiftCardTest.java").remove("target/test-classes/shop/GiftCardTest.class");
    build.mvn(&["test"]).success();
    assert!(!is_direct("Shipping.quote(Lshop/Cart;)J") && !is_direct("GiftCard.charge(J)V"));
    assert_eq!(build.report()["complete"], true);
}

#[test]
fn a_failed_run_can_be_reported_and_a_partial_one_does_not_replace_it() {
    let build = Build::shop();
    build.add_test("RedTest", "fail();");
    let failed = build.mvn(&["test"]);
    assert_eq!(failed.code, Some(1));
    assert_one_line(&failed, "INFO", "mvn firsthand:report");
    assert!(!build.has_report());

    let part = build.mvn(&["test", "-Dtest=CartTest"]).success();
    assert!(part.stdout.contains("shop.RedTest") && build.report()["complete"] == false, "{part}");
    build.edit("src/test/java/shop/RedTest.java", "fail();", "fail(\"still\");");
    assert_eq!(build.mvn(&["test", "-Dtest=RedTest"]).code, Some(1));

    let exports = ["-Dfirsthand.jacocoXml=target/ours.xml", "-Dfirsthand.jacocoExec=target/ours.exec"];
    let asked = build.mvn(&["firsthand:report", exports[0], exports[1]]).success();
    assert!(asked.stdout.contains("GiftCard.refund"), "{asked}");
    assert_eq!(build.report()["tests"]["count"], TESTS + 1);

    let exported = || ["target/ours.xml", "target/ours.exec"].map(|file| build.path(file).exists());
    assert_eq!(exported(), [true; 2]);
    assert_eq!(build.mvn(&["test", exports[0], exports[1]]).code, Some(1));
    assert_eq!(exported(), [false; 2]);
}

#[test]
fn a_jvm_for_each_class_and_threads_in_one_jvm_give_the_same_report_as_a_plain_run() {
    let build = Build::shop();
    let results = |arguments: &[&str]| {
        build.mvn(&[&["test"], arguments].concat()).success();
        let report = build.report();
        [&report["tests"]["count"], &report["totals"], &report["methods"], &report["siblings"]].map(Clone::clone)
    };
    let plain = results(&[]);
    assert_eq!(plain[0], TESTS);
    assert_eq!(results(&["-DforkCount=4", "-DreuseForks=false"]), plain);
    assert_eq!(files::with_extension(&build.path("target/firsthand"), "fhrun").len(), 5);
    let parallel = "-Djunit.jupiter.execution.parallel";
    assert_eq!(results(&[&format!("{parallel}.enabled=true"), &format!("{parallel}.mode.default=concurrent")]), plain);
}

/// Maven 3.8 and older run this Surefire unless the POM names another.
#[test]
fn surefire_2_12_records_junit_4() {
    let build = Build::shop();
    let junit4 =
        "<dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency>";
    build.edit("pom.xml", "<version>3.5.4", "<version>2.12.4").edit(
        "pom.xml",
        "<dependencies>",
        &format!("<dependencies>{junit4}"),
    );
    files::remove_folder(&build.path("src/test"));
    let test = "package shop; public class OldTest { @org.junit.Test public void t() { new GiftCard(9).charge(9); } }";
    files::write(&build.path("src/test/java/shop/OldTest.java"), test);
    build.mvn(&["test"]).success();
    let report = build.report();
    assert_eq!(report["tests"]["count"], 1);
    assert_eq!(entry(&report, "methods", "GiftCard.charge(J)V").unwrap()["called_directly"], true);
}
