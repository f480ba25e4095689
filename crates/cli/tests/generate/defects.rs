//! Seeded faults, and a class that deletes what it is given.

use firsthand_testkit::{Project, files, maven, run};
use serde_json::Value;

use crate::{generate, items, text};

#[test]
fn seeded_faults_are_found_each_with_a_failing_test_and_nothing_is_harmed_on_this_jdk() {
    let victim = files::scratch();
    let precious = victim.path().join("x");
    let cleaner = include_str!("../fixtures/generate/faults/main/shop/Cleaner.java");
    let cleaner = cleaner.replace("VICTIM", &precious.display().to_string().replace('\\', "/"));
    let project = Project::builder().fixture("tests/fixtures/generate/faults").main("shop/Cleaner.java", &cleaner);
    let project = project.libraries(maven::junit4()).compile();
    let kept = [precious, project.root().join("data.txt")];
    for file in &kept {
        files::write(file, "precious");
    }

    let recording = project.prepare();
    let found = generate(&recording, "--class shop.* --invariants shop.Rules --steps 15000 --apply");
    let defects = Vec::from_iter(found.classes.iter().flat_map(|class| items(&class["defects"])));
    let describe = |defect: &&Value| format!("{}: {}", text(&defect["kind"]), text(&defect["message"]));
    let listed: Vec<String> = defects.iter().map(describe).collect();
    for wanted in [
        "likely_bug: Shelf.put throws ArrayIndexOutOfBoundsException",
        "likely_bug: Shelf.pricePerItem throws ArithmeticException",
        "rejected_precondition: Shelf.put throws IllegalArgumentException",
        "rejected_precondition: Shelf.put throws NullPointerException",
        "rejected_precondition: Shelf.label throws ArrayIndexOutOfBoundsException",
        "broken_invariant: Rules.reservesNoDebt does not hold",
        "broken_invariant: Shelf.reservesLittle does not hold",
        "broken_contract: Money.equals is true for null",
        "broken_contract: Money.hashCode differs for equal objects",
        "broken_contract: Money.compareTo does not change its sign with the order",
        "broken_contract: Money.toString throws NullPointerException",
        "broken_contract: Money.clone returns an object that is not equal",
    ] {
        assert!(listed.contains(&wanted.to_owned()), "{wanted} is not among {listed:#?}");
    }
    assert!(!listed.iter().any(|line| line.contains("release")), "it declares its exception: {listed:#?}");

    found.compile(&project);
    let failing = ["shop.ShelfDefects", "shop.ShelfRejections", "shop.MoneyDefects", "shop.MoneyRejections"];
    let all_fail = format!("Tests run: {0},  Failures: {0}", defects.len());
    let ran = project.jvm().junit4(&failing).run();
    assert!(ran.stdout.contains(&all_fail), "{ran}");
    project
        .jvm()
        .junit4(&["shop.ShelfGeneratedTest", "shop.MoneyGeneratedTest", "shop.CleanerGeneratedTest"])
        .run()
        .success();
    let applied = files::with_extension(&project.test_sources(), "java");
    assert_eq!(applied.len(), 4, "only the passing classes join Rules: {applied:?}");

    assert!(kept.iter().all(|file| files::read(file) == "precious"));
    for line in [
        "Cleaner.wipe tried to delete a file",
        "Cleaner.quit tried to end the JVM",
        "Cleaner: calls of peek, weigh that look at files",
        "The static initializer of Journal tried to delete a file",
    ] {
        assert!(found.outcome.stdout.contains(line), "{}", found.outcome);
    }

    let suite = format!("--suite=new={}", found.out.display());
    let mut compare = recording.firsthand("compare");
    let compared = run(compare.args([&suite, "--class=shop.Money", "--runs=1", "--keep=new", "--out=both"])).success();
    assert!(compared.stdout.contains("By class") && !compared.stdout.contains("Left out"), "{compared}");

    // One command leaves alone what another has written.
    let other = project.root().join("both/shop/MoneyGeneratedTest.java");
    let before = files::read(&other);
    run(recording.firsthand("generate").args(["--class=shop.Shelf", "--steps=100", "--out=both"])).success();
    assert_eq!(files::read(&other), before);

    let refused = run(recording.firsthand("generate").args(["--class", "shop.Shelf", "--invariants", "shop.Rulez"]));
    assert!(
        refused.code == Some(2) && refused.stderr.contains("--invariants shop.Rulez names no compiled class"),
        "{refused}"
    );
    let refused = run(&mut recording.firsthand("generate"));
    assert!(refused.code == Some(2) && refused.stderr.contains("name classes with --class"), "{refused}");
}
