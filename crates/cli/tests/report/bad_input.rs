//! Data that is missing, damaged or stale, and outputs that would overwrite a file.

use std::fs;

use firsthand_testkit::{Jdk, compile, files};
use serde_json::json;

use crate::support::{Checkout, DEPOT, REPORT, Reported, assert_refused, entry, items, notice_kinds};

#[test]
fn missing_data_is_an_error_that_says_what_to_do() {
    let checkout = Checkout::new();
    assert_refused(checkout.bare(&["--data", "nowhere"]), &["nowhere does not exist", "firsthand prepare"]);
    assert_refused(checkout.bare(&["--data", "src"]), &["src is not a Firsthand data folder"]);
    fs::remove_file(checkout.run_file()).unwrap();
    assert_refused(checkout.report(&[]), &["nothing was recorded", "target/data/runs/test", "run the tests"]);
}

#[test]
fn missing_classes_are_an_error_and_root_finds_them_again() {
    let checkout = Checkout::new();
    assert_refused(checkout.report(&["--exclude", "*"]), &["every class with code is left out"]);
    files::create_folder(&checkout.path("moved/target"));
    fs::rename(checkout.path("target/classes"), checkout.path("moved/target/classes")).unwrap();
    assert_refused(checkout.report(&[]), &["no class files in target/classes", "--root"]);
    assert_eq!(checkout.json(&["--root", "moved"])["totals"], REPORT["totals"]);
}

#[test]
fn a_cut_or_damaged_run_file_gives_an_incomplete_report() {
    let checkout = Checkout::new();
    let file = checkout.run_file();
    let whole = fs::read(checkout.run_file()).unwrap();
    let mut flipped = whole.clone();
    *flipped.last_mut().unwrap() ^= 1;
    for bytes in [&whole[..0], &whole[..5], &whole[..whole.len() / 2], &whole[..whole.len() - 1], &flipped] {
        files::write(&file, bytes);
        let Reported { report, warnings } = checkout.json_and_warnings(&[]);
        assert_eq!(report["complete"], false);
        assert!(warnings.contains("is incomplete") && warnings.contains(file.file_name().unwrap().to_str().unwrap()));
    }
    assert!(checkout.report(&[]).stdout.contains("the data is incomplete"));
}

#[test]
fn a_foreign_run_file_is_named_and_the_others_are_still_read() {
    let checkout = Checkout::new();
    let own = checkout.run_file();
    files::write(&own.with_file_name("notes.fhrun"), "some notes of mine");
    let Reported { report, warnings } = checkout.json_and_warnings(&[]);
    assert_eq!((&report["totals"], &report["complete"]), (&REPORT["totals"], &json!(false)));
    assert!(warnings.contains("notes.fhrun: it is not a Firsthand run file"), "{warnings}");
    fs::remove_file(own).unwrap();
    assert_refused(checkout.report(&[]), &["notes.fhrun", "not a Firsthand run file"]);
}

#[test]
fn a_corrupt_class_costs_only_itself() {
    let checkout = Checkout::new();
    let class = checkout.path("target/classes/depot/Tax.class");
    files::write(&class, &fs::read(&class).unwrap()[..100]);
    let Reported { report, warnings } = checkout.json_and_warnings(&[]);
    assert!(warnings.contains("target/classes/depot/Tax.class is left out"), "{warnings}");
    assert_eq!((notice_kinds(&report), &report["complete"]), (vec!["unreadable_class"], &json!(false)));
    let others: Vec<_> = items(&REPORT["methods"]).filter(|method| method["class"] != "depot.Tax").collect();
    assert_eq!(items(&report["methods"]).collect::<Vec<_>>(), others);
    assert_eq!(checkout.json(&["--exclude", "depot.Tax"])["complete"], true);

    fs::remove_file(class).unwrap();
    let report = checkout.json(&[]);
    assert_eq!((notice_kinds(&report), &report["complete"]), (vec!["vanished"], &json!(false)));
}

#[test]
fn a_class_recompiled_since_the_run_is_unknown_and_never_a_finding() {
    let checkout = Checkout::new();
    let source = checkout.path("src/main/depot/Tax.java");
    files::write(&source, files::read(&source).replace("19", "21"));
    compile::java(&Jdk::current(), &[source], &[], &checkout.path("target/classes"), &[]);
    let Reported { report, warnings } = checkout.json_and_warnings(&[]);
    assert!(warnings.contains("target/classes/depot/Tax.class has changed since the tests ran"), "{warnings}");
    assert_eq!((notice_kinds(&report), &report["complete"]), (vec!["recompiled"], &json!(false)));
    assert_eq!(notice_kinds(&checkout.json(&["--exclude", "depot.Tax"])), ["excluded"]);
    assert_eq!(entry(&report["methods"], "Tax.on")["lines"]["unknown"], 1);
    assert!(!report["findings"].to_string().contains("Tax"));
}

#[test]
fn an_output_never_replaces_an_input_or_another_output() {
    let checkout = Checkout::new();
    files::write(&checkout.path("it.exec"), "precious");
    assert_refused(checkout.report(&["--jacoco", "it.exec", "--jacoco-exec", "./it.exec"]), &["named twice"]);
    assert_eq!(files::read(&checkout.path("it.exec")), "precious");
    assert_refused(checkout.report(&["--json", "out", "--jacoco-xml", "out"]), &["named twice"]);
    assert_refused(checkout.report(&["--json", "src"]), &["cannot write src"]);
}

#[test]
fn tests_outside_the_test_classes_get_a_warning_that_names_the_option() {
    let recording = DEPOT.prepare();
    let description = recording.data().join("runs/test/project.json");
    let mut project = files::read_json(&description);
    project["test_classes"] = json!(["target/typo"]);
    files::write(&description, project.to_string());
    recording.jvm().junit4(&["depot.OrdersTest"]).run().success();
    let report = recording.report();
    assert_eq!(notice_kinds(&report), ["no_calls"]);
    assert!(report["notices"].to_string().contains("--test-classes"));
}

#[test]
fn a_folder_that_does_not_exist_is_named_if_it_may_have_cost_something() {
    let checkout = Checkout::new();
    let description = checkout.path("target/data/runs/test/project.json");
    let warnings_with = |key: &str, paths: &[&str]| {
        let mut project = files::read_json(&description);
        project[key] = json!(paths);
        files::write(&description, project.to_string());
        checkout.json_and_warnings(&[]).warnings
    };
    assert_eq!(warnings_with("sources", &["src/main", "src/kotlin"]), "");
    assert!(warnings_with("sources", &["src/mian"]).contains("src/mian does not exist"));
    assert!(warnings_with("classes", &["target/classes", "target/typo"]).contains("target/typo does not exist"));
}

#[test]
fn a_stray_folder_is_no_run_but_one_that_was_not_recorded_is() {
    let checkout = Checkout::new();
    files::write(&checkout.path("target/data/runs/notes/todo.txt"), "");
    assert_eq!(checkout.json(&[]), *REPORT);

    files::write(&checkout.path("target/data/runs/it/not-recorded"), "");
    files::write(&checkout.path("target/data/runs/old/1-1.fhrun"), fs::read(checkout.run_file()).unwrap());
    let report = checkout.json(&[]);
    assert_eq!((notice_kinds(&report), &report["complete"]), (vec!["empty_run", "unreadable_run"], &json!(false)));
    assert_eq!(report["tests"]["count"], REPORT["tests"]["count"]);

    files::remove_folder(&checkout.path("target/data/runs/test"));
    assert_refused(checkout.report(&[]), &["nothing was recorded in target/data/runs/it"]);
}
