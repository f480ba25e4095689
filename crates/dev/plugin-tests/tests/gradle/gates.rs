//! Rules in the build script and on the command line.

use std::process::Command;

use firsthand_testkit::{files, run};

use crate::build::{Build, REFUNDS, TESTS, assert_failed, assert_one_line, assert_says, reach};
use crate::shared::affected::figures;

#[test]
fn a_rule_fails_check_until_the_test_that_it_names_is_added() {
    let build = Build::shop();
    build.configure(
        "firsthand {
            maxSiblingCandidates = 1
            excludes = ['**/Express*.class']
            excuses.add('shop.Shipping#quote')
            rules {
                rule { element = 'METHOD'; includes = ['*.refund(long)']; limit { counter = 'LINE'; minimum = 0.50 } }
                rule { enabled = false; limit { minimum = 1 } }
            }
        }",
    );
    let outcome = build.gradle("check -Pfirsthand.markdown=build/summary.md");
    assert!(files::read(&build.path("build/summary.md")).contains("max-sibling-candidates"), "{outcome}");
    let pages = files::with_extension(&build.path("build/reports/firsthand"), "js");
    assert!(pages.iter().any(|page| files::read(page).contains("2 of 2 rules failed")));
    let candidates = "max-sibling-candidates 1: the number of sibling candidates is 2";
    let method = "shop.GiftCard.refund(long): line coverage is 0%";
    let advice = "adapt CreditCardTest.refundsPartOfACharge";
    assert_failed(&outcome, &[":firsthandCheck", "2 of 2 rules failed", candidates, method, advice]);
    assert_says(&outcome, &["Worth a test", "1 method silenced", "1 class left out"]);
    assert_says(&build.gradle("check -Pfirsthand.haltOnFailure=false").success(), &["2 of 2 rules failed"]);

    // The task runs the tests that it judges.
    let outcome = build.add_test("test", "RefundTest", REFUNDS).gradle("firsthandCheck").success();
    assert_says(&outcome, &["12 tests ran", "2 rules passed"]);
    assert_eq!(files::read_json(&build.path("build/firsthand/check.json"))["passed"], true);
}

#[test]
fn part_of_the_suite_is_judged_only_on_request_and_the_rest_of_the_recording_is_kept() {
    let build = Build::shop();
    build.write("gradle.properties", "firsthand.minLineCoverage=100%\nfirsthand.version=unrelated");
    assert!(!build.gradle("test").success().stdout.contains("rule"), "only `check` has a gate");
    let full = build.report();

    let part = build.gradle("test --tests CartTest check").success();
    assert_says(&part, &["--tests runs part of the suite; the other tests", "11 tests ran", "rules not evaluated"]);
    assert_eq!(part.stdout.matches("Firsthand").count(), 3, "{part}");
    assert_one_line(&build.gradle("build -x test").success(), "rules not evaluated, as :test did not run");
    let asked = build.gradle("test --tests CartTest firsthandCheck");
    assert_failed(&asked, &["1 of 1 rule failed"]);
    assert_one_line(&build.gradle("test --test-dry-run").success(), "--test-dry-run runs no test");

    build.remove("build/firsthand/report.json").gradle("firsthandReport").success();
    assert_eq!(figures(&build.report()), figures(&full));
    assert_eq!(full["tests"]["count"], TESTS);
    build.gradle("test --tests CartTest -Pfirsthand.recordPartial").success();
    assert_eq!(reach(&build.report(), "CreditCard.refund"), "missed");
}

#[test]
fn a_misspelt_rule_is_an_error_and_so_is_a_check_without_tests() {
    let build = Build::shop();
    assert_failed(&build.gradle("check -Pfirsthand.minLineCoverge=0"), &["did you mean minLineCoverage?"]);
    files::remove_folder(&build.path("src/test"));
    assert_failed(&build.gradle("check -Dfirsthand.minLineCoverage=0"), &["this build ran no tests"]);
}

#[test]
fn a_baseline_or_a_git_reference_lets_only_new_code_fail() {
    let build = Build::shop();
    build.write("gradle.properties", "firsthand.minLineCoverage=100%");
    assert_says(&build.gradle("check firsthandBaseline").success(), &["no gap is new since the baseline"]);
    let baseline = build.path("firsthand-baseline.txt");
    assert!(files::read(&baseline).contains("shop.GiftCard#refund(long): never ran"));
    for arguments in ["init", "add src", "-c user.name=a -c user.email=a@example.org commit --no-gpg-sign -m old"] {
        run(Command::new("git").current_dir(build.path("")).args(arguments.split(' '))).success();
    }

    let new = "public class Cart {\n  public int twice(int n) {\n    return 2 * n;\n  }\n";
    build.edit("src/main/java/shop/Cart.java", "public class Cart {", new).add_test("test", "RefundTest", REFUNDS);
    let outcome = build.gradle("firsthandBaseline --prune check");
    assert_failed(&outcome, &["1 new line needs a test", "Cart.twice(int)"]);
    assert!(!files::read(&baseline).contains("refund(long): never ran"));

    build.remove("firsthand-baseline.txt");
    assert_failed(&build.gradle("check -Pfirsthand.changedSince=HEAD"), &["(0 of 1 line)", "Cart.twice"]);
}

#[test]
fn a_rule_without_code_or_tests_to_judge_fails() {
    let build = Build::shop();
    build.configure("firsthand.minLineCoverage = 0\ntasks.named('test') { enabled = false }");
    assert_failed(&build.gradle("check"), &["the build file skips all tests"]);
    assert_says(&build.gradle("check -PskipTests").success(), &["rules not evaluated, as the build skips the tests"]);
    files::remove_folder(&build.path("src"));
    assert_failed(&build.gradle("clean check"), &["there is no code to judge"]);
}

#[test]
fn the_mutation_score_is_a_rule_of_the_block_and_a_property_like_any_other() {
    let build = Build::shop();
    build.configure("firsthand.minMutationScore = 1");
    assert_failed(&build.gradle("check -Pfirsthand.classes=*.GiftCard"), &["FAILED  min-mutation-score 100%"]);
    build.edit("build.gradle", "firsthand.minMutationScore = 1", "");
    let words =
        "firsthandMutate -Pfirsthand.classes=*.GiftCard -Pfirsthand.minMutationScore=1% -Pfirsthand.stryker=a.json";
    assert_says(&build.gradle(words).success(), &["passed  min-mutation-score 1%"]);
    assert!(files::read(&build.path("a.json")).contains("GiftCard"));
}

#[test]
fn only_a_real_failure_makes_a_run_that_fails_fast_partial() {
    let build = Build::shop();
    build.configure("firsthand.minLineCoverage = 1\ntasks.named('test') { failFast = true; ignoreFailures = true }");
    build.add_test("test", "LoudTest", r#"System.out.println("<error> <failure>");"#);
    assert_failed(&build.gradle("check"), &["1 of 1 rule failed"]);
    let outcome = build.add_test("test", "RedTest", "fail();").gradle("firsthandCheck");
    assert_failed(&outcome, &["a failure ended the tests early; run all tests"]);
}
