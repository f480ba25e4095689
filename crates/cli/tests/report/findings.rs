//! Which methods are findings, and which are excused.

use firsthand_testkit::{Project, maven};
use serde_json::Value;

use crate::support::{RECORDED, REPORT, entry, items, name, record, text};

/// The kind of the row that lists a method.
fn listed<'r>(report: &'r Value, method: &str) -> Option<&'r str> {
    let row = items(&report["findings"]).find(|row| items(&row["methods"]).any(|listed| name(listed) == method));
    row.map(|row| text(&row["kind"]))
}

#[test]
fn a_method_is_excused_by_its_body_and_not_by_its_name() {
    for (method, excuse) in [
        ("Orders.<init>", Some("field_constructor")),
        ("Orders.priority", Some("accessor")),
        ("Orders.withPriority", Some("builder_setter")),
        ("Orders.add", Some("delegate")),
        ("Codes.check", Some("internal_package")),
        ("Orders.getPrice", None),
    ] {
        assert_eq!(entry(&REPORT["methods"], method)["excuse"].as_str(), excuse, "{method}");
    }
    // An excuse is from being called directly, and hides no branch.
    assert_eq!(["Orders.add", "Codes.check"].map(|method| listed(&REPORT, method)), [None, Some("missed_branch")]);
}

#[test]
fn a_delegate_passes_values_on_and_does_no_work_on_them() {
    let bodies = [
        ("return names.contains(s);", true),
        ("return names().contains(s);", true),
        ("return m0(\"default\");", true),
        ("return names.contains(java.util.Objects.requireNonNull(s, \"s\"));", true),
        ("return s.trim().toLowerCase().matches(\"[a-z]+\");", false),
        ("return s.matches(\"[a-z]+\");", false),
        ("return m0(s.trim());", false),
        ("return names.iterator().hasNext();", false),
    ];
    let mut methods = String::new();
    let mut calls = String::new();
    for (at, (body, _)) in bodies.iter().enumerate() {
        methods += &format!("public boolean m{at}(String s) {{ {body} }}\n");
        calls += &format!("new A().m{at}(\"a\");");
    }
    let names =
        "java.util.List<String> names = new java.util.ArrayList<>(); java.util.List<String> names() { return names; }";
    let project = Project::builder()
        .main("A.java", &format!("public class A {{ {names}\n{methods} }}"))
        .test("ATest.java", &format!("public class ATest {{ @org.junit.Test public void t() {{ {calls} }} }}"));
    let report = record(&project.libraries(maven::junit4()).compile(), &["ATest"]).report();
    for (at, (body, delegates)) in bodies.into_iter().enumerate() {
        let excuse = entry(&report["methods"], &format!("A.m{at}"))["excuse"].as_str();
        assert_eq!(excuse, delegates.then_some("delegate"), "{body}");
    }
}

#[test]
fn each_gap_is_listed_as_its_kind() {
    for (method, kind) in [
        ("Trucks$Lorry.load", Some("untested_sibling")),
        ("Orders.cancel", Some("never_ran")),
        ("Orders.getPrice", Some("indirect_gap")),
        // Its lambda never ran.
        ("Tax.on", Some("missed_branch")),
        // A null check is no logic.
        ("Orders$Copy.of", Some("small_never_ran")),
        // It counts towards cancel.
        ("Orders.forget", None),
        ("Orders.setPriority", None),
        ("Tax.lambda$on$0", None),
    ] {
        assert_eq!(listed(&REPORT, method), kind, "{method}");
    }
    assert_eq!(
        items(&REPORT["findings"]).find(|row| row["subject"] == "Orders.cancel(String)").unwrap()["missed_branches"],
        4
    );
}

#[test]
fn the_user_can_excuse_more() {
    let report =
        RECORDED.report_with(["--entry-point", "@Timer", "--excuse", "*.Orders#canc*", "--excuse", "depot.Tax"]);
    for (method, excuse) in [("Orders.onTimer", "entry_point"), ("Orders.cancel", "glob"), ("Tax.on", "glob")] {
        assert!(listed(&REPORT, method).is_some(), "{method}");
        // Only what the user silences takes its branches with it.
        assert_eq!(listed(&report, method), (excuse == "entry_point").then_some("missed_branch"), "{method}");
        assert_eq!(entry(&report["methods"], method)["excuse"], excuse);
    }
    assert_eq!(report["totals"]["lines"], REPORT["totals"]["lines"]);
}
