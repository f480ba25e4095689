//! Looking must not disturb, whatever a class is made of or does.

use firsthand_testkit::{Project, files, maven};
use serde_json::json;

use crate::{assert_has, items, states, text, texts, transitions};

#[test]
fn tests_end_as_they_do_unwatched_and_odd_classes_get_their_machines() {
    let project = Project::builder().fixture("tests/fixtures/states/odd").libraries(maven::junit4()).compile();
    let recording = project.prepare();
    let recorded = recording.jvm().junit4(&["odd.OddTest"]).run();
    assert!(recorded.stdout.contains("Failures: 1"), "{recorded}");
    let classes = "--class odd.Ticker --class odd.Names --class odd.Ring --class odd.Trap --class odd.Stamp --class odd.Pile --class odd.Pauser";
    let found = states(&recording, &format!("{classes} --max-tests 0 --budget 600 --ignore-field Stamp.made"));
    let tests = |class: &str| &found.class(class)["tests"];
    let named = |name: &str| json!([{ "class": "odd.OddTest", "name": name }]);
    let ends = |passed: usize| json!({ "passed": passed, "failed_before": [], "failed_again": [], "disturbed": [] });

    // Its observers count their calls, and the test checks the counts.
    assert_eq!((&tests("odd.Ticker")["passed"], &tests("odd.Ticker")["failed_before"]), (&json!(1), &named("isRed")));
    assert_has(
        found.machine("odd.Ticker", "isOn"),
        &["!isOn() | start | isOn()", "isOn() | start | IllegalStateException | gap"],
    );
    assert!(
        !transitions(found.machine("odd.Ticker", "isOn")).iter().any(|row| row.contains("stop")),
        "a red test's calls do not count"
    );

    // It inherits from the JDK; `addAll` is one call, and not several of `add`.
    assert_eq!(
        (&tests("odd.Names")["passed"], &tests("odd.Names")["disturbed"]),
        (&json!(2), &named("countsItsMethods"))
    );
    assert!(
        found.outcome.stdout.contains("they pass only without the watch: OddTest.countsItsMethods"),
        "{}",
        found.outcome
    );
    let inherited = [
        "isEmpty() | addAll(Collection) | !isEmpty()",
        "INIT | new(int) | IllegalArgumentException",
        "INIT | Names.of | !isEmpty()",
    ];
    assert_has(found.machine("odd.Names", "isEmpty"), &inherited);
    let picture = files::read(&found.root.join(text(&found.machine("odd.Names", "get")["svg"])));
    assert!(picture.contains("&lt;/text&gt;") && !picture.contains("\"</text>\""), "{picture}");

    assert!(
        !transitions(found.machine("odd.Names", "isEmpty")).iter().any(|row| row.contains("clear")),
        "only that test clears"
    );

    // Its superclass's constructor has thrown, and its argument was changed after it was made.
    assert_has(found.machine("odd.Pile", "isHeavy"), &["!isHeavy() | put | isHeavy()"]);
    assert!(
        items(&found.machine("odd.Pile", "isHeavy")["transitions"])
            .iter()
            .any(|transition| transition["calls"][0]["call"] == "put(<Pile$Load>)")
    );
    assert_has(
        found.machine("odd.Pauser", "isPaused"),
        &["!isPaused() | pause | isPaused()", "isPaused() | pause | isPaused() | gap"],
    );

    // It has a cycle, a set that goes by addresses, a lambda and fields of the JDK.
    let ring = found.class("odd.Ring");
    assert_eq!((&ring["tests"], &ring["seen_states"], &ring["replayed_states"]), (&ends(2), &json!(3), &json!(3)));
    assert_eq!(items(&found.machine("odd.Ring", "field turns")["states"]).len(), 4, "INIT, and three buckets");

    assert_eq!(tests("odd.Trap"), &ends(1));
    let notes = texts(&found.class("odd.Trap")["notes"]).join("\n");
    for method in ["await", "spin", "exit", "halt"] {
        assert!(notes.contains(&format!("{method} hangs or ends the JVM")), "{notes}");
    }
    assert_has(found.machine("odd.Trap", "isArmed"), &["isArmed() | wipe | isArmed() | gap"]);
    assert!(project.root().join("src/main/odd/Trap.java").exists(), "a replay works in a copy of the project");

    let stamp = found.class("odd.Stamp");
    assert_eq!((&stamp["tests"], &stamp["seen_states"], &stamp["replayed_states"]), (&ends(1), &json!(2), &json!(2)));
    assert!(
        texts(&stamp["notes"]).iter().any(|note| note.contains("isLate depend on more than the object")),
        "{stamp}"
    );
    assert!(
        !transitions(found.machine("odd.Stamp", "isUsed"))
            .iter()
            .any(|row| row.contains("isLate") && row.ends_with("gap"))
    );
    let uncalled = states(&recording, "--class odd.Names --observers indexOf --max-tests 0 --budget 20");
    assert!(uncalled.outcome.stdout.contains("indexOf tells no states apart"), "{}", uncalled.outcome);
    // Without a replay, the observer that is proved pure still gives a machine.
    let unsteady = states(&recording, "--class odd.Stamp --max-tests 0");
    assert!(unsteady.outcome.stdout.contains("Some replays differed in made."), "{}", unsteady.outcome);
    assert_has(unsteady.machine("odd.Stamp", "isUsed"), &["!isUsed() | use | isUsed()"]);
}
