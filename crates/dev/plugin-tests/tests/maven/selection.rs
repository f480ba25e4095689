//! A command line that runs part of a suite gets no verdict on the whole.

use firsthand_testkit::files;

use crate::build::{Build, assert_failed};

#[test]
fn a_suite_file_and_a_property_of_the_pom_each_make_a_partial_run() {
    let build = Build::shop();
    build.edit("pom.xml", "org.junit.jupiter", "org.testng").edit("pom.xml", "junit-jupiter", "testng");
    build.edit("pom.xml", "5.13.4", "7.10.2").configure("<minLineCoverage>1%</minLineCoverage>");
    build.configure_surefire(
        "<excludedGroups>${slow}</excludedGroups><excludesFile>${maven.multiModuleProjectDirectory}/none</excludesFile>",
    );
    files::remove_folder(&build.path("src/test"));
    let test = r#"package shop; import org.testng.annotations.Test;
        public class CardTest {
          @Test public void charges() { new GiftCard(9).charge(9); }
          @Test(groups = "nightly") public void refunds() { new GiftCard(9).balance(); } }"#;
    build.write("src/test/java/shop/CardTest.java", test).write("none", "");
    let suite = r#"<suite name="s"><test name="t"><classes><class name="shop.CardTest">
                     <methods><include name="charges"/></methods></class></classes></test></suite>"#;
    build.write("smoke.xml", suite);
    assert!(build.mvn(&["test"]).success().stdout.contains("1 rule passed"));

    for property in ["surefire.suiteXmlFiles=smoke.xml", "slow=nightly"] {
        let outcome = build.mvn(&["test", &format!("-D{property}")]).success();
        let name = property.split('=').next().unwrap();
        let line =
            format!("-D{name} runs part of the suite; the other tests count as they were last recorded; rules not");
        for text in [&line, "Tests run: 1,", "2 tests ran"] {
            assert!(outcome.stdout.contains(text), "{outcome}");
        }
    }
}

#[test]
fn tests_that_an_ignored_failure_has_ended_are_a_partial_run() {
    let build = Build::shop();
    build.edit("pom.xml", "org.junit.jupiter", "junit").edit("pom.xml", "junit-jupiter", "junit");
    build.edit("pom.xml", "5.13.4", "4.13.2").configure("<minLineCoverage>1%</minLineCoverage>");
    files::remove_folder(&build.path("src/test"));
    let test =
        "package shop; public class RedTest { @org.junit.Test public void fails() { new GiftCard(1).charge(2); } }";
    build.write("src/test/java/shop/RedTest.java", test);
    let early = ["-Dsurefire.skipAfterFailureCount=1", "-Dmaven.test.failure.ignore"];
    let outcome = build.mvn(&[&["test", "firsthand:check"], &early[..]].concat());
    assert_failed(&outcome, &["skipAfterFailureCount ended the tests early; run all tests"]);
}
