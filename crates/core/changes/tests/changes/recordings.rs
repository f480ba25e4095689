//! Reasons, and runs that vouch for nothing.

use std::slice;

use firsthand_changes::{Cause, Changes, Member, Reason, Selection, select};
use firsthand_rundata::{AccessKind, Dependency, Ending, Input, Run, Scope, ScopeId, ScopeKind};

use crate::cases::JUNIT5;
use crate::support::{Case, changes, due, selection};

fn case(start: &str) -> &'static Case {
    JUNIT5.cases.iter().find(|case| case.package.starts_with(start)).unwrap()
}

fn reason(start: &str, class: &str) -> Option<Reason> {
    let case = case(start);
    let selection = selection(&JUNIT5.old.classes, &JUNIT5.with_change(case), slice::from_ref(&JUNIT5.old.run), &[]);
    selection.classes.into_iter().find(|found| case.has(&found.name) && found.name.simple_name() == class)?.reason
}

fn member(start: &str, class: &str, name: &str) -> Member {
    Member { class: format!("{}.{class}", case(start).package).into(), name: name.to_owned() }
}

#[test]
fn a_reason_names_the_method_and_the_state_that_it_went_through() {
    let cause = Cause::Method(member("an_edit_runs", "Cart", "add"));
    assert_eq!(reason("an_edit_runs", "AddTest"), Some(Reason::Changed(cause)));
    let cause = Cause::Method(member("a_memo", "Slow", "square"));
    let field = Some(member("a_memo", "Squares", "MEMO"));
    assert_eq!(reason("a_memo", "ReaderTest"), Some(Reason::SharedState { cause, field }));
    let of_lambda = Cause::Method(member("what_a_thread_local", "Buffers", "<clinit>"));
    assert_eq!(reason("what_a_thread_local", "BFirstTest"), Some(Reason::Changed(of_lambda)));
    assert_eq!(reason("pollution_by_a_new", "ANewTest"), Some(Reason::New));
    assert_eq!(reason("a_test_that_failed", "FailingTest"), Some(Reason::Failed));
    assert_eq!(reason("a_test_that_starts", "ProgramTest"), Some(Reason::StartsProgram("java".to_owned())));
    assert!(matches!(reason("split_lines", "ThrowsTest"), Some(Reason::Coverage(_))));
}

#[test]
fn no_test_is_skipped_on_a_run_that_is_cut_or_old_or_of_other_class_files() {
    let old = &JUNIT5.old;
    let assert_all_run = |selection: Selection| {
        assert!(selection.classes.len() > 50 && selection.carried.is_empty());
        assert!(selection.classes.iter().all(|class| class.reason == Some(Reason::IncompleteRecording)));
    };
    let cut = Run { ending: Ending::Cut, ..old.run.clone() };
    let without_footprints = Run { footprints: None, ..old.run.clone() };
    for run in [cut, without_footprints, JUNIT5.new.run.clone()] {
        assert_all_run(selection(&old.classes, &old.classes, &[run], &[]));
    }
}

#[test]
fn a_folder_that_the_search_for_tests_listed_counts_only_for_other_files_than_classes() {
    let old = &JUNIT5.old;
    let mut run = old.run.clone();
    let footprints = run.footprints.as_mut().unwrap();
    let target = "target/test-classes/shop".to_owned();
    footprints.of_scopes.entry(ScopeId::ROOT).or_default().push(footprints.dependencies.len() as u32);
    footprints.dependencies.push(Dependency::Input(Input {
        kind: AccessKind::List,
        target,
        digest: 1,
        left: None,
        library: None,
    }));
    let runs = [run];
    let is_listing = |input: &Input| input.target.ends_with("/shop");
    let of_classes = Changes { has_changed: &is_listing, ..changes(&old.classes, &old.classes, &runs, &[]) };
    assert_eq!(due(&select(&of_classes)), due(&selection(&old.classes, &old.classes, &runs, &[])));
    let of_other_files = Changes { has_changed_apart_from_classes: &is_listing, ..of_classes };
    assert!(select(&of_other_files).classes.iter().all(|class| class.reason.is_some()));
}

#[test]
fn a_template_concerns_only_the_tests_of_the_contexts_that_read_it() {
    let classes = &JUNIT5.old.classes;
    let [reader, sharer, other] = ["AFirstTest", "OtherTest", "ReaderTest"]
        .map(|name| format!("{}.{name}", case("a_static_initialiser").package));
    let recorded = |library: &str, file: &str| {
        let mut run = JUNIT5.old.run.clone();
        let [shared_context, other_context] = [add_scope(&mut run), add_scope(&mut run)];
        let library = Some(library.to_owned());
        let input = Input { kind: AccessKind::Read, target: file.to_owned(), digest: 1, left: None, library };
        add_dependency(&mut run, &reader, Dependency::Input(input));
        for (class, context) in [(&reader, shared_context), (&sharer, shared_context), (&other, other_context)] {
            add_dependency(&mut run, class, Dependency::Context(context));
        }
        vec![run]
    };
    let are_due = |runs: &[Run]| {
        let has_changed = |input: &Input| input.target.starts_with("web/");
        let due = due(&select(&Changes { has_changed: &has_changed, ..changes(classes, classes, runs, &[]) }));
        [&reader, &sharer, &other].map(|class| due.contains(class))
    };
    let template = recorded("org/thymeleaf", "web/page.html");
    assert_eq!(are_due(&template), [true, true, false]);
    assert_eq!(are_due(&recorded("org/unknown", "web/page.html")), [true; 3]);
    assert_eq!(are_due(&recorded("org/springframework", "web/spring.factories")), [true; 3]);

    let without_reader = selection(classes, classes, &template, &[reader.as_str().into()]).carried;
    assert_eq!(are_due(&without_reader), [false, true, false]);
    let without_context = selection(classes, classes, &without_reader, &[sharer.as_str().into()]).carried;
    assert_eq!(are_due(&without_context), [false; 3]);
}

fn add_scope(run: &mut Run) -> ScopeId {
    let id = ScopeId(run.scopes.last().unwrap().0.id.0 + 1);
    run.scopes.push((Scope::unnamed(id, ScopeKind::Fixture), None));
    id
}

fn add_dependency(run: &mut Run, class: &str, dependency: Dependency) {
    let (scope, _) = run.scopes.iter().find(|(scope, _)| scope.class.as_str() == class).unwrap();
    let footprints = run.footprints.as_mut().unwrap();
    footprints.of_scopes.entry(scope.id).or_default().push(footprints.dependencies.len() as u32);
    footprints.dependencies.push(dependency);
}
