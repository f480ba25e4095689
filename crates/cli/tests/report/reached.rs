//! Through what tests reach the methods that they do not call.

use std::sync::LazyLock;

use firsthand_testkit::{Project, Recording, files, maven, run};
use serde_json::{Value, json};

use crate::support::{Checkout, entry, name, record};

static PROJECT: LazyLock<Project> = LazyLock::new(|| {
    let libraries = maven::resolve(&["junit:junit:4.13.2", "com.google.code.gson:gson:2.13.2"]);
    Project::builder().fixture("tests/fixtures/reached").libraries(libraries).compile()
});
static RECORDED: LazyLock<Recording> = LazyLock::new(|| record(&PROJECT, &["reached.PricesTest"]));
static REPORT: LazyLock<Value> = LazyLock::new(|| RECORDED.report());

#[test]
fn the_cause_other_says_through_what() {
    for (method, through, caller) in [
        ("Prices$Tax.on", json!("delegate"), Some("Prices$Till.taxOn")),
        ("Prices$Tax.rounded", json!("facade"), Some("Prices$Till.total")),
        ("Prices$GiftReceipt.body", json!("template_method"), Some("Prices$Receipt.print")),
        ("Prices$Money.compareTo", json!("library_callback"), None),
        ("Prices$Money.<init>", json!("framework"), None),
        ("Prices$Till.fee", Value::Null, Some("Prices$Till.total")),
    ] {
        let found = entry(&REPORT["methods"], method);
        assert_eq!((&found["cause"], &found["through"]), (&json!("other"), &through), "{method}");
        let through_method = Some(&found["through_method"]).filter(|method| !method.is_null());
        assert_eq!(through_method.map(name).as_deref(), caller, "{method}");
    }
}

#[test]
fn code_that_only_a_library_calls_is_told_by_its_structure() {
    for (method, expected) in [
        ("Prices$CentsReader.deserialize", json!(["library", "entry_point"])),
        // A wrapper in the application may call it, but only through the library's interface.
        ("Prices$CentsWriter.serialize", json!(["library", null])),
        ("Prices$Basket.build", json!(["dsl", "entry_point"])),
        // It stands beside a callback, and is none.
        ("Prices$CentsReader.scale", json!([null, null])),
        // It is called through an interface that only a subclass implements.
        ("Prices$Counter.count", json!([null, null])),
    ] {
        let found = entry(&REPORT["methods"], method);
        assert_eq!(json!([found["callback"], found["excuse"]]), expected, "{method}");
    }
}

#[test]
fn a_baseline_still_matches_once_a_hidden_method_is_a_handler() {
    let scratch = files::scratch();
    let baseline = scratch.path().join("gaps.txt");
    run(RECORDED.firsthand("baseline").arg("--baseline").arg(&baseline)).success();
    let with_handler = PROJECT.prepare_with(["--handler", "OnSale"]);
    with_handler.jvm().junit4(&["reached.PricesTest"]).run().success();
    assert_eq!(entry(&REPORT["methods"], "Prices$Shelf.sold")["reach"], "internal");
    assert_eq!(entry(&with_handler.report()["methods"], "Prices$Shelf.sold")["reach"], "indirect");
    let rules = ["--min-direct-api-coverage", "1", "--max-indirect-methods", "0"];
    run(with_handler.firsthand("check").arg("--baseline").arg(&baseline).args(rules)).success();
}

#[test]
fn why_and_csv_name_the_cause_and_no_callback_is_to_be_called_directly() {
    let checkout = Checkout::of(&PROJECT, &RECORDED);
    let why = |method| checkout.firsthand(&["why", "--data", "target/data", method]).success().stdout;
    for (method, expected) in [
        ("Tax.on", "reached only through the delegate Prices.Till.taxOn(int)"),
        ("Tax.rounded", "test Prices.Tax by itself, with the inputs that Prices.Till.total(int) never passes"),
        ("GiftReceipt.body", "run Prices.Receipt.print() on a Prices.GiftReceipt"),
        ("CentsReader.deserialize", "PricesTest.reads reaches it through the library"),
        ("Basket.build", "PricesTest.fills reaches it through the DSL"),
    ] {
        assert!(why(method).contains(expected), "{}", why(method));
    }
    let json = checkout.firsthand(&["why", "--data", "target/data", "--json", "-", "Tax.on"]).success().stdout;
    assert_eq!(serde_json::from_str::<Value>(&json).unwrap()["code"][0]["through"], "delegate");
    let csv = checkout.report(&["--csv", "-"]).success().stdout;
    assert!(csv.lines().any(|row| row.contains(",rounded,") && row.contains(",other,") && row.contains(",facade,")));
}
