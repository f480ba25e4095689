//! The classes of lines, and their sums.

use firsthand_testkit::{Project, maven};
use serde_json::{Value, json};

use crate::support::{
    Checkout, DEPOT, DEPOT_TESTS, REACHES, RECORDED, REPORT, check_expectations, entry, items, notice_kinds, record,
    text,
};

#[test]
fn each_line_has_the_class_that_its_comment_names() {
    check_expectations(&DEPOT, &REPORT);
    assert_eq!((&REPORT["complete"], &REPORT["notices"]), (&json!(true), &json!([])));
    assert_eq!(REPORT["tests"]["count"], 9);
}

#[test]
fn a_line_that_methods_share_counts_once_in_every_sum() {
    let sum = |list: &str, of: &dyn Fn(&Value) -> u64| items(&REPORT[list]).map(of).sum::<u64>();
    for reach in REACHES {
        let total = &REPORT["totals"]["lines"][reach];
        assert_eq!(*total, sum("files", &|file| items(&file["lines"][reach]).count() as u64));
        assert_eq!(*total, sum("packages", &|package| package["totals"]["lines"][reach].as_u64().unwrap()));
    }
    let by_method = sum("methods", &|method| method["lines"]["total"].as_u64().unwrap());
    assert!(by_method > REPORT["totals"]["lines"]["total"].as_u64().unwrap());
}

#[test]
fn direct_api_coverage_leaves_out_what_is_excused_or_not_accessible() {
    let orders = &items(&REPORT["classes"]).find(|class| class["name"] == "depot.Orders").unwrap()["totals"];
    // Direct: place. Indirect: getPrice and onTimer. Missed: setPriority, cancel and one line of onTimer.
    let api =
        json!({"total": 13, "direct": 4, "indirect": 3, "internal": 0, "unattributed": 0, "unknown": 0, "missed": 6});
    assert_eq!((&orders["api_lines"], &orders["direct_api_coverage"]), (&api, &json!(4.0 / 13.0)));
    assert_eq!(orders["direct_ratio"], 4.0 / 14.0);
}

#[test]
fn shards_add_up_to_the_report_of_one_run() {
    let first = record(&DEPOT, &DEPOT_TESTS[..2]);
    let second = record(&DEPOT, &DEPOT_TESTS[2..]);
    let twice = ["--data".as_ref(), second.data(), "--data".as_ref(), second.data()];
    let merged = first.report_with(twice);
    for key in ["totals", "methods", "files", "siblings", "findings"] {
        assert_eq!(merged[key], REPORT[key], "{key}");
    }
    assert_eq!(merged["tests"]["count"], REPORT["tests"]["count"]);
}

#[test]
fn a_checkout_can_move_with_its_data() {
    assert_eq!(Checkout::new().json(&[]), *REPORT);
}

#[test]
fn globs_choose_classes_with_their_nested_ones() {
    let report = RECORDED.report_with(["--include", "depot.T*", "--exclude", "depot/Trucks.class"]);
    assert_eq!(items(&report["classes"]).map(|class| text(&class["name"])).collect::<Vec<_>>(), ["depot.Tax"]);
    let reason = |class| &items(&report["excluded"]).find(|exclusion| exclusion["class"] == class).unwrap()["reason"];
    assert_eq!([reason("depot.Trucks$Van"), reason("depot.Orders")], ["excluded", "not_included"]);
}

#[test]
fn excluding_a_class_changes_nothing_about_the_others() {
    let all = RECORDED.report_with(["--entry-point", "Beat"]);
    assert_eq!(entry(&all["methods"], "Orders.onTimer")["excuse"], "entry_point");
    // An interface with an entry point, the interface of a family, a twin, and a candidate.
    let excluded = ["depot.Clock", "depot.Trucks$Scale", "depot.Trucks$Van", "depot.Trucks$Lost"];
    let arguments = excluded.iter().flat_map(|class| ["--exclude", class]);
    let report = RECORDED.report_with(arguments.chain(["--entry-point", "Beat"]));
    for (list, key) in [("classes", "name"), ("methods", "class"), ("siblings", "class")] {
        let others: Vec<_> = items(&all[list]).filter(|row| !excluded.contains(&text(&row[key]))).collect();
        assert_eq!(items(&report[list]).collect::<Vec<_>>(), others, "{list}");
    }
    assert_eq!(report["totals"]["methods"]["total"], items(&report["methods"]).count());
    assert!(!report["findings"].to_string().contains("Trucks$Lost"));
}

#[test]
fn without_line_numbers_methods_are_still_classified() {
    let project = Project::builder()
        .main("A.java", "public class A { public int a() { return b(); } public int b() { return 1; } }")
        .test("ATest.java", "public class ATest { @org.junit.Test public void t() { new A().a(); } }")
        .javac_options(&["-g:none"])
        .libraries(maven::junit4())
        .compile();
    let report = record(&project, &["ATest"]).report();
    assert_eq!(["A.a", "A.b"].map(|method| text(&entry(&report["methods"], method)["reach"])), ["direct", "indirect"]);
    assert_eq!(notice_kinds(&report), ["no_line_numbers"]);
}

#[test]
fn what_kotlin_or_a_module_keeps_to_itself_is_excused() {
    let kotlin = "package api\n\
        class Open {\n fun shown(x: Int) = x + 1\n internal fun kept(x: Int) = x + 2\n}\n\
        internal class Closed {\n fun inside(x: Int) = x + 3\n}\n\
        internal fun helper(x: Int) = x + 4\n";
    let test = "public class ATest { @org.junit.Test public void t() { new api.Open(); } }";
    let project = Project::builder().main("elsewhere/Api.kt", kotlin).test("ATest.java", test);
    let report = record(&project.libraries(maven::junit4()).compile(), &["ATest"]).report();
    assert_eq!(
        excuses(&report, &["shown", "kept", "inside", "helper"]),
        json!([null, "kotlin_internal", "kotlin_internal", "kotlin_internal"])
    );
    assert_eq!(report["files"][0]["path"], "src/main/elsewhere/Api.kt");

    let project = Project::builder()
        .jdk(firsthand_testkit::Jdk::system())
        .main("module-info.java", "module m { exports api; }")
        .main("api/Open.java", "package api; public class Open { public int shown(int x) { return x + 1; } }")
        .main("impl/Impl.java", "package impl; public class Impl { public int kept(int x) { return x + 2; } }")
        .test("ATest.java", test);
    let report = record(&project.libraries(maven::junit4()).compile(), &["ATest"]).report();
    assert_eq!(excuses(&report, &["shown", "kept"]), json!([null, "unexported"]));
}

/// Those of the methods whose names start so.
fn excuses(report: &Value, methods: &[&str]) -> Value {
    let excuse = |wanted: &&str| {
        let method = items(&report["methods"]).find(|method| text(&method["name"]).starts_with(wanted)).unwrap();
        method["excuse"].clone()
    };
    methods.iter().map(excuse).collect()
}
