//! `-Dfirsthand.affected`, and the history that keeps its recording.

use firsthand_testkit::{Jdk, files};

use crate::build::{Build, TESTS, assert_failed};
use crate::shared::affected::{self, LIBRARY, SPRING, Tested, change_gift_card, figures};

const AFFECTED: &str = "-Dfirsthand.affected";
/// What Surefire and Failsafe print before they start a JVM.
const BANNER: &str = " T E S T S";

impl Build {
    pub fn tested(&self, arguments: &[&str]) -> Tested {
        Tested::by(&self.path("target/surefire-reports"), || self.mvn(arguments))
    }

    fn with_framework(&self, [group, artifact, version]: [&str; 3]) -> &Build {
        files::remove_folder(&self.path("src/test"));
        self.edit("pom.xml", "org.junit.jupiter", group).edit("pom.xml", "junit-jupiter", artifact);
        self.edit("pom.xml", "5.13.4", version)
    }
}

#[test]
fn each_edit_runs_its_tests_and_the_report_is_that_of_a_full_run() {
    let build = Build::shop();
    let test = |is_affected: bool| {
        let tested = build.tested(&["test", &format!("{AFFECTED}={is_affected}"), "-DfailIfNoTests"]);
        assert_eq!(tested.outcome.stdout.contains(BANNER), !tested.classes.is_empty(), "{}", tested.outcome);
        tested
    };
    affected::check_every_edit(&build.path(""), test, || build.report());
}

#[test]
fn a_library_or_a_setting_runs_all_and_failed_or_unjudged_tests_always_run() {
    let build = Build::shop();
    affected::write_two_tests(&build.path(""));
    build.configure("<affected>true</affected>").edit("pom.xml", "release>17", "release>8");
    build.configure_surefire(&format!("<additionalClasspathElements>{LIBRARY}</additionalClasspathElements>"));
    let add = |setting: &str| {
        build.edit("pom.xml", "<additionalClasspathElements>", &format!("{setting}<additionalClasspathElements>"));
    };
    affected::check_libraries_and_settings(
        &build.path(""),
        || build.tested(&["test"]),
        &[
            &|| add("<argLine>-Xss2m</argLine>"),
            &|| add("<runOrder>reversealphabetical</runOrder>"),
            &|| add("<systemPropertyVariables><region>north</region></systemPropertyVariables>"),
            &|| add(&format!("<jvm>{}</jvm>", Jdk::version(8).tool("java").display())),
        ],
    );
}

#[test]
fn a_new_spring_component_runs_the_tests_with_a_context() {
    let build = Build::shop();
    affected::write_two_tests(&build.path(""));
    for artifact in SPRING {
        let [group, name, version] = artifact.split(':').collect::<Vec<_>>()[..] else { panic!("{artifact}") };
        let coordinates =
            format!("<groupId>{group}</groupId><artifactId>{name}</artifactId><version>{version}</version>");
        build.edit("pom.xml", "<dependencies>", &format!("<dependencies><dependency>{coordinates}</dependency>"));
    }
    affected::check_spring_component(&build.path(""), || build.tested(&["test", AFFECTED]));
}

