//! Which mutants there are: none that mean nothing, and those that the user chooses.

use std::sync::LazyLock;

use firsthand_testkit::{Project, Recording, maven, run};

use crate::{Mutated, mutate, text};

static PROJECT: LazyLock<Project> = LazyLock::new(|| {
    let slf4j = maven::artifact("org.slf4j:slf4j-api:2.0.17");
    Project::builder().fixture("tests/fixtures/pointless").libraries(maven::junit4()).libraries([slf4j]).compile()
});

fn record() -> Recording<'static> {
    let recording = PROJECT.prepare_with(["--jvm-option=-Xverify:all"]);
    recording.jvm().junit4(&["app.AppTest"]).run().success();
    recording
}

/// Each as `method: description, verdict`.
fn described(mutated: &Mutated) -> Vec<String> {
    let describe = |mutant: &serde_json::Value| {
        format!("{}: {}, {}", text(&mutant["name"]), text(&mutant["description"]), text(&mutant["verdict"]))
    };
    mutated.mutants().iter().map(describe).collect()
}

#[test]
fn logging_and_constants_through_finally_have_no_mutants_and_an_unchecked_save_is_the_first_survivor() {
    let recording = record();
    let mutated = mutate(&recording, &[]);
    mutated.assert_as_marked(&PROJECT);
    let first_change = mutated.outcome.stdout.lines().find(|line| line.starts_with("    - "));
    assert!(first_change.is_some_and(|line| line.contains("repository.save(cents);")), "{}", mutated.outcome);

    let avoiding = mutate(&recording, &["--avoid-calls-to", "app.Ledger#note", "--mutators", "-RETURNS"]);
    let mut in_book = described(&avoiding);
    in_book.retain(|mutant| mutant.starts_with("book"));
    assert_eq!(in_book, ["book: removed the call to add, killed", "book: removed the call to save, survived"]);
    assert_eq!(avoiding.json["reused"], avoiding.json["totals"]["total"]);
}

#[test]
fn whole_methods_are_emptied_and_a_gate_takes_the_mutants_of_the_latest_run() {
    let recording = record();
    let mutated = mutate(&recording, &["--mutators", "EXTREME,experimental_switch"]);
    let expected = [
        "total: replaced the method's body with `return 0`, killed",
        "total: replaced the method's body with `return 1`, killed",
        "book: replaced the method's body with `return null`, killed",
        "kind: replaced the method's body with `return \"\"`, killed",
        "kind: swapped the cases of a switch with its default, killed",
        "save: replaced the method's body with `return 0`, survived",
        "save: replaced the method's body with `return 1`, survived",
        "isFull: replaced the method's body with `return false`, killed",
        "isFull: replaced the method's body with `return true`, killed",
        "label: replaced the method's body with `return \"\"`, killed",
        "spare: replaced the method's body with `return 0`, killed",
        "spare: replaced the method's body with `return 1`, killed",
        "parsed: replaced the method's body with `return 0`, survived",
        "parsed: replaced the method's body with `return 1`, killed",
    ];
    assert_eq!(described(&mutated), expected);
    assert_eq!(mutated.json["pseudo_tested"].as_array().unwrap().len(), 1);

    let check = |minimum: &str| {
        run(recording.firsthand("check").arg("--rule").arg(format!("counter=MUTATION_SCORE,minimum={minimum}")))
    };
    let passed = check("78%").success();
    assert!(passed.to_string().contains("with the mutators EXTREME,experimental_switch"), "{passed}");
    assert_eq!(check("79%").code, Some(1));
    assert_eq!(described(&mutate(&recording, &["--merge"])), expected);

    for (option, advice) in [("--mutators=MATHS", "choose from STANDARD"), ("--avoid-calls-to=a.*.B", "give a package")]
    {
        let refused = run(recording.firsthand("mutate").arg(option));
        assert!(refused.code == Some(2) && refused.stderr.contains(advice), "{refused}");
    }
    check("78%").success();
}
