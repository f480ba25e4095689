//! Kotlin's own code has no mutants, and inline functions have theirs in all copies.

use std::sync::LazyLock;

use firsthand_testkit::{Project, maven};

use crate::mutate;

static PROJECT: LazyLock<Project> =
    LazyLock::new(|| Project::builder().fixture("tests/fixtures/inline").libraries(maven::junit4()).compile());

#[test]
fn inline_functions_are_judged_once_by_their_copies_and_the_compilers_code_has_no_mutants() {
    let recording = PROJECT.prepare_with(["--jvm-option=-Xverify:all"]);
    recording.jvm().junit4(&["demo.DemoTest"]).run().success();
    mutate(&recording, &[]).assert_as_marked(&PROJECT);
}

/// This test passes only in a plain JVM, where each mutant is written into the class files for good.
#[test]
fn a_jvm_of_its_own_has_the_mutant_in_every_copy_too() {
    let recording = PROJECT.prepare_with(["--jvm-option=-Xverify:all", "--jvm-option=-Dneeds.jvm=true"]);
    recording.jvm().junit4(&["demo.DemoTest"]).run().success();
    let mutated = mutate(&recording, &["--class", "demo.InlineKt", "--mutators", "NULL_RETURNS,MATH"]);
    assert_eq!(mutated.tally(), "killed 4", "{}", mutated.outcome);
}
