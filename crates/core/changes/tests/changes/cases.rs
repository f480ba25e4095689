//! One case for each kind of change. What must run is in the fixtures, and a full run of the new version is the judge.

use std::collections::BTreeSet;
use std::slice;
use std::sync::LazyLock;

use firsthand_changes::{Reason, retire};
use firsthand_classfile::ClassName;
use firsthand_rundata::{Run, Scope};

use crate::support::{Case, JUnit, Subject, coverage, due, fixture, hits, is_test_of, selection};

pub static JUNIT5: LazyLock<Subject> = LazyLock::new(|| {
    Subject::new(&["code.txt", "reflection.txt", "state.txt", "test_code.txt"].map(fixture).concat(), JUnit::Five)
});
static JUNIT4: LazyLock<Subject> = LazyLock::new(|| Subject::new(&fixture("junit4.txt"), JUnit::Four));

/// Collects what `check` finds wrong with each case.
fn for_each_case(check: impl Fn(&Subject, &Case) -> Option<String>) {
    let mut wrong = Vec::new();
    for subject in [&*JUNIT4, &*JUNIT5] {
        for case in &subject.cases {
            wrong.extend(check(subject, case).map(|fault| format!("{}: {fault}", case.package)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_change_selects_just_the_classes_that_it_can_affect() {
    for_each_case(|subject, case| {
        let runs = slice::from_ref(&subject.old.run);
        let always = due(&selection(&subject.old.classes, &subject.old.classes, runs, &[]));
        let selection = selection(&subject.old.classes, &subject.with_change(case), runs, &[]);
        let expected: BTreeSet<_> =
            always.into_iter().filter(|class| !case.has(class)).chain(case.expected.clone()).collect();
        let selected = due(&selection);
        let wrong: Vec<_> = selection
            .classes
            .iter()
            .filter(|class| selected.contains(&*class.name) != expected.contains(&*class.name))
            .collect();
        (selected != expected).then(|| {
            format!(
                "{:?}",
                wrong.iter().take(3).map(|class| (class.name.simple_name(), &class.reason)).collect::<Vec<_>>()
            )
        })
    });
}

#[test]
fn every_class_that_now_fails_is_among_the_expected() {
    assert!(JUNIT5.new.failed().len() > 30);
    for_each_case(|subject, case| {
        let missed: Vec<_> = subject
            .new
            .failed()
            .into_iter()
            .filter(|class| case.has(class) && !case.expected.contains(class))
            .collect();
        (!missed.is_empty()).then(|| format!("{missed:?}"))
    });
}

#[test]
fn carried_and_fresh_hits_are_those_of_a_full_run() {
    for_each_case(|subject, case| {
        let selection =
            selection(&subject.old.classes, &subject.with_change(case), slice::from_ref(&subject.old.run), &[]);
        let full = slice::from_ref(&subject.new.run);
        let outermost = firsthand_changes::outermost_classes(&subject.new.run, |name| name.ends_with("Test"));
        let selected = case.selected(&selection);
        let is_fresh = |scope: &Scope| match &outermost[subject.new.run.position(scope.id).unwrap()] {
            Some(class) => selected.contains(&**class),
            None => !selected.is_empty(),
        };
        let together = &coverage(&selection.carried, case, |_| true) | &coverage(full, case, is_fresh);
        let expected = coverage(full, case, |_| true);
        // A switch map counts for no report.
        let differing: Vec<_> = together
            .symmetric_difference(&expected)
            .filter(|hit| !case.package.contains("switch_map") || !hit.contains("$1"))
            .collect();
        if !differing.is_empty() {
            return Some(format!("{differing:?}"));
        }
        // Code that runs once moves to another test when the first is deleted.
        let carried = hits(&selection.carried, |scope| is_test_of(case, scope));
        let expected = hits(full, |scope| is_test_of(case, scope) && !is_fresh(scope));
        (selection.deleted.is_empty() && carried != expected)
            .then(|| format!("carried {carried:#?}, expected {expected:#?}"))
    });
}

/// The tests that built some state may have run again in another JVM, where they no longer touch it.
#[test]
fn a_class_is_still_selected_when_all_others_have_left_its_run() {
    for_each_case(|subject, case| {
        let old = &subject.old.classes;
        let recorded = |class: &&String| subject.old.run.scopes.iter().any(|(scope, _)| scope.class == **class);
        let last = case
            .expected
            .iter()
            .rfind(recorded)
            .filter(|_| !case.package.contains("deleted") && !case.package.contains("removed_reset"))?;
        let is_other = |name: &str| name.ends_with("Test") && name != last;
        let others: BTreeSet<ClassName> = subject
            .old
            .run
            .scopes
            .iter()
            .map(|(scope, _)| scope.class.clone())
            .filter(|class| is_other(class))
            .collect();
        let others = Vec::from_iter(others);
        let dropped = selection(old, old, slice::from_ref(&subject.old.run), &others).carried;
        let mut replaced = subject.old.run.clone();
        retire(&mut replaced, |scope| is_other(&scope.class));
        let is_missed = |runs: &[Run]| {
            let classes = selection(old, &subject.with_change(case), runs, &others).classes;
            let reason = classes.into_iter().find(|class| class.name == *last).and_then(|class| class.reason);
            // A class that always runs leaves nothing to carry.
            !runs.is_empty() && reason.is_none_or(|reason| reason == Reason::IncompleteRecording)
        };
        let missed = [is_missed(&dropped), is_missed(&[replaced])];
        missed.contains(&true).then(|| format!("{last} is missed: {missed:?}"))
    });
}

#[test]
fn a_carried_run_can_be_carried_on_and_does_not_grow() {
    let Subject { old, new, .. } = &*JUNIT5;
    let there = selection(&old.classes, &new.classes, slice::from_ref(&old.run), &[]);
    let back = selection(&new.classes, &old.classes, &there.carried, &[]);
    let again = selection(&old.classes, &new.classes, &back.carried, &[]);
    let carried = hits(&back.carried, |scope| scope.kind == firsthand_rundata::ScopeKind::Test);
    let original = hits(slice::from_ref(&old.run), |_| true);
    assert!(carried.len() > 25);
    for (test, hits) in &carried {
        assert_eq!(*hits, original[test], "{test}");
    }
    let size = |runs: &[Run]| runs[0].to_bytes().unwrap().len();
    assert!(size(&there.carried) < size(slice::from_ref(&old.run)));
    assert!(size(&again.carried) <= size(&there.carried));
}
