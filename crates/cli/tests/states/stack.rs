//! The machines of the paper's bounded stack, against those of its model.

use std::sync::LazyLock;

use firsthand_testkit::{Project, Recording, maven, run};
use serde_json::Value;

use crate::stack_model::{
    Facts, Machine, SOURCE, Stack, TESTS, Transition, Use, branches, derived, init_state, observers,
};
use crate::{items, states, text};

const VIEWS: &str = "package paper;
public class Views { public static String parity(UBStack stack) { return stack.isEmpty() || stack.isFull() ? \"even\" : \"odd\"; } }";

/// A machine of the JSON, in the model's terms.
fn drawn(machine: &Value) -> Machine {
    let state = |position: &Value| facts_of(&machine["states"][position.as_u64().unwrap() as usize]);
    let mut drawn = Machine::new();
    for json in items(&machine["transitions"]) {
        let transition =
            Transition { from: state(&json["from"]), method: text(&json["method"]).to_owned(), to: state(&json["to"]) };
        let usage = Use {
            times_tested: json["count"].as_u64().unwrap(),
            is_nondeterministic: json["nondeterministic"] == true,
        };
        assert_eq!(drawn.insert(transition, usage), None, "two states have the same facts");
    }
    drawn
}

fn facts_of(state: &Value) -> Facts {
    let mut facts = if state["kind"] == "init" { init_state() } else { Facts::new() };
    for fact in items(&state["facts"]) {
        let value = match text(&fact["value"]) {
            value if value.ends_with("both ways") => "both",
            // Shifts are not read back.
            "… < 1" => ">>> 31 < 1",
            "… >= 1" => "no",
            value => value,
        };
        facts.insert(text(&fact["name"]).to_owned(), value.to_owned());
    }
    facts
}

fn test_source() -> String {
    let mut methods = String::new();
    for (number, calls) in TESTS.iter().enumerate() {
        let statements: String = calls.iter().map(|call| format!("stack.{call}; ")).collect();
        let body = format!("UBStack stack = new UBStack(); try {{ {statements}}} catch (RuntimeException e) {{}}");
        methods += &format!("@org.junit.Test public void t{number}() {{ {body} }}\n");
    }
    format!("package paper;\npublic class UBStackTest {{\n{methods}}}\n")
}

static PROJECT: LazyLock<Project> = LazyLock::new(|| {
    let sources = Project::builder().main("paper/UBStack.java", SOURCE).test("paper/UBStackTest.java", &test_source());
    sources.test("paper/Views.java", VIEWS).javac_options(&["-g"]).libraries(maven::junit4()).compile()
});

static RECORDED: LazyLock<Recording<'static>> = LazyLock::new(|| {
    let recording = PROJECT.prepare();
    recording.jvm().junit4(&["paper.UBStackTest"]).run().success();
    recording
});

const CLASS: &str = "paper.UBStack";

#[test]
fn the_papers_defaults_give_the_machines_of_the_model() {
    let found = states(&RECORDED, "--max-tests 0 --max-machines 50 --max-states 50 --out target/defaults");
    let check = |title: &str, expected: Machine| assert_eq!(drawn(found.machine(CLASS, title)), expected, "{title}");
    for method in ["isEmpty", "isFull", "isMember", "top"] {
        check(method, derived(observers(&[method])));
    }
    check(
        "branches of all methods",
        derived(branches(&["push", "pop", "top", "isMember", "isEmpty", "isFull"], |_| true)),
    );
    check("field size", derived(|stack| [("size".into(), stack.size.to_string())].into()));

    let machines = items(&found.class(CLASS)["machines"]);
    assert_eq!(drawn(&machines[0]), derived(observers(&["isEmpty", "isFull"])), "the most telling is first");
    assert!(
        machines.iter().all(|machine| machine["title"] != "field elems"),
        "an array of numbers has only one structure"
    );
    let by_emptiness = drawn(found.machine(CLASS, "isEmpty"));
    assert!(by_emptiness.iter().any(|(transition, usage)| transition.method == "pop" && usage.is_nondeterministic));
}

#[test]
fn the_users_choices_give_the_machines_of_the_model() {
    let choices = "--observers isFull,top --observers paper.Views#parity --branches push,pop --branch-fields size \
                   --fields elems,size --keep-values --exact --max-states 50 --max-tests 0 --out target/choices";
    let found = states(&RECORDED, choices);
    let fields =
        |stack: Stack| [("elems".into(), format!("{:?}", stack.elems)), ("size".into(), stack.size.to_string())].into();
    let expected = [
        derived(observers(&["isFull", "top"])),
        derived(|stack| [("parity".into(), format!("{:?}", ["even", "odd"][stack.size % 2]))].into()),
        derived(branches(&["push", "pop"], |condition| condition.contains("size"))),
        derived(fields),
    ];
    assert_eq!(Vec::from_iter(items(&found.class(CLASS)["machines"]).iter().map(drawn)), expected);
}

#[test]
fn limits_hold_and_say_what_they_cut() {
    let found = states(
        &RECORDED,
        "--fields elems --keep-values --exact --max-states 5 --no-generate --methods push --out target/cut",
    );
    let machine = found.machine(CLASS, "field elems");
    let mut expected = derived(|stack| [("elems".into(), format!("{:?}", stack.elems))].into());
    expected.retain(|transition, usage| usage.times_tested > 0 && ["push", "new()"].contains(&&*transition.method));
    assert!(drawn(machine).keys().eq(expected.keys()));

    let found = states(
        &RECORDED,
        "--fields elems --keep-values --exact --max-states 4 --budget 60 --max-tests 0 --out target/cut",
    );
    assert_eq!(items(&found.machine(CLASS, "field elems")["states"]).len(), 4);
    for words in ["Cut to its busiest states", "ended with --budget"] {
        assert!(found.outcome.stdout.contains(words), "{}", found.outcome);
    }
}

#[test]
fn wrong_names_are_refused_with_the_right_ones() {
    let cases = [
        ("--class *.Heap", "--class *.Heap matches no class"),
        ("--observers pop", "paper.UBStack has no observer `pop`; it has isEmpty, isFull, isMember, top"),
        ("--observers paper.Nothing#parity", "cannot load paper.Nothing"),
        ("--fields length", "has no field `length`; it has elems, size"),
        ("--ignore-field szie", "no class of the application has a field `szie`"),
        ("--out src/test/pictures", "is in the sources"),
    ];
    for (arguments, message) in cases {
        let outcome = run(RECORDED.firsthand("states").args(arguments.split(' ')));
        assert!(outcome.code == Some(2) && outcome.stderr.contains(message), "{outcome}");
    }
}
