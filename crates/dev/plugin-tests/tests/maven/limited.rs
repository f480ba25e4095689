//! A run that the user limits replaces its tests' part of the recording.

use std::process::Command;

use firsthand_testkit::{cli, run};

use crate::build::{Build, TESTS, assert_failed, reach};
use crate::shared::affected::{change_gift_card, figures};

#[test]
fn one_test_class_gets_the_whole_report_and_no_gate_passes_while_others_are_due() {
    let build = Build::shop();
    build.configure("<minLineCoverage>1%</minLineCoverage>");
    let check = || build.mvn(&["firsthand:check"]);
    let only = |tests: &str| build.tested(&["test", &format!("-Dtest={tests}"), "-Dfirsthand.lcov=a.info"]);
    only("CartTest").assert_ran(&["CartTest"]).assert_says("rules not evaluated").assert_says("not writing a.info");
    assert_failed(&check(), &["GiftCardTest"]);
    build.tested(&["test", "-Dfirsthand.affected"]).assert_says("1 rule passed").assert_says("11 tests ran");

    build.add_test("RefundTest", "GiftCard card = new GiftCard(9); card.charge(9); card.refund(4);");
    only("RefundTest").assert_ran(&["RefundTest"]).assert_says("12 tests ran").assert_says("rules not evaluated");
    assert_eq!(reach(&build.report(), "balance"), "direct");
    assert!(build.report()["complete"] == true && build.path("a.info").exists());
    check().success();

    // One of its two methods does not settle a class.
    change_gift_card(&build.path(""));
    only("RefundTest,GiftCardTest#isClosedOnceEmpty").assert_says("shop.GiftCardTest");
    assert!(build.report()["complete"] == false && !build.path("a.info").exists());
    assert_failed(&check(), &["GiftCardTest"]);
    build.tested(&["test", "-Dfirsthand.affected"]).assert_ran(&["GiftCardTest"]).assert_says("1 rule passed");
    assert_eq!(build.report()["tests"]["count"], TESTS + 1);
}

#[test]
fn limited_runs_with_another_property_cost_neither_the_recording_nor_the_history() {
    let build = Build::shop();
    let history = "-Dfirsthand.history=kept";
    build.mvn(&["test", history]).success();
    let full = figures(&build.report());
    for class in ["CartTest", "GiftCardTest"] {
        build.tested(&["test", &format!("-Dtest={class}"), "-DtrimStackTrace=false", history]).assert_ran(&[class]);
        assert_eq!(build.report()["complete"], false);
    }
    for arguments in [["test", "-Dfirsthand.affected"].as_slice(), &["clean", "test", "-Dfirsthand.affected", history]]
    {
        build.tested(arguments).assert_ran(&[]);
        assert_eq!(figures(&build.report()), full);
    }
}

#[test]
fn a_module_that_is_left_out_counts_until_a_change_in_another_affects_it() {
    let build = Build::library();
    let test = "class TariffTest { @org.junit.jupiter.api.Test void free() { new fines.Tariff(1).fineFor(0); } }";
    build.write("fines/src/test/java/TariffTest.java", test);
    build.edit("loans/pom.xml", "</project>", "<profiles><profile><id>north</id></profile></profiles></project>");
    let fines = ["test", "--projects", "fines"];
    build.tested(&fines).assert_says("loans is not compiled as it is now, so there is no report");
    // Between modules, `package` uses jars where `test` uses folders.
    build.mvn(&["package"]).success();
    let full = figures(&build.report());
    build.tested(&[&fines[..], &["firsthand:check"]].concat()).assert_says("3 tests ran").assert_says("2 rules passed");
    assert_eq!(figures(&build.report()), full);

    build.edit("fines/src/main/java/fines/Tariff.java", "MOST + perDay - 1", "perDay - 1 + MOST");
    build.tested(&["test", "--file", "fines"]).assert_says("loans.LoanTest").assert_says("rules not evaluated");
    assert_failed(&build.mvn(&["firsthand:check"]), &["loans.LoanTest"]);
    let rest = build.tested(&["test", "-Dfirsthand.affected"]);
    rest.assert_says("1 of 2 test classes ran").assert_says("Tariff.daysUntilCapped").assert_says("2 rules passed");
    assert_eq!(figures(&build.report()), full);

    // Its recording cannot tell what a profile, a property or its POM now does to its tests.
    for choice in ["-Pnorth", "-Dregion=north"] {
        let other = build.mvn(&[&fines[..], &[choice, "firsthand:check"]].concat());
        assert_failed(&other, &["the tests of loans were recorded with other profiles or properties"]);
    }
    build.edit("loans/pom.xml", "</project>", "<properties><argLine>-Dregion=north</argLine></properties></project>");
    let stale = build.mvn(&[&fines[..], &["firsthand:check"]].concat());
    assert_failed(&stale, &["the build files have changed since the tests of loans were recorded"]);
    let mut affected = Command::new(cli());
    let listed = run(affected.current_dir(build.path("")).args(["affected", "--data", "loans/target/firsthand"]));
    assert!(listed.stdout.contains("loans.LoanTest  the build files changed"), "{listed}");
}
