//! What findings say of the branches that never ran, and in which order.
//!
//! In `tests/fixtures/gaps`, `// gap: …` lists the gaps of a line. The random conditions are compiled with the fixture.

use std::collections::BTreeMap;
use std::fs;
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use firsthand_testkit::{Project, Recording, files, maven};
use serde_json::Value;

use crate::random_conditions;
use crate::support::{Checkout, each_finding, finding_of, items, name, record, text};

static PROJECT: LazyLock<Project> = LazyLock::new(|| {
    let project = Project::builder().fixture("tests/fixtures/gaps").libraries(maven::junit4()).javac_options(&["-g"]);
    random_conditions::add_to(project).compile()
});
static RECORDED: LazyLock<Recording> = LazyLock::new(|| record(&PROJECT, &["shop.RulesTest", "dice.DiceTest"]));
static REPORT: LazyLock<Value> = LazyLock::new(|| RECORDED.report());

/// What the findings say of each line of a file.
fn gaps_in(report: &Value, file: &str) -> BTreeMap<u64, Vec<String>> {
    let mut by_line = BTreeMap::<_, Vec<_>>::new();
    let findings = each_finding(report).filter(|finding| text(&finding["path"]).ends_with(file));
    for gap in findings.flat_map(|finding| items(&finding["gaps"])) {
        by_line.entry(gap["line"].as_u64().unwrap()).or_default().push(text(&gap["problem"]).to_owned());
    }
    by_line.values_mut().for_each(|problems| problems.sort());
    by_line
}

#[test]
fn each_gap_is_said_in_the_words_of_its_source() {
    for file in ["shop/Rules.java", "shop/kotlin/Labels.kt"] {
        let mut expected = BTreeMap::new();
        for (number, line) in (1..).zip(files::read(&PROJECT.sources().join(file)).lines()) {
            if let Some((_, gaps)) = line.split_once("// gap: ") {
                let mut gaps: Vec<_> = gaps.split("; ").map(str::to_owned).collect();
                gaps.sort();
                expected.insert(number, gaps);
            }
        }
        assert_eq!(gaps_in(&REPORT, file), expected);
    }
}

#[test]
fn no_claim_about_a_random_condition_is_false() {
    random_conditions::check(&REPORT, "Java");
    random_conditions::check(&REPORT, "Kotlin");
}

#[test]
fn no_claim_is_false_under_ecj_without_the_names_of_variables() {
    let project = random_conditions::compiled_by_ecj();
    random_conditions::check(&record(&project, &["dice.DiceTest"]).report(), "Java");
}

#[test]
fn every_missed_branch_is_in_exactly_one_finding() {
    let mut listed = BTreeMap::new();
    for finding in each_finding(&REPORT) {
        for branches in items(&finding["branches"]) {
            let place = (text(&finding["path"]), branches["line"].as_u64());
            *listed.entry(place).or_default() += branches["missed"].as_u64().unwrap();
        }
    }
    let mut missed = BTreeMap::new();
    for file in items(&REPORT["files"]) {
        for line in items(&file["branches"]).filter(|line| line["missed"] != 0) {
            missed.insert((text(&file["path"]), line["line"].as_u64()), line["missed"].as_u64().unwrap());
        }
    }
    assert!(missed.len() > 100);
    assert_eq!(listed, missed);
}

#[test]
fn without_its_source_or_with_another_a_gap_has_plain_counts() {
    let checkout = Checkout::of(&PROJECT, &RECORDED);
    let file = checkout.path("src/main/shop/Rules.java");
    let problem = || text(&finding_of(&checkout.json(&[]), "Rules.rounded")["problem"]).to_owned();
    assert_eq!(problem(), "`amount < 0` was never true");
    files::write(&file, files::read(&file).replace("amount < 0 ?", "total < 0 ?"));
    assert_eq!(problem(), "1 of 2 branches never ran");
    fs::remove_file(&file).unwrap();
    assert_eq!(problem(), "1 of 2 branches never ran");
}

