//! `firsthand baseline`, and `check` against its file.

use std::path::Path;

use firsthand_testkit::{Outcome, Recording, files, run};

use crate::support::assert_refused;
use crate::till::{AFTER, BEFORE, TESTED, assert_failed, check};

const STRICT: &str = "--min-line-coverage 1 --min-branch-coverage 1 --min-direct-ratio 1 --min-direct-api-coverage 1 \
                      --max-indirect-methods 0 --max-sibling-candidates 0 --rule element=METHOD,minimum=1 \
                      --rule element=PACKAGE,counter=CLASS,value=MISSEDCOUNT,maximum=0";

fn baseline(recording: &Recording, file: &Path, more: &[&str]) -> Outcome {
    run(recording.firsthand("baseline").arg("--baseline").arg(file).args(more))
}

fn against(recording: &Recording, file: &Path, rules: &str) -> Outcome {
    run(recording.firsthand("check").arg("--baseline").arg(file).args(rules.split_whitespace()))
}

#[test]
fn only_new_gaps_fail_however_lines_and_lambdas_shift_and_whatever_test_is_added() {
    let scratch = files::scratch();
    let file = scratch.path().join("config/gaps.txt");
    baseline(&BEFORE, &file, &[]).success();
    assert_eq!(files::read(&file), files::read("tests/fixtures/till/baseline.txt".as_ref()).replace('\r', ""));
    assert!(against(&BEFORE, &file, STRICT).success().stdout.contains("no gap is new since the baseline"));

    for rules in [STRICT, ""] {
        let outcome = against(&AFTER, &file, rules);
        assert_failed(&outcome, &["2 new lines need a test", "Till.discount(int)"]);
        assert!(outcome.stdout.lines().all(|line| !line.contains(".java") || line.contains("discount")), "{outcome}");
        against(&TESTED, &file, rules).success();
    }
    // A new gap does not fail a rule that the project meets anyway.
    against(&AFTER, &file, "--min-line-coverage 10%").success();
    // The added test made a candidate of an old gap.
    check(&AFTER, &["--max-sibling-candidates", "0"]).success();
    assert_failed(&check(&TESTED, &["--max-sibling-candidates", "0"]), &["Card.Credit.fee", "adapt DebitTest.holds"]);
}

#[test]
fn excuses_do_not_change_what_is_written() {
    let scratch = files::scratch();
    let file = scratch.path().join("gaps.txt");
    baseline(&BEFORE, &file, &["--excuse", "till.*"]).success();
    against(&BEFORE, &file, STRICT).success();
}

#[test]
fn pruning_takes_out_what_is_closed_and_accepts_nothing_new() {
    let scratch = files::scratch();
    let file = scratch.path().join("gaps.txt");
    baseline(&BEFORE, &file, &[]).success();
    let old = files::read(&file);
    assert!(baseline(&AFTER, &file, &["--prune", "--exclude", "till.Card"]).stdout.contains("nothing to prune"));
    assert_eq!(files::read(&file), old);

    files::write(&file, format!("{old}till.Gone#run(): never ran\n"));
    assert!(baseline(&TESTED, &file, &["--prune"]).success().stdout.contains("4 methods closed"));
    let pruned = files::read(&file);
    assert!(pruned.contains("Credit#fee") && !pruned.contains("Debit") && !pruned.contains("Gone"), "{pruned}");
    // Now the loss of that test is a new gap.
    assert_failed(&against(&BEFORE, &file, ""), &["Card.Debit.fee(int)"]);
}

#[test]
fn a_file_that_is_no_baseline_is_neither_used_nor_overwritten() {
    let scratch = files::scratch();
    let file = scratch.path().join("pom.xml");
    assert_refused(against(&BEFORE, &file, ""), &["there is no baseline at", "firsthand baseline"]);
    files::write(&file, "<project/>");
    assert_refused(against(&BEFORE, &file, ""), &["pom.xml", "not a Firsthand baseline"]);
    assert_refused(baseline(&BEFORE, &file, &[]), &["not overwriting"]);
    assert_refused(run(BEFORE.firsthand("check").arg("--baseline").arg(&file).arg("--json").arg(&file)), &["twice"]);
    assert_eq!(files::read(&file), "<project/>");
}
