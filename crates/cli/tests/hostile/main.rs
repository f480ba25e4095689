//! Every command that runs the project's code, on a project whose code tries every kind of harm.

use firsthand_testkit::hostile::Victim;
use firsthand_testkit::{Project, Recording, files, maven, run};
use serde_json::Value;

/// One member or class for each attempt.
fn for_each_attempt(text: impl Fn(&str) -> String) -> String {
    Victim::attempts().into_iter().map(|attempt| text(attempt) + "\n").collect()
}

/// Its tests call each method only in the state in which it is harmless.
fn shelf() -> String {
    let methods =
        for_each_attempt(|name| format!("public void {name}() throws Throwable {{ if (isOpen) Attempts.{name}(); }}"));
    format!(
        "public class Shelf {{ private boolean isOpen; public boolean isOpen() {{ return isOpen; }} public void open() {{ isOpen = true; }} {methods} }}"
    )
}

/// Only the harmless sibling has a test.
fn chores() -> String {
    let sibling = |name: &str| {
        format!(
            "public static class Of_{name} extends Chore {{ public int run() throws Throwable {{ Attempts.{name}(); return 1; }} }}"
        )
    };
    format!(
        "public abstract class Chore {{ public abstract int run() throws Throwable; {} {} }}",
        sibling("harmless"),
        for_each_attempt(sibling)
    )
}

fn test_class(name: &str, more: &str, body: impl Fn(&str) -> String) -> String {
    let tests =
        for_each_attempt(|attempt| format!("@Test public void {attempt}() throws Throwable {{ {} }}", body(attempt)));
    format!("import org.junit.*; public class {name} {{ {tests} {more} }}")
}

const OPENS: &str =
    "@Test public void opens() { Shelf shelf = new Shelf(); shelf.open(); Assert.assertTrue(shelf.isOpen()); }";
const CHORE_TEST: &str = "import org.junit.*;
public class ChoreTest {
  @Test public void runs() throws Throwable { Assert.assertEquals(1, new Chore.Of_harmless().run()); }
}";

/// Gives what the command wrote as JSON.
fn harmlessly(command: &str, arguments: impl FnOnce(&Recording<'_>) -> Vec<String>) -> Value {
    let victim = Victim::set_up();
    let project = Project::builder()
        .main("Attempts.java", &victim.source())
        .main("Shelf.java", &shelf())
        .main("Chore.java", &chores())
        .test("ChoreTest.java", CHORE_TEST)
        .test("ShelfTest.java", &test_class("ShelfTest", OPENS, |attempt| format!("new Shelf().{attempt}();")))
        .libraries(maven::junit4())
        .compile();
    let recording = project.prepare();
    recording.jvm().junit4(&["ShelfTest", "ChoreTest"]).run().success();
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
    let json = harmlessly("mutate", words("--class Shelf"));
    // To listen on a port that the system chooses is no harm.
    assert_eq!(json["totals"]["refused"], Victim::attempts().len() - 1, "{json:#}");
}

#[test]
fn suggest_harms_nothing_on_this_jdk() {
    assert_tells_of_refusals(&harmlessly("suggest", words("--class Chore*")));
}

#[test]
fn states_harms_nothing_on_this_jdk() {
    assert_tells_of_refusals(&harmlessly("states", words("--class Shelf")));
}

#[test]
fn generate_harms_nothing_on_this_jdk() {
    assert_tells_of_refusals(&harmlessly("generate", words("--class Attempts --steps 3000")));
}

#[test]
fn compare_harms_nothing_on_this_jdk() {
    let json = harmlessly("compare", |recording| {
        let suite = recording.data().join("suite");
        files::write(
            &suite.join("WildTest.java"),
            test_class("WildTest", "", |attempt| format!("Attempts.{attempt}();")),
        );
        vec!["--class=Shelf".to_owned(), "--runs=1".to_owned(), format!("--suite=wild={}", suite.display())]
    });
    assert_tells_of_refusals(&json);
}
