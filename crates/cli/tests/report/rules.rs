//! `firsthand check`: what rules measure, and when they fail.

use std::fs;

use firsthand_testkit::{Jdk, Project, compile, files, maven};
use serde_json::{Value, json};

use crate::support::{Checkout, DEPOT, RECORDED, REPORT, assert_refused, entry, items, name, record, text};
use crate::till::{AFTER, TESTED, assert_failed, check};

fn outcome_of(rule: &str) -> Value {
    let outcome = check(&RECORDED, &["--rule", rule, "--json", "-"]);
    let json: Value = serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome}"));
    assert_eq!(outcome.code, Some((json["passed"] == false).into()));
    json["rules"][0].clone()
}

fn broken_by(rule: &str) -> Vec<String> {
    items(&outcome_of(rule)["violations"]).map(|violation| text(&violation["name"]).to_owned()).collect()
}

#[test]
fn a_gate_fails_and_then_passes_once_the_test_that_it_names_is_added() {
    let rule = ["--min-branch-coverage", "100%"];
    let value = "min-branch-coverage 100%: branch coverage is 0% (0 of 2 branches), below the minimum of 100%";
    let fix = "src/main/till/Till.java:41  Till.discount(int)  2 branches\n      add a test to TillTest";
    assert_failed(&check(&AFTER, &rule), &[value, fix]);
    assert!(check(&TESTED, &rule).success().stdout.starts_with("Firsthand: 1 rule passed"));
}

#[test]
fn failures_fit_one_screen() {
    let rules = "--min-line-coverage 0.7 --min-branch-coverage 10% --min-direct-ratio 60% --max-sibling-candidates 2 \
                 --rule element=CLASS,counter=LINE,value=MISSEDCOUNT,maximum=4 --top 2";
    let outcome = check(&RECORDED, &rules.split_whitespace().collect::<Vec<_>>());
    assert_eq!(outcome.stdout, files::read("tests/fixtures/depot/check.txt".as_ref()).replace('\r', ""));
    assert_eq!((outcome.code, &*outcome.stderr), (Some(1), ""));
}

#[test]
fn one_analysis_gives_report_and_verdict_and_both_fit_one_screen() {
    let checkout = Checkout::new();
    for (bound, verdict) in [("10%", "Firsthand: 1 rule passed"), ("99%", "Firsthand: 1 of 1 rule failed")] {
        let both = ["check", "--data=target/data", "--report", "--report-json=all.json", "--min-line-coverage", bound];
        let outcome = checkout.firsthand(&both);
        assert!(outcome.stdout.lines().next().unwrap().contains("tests ran 60% of 90 lines"), "{outcome}");
        assert!(outcome.stdout.contains(verdict) && outcome.stdout.lines().count() <= 20, "{outcome}");
        assert_eq!(files::read_json(&checkout.path("all.json")), checkout.json(&[]));
    }
}

#[test]
fn rules_measure_what_the_report_shows_and_the_bound_itself_passes() {
    let totals = &REPORT["totals"];
    assert_eq!(outcome_of("counter=DIRECT_RATIO,minimum=1")["measured"]["actual"], totals["direct_ratio"]);
    assert_eq!(
        outcome_of("counter=DIRECT_API_COVERAGE,minimum=1")["measured"]["actual"],
        totals["direct_api_coverage"]
    );
    let indirect =
        items(&REPORT["methods"]).filter(|method| method["reach"] == "indirect" && method["excuse"].is_null()).count();
    let siblings = items(&REPORT["siblings"]).filter(|sibling| sibling["excuse"].is_null()).count();
    for (flag, count) in [("--max-indirect-methods", indirect), ("--max-sibling-candidates", siblings)] {
        check(&RECORDED, &[flag, &count.to_string()]).success();
        assert_failed(&check(&RECORDED, &[flag, &(count - 1).to_string()]), &["1 more method needs"]);
    }
    // 54 of 90 lines ran.
    check(&RECORDED, &["--min-line-coverage", "0.6"]).success();
    assert_failed(&check(&RECORDED, &["--min-line-coverage", "60.001%"]), &["1 more line needs"]);
}

#[test]
fn elements_have_jacocos_names_and_globs_select_them() {
    let untested = "counter=LINE,minimum=1";
    assert_eq!(broken_by(&format!("element=PACKAGE,excludes=*.internal,{untested}")), ["depot"]);
    assert_eq!(broken_by(&format!("element=SOURCEFILE,includes=depot/Ta?.java,{untested}")), ["depot/Tax.java"]);
    for glob in ["depot.Orders.*", "*$Copy", "**/Orders$*.class"] {
        assert_eq!(broken_by(&format!("element=CLASS,includes={glob},{untested}")), ["depot.Orders.Copy"]);
    }
    for glob in ["*.cancel(java.lang.String)", "*.cancel(String)", "depot.Orders#cancel"] {
        let broken = broken_by(&format!("element=METHOD,includes={glob},{untested}"));
        assert_eq!(broken, ["depot.Orders.cancel(java.lang.String)"]);
    }
    let long = outcome_of("element=METHOD,includes=*.place(*),counter=LINE,value=TOTALCOUNT,maximum=3");
    assert_eq!([&long["violations"][0]["shortfall"], &long["violations"][0]["fixes"]], [&json!(null), &json!([])]);
}

