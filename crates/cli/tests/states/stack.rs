//! The paper's bounded stack of unique integers, against a model of it that shares nothing with the product.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use firsthand_testkit::{Project, Recording, maven, run};
use serde_json::Value;

use crate::{items, states, text};

const SOURCE: &str = "package paper;
public class UBStack {
    private final int[] elems = new int[2];
    private int size;
    public void push(int k) {
        int at = indexOf(k);
        if (at >= 0) {
            System.arraycopy(elems, at + 1, elems, at, size - at - 1);
            elems[size - 1] = k;
            return;
        }
        if (size == elems.length) throw new IllegalStateException();
        elems[size++] = k;
    }
    public void pop() {
        if (size > 0) size--;
    }
    public int top() {
        if (size < 1) throw new java.util.EmptyStackException();
        return elems[size - 1];
    }
    public boolean isMember(int k) { return indexOf(k) >>> 31 < 1; }
    public boolean isEmpty() { return size == 0; }
    public boolean isFull() { return size >= 2; }
    private int indexOf(int k) {
        for (int i = 0; i < size; i++) {
            if (elems[i] == k) return i;
        }
        return -1;
    }
}
";
const VIEWS: &str = "package paper;
public class Views { public static String parity(UBStack it) { return it.isEmpty() || it.isFull() ? \"even\" : \"odd\"; } }";

/// A method and its argument, which is 0 for none.
type Call = (&'static str, i32);
type Facts = BTreeMap<String, String>;

const TESTS: [&[Call]; 3] = [
    &[("isEmpty", 0), ("push", 1), ("top", 0), ("isMember", 1), ("pop", 0), ("isEmpty", 0)],
    &[("push", 1), ("push", 2), ("isFull", 0), ("isMember", 2), ("push", 3)],
    &[("top", 0)],
];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Stack {
    elems: [i32; 2],
    size: usize,
}

/// The next state and the result, or the exception; and for each line, what held at its conditional.
type Effect = (Result<(Stack, String), &'static str>, BTreeMap<usize, BTreeSet<&'static str>>);

impl Stack {
    fn call(mut self, (method, k): Call) -> Effect {
        let held = std::cell::RefCell::new(BTreeMap::<_, BTreeSet<_>>::new());
        let test = |holds: bool, condition: &'static str, negation: &'static str| {
            let line = 1 + SOURCE.lines().position(|line| line.contains(condition)).unwrap();
            held.borrow_mut().entry(line).or_default().insert(if holds { condition } else { negation });
            holds
        };
        let index_of = |k: i32| {
            let mut at = 0;
            while test(at < self.size, "i < size", "i >= size") {
                if test(self.elems[at] == k, "elems[i] == k", "elems[i] != k") {
                    return Some(at);
                }
                at += 1;
            }
            None
        };
        let result = match method {
            "push" => {
                let at = index_of(k);
                if test(at.is_some(), "at >= 0", "at < 0") {
                    self.elems[at.unwrap()..self.size].rotate_left(1);
                    Ok(String::new())
                } else if test(self.size == 2, "size == elems.length", "size != elems.length") {
                    Err("java.lang.IllegalStateException")
                } else {
                    (self.elems[self.size], self.size) = (k, self.size + 1);
                    Ok(String::new())
                }
            }
            "pop" => {
                self.size -= usize::from(test(self.size > 0, "size > 0", "size <= 0"));
                Ok(String::new())
            }
            "top" if test(self.size < 1, "size < 1", "size >= 1") => Err("java.util.EmptyStackException"),
            "top" => Ok(self.elems[self.size - 1].to_string()),
            "isMember" => {
                let is_member = index_of(k).is_some();
                Ok(test(is_member, ">>> 31 < 1", "no").to_string())
            }
            "isEmpty" => Ok(test(self.size == 0, "size == 0", "size != 0").to_string()),
            _ => Ok(test(self.size >= 2, "size >= 2", "size < 2").to_string()),
        };
        (result.map(|value| (self, value)), held.into_inner())
    }
}

fn shown((method, k): Call) -> String {
    format!("{method}({})", if k == 0 { String::new() } else { k.to_string() })
}

fn calls() -> BTreeSet<Call> {
    TESTS.concat().into_iter().collect()
}

fn observers(methods: &[&str]) -> impl Fn(Stack) -> Facts {
    move |stack| {
        let result = |call| {
            stack.call(call).0.map_or_else(|class| format!("throws {}", class.rsplit('.').next().unwrap()), |it| it.1)
        };
        calls().into_iter().filter(|call| methods.contains(&call.0)).map(|call| (shown(call), result(call))).collect()
    }
}

fn branches(methods: &[&str], is_wanted: fn(&str) -> bool) -> impl Fn(Stack) -> Facts {
    move |stack| {
        let mut facts = Facts::new();
        for call in calls().into_iter().filter(|call| methods.contains(&call.0)) {
            for (line, held) in stack.call(call).1.into_iter().filter(|(_, held)| held.iter().all(|it| is_wanted(it))) {
                let value = if held.len() == 2 { "both" } else { held.first().unwrap() };
                facts.insert(format!("{} at UBStack:{line}", shown(call)), value.to_owned());
            }
        }
        facts
    }
}

/// By its ends and its method: how often tests take it, and whether it is nondeterministic.
type Machine = BTreeMap<(Facts, String, Facts), (u64, bool)>;

fn derived(abstraction: impl Fn(Stack) -> Facts) -> Machine {
    let mut all = vec![Stack::default()];
    for at in 0.. {
        let Some(&stack) = all.get(at) else { break };
        let next: BTreeSet<_> = calls().into_iter().filter_map(|call| Some(stack.call(call).0.ok()?.0)).collect();
        all.extend(next.into_iter().filter(|it| !all.contains(it)).collect::<Vec<_>>());
    }
    // What holds in every state is not listed.
    let facts = |stack: Stack| {
        let varies =
            |(name, value): &(String, String)| all.iter().any(|other| abstraction(*other).get(name) != Some(value));
        abstraction(stack).into_iter().filter(varies).collect::<Facts>()
    };
    let target = |stack: Stack, call| {
        stack.call(call).0.map_or_else(|class| [("exception".into(), class.into())].into(), |it| facts(it.0))
    };
    let mut machine = Machine::new();
    for (&stack, call) in all.iter().flat_map(|stack| calls().into_iter().map(move |call| (stack, call))) {
        let forks = all
            .iter()
            .any(|other| abstraction(*other) == abstraction(stack) && target(*other, call) != target(stack, call));
        machine.entry((facts(stack), call.0.to_owned(), target(stack, call))).or_default().1 |= forks;
    }
    for test in TESTS {
        let mut stack = Stack::default();
        machine.entry(([("init".into(), String::new())].into(), "new()".to_owned(), facts(stack))).or_default().0 += 1;
        for &call in test {
            machine.get_mut(&(facts(stack), call.0.to_owned(), target(stack, call))).unwrap().0 += 1;
            stack = stack.call(call).0.map_or(stack, |it| it.0);
        }
    }
    machine
}

fn drawn(machine: &Value) -> Machine {
    let facts = |at: &Value| -> Facts {
        let state = &machine["states"][at.as_u64().unwrap() as usize];
        let value = |fact: &Value| match text(&fact["value"]) {
            value if value.ends_with("both ways") => "both".to_owned(),
            // Shifts are not read back.
            "… < 1" => ">>> 31 < 1".to_owned(),
            "… >= 1" => "no".to_owned(),
            value => value.to_owned(),
        };
        let init = (state["kind"] == "init").then(|| ("init".to_owned(), String::new()));
        items(&state["facts"]).iter().map(|fact| (text(&fact["name"]).to_owned(), value(fact))).chain(init).collect()
    };
    let entry = |it: &Value| {
        let key = (facts(&it["from"]), text(&it["method"]).to_owned(), facts(&it["to"]));
        (key, (it["count"].as_u64().unwrap(), it["nondeterministic"] == true))
    };
    let all: Machine = items(&machine["transitions"]).iter().map(entry).collect();
    assert_eq!(all.len(), items(&machine["transitions"]).len(), "two states have the same facts");
    all
}

static PROJECT: LazyLock<Project> = LazyLock::new(|| {
    let test = |(at, calls): (usize, &&[Call])| {
        let statements: String = calls.iter().map(|call| format!("stack.{}; ", shown(*call))).collect();
        format!(
            "@org.junit.Test public void t{at}() {{ UBStack stack = new UBStack(); try {{ {statements}}} catch (RuntimeException e) {{}} }}\n"
        )
    };
    let tests = format!(
        "package paper;\npublic class UBStackTest {{\n{}}}\n",
        String::from_iter(TESTS.iter().enumerate().map(test))
    );
    let sources = Project::builder().main("paper/UBStack.java", SOURCE).test("paper/UBStackTest.java", &tests);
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
    assert!(machines.iter().all(|it| it["title"] != "field elems"), "an array of numbers has only one structure");
    assert!(drawn(found.machine(CLASS, "isEmpty")).iter().any(|(key, (_, forks))| key.1 == "pop" && *forks));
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
    expected.retain(|key, (count, _)| *count > 0 && ["push", "new()"].contains(&&*key.1));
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
