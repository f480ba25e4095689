//! Sibling candidates, and the tests to adapt for them.

use firsthand_testkit::{Project, maven};
use serde_json::{Value, json};

use crate::support::{REPORT, entry, items, name, record, text};

#[test]
fn exactly_the_untested_twins_are_candidates() {
    let row = |sibling: &Value| {
        let keys = ["kind", "via", "supertype"].map(|key| text(&sibling[key]));
        format!("{} {} {}", name(sibling), keys.join(" "), sibling["tested_in"])
    };
    assert_eq!(
        items(&REPORT["siblings"]).map(row).collect::<Vec<_>>(),
        [
            r#"Trucks$1.load complete superclass depot.Trucks$Truck ["depot.Trucks$Van"]"#,
            r#"Trucks$Gear$2.speed complete superclass depot.Trucks$Gear ["depot.Trucks$Gear$1"]"#,
            r#"Trucks$Lorry.load complete superclass depot.Trucks$Truck ["depot.Trucks$Van"]"#,
            r#"Trucks$Lorry.plate partial superclass depot.Trucks$Truck ["depot.Trucks$Van"]"#,
            r#"Trucks$Lost.getMessage complete superclass java.lang.RuntimeException ["depot.Trucks$Late"]"#,
            r#"Trucks$NumberScale.weigh complete interface depot.Trucks$Scale ["depot.Trucks$TextScale"]"#,
        ]
    );
}

#[test]
fn the_test_that_is_about_the_twin_comes_first() {
    let tests = &entry(&REPORT["siblings"], "Trucks$Lorry.load")["tests_to_adapt"];
    assert_eq!(
        items(tests).map(|test| text(&test["method"])).collect::<Vec<_>>(),
        ["loadIsCapped", "aVanHasEverything"]
    );
    assert_eq!(tests[0]["call_site"], json!({"class": "depot.TrucksTest", "line": 16}));
}

#[test]
fn a_candidate_is_promising_only_if_a_test_calls_its_twin() {
    let promising = |method| &entry(&REPORT["siblings"], method)["promising"];
    assert_eq!(promising("Trucks$Lorry.load"), "own_test_class");
    assert_eq!(promising("Trucks$NumberScale.weigh"), "through_supertype");
    assert!(promising("Trucks$Lost.getMessage").is_null());
    assert_eq!(entry(&REPORT["siblings"], "Trucks$Lost.getMessage")["tests_to_adapt"][0]["direct"], false);
}

#[test]
fn the_classes_that_kotlin_makes_of_lambdas_are_no_siblings() {
    let kotlin = "class Dice {\n\
        fun ones() = sequence { yield(1) }.first()\n\
        fun evens(sides: Int) = sequence { for (side in 1..sides) if (side % 2 == 0) yield(side) }\n}\n";
    let test = "public class DiceTest { @org.junit.Test public void t() { new Dice().ones(); new Dice().evens(6); } }";
    let project = Project::builder().main("Dice.kt", kotlin).test("DiceTest.java", test).libraries(maven::junit4());
    let report = record(&project.compile(), &["DiceTest"]).report();
    assert_eq!(report["siblings"], json!([]));
    assert_eq!(
        items(&report["findings"]).map(|row| text(&row["subject"])).collect::<Vec<_>>(),
        ["lambda in Dice.evens"]
    );
}