#[test]
fn a_private_helper_counts_towards_the_method_to_test() {
    let fixes = &outcome_of("element=CLASS,includes=depot.Orders,counter=BRANCH,minimum=60%")["violations"][0]["fixes"];
    let fixes: Vec<_> = items(fixes).map(|fix| (name(fix), fix["gain"].clone())).collect();
    assert_eq!(fixes, [("Orders.cancel".to_owned(), json!(4))]);
}

#[test]
fn a_misspelt_rule_is_an_error() {
    for (arguments, message) in [
        (&["--rule", "counter=LINES,minimum=0"][..], "did you mean LINE?"),
        (&["--min-line-coverge", "0"], "--min-line-coverage"),
        (&["--min-line-coverage", "80"], "write 80%"),
        (&["--rule", "element=CLASS,includes=dpeot.*,minimum=0"], "select nothing"),
        (&["--rule", "includes=depot.*,minimum=0"], "add element=CLASS"),
        (&[], "no rule to check"),
    ] {
        assert_refused(check(&RECORDED, arguments), &[message]);
    }
    check(&RECORDED, &["--rule", "element=CLASS,includes=other.*,minimum=1", "--allow-unmatched"]).success();
}

fn lenient(checkout: &Checkout, more: &[&str]) -> firsthand_testkit::Outcome {
    checkout.firsthand(&[&["check", "--data", "target/data", "--min-line-coverage", "0"], more].concat())
}

#[test]
fn missing_or_incomplete_data_passes_no_rule_and_makes_no_baseline() {
    let checkout = Checkout::new();
    lenient(&checkout, &[]).success();
    let class = checkout.path("target/classes/depot/Tax.class");
    for (file, cause) in [(&checkout.run_file(), "is incomplete"), (&class, "compile it again")] {
        let whole = fs::read(file).unwrap();
        files::write(file, &whole[..whole.len() / 2]);
        assert_failed(&lenient(&checkout, &["--json", "check.json"]), &["no rule can pass", cause]);
        let json = files::read_json(&checkout.path("check.json"));
        assert_eq!([&json["passed"], &json["complete"], &json["rules"][0]["passed"]], [false; 3]);
        assert_refused(checkout.firsthand(&["baseline", "--data", "target/data"]), &["needs complete data", cause]);
        files::write(file, whole);
    }
    fs::remove_file(class).unwrap();
    assert_failed(&lenient(&checkout, &[]), &["depot.Tax ran, but has no class file"]);
    fs::remove_file(checkout.run_file()).unwrap();
    assert_refused(lenient(&checkout, &[]), &["nothing was recorded"]);
    assert!(!checkout.path("firsthand-baseline.txt").exists());

    let without_tests = DEPOT.prepare();
    without_tests.jvm().main("depot.NightShift", &[]).run().success();
    assert_failed(&check(&without_tests, &["--max-sibling-candidates", "99"]), &["no test was recorded"]);
}

#[test]
fn an_unknown_class_fails_until_it_is_excluded() {
    let checkout = Checkout::new();
    let source = checkout.path("src/main/depot/Tax.java");
    files::write(&source, files::read(&source).replace("19", "21"));
    compile::java(&Jdk::current(), &[source], &[], &checkout.path("target/classes"), &[]);
    assert_failed(&lenient(&checkout, &[]), &["depot.Tax is unknown"]);
    assert_refused(checkout.firsthand(&["baseline", "--data", "target/data"]), &["depot.Tax is unknown"]);
    lenient(&checkout, &["--exclude", "depot.Tax"]).success();
}

#[test]
fn without_line_numbers_a_rule_on_lines_is_not_zero_of_zero() {
    let builder = Project::builder().fixture("tests/fixtures/till").libraries(maven::junit4());
    let project = builder.javac_options(&["-g:none"]).compile();
    let recording = record(&project, &["till.TillTest"]);
    assert_failed(&check(&recording, &["--min-line-coverage", "1%"]), &["is unknown"]);
    check(&recording, &["--rule", "counter=METHOD,minimum=1%"]).success();
}

#[test]
fn what_is_silenced_is_counted_but_neither_listed_nor_gated() {
    let rule = ["--min-line-coverage", "100%"];
    assert_failed(&check(&TESTED, &rule), &["Till.later(int)", "Card.Credit.fee(int)"]);
    // A method with its lambda and anonymous class, and a class with its nested ones.
    let by_annotation = ["--excuse-annotation", "@Legacy"];
    for silence in [&by_annotation[..], &["--excuse", "till.Till#later", "--excuse", "till.Card"]] {
        let outcome = check(&TESTED, &[&rule, silence].concat()).success();
        assert!(outcome.stdout.contains("9 methods silenced by glob or annotation, 6 with a gap"), "{outcome}");
    }
    let report = TESTED.report_with(by_annotation);
    assert_eq!(entry(&report["methods"], "Card$Credit.fee")["excuse"], "annotation");
    assert_eq!((&report["totals"]["silenced_methods"], &report["findings"]), (&json!(9), &json!([])));
    assert_eq!(report["totals"]["lines"], TESTED.report()["totals"]["lines"]);
    let unused = check(&TESTED, &["--min-line-coverage", "0", "--excuse-annotation", "Override"]);
    assert!(unused.stdout.contains("nothing is silenced by Override"), "{unused}");
}
