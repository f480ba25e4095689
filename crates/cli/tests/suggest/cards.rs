//! A project with each kind of test and of reason, from the first run to a second one after `--apply`.

use firsthand_testkit::{Jdk, Project, compile, files, maven, run};

use crate::suggest;

const TESTS: [&str; 2] = ["cards.CreditCardTest", "cards.OnListTest"];

#[test]
fn tests_are_adapted_proven_and_applied() {
    let project = Project::builder().fixture("tests/fixtures/cards").libraries(maven::junit4()).compile();
    files::write(&project.root().join("precious.txt"), "mine");
    // The best name is taken by a file that is not compiled yet.
    let taken = project.test_sources().join("cards/StacksOnDequeTest.java");
    files::write(&taken, "// mine");
    let recording = project.prepare();
    recording.jvm().junit4(&TESTS).run().success();

    let found = suggest(&recording, &["--apply", "--out", "out"]);
    assert_eq!(
        found.kinds(),
        [
            "GiftCard.charge pinned",
            "GiftCard.fee adapted",
            "GiftCard.freeze unsupported",
            "GiftCard.isBlocked checks_nothing",
            "GiftCard.receipt unsteady",
            "GiftCard.withBalance adapted",
            "Stacks$Lost.push no_instance",
            "Stacks$Lost.pop no_instance",
            "Stacks$OnDeque.push subclass",
            "Stacks$OnDeque.pop subclass",
        ]
    );
    for class in ["GiftCardTest", "GiftCardPinnedTest", "StacksOnDequeContractTest"] {
        let expected = files::read(format!("tests/fixtures/cards/expected/{class}.txt").as_ref());
        assert_eq!(found.text(&format!("cards.{class}")), expected);
    }
    let fee = &found.json["candidates"][1]["test"]["mutants"];
    assert!(fee["killed"].as_array().unwrap().iter().any(|mutant| mutant["operator"] == "primitive_returns"), "{fee}");
    assert!(found.outcome.stdout.contains(" in GiftCard.fee(long)\n    line "), "{}", found.outcome);
    let disagree = found.candidates().iter().filter(|candidate| candidate["disagreement"].is_object());
    assert_eq!(disagree.map(|candidate| &candidate["name"]).collect::<Vec<_>>(), ["charge"]);
    let bug =
        "GiftCard.charge(long)\n    card.charge(LIMIT + 1): expected IllegalArgumentException, got no exception\n";
    assert!(found.outcome.stdout.contains(bug), "{}", found.outcome);
    assert_eq!([&project.root().join("precious.txt"), &taken].map(|file| files::read(file)), ["mine", "// mine"]);
    assert!(!project.test_sources().join("cards/GiftCardPinnedTest.java").exists());

    let sources = files::with_extension(&project.test_sources(), "java");
    compile::java(&Jdk::current(), &sources, &project.class_path(), &project.test_classes(), &[]);
    let again = project.prepare();
    again
        .jvm()
        .junit4(&[&TESTS[..], &["cards.GiftCardTest", "cards.StacksOnDequeContractTest"]].concat())
        .run()
        .success();

    // What the user has changed stays; what they have not is replaced.
    let edited = project.root().join("out/cards/GiftCardPinnedTest.java");
    files::write(&edited, "// edited");
    let rest = suggest(&again, &["--out", "out", "--class", "*.GiftCard", "--apply", "--include-pinned"]);
    assert_eq!(
        rest.kinds(),
        ["GiftCard.charge pinned", "GiftCard.isBlocked checks_nothing", "GiftCard.receipt unsteady"]
    );
    assert_eq!(files::read(&edited), "// edited");
    assert_eq!(files::walk(&project.root().join("out/cards")).len(), 2);
    assert!(project.test_sources().join("cards/GiftCardPinned2Test.java").exists());

    for (arguments, words) in [
        (["--class", "Nothing"], "matches no class"),
        (["--out", "src/test/cards"], "use --apply"),
        (["--out", "out/.firsthand-suggest"], "cannot create"),
    ] {
        let refused = run(again.firsthand("suggest").args(arguments));
        assert!(refused.code == Some(2) && refused.stderr.contains(words), "{refused}");
    }
}
