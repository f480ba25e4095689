use std::collections::BTreeSet;
use std::sync::LazyLock;

use firsthand_testkit::browser::Browser;
use firsthand_testkit::{Project, Recording, files, maven, pit, run};
use serde_json::{Value, json};

use crate::{Mutated, mutate, text};

static PROJECT: LazyLock<Project> =
    LazyLock::new(|| Project::builder().fixture("tests/fixtures/operators").libraries(maven::junit4()).compile());

/// One run of `mutate`, for all tests here.
struct SharedRun {
    recording: Recording<'static>,
    mutated: Mutated,
}

static RUN: LazyLock<SharedRun> = LazyLock::new(|| {
    let recording = PROJECT.prepare_with(["--jvm-option=-Xverify:all"]);
    recording.jvm().junit4(&["calc.CalcTest"]).run().success();
    let mutated = mutate(&recording, &["--stryker", "target/stryker.json", "--html", "target/site", "--top", "9"]);
    SharedRun { recording, mutated }
});

#[test]
fn each_operator_makes_its_mutants_and_machinery_logging_and_equivalents_get_none() {
    RUN.mutated.assert_as_marked(&PROJECT);
}

#[test]
fn every_mutant_of_pits_is_ours_with_the_same_name_and_verdict() {
    let out = PROJECT.root().join("target/pit");
    let mut java = pit::command(&PROJECT.class_path(), &PROJECT.classes(), &PROJECT.sources(), &out);
    let mutators = format!("{},STRONGER", pit::OPERATORS);
    run(java.args(["--mutators", &mutators, "--targetClasses", "calc.*", "--targetTests", "calc.*"])).success();
    let mut theirs = pit::read(&out.join("mutations.xml"));
    let recording = PROJECT.prepare_with(["--jvm-option=-Xverify:all"]);
    recording.jvm().junit4(&["calc.CalcTest"]).run().success();
    mutate(&recording, &["--mutators", &mutators]);
    let ours = pit::read(&recording.data().join("mutations.xml"));
    let kinds = |verdicts: &pit::Verdicts| BTreeSet::from_iter(verdicts.keys().map(|id| id.mutator.clone()));
    assert!(theirs.len() > 60);
    assert_eq!(kinds(&ours), kinds(&theirs));
    theirs.retain(|id, status| ours.get(id) != Some(status));
    // PIT does not see that `steps * 1` and `steps / 1` are the same.
    let left: Vec<_> =
        theirs.iter().map(|(id, status)| (&*id.method, id.mutator.ends_with(".MathMutator"), &**status)).collect();
    assert_eq!(left, [("sum", true, "SURVIVED")]);
}

#[test]
fn the_summary_splits_the_score_and_shows_survivors_as_changes() {
    let Mutated { outcome, json } = &RUN.mutated;
    let indirect = json!({ "total": 2, "killed": 1, "timed_out": 0, "survived": 1, "no_coverage": 0, "errors": 0, "refused": 0, "unjudged": 0, "score": 0.5 });
    assert_eq!(json["by_coverage"]["indirect"], indirect);
    let pseudo_tested: Vec<_> =
        json["pseudo_tested"].as_array().unwrap().iter().map(|method| text(&method["name"])).collect();
    assert_eq!(pseudo_tested, ["stream"]);
    for part in [
        "  indirect   50%  1 of 2 reached mutants\n",
        "  more mutants die in direct than in indirect code (one-sided binomial test, p ",
        "  Calc.twice(int)  survived 1 test\n    - return a * 2; //",
        "\n    + return a / 2; //",
        "  Calc.clamp(int, int)  survived: no test gives it a case in which it differs\n",
    ] {
        assert!(outcome.stdout.contains(part), "no {part}: {outcome}");
    }
}

#[test]
fn strykers_report_points_at_what_is_replaced_and_at_the_killer() {
    LazyLock::force(&RUN);
    let report = files::read_json(&PROJECT.root().join("target/stryker.json"));
    let file = &report["files"]["src/main/calc/Calc.java"];
    let first = &file["mutants"][0];
    let lines = Vec::from_iter(text(&file["source"]).lines());
    let at = |end: &str, key: &str| first["location"][end][key].as_u64().unwrap() as usize - 1;
    assert_eq!(&lines[at("start", "line")][at("start", "column")..at("end", "column")], ">");
    assert_eq!((text(&first["replacement"]), text(&first["status"])), ("<=", "Killed"));
    let tests = report["testFiles"]["calc.CalcTest"]["tests"].as_array().unwrap();
    assert_eq!(tests.iter().find(|test| test["id"] == first["killedBy"][0]).unwrap()["name"], "CalcTest.clamps");
}

#[test]
fn the_html_report_has_the_survivors_below_their_lines() {
    LazyLock::force(&RUN);
    let browser = Browser::start();
    browser.open(&PROJECT.root().join("target/site/index.html"), "#/mutants/pseudo-tested");
    assert_eq!(browser.texts("tbody a"), ["Calc.stream()"]);
    browser.click(".tabs [href$=classes]");
    browser.click("[data-title=Class] [href*='Calc.java']");
    browser.expect("tbody .fate", "survived 1 test");
    browser.click(".tabs a");
    browser.expect(".survivor del", ">");
    assert_eq!(browser.texts(".survivor ins"), [">=", "0", "false", "Stream.empty()", "/"]);
    assert_eq!(browser.console(), [""; 0]);
}

#[test]
fn the_gate_takes_the_stored_verdicts_and_never_passes_without_them() {
    let check =
        |recording: &Recording<'_>, rule: &str| run(recording.firsthand("check").args(["--json", "-", "--rule", rule]));
    let totals = &RUN.mutated.json["totals"];
    let passed: Value =
        serde_json::from_str(&check(&RUN.recording, "counter=MUTATION_SCORE,minimum=80%").success().stdout).unwrap();
    assert_eq!(passed["rules"][0]["measured"]["covered"], totals["killed"]);
    let failed = run(RUN.recording.firsthand("mutate").args(["--min-mutation-score", "99%"]));
    assert!(
        failed.code == Some(1) && failed.stdout.contains("FAILED  min-mutation-score 99%: mutation score is"),
        "{failed}"
    );

    let unmutated = PROJECT.prepare();
    unmutated.jvm().junit4(&["calc.CalcTest"]).run().success();
    let refused = check(&unmutated, "counter=MUTATION_SCORE,minimum=0");
    assert!(refused.code == Some(1) && refused.stdout.contains("mutants of calc.Calc have not been run"), "{refused}");
}