#[test]
fn a_source_that_is_newer_than_its_class_is_quoted_only_where_it_is_unchanged() {
    let checkout = Checkout::of(&PROJECT, &RECORDED);
    let file = checkout.path("src/main/shop/Rules.java");
    let original = files::read(&file);
    let report_with = |source: &str, modified: SystemTime| {
        files::write(&file, source);
        fs::File::options().write(true).open(&file).unwrap().set_modified(modified).unwrap();
        checkout.json(&["--include", "shop.Rules"])
    };
    let later = SystemTime::now() + Duration::from_secs(60);
    assert_eq!(gaps_in(&report_with(&original, later), "shop/Rules.java"), gaps_in(&REPORT, "shop/Rules.java"));

    let problem = |condition: &str, modified: SystemTime| {
        let report = report_with(&original.replace("Math.abs(amount) + 1 > LATE", condition), modified);
        text(&finding_of(&report, "Rules.late")["problem"]).to_owned()
    };
    for edited in [
        "Math.abs(amount) + 1 > EARLY",
        "Math.abs(amount) + 1 < 50",
        "Math.abs(amount) - 1 > 50",
        "Math.abs(amount) + 1 > 2",
        "Math.abs(total) + 1 > 50",
        "Math.negateExact(amount) + 1 > 50",
        "owner != null",
    ] {
        assert_eq!(problem(edited, later), "1 of 2 branches never ran", "{edited}");
    }
    assert_eq!(problem("owner.isBlank()", SystemTime::UNIX_EPOCH), "1 of 2 branches never ran");
}

#[test]
fn nothing_is_claimed_of_a_condition_that_ran_as_a_copy() {
    let problems: Vec<_> = gaps_in(&REPORT, "shop/kotlin/Closing.kt").into_values().flatten().collect();
    assert!(problems.iter().any(|problem| problem.ends_with("branches never ran")), "{problems:?}");
    assert!(problems.iter().all(|problem| !problem.contains(" was ")), "{problems:?}");
}

#[test]
fn advice_names_a_test_that_got_as_far_as_the_gap() {
    // `leavesEarly` calls it too, and runs less.
    let advice = text(&finding_of(&REPORT, "Rules.late")["advice"]);
    assert!(advice.starts_with("RulesTest.rules calls it: "), "{advice}");
}

#[test]
fn every_finding_has_advice() {
    assert_eq!(finding_of(&REPORT, "Tour.walk")["advice"], "add a test that calls it");
    assert_eq!(each_finding(&REPORT).find(|finding| !finding["advice"].is_string()), None);
}

#[test]
fn a_private_method_is_closed_through_the_test_that_reaches_it() {
    let finding = finding_of(&REPORT, "Rules.rounded");
    assert_eq!(finding["kind"], "missed_branch");
    assert_eq!(finding["advice"], "RulesTest.rules reaches it: add a case that makes `amount < 0` true");
    // The helper that only this branch calls.
    assert_eq!(finding["missed_branches"], 3);
}

#[test]
fn an_error_path_comes_first_and_what_no_one_would_test_last() {
    let report = RECORDED.report_with(["--include", "shop.*", "--exclude", "*.Rules*", "--exclude", "*.kotlin.*"]);
    let rows: Vec<_> = items(&report["findings"]).collect();
    assert_eq!(rows[0]["problem"], "`amount > balance` was never true");
    assert_eq!((text(&rows[1]["subject"]), text(&rows[1]["fold"])), ("Accounts.first(String)", "same_gap"));
    assert_eq!((text(&rows[2]["subject"]), text(&rows[2]["kind"])), ("Fees.on(int)", "only_in_passing"));
    assert!(rows[3..].iter().all(|row| row["minor"].is_string()), "{rows:#?}");
    for (method, minor) in [
        ("Tour.walk", "example"),
        ("SumBenchmark.time", "benchmark"),
        ("Tool.main", "main"),
        ("Accounts.equals", "boilerplate"),
        ("Accounts.kind", "defensive"),
        ("Accounts.audit", "logging"),
        ("Accounts.forgotten", "unused"),
    ] {
        assert_eq!(finding_of(&report, method)["minor"], minor, "{method}");
    }
    assert_eq!(finding_of(&report, "Accounts.forgotten")["problem"], "never ran, 2 branches; nothing calls it");
}

#[test]
fn copies_of_a_method_in_one_file_share_a_row() {
    let report = RECORDED.report_with(["--include", "copies.*"]);
    let rows: Vec<_> = items(&report["findings"]).collect();
    let methods = |row: &Value| items(&row["methods"]).map(name).collect::<Vec<_>>();
    let mut folded: Vec<_> = rows.into_iter().map(methods).collect();
    folded.sort();
    assert_eq!(folded, [vec!["Ranges$Byte.check", "Ranges$Short.check"], vec!["Ranges$Percent.check"]]);
}

#[test]
fn a_project_that_is_all_samples_is_not_ranked_down() {
    let report = RECORDED.report_with(["--include", "shop.samples.*"]);
    assert_eq!(finding_of(&report, "Tour.walk")["minor"], Value::Null);
}
