//! `firsthand why`.

use firsthand_testkit::{Outcome, Project, Recording, maven, run};
use serde_json::{Value, json};

use crate::odd;
use crate::support::{RECORDED, assert_refused, items, name, record, text};

fn why(recording: &Recording, query: &str) -> Outcome {
    run(recording.firsthand("why").arg(query))
}

fn answer(recording: &Recording, query: &str) -> Value {
    serde_json::from_str(&run(recording.firsthand("why").args([query, "--json", "-"])).success().stdout).unwrap()
}

fn tests(list: &Value) -> Vec<&str> {
    items(list).map(|test| text(&test["method"])).collect()
}

#[test]
fn an_indirect_method_names_its_tests_and_what_they_call() {
    let expected = "\
src/main/depot/Tax.java:5  Tax.on(int)
  indirect: public, but reached only through other code
  1 line: 1 indirect
  reached only through the facade Orders.place(String)
  test Tax by itself, with the inputs that Orders.place(String) never passes

Most likely reached through
  Orders.place(String)  in 1 test

Tests that reach it through other code (1)
  depot.OrdersTest.places
";
    assert_eq!(why(&RECORDED, "depot.Tax.on").success().stdout, expected);
}

#[test]
fn a_test_names_what_it_calls() {
    let expected = "\
depot.TrucksTest.loadIsCapped  passed
  calls 2 methods directly, and reaches 1 more through other code

Called directly (2)
  src/main/depot/Trucks.java:9  new Trucks.Van()  from TrucksTest:16
  src/main/depot/Trucks.java:10  Trucks.Van.load(int)  from TrucksTest:16
";
    assert_eq!(why(&RECORDED, "TrucksTest#loadIsCapped").success().stdout, expected);
    assert_eq!(items(&answer(&RECORDED, "depot.TrucksTest")["tests"][0]["calls"]).count(), 6);
}

#[test]
fn every_spelling_finds_the_same_method() {
    let spellings = [
        "depot.Trucks$Van.load",
        "depot.Trucks.Van#load(int)",
        "Van::load",
        " van.LOAD ",
        "depot/Trucks$Van.load(I)I",
        "Trucks.java:10",
        r".\src\main\depot\Trucks.java:10",
        "/elsewhere/src/main/depot/Trucks.java:10",
    ];
    for spelling in spellings {
        let code = &answer(&RECORDED, spelling)["code"][0];
        assert_eq!(name(&code["methods"][0]), "Trucks$Van.load", "{spelling}");
        assert_eq!(tests(&code["direct_tests"]), ["aVanHasEverything", "loadIsCapped"], "{spelling}");
    }
    assert_eq!(name(&answer(&RECORDED, "Trucks.CART.load")["code"][0]["methods"][0]), "Trucks$1.load");
    assert_eq!(name(&answer(&RECORDED, "new Trucks.Van()")["code"][0]["methods"][0]), "Trucks$Van.<init>");
    let class = &answer(&RECORDED, "Tax")["code"][0];
    assert_eq!((text(&class["kind"]), tests(&class["other_tests"])), ("class", vec!["places"]));
    assert!(why(&RECORDED, "Lorry.load").success().stdout.contains("adapt TrucksTest.loadIsCapped"));
}

#[test]
fn a_name_that_is_unknown_or_ambiguous_gets_the_ones_to_try() {
    assert_refused(why(&RECORDED, "depot.Ordres.cancle"), &["did you mean one of these?\n  depot.Orders.cancel\n"]);
    assert_refused(why(&RECORDED, "TrucksTest.lowGaer"), &["these?\n  depot.TrucksTest.lowGear\n"]);
    assert_refused(why(&RECORDED, "Van.load(long)"), &["these?\n  depot.Trucks$Van.load(int)\n"]);
    assert_refused(why(&RECORDED, "Order.java:12"), &["these?\n  src/main/depot/Orders.java\n"]);
    assert_refused(why(&RECORDED, "plate"), &["depot.Trucks$Lorry.plate and depot.Trucks$Van.plate"]);
    assert_refused(why(&RECORDED, "Orders.java:11"), &["no code", "the nearest with code is 12"]);
    assert_refused(why(&RECORDED, "Clock"), &["depot.Clock has no code"]);
    assert_refused(why(&RECORDED, &"q".repeat(20_000)), &["give a.b.Class.method"]);
    assert_refused(why(&RECORDED, ""), &["give a.b.Class.method"]);
    assert_refused(why(&odd::RECORDED, "Util.java:4"), &["can mean", odd::FOLDER]);
}

#[test]
fn odd_names_can_be_asked_about_and_do_not_steer_the_terminal() {
    for (query, method) in odd::NAMES.iter().zip(["a", "b", "c", "d"]) {
        let calls = &answer(&odd::RECORDED, &format!("GatesTest.{query}"))["tests"][0]["calls"];
        assert!(items(calls).any(|call| call["method"]["name"] == method), "{query}: {calls}");
    }
    assert!(why(&odd::RECORDED, "Open.d").success().stdout.ends_with("&\"\\n\n"));
}

#[test]
fn routes_follow_lambdas_bridges_and_overrides_and_admit_a_guess() {
    let main = "import java.util.*; import java.util.function.*; public class App {
        public interface Step<T> { T apply(T value); }
        public static class Twice implements Step<Integer> { public Integer apply(Integer value) { return goal(value); } }
        public static int goal(int value) { return value * 2; }
        public static int outer() { Supplier<Integer> later = () -> inner(new Twice()); return later.get(); }
        static int inner(Step<Integer> step) { return step.apply(1); }
        public static int bystander(boolean go) { return go ? goal(1) : 0; }
        public static int unrelated() { return 1; }
        public static Object hidden() throws Exception { return App.class.getMethod(\"lonely\").invoke(null); }
        public static int lonely() { return 3; }
    }";
    let test = "import org.junit.Test; public class AppTest {
        @Test public void both() { App.unrelated(); App.bystander(false); App.outer(); }
        @Test public void again() { App.outer(); }
        @Test public void idle() { App.unrelated(); App.bystander(false); }
        @Test public void idleToo() { App.bystander(false); }
        @Test public void reflects() throws Exception { App.unrelated(); App.hidden(); }
    }";
    let project =
        Project::builder().main("App.java", main).test("AppTest.java", test).libraries(maven::junit4()).compile();
    let recording = record(&project, &["AppTest"]);
    let routes = |query| {
        let route = |route: &Value| {
            let via = route["via"].as_array().map(|via| Vec::from_iter(via.iter().map(name)));
            json!([name(&route["method"]), via, route["tests"]])
        };
        Value::from_iter(items(&answer(&recording, query)["code"][0]["reached_through"]).map(route))
    };
    assert_eq!(routes("App.goal"), json!([["App.outer", ["App.lambda$outer$0", "App.inner", "App$Twice.apply"], 2]]));
    assert_eq!(routes("App.lonely"), json!([["App.hidden", null, 1]]));
}
