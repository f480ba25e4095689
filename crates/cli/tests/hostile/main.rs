//! Every command that runs the project's code, on a project whose code tries every kind of harm.

use firsthand_testkit::hostile::Victim;
use firsthand_testkit::{Project, Recording, files, maven, run};
use serde_json::Value;

/// For each attempt it has a method that only a mutant lets through to it, and one that no test calls.
fn shelf() -> String {
    let mut text =
        "public class Shelf { private boolean isTidy; public boolean isTidy() { return isTidy; }\n".to_owned();
    text += "public boolean tidy() throws Throwable { Attempts.harmless(); return isTidy = true; }\n";
    for attempt in Victim::attempts() {
        text += &format!(
            "public boolean tidy_{attempt}() throws Throwable {{ Attempts.{attempt}(); return isTidy = true; }}\n"
        );
    }
    text + "}"
}

fn gate() -> String {
    let method = |attempt: &str| {
        format!("static void {attempt}(boolean isOpen) throws Throwable {{ if (isOpen) Attempts.{attempt}(); }}\n")
    };
    format!("public class Gate {{ {} }}", String::from_iter(Victim::attempts().into_iter().map(method)))
}

fn test_class(name: &str, body: impl Fn(&str) -> String) -> String {
    let test =
        |attempt: &str| format!("@org.junit.Test public void {attempt}() throws Throwable {{ {} }}\n", body(attempt));
    format!("public class {name} {{ {} }}", String::from_iter(Victim::attempts().into_iter().map(test)))
}

const SHELF_TEST: &str = "import static org.junit.Assert.*;
public class ShelfTest {
  @org.junit.Test public void tidies() throws Throwable {
    Shelf shelf = new Shelf();
    assertTrue(shelf.tidy());
    assertTrue(shelf.isTidy());
  }
}";

/// Gives what the command wrote as JSON.
fn harmlessly(command: &str, arguments: impl FnOnce(&Recording<'_>) -> Vec<String>) -> Value {
    let victim = Victim::set_up();
    let project = Project::builder()
        .main("Attempts.java", &victim.source())
        .main("Shelf.java", &shelf())
        .main("Gate.java", &gate())
        .test("ShelfTest.java", SHELF_TEST)
        .test("GateTest.java", &test_class("GateTest", |attempt| format!("Gate.{attempt}(false);")))
        .libraries(maven::junit4())
        .compile();
    let recording = project.prepare();
    recording.jvm().junit4(&["ShelfTest", "GateTest"]).run().success();
    let sources = files::snapshot(&project.root().join("src"));

    let json = recording.data().join("outcome.json");
    run(recording.firsthand(command).arg("--json").arg(&json).args(arguments(&recording))).success();
    victim.assert_untouched();
    assert_eq!(files::snapshot(&project.root().join("src")), sources);
    files::read_json(&json)
}

fn words(text: &str) -> impl FnOnce(&Recording<'_>) -> Vec<String> {
    move |_| text.split(' ').map(str::to_owned).collect()
}

/// A command that tries nothing would pass the rest of a test.
#[track_caller]
fn assert_tells_of_refusals(json: &Value) {
    let text = json.to_string();
    assert!(["delete", "start", "network"].iter().all(|refusal| text.contains(refusal)), "{json:#}");
}

#[test]
fn mutate_harms_nothing_on_this_jdk() {
    let json = harmlessly("mutate", words("--class Gate"));
    // To listen on a port that the system chooses is no harm.
    assert_eq!(json["totals"]["refused"], Victim::attempts().len() - 1, "{json:#}");
}

#[test]
fn suggest_harms_nothing_on_this_jdk() {
    assert_tells_of_refusals(&harmlessly("suggest", words("--class Shelf")));
}

#[test]
fn states_harms_nothing_on_this_jdk() {
    assert_tells_of_refusals(&harmlessly("states", words("--class Shelf")));
}

#[test]
fn generate_harms_nothing_on_this_jdk() {
    assert_tells_of_refusals(&harmlessly("generate", words("--class Shelf --steps 3000")));
}

#[test]
fn compare_harms_nothing_on_this_jdk() {
    let json = harmlessly("compare", |recording| {
        let suite = recording.data().join("suite");
        files::write(&suite.join("WildTest.java"), test_class("WildTest", |attempt| format!("Attempts.{attempt}();")));
        vec!["--class=Shelf".to_owned(), "--runs=1".to_owned(), format!("--suite=wild={}", suite.display())]
    });
    assert_tells_of_refusals(&json);
}