#[test]
fn a_new_quarkus_bean_runs_only_the_tests_with_a_context() {
    let build = Build::of(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/quarkus"), "parking");
    // A test that is tried again is due for that alone.
    build.edit("src/test/java/parking/TicketsTest.java", "== 3", "== 1");
    build.mvn(&["test"]).success();
    let idle = build.tested(&["test", AFFECTED]);
    assert!(idle.classes.is_empty() && idle.outcome.code == Some(0), "{}", idle.outcome);

    let bean = "package parking; @jakarta.inject.Singleton class Holidays {}";
    let tested = build.write("src/main/java/parking/Holidays.java", bean).tested(&["test", AFFECTED]);
    assert!(tested.classes == ["parking.MeterTest"], "{}", tested.outcome);
    tested.assert_says("1 of 2 test classes ran; most because Holidays was added").assert_says("4 tests ran");
}

#[test]
fn the_poms_own_filters_hold_and_a_change_of_them_counts() {
    let build = Build::shop();
    build.edit("pom.xml", "<version>3.5.4", "<version>3.6.0");
    build.configure_surefire(
        "<excludes><exclude>**/RedTest.java</exclude></excludes><excludedGroups>slow</excludedGroups>",
    );
    build.add_test("RedTest", "new GiftCard(1).charge(2);").add_test("SlowTest", "new GiftCard(2).charge(2);");
    build.edit("src/test/java/shop/SlowTest.java", "class", "@org.junit.jupiter.api.Tag(\"slow\") class");
    // Its name is the end of another's, which stays.
    build
        .write("src/test/java/GiftCardTest.java", "class GiftCardTest { @org.junit.jupiter.api.Test void holds() {} }");
    build.mvn(&["test"]).success();
    change_gift_card(&build.path(""));
    build.tested(&["test", AFFECTED]).assert_ran(&["GiftCardTest"]);
    assert_eq!(build.report()["tests"]["count"], TESTS + 1);

    let widened = build.edit("pom.xml", "slow", "none").tested(&["test", AFFECTED]);
    assert!(widened.classes.contains(&"shop.SlowTest".to_owned()), "{}", widened.outcome);
    assert_eq!(build.report()["tests"]["count"], TESTS + 2);
}

#[test]
fn failsafe_keeps_its_recording_through_mvn_test_and_verifies_with_nothing_due() {
    let build = Build::shop();
    build.bind_failsafe().add_test("ShippingIT", "new Shipping().quote(new Cart());");
    build.edit("pom.xml", "integration-test</goal>", "integration-test</goal><goal>verify</goal>");
    build.configure("<minLineCoverage>1%</minLineCoverage><affected>true</affected>");
    let verify = || build.mvn(&["verify", "-DfailIfNoTests"]).success();
    verify();
    let full = figures(&build.report());
    build.tested(&["test"]).assert_ran(&[]).assert_says("0 of 5 test classes ran").assert_says("11 tests ran");

    let idle = verify();
    assert!(!idle.stdout.contains(BANNER) && idle.stdout.contains("0 of 6 test classes ran"), "{idle}");
    assert!(idle.stdout.contains("1 rule passed"), "{idle}");
    assert_eq!(figures(&build.report()), full);

    build.edit("src/test/java/shop/ShippingIT.java", "new Cart());", "new Cart()); fail();");
    let failed = build.tested(&["verify"]);
    assert!(failed.outcome.code == Some(1) && failed.classes.is_empty(), "{}", failed.outcome);
    failed.assert_says("ShippingIT.holds");
}

#[test]
fn junit_4_is_narrowed_among_a_thousand_classes_and_nested_ones_stay_excluded() {
    let build = Build::shop();
    build.with_framework(["junit", "junit", "4.13.2"]).edit("pom.xml", "<version>3.5.4", "<version>2.12.4");
    let test = |name: &str, body: &str, members: &str| {
        let source =
            format!("package shop; public class {name} {{ @org.junit.Test public void t() {{ {body} }} {members} }}");
        build.write(&format!("src/test/java/shop/{name}.java"), &source);
    };
    let nested = "public static class RedTest { @org.junit.Test public void t() { throw new Error(); } }";
    test("CardTest", "new GiftCard(9).charge(9);", nested);
    (0..1000).for_each(|number| test(&format!("Case{number}Test"), "", ""));
    build.mvn(&["test"]).success();
    change_gift_card(&build.path(""));
    build.tested(&["test", AFFECTED]).assert_ran(&["CardTest"]).assert_says("1 of 1,001 test classes ran");
}

#[test]
fn testng_is_narrowed_unless_its_classes_depend_on_each_other_or_a_suite_file_chooses() {
    let build = Build::shop();
    build.with_framework(["org.testng", "testng", "7.10.2"]);
    for (name, body) in [("CardTest", "new GiftCard(9).charge(9);"), ("CartTest", "new Cart().subtotal();")] {
        let source = format!(
            "package shop; import org.testng.annotations.*; public class {name} {{ @Test public void t() {{ {body} }} }}"
        );
        build.write(&format!("src/test/java/shop/{name}.java"), &source);
    }
    let check = |count: u32, line: &str| {
        build.tested(&["test", AFFECTED]).assert_says(&format!("Tests run: {count},")).assert_says(line);
        assert_eq!(build.report()["tests"]["count"], 2);
    };
    build.mvn(&["test"]).success();
    change_gift_card(&build.path(""));
    check(1, "1 of 2 test classes ran");

    build.edit("src/test/java/shop/CartTest.java", "@Test", "@BeforeSuite public void open() {} @Test");
    check(2, "all test classes of shop run, as shop.CartTest has TestNG's BeforeSuite");
    let suite = r#"<suite name="s"><test name="t"><packages><package name="shop"/></packages></test></suite>"#;
    build.write("all.xml", suite).configure_surefire("<suiteXmlFiles>all.xml</suiteXmlFiles>");
    check(2, "all test classes of shop run, as a suite XML file chooses them");
}

#[test]
fn the_history_brings_the_recording_to_another_checkout_and_to_every_goal() {
    let folder = files::scratch();
    let history = format!("-Dfirsthand.history={}", folder.path().display());
    let first = Build::shop();
    first.mvn(&["test", &history]).success();
    let full = figures(&first.report());
    first.mvn(&["clean", "test-compile", "firsthand:report", &history]).success();
    assert_eq!(figures(&first.report()), full);
    drop(first);

    let second = Build::shop_in("another/checkout");
    change_gift_card(&second.path(""));
    second.tested(&["test", AFFECTED, &history]).assert_ran(&["GiftCardTest"]).assert_says("GiftCard.charge");
    assert_eq!(figures(&second.report()), full);
    let gate = second.tested(&["clean", "test", AFFECTED, &history, "-Dfirsthand.minLineCoverage=100%"]);
    assert_failed(&gate.outcome, &["1 of 1 rule failed"]);
    assert!(gate.classes.is_empty(), "{}", gate.outcome);

    // Without tests, no gate takes it for sources that are not compiled, or for other libraries.
    let assert_refused = |phases: &[&str], why: &str| {
        files::remove_folder(&second.path("target/firsthand"));
        let outcome = second.mvn(&[phases, &["firsthand:check", &history, "-Dfirsthand.minLineCoverage=1%"]].concat());
        assert_failed(&outcome, &["nothing is recorded"]);
        assert!(outcome.stdout.contains(&format!("the history is not used, as {why}")), "{outcome}");
    };
    second.edit("src/test/java/shop/CartTest.java", "class", "final class");
    assert_refused(&[], "shop is not compiled as it is now");
    second.edit("src/test/java/shop/CartTest.java", "final class", "class").edit("pom.xml", "5.13.4", "5.12.2");
    assert_refused(&["test-compile"], "the build files have changed");
}
