//! Of gaps that are alike in size, which comes first.

use std::sync::LazyLock;

use firsthand_testkit::{Project, Recording, maven, run};
use serde_json::Value;

use crate::support::{each_finding, finding_of, name};

static PROJECT: LazyLock<Project> = LazyLock::new(|| {
    let libraries = maven::resolve(&["junit:junit:4.13.2", "com.google.code.gson:gson:2.13.2"]);
    Project::builder().fixture("tests/fixtures/ranked").libraries(libraries).javac_options(&["-g"]).compile()
});
static RECORDED: LazyLock<Recording> = LazyLock::new(|| {
    let recording = PROJECT.prepare_with(["--handler", "OnOrder"]);
    recording.jvm().junit4(&["depot.DeskTest"]).run().success();
    recording
});
static REPORT: LazyLock<Value> = LazyLock::new(|| RECORDED.report());

#[test]
fn a_rule_of_the_product_comes_before_lesser_gaps_of_its_size() {
    let all = each_finding(&REPORT).map(|finding| name(&finding["methods"][0]));
    let order: Vec<_> = all
        .filter(|method| !["CodeReader", "Desk$Mail", "Desk.order"].iter().any(|other| method.starts_with(other)))
        .collect();
    assert_eq!(order[0], "Desk$Discount.on", "{order:?}");
    for lesser in [
        "CountUtils.capped",
        "Desk$Sizes.weight",
        "Desk$Lookup.label",
        "Desk$Search.first",
        "Desk$Window.clicked",
        "Desk$Allowance.of",
    ] {
        assert_eq!(finding_of(&REPORT, lesser)["minor"], Value::Null, "{lesser}");
    }
}

#[test]
fn what_a_maintainer_would_hardly_test_is_ranked_down() {
    for (method, minor) in [
        ("Desk$Cautious.half", "defensive"),
        ("Desk$Mail.isLegacy", "deprecated"),
        ("Desk$Pair.get", "boilerplate"),
        ("Desk$Pair.sameValueAs", "boilerplate"),
        ("SampleDataLoader.load", "example"),
    ] {
        assert_eq!(finding_of(&REPORT, method)["minor"], minor, "{method}");
    }
}

#[test]
fn the_summary_shows_what_is_ranked_down_only_when_asked_for_more() {
    let summary = |arguments: &[&str]| {
        let classes = ["--include", "*Discount", "--include", "*Cautious"];
        run(RECORDED.firsthand("report").args(classes).args(arguments)).success().stdout
    };
    let by_default = summary(&[]);
    assert!(by_default.contains("Discount.on") && !by_default.contains("Cautious"), "{by_default}");
    assert!(summary(&["--top", "2"]).contains("Cautious"));
}

#[test]
fn a_test_is_to_call_what_other_tests_or_the_application_call_in_the_same_way() {
    let report = RECORDED.report_with(["--entry-point", "Check"]);
    for method in ["Desk$Mail.remind", "Desk$Mail.accepts"] {
        assert_eq!(finding_of(&report, method)["advice"], "add a test to DeskTest", "{method}");
    }
}

#[test]
fn an_override_that_returns_a_value_class_is_a_callback_of_its_library() {
    let reader =
        each_finding(&REPORT).find(|finding| name(&finding["methods"][0]).starts_with("CodeReader.deserialize"));
    assert_eq!(reader.unwrap()["advice"], "add a test that makes the library call it");
}
