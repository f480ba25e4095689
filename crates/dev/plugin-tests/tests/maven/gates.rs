//! Rules in the POM and on the command line.

use std::process::Command;

use firsthand_testkit::{files, run};

use crate::build::{Build, assert_failed, assert_one_line};

const REFUNDS: &str =
    "GiftCard card = new GiftCard(9); card.charge(9); card.refund(4); assertEquals(4, card.balance());";

#[test]
fn a_rule_fails_plain_mvn_test_until_the_test_that_it_names_is_added() {
    let build = Build::shop();
    build.configure(
        "<maxSiblingCandidates>1</maxSiblingCandidates>
         <rules><rule implementation=\"org.jacoco.maven.RuleConfiguration\"><element>METHOD</element><includes><include>*.refund(long)</include></includes>
           <limits><limit><counter>LINE</counter><minimum>0.50</minimum></limit></limits></rule></rules>",
    );
    let outcome = build.mvn(&["test"]);
    let candidates = "max-sibling-candidates 1: the number of sibling candidates is 2";
    let method = "shop.GiftCard.refund(long): line coverage is 0%";
    assert_failed(&outcome, &["2 of 2 rules failed", candidates, method, "adapt CreditCardTest.refundsPartOfACharge"]);
    assert!(outcome.stdout.contains("Worth a test") && build.has_report(), "{outcome}");

    let outcome = build.add_test("RefundTest", REFUNDS).mvn(&["test", "firsthand:check"]).success();
    assert_eq!(outcome.stdout.matches("2 rules passed").count(), 1, "{outcome}");
    assert_eq!(files::read_json(&build.path("target/firsthand/check.json"))["passed"], true);
}

#[test]
fn rules_wait_for_failsafe_and_stop_the_build_before_it_installs() {
    let build = Build::shop();
    build.configure("<maxSiblingCandidates>0</maxSiblingCandidates>").bind_failsafe().add_test("RefundIT", REFUNDS);
    assert!(build.mvn(&["test"]).success().stdout.contains("they wait for the integration tests"));
    let install = "<plugin><artifactId>maven-install-plugin</artifactId><version>3.1.4</version></plugin></plugins>";
    let outcome = build.edit("pom.xml", "</plugins>", install).mvn(&["install", "-Dmaven.install.skip"]);
    assert_failed(&outcome, &["the number of sibling candidates is 1", "ThreeForTwo.savingOn"]);
    assert!(!outcome.stdout.contains("(default-install)"), "{outcome}");
}

#[test]
fn a_build_that_leaves_tests_out_is_not_judged_and_one_that_cannot_be_recorded_fails() {
    let build = Build::shop();
    build.configure("<minLineCoverage>100%</minLineCoverage>");
    // A `check` that is bound to a phase adds no line to those of `record`.
    let bound = "<execution><id>gate</id><phase>test</phase><goals><goal>check</goal></goals></execution></executions>";
    build.edit("pom.xml", "</executions>", bound);
    let warned = build.mvn(&["test", "-Dfirsthand.haltOnFailure=false"]).success();
    assert!(warned.stdout.contains("[WARNING] Firsthand: 1 of 1 rule failed"), "{warned}");
    assert_one_line(&build.mvn(&["test", "-DskipTests"]).success(), "INFO", "rules not evaluated");
    let part = build.mvn(&["test", "-Dtest=CartTest"]).success();
    assert_eq!(part.stdout.matches("rules not evaluated").count(), 1, "{part}");
    let dry_run = build.mvn(&["test", "-Djunit.platform.execution.dryRun.enabled"]).success();
    assert_one_line(&dry_run, "INFO", "the last recording is kept; rules not evaluated");
    // That recording would pass now.
    build.edit("pom.xml", "100%", "1%");
    assert_failed(&build.mvn(&["firsthand:check"]), &["dryRun.enabled runs part of the suite"]);
    assert_failed(&build.mvn(&["test", "-DforkCount=0"]), &["set forkCount to 1"]);
}

#[test]
fn a_misspelt_rule_is_an_error_and_so_is_a_check_without_data() {
    let build = Build::shop();
    assert_failed(&build.mvn(&["firsthand:check", "-Dfirsthand.minLineCoverage=0"]), &["nothing is recorded"]);
    build.configure("<minLineCoverge>0</minLineCoverge>");
    assert_failed(&build.mvn(&["firsthand:record"]), &["did you mean minLineCoverage?"]);
}

#[test]
fn a_baseline_or_a_git_reference_lets_only_new_code_fail() {
    let build = Build::shop();
    build.configure("<minLineCoverage>100%</minLineCoverage>");
    let outcome = build.mvn(&["package", "firsthand:baseline"]).success();
    assert!(outcome.stdout.contains("no gap is new since the baseline"), "{outcome}");
    let baseline = build.path("firsthand-baseline.txt");
    build.edit(
        "firsthand-baseline.txt",
        "shop.GiftCard#refund(long): never ran",
        "# Soon.\nshop.GiftCard#refund(long): never ran",
    );
    for arguments in ["init", "add src", "-c user.name=a -c user.email=a@example.org commit --no-gpg-sign -m old"] {
        run(Command::new("git").current_dir(build.path("")).args(arguments.split(' '))).success();
    }

    let new = "public class Cart {\n  public int twice(int n) {\n    return 2 * n;\n  }\n";
    build.edit("src/main/java/shop/Cart.java", "public class Cart {", new).add_test("RefundTest", REFUNDS);
    let outcome = build.mvn(&["test", "firsthand:baseline", "-Dfirsthand.prune"]);
    assert_failed(&outcome, &["1 new line needs a test", "Cart.twice(int)"]);
    assert!(!files::read(&baseline).contains("refund(long): never ran") && files::read(&baseline).contains("# Soon."));

    build.remove("firsthand-baseline.txt");
    assert_failed(&build.mvn(&["firsthand:check", "-Dfirsthand.changedSince=HEAD"]), &["(0 of 1 line)", "Cart.twice"]);
}

#[test]
fn a_rule_without_code_or_tests_to_judge_fails() {
    let build = Build::shop();
    build.configure("<minLineCoverage>0</minLineCoverage>").configure_surefire("<skipTests>true</skipTests>");
    assert_failed(&build.mvn(&["test"]), &["the build file skips all tests"]);
    let unbound = "<executions><execution><id>default-test</id><phase>none</phase></execution></executions>";
    let skipped = "<configuration><skipTests>true</skipTests></configuration>";
    assert_failed(&build.edit("pom.xml", skipped, unbound).mvn(&["test"]), &["this build ran no tests"]);
    files::remove_folder(&build.path("src"));
    assert_failed(&build.edit("pom.xml", unbound, "").mvn(&["clean", "test"]), &["there is no code"]);
}

#[test]
fn check_writes_what_it_is_asked_for_and_runs_the_mutants_that_its_rule_needs() {
    let build = Build::shop();
    build.configure("<minMutationScore>100%</minMutationScore><classes>*.GiftCard</classes>");
    let recorded = build.mvn(&["test", "-Dfirsthand.stryker=a.json"]).success();
    for line in ["minMutationScore is not checked in this build; `mvn firsthand:check`", "not writing stryker"] {
        assert!(recorded.stdout.contains(line), "{recorded}");
    }
    let outcome = build.mvn(&["firsthand:check", "-Dfirsthand.minLineCoverage=1%", "-Dfirsthand.sarif=a.sarif"]);
    assert_failed(&outcome, &["FAILED  min-mutation-score 100%"]);
    assert!(files::read(&build.path("a.sarif")).contains("GiftCard"));
}
