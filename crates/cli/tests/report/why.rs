//! `firsthand why`.

use firsthand_testkit::{Jdk, Outcome, Project, Recording, maven, run};
use serde_json::{Value, json};

use crate::support::{RECORDED, assert_refused, items, name, record, text};
use crate::{kotlin_names, odd, spring};

pub fn why(recording: &Recording, query: &str) -> Outcome {
    run(recording.firsthand("why").arg(query))
}

pub fn answer(recording: &Recording, query: &str) -> Value {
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

What never ran (1)
  line 5  `() -> new IllegalStateException()` never ran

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
    assert_refused(why(&RECORDED, "GET /orders"), &["no handler takes GET /orders"]);
    assert_refused(why(&RECORDED, &"q".repeat(20_000)), &["give a.b.Class.method"]);
    assert_refused(why(&RECORDED, ""), &["give a.b.Class.method"]);
    assert_refused(why(&odd::RECORDED, "Util.java:4"), &["can mean", odd::FOLDER]);
}

/// The methods of all entries.
fn methods(recording: &Recording, query: &str) -> Vec<String> {
    items(&answer(recording, query)["code"]).flat_map(|code| items(&code["methods"])).map(name).collect()
}

#[test]
fn kotlin_is_found_as_its_callers_write_it() {
    let found = |query| methods(&kotlin_names::RECORDED, query);
    assert_eq!(found("Oven.heat"), ["Oven.getHeat", "Oven.setHeat"]);
    assert_eq!(found("Oven.load"), ["Oven.load", "Oven.load"]);
    assert_eq!(found("Oven.small"), ["Oven.small", "Oven$Companion.small"]);
    assert_eq!(found("Oven.burn"), ["Oven.burnAll"]);
    assert_eq!(found("String.shout"), ["PricesKt.shout"]);
    assert_eq!(found("bakery.label"), ["Stickers.label"]);
    assert_eq!(found("PricesKt.getPrice"), ["PricesKt.getPrice"]);
    assert_refused(why(&kotlin_names::RECORDED, "shout"), &["can mean bakery.Int.shout and bakery.String?.shout"]);
    assert_refused(why(&kotlin_names::RECORDED, "Oven.prehaet"), &["these?\n  bakery.Oven.preheat\n"]);
}

#[test]
fn a_handler_is_found_by_its_route_and_by_a_request() {
    for query in [
        "POST /books/{id}/loan",
        "post /books/7/loan",
        "POST /books/{book}/loan",
        "POST http://host:80/app/books/7/loan?a=/b",
    ] {
        assert_eq!(methods(&spring::RECORDED, query), ["LoanController.lend"], "{query}");
    }
    let words = why(&spring::RECORDED, "/books/7").success().stdout;
    for part in
        ["  handles GET /books/{id}\n", "\nTests that send it a request (", "  library.LoanControllerTest.showsABook\n"]
    {
        assert!(words.contains(part), "{words}");
    }
    assert_refused(why(&spring::RECORDED, "PUT /books/7/loan"), &["no handler takes", "\n  POST /books/{id}/loan"]);
}

#[test]
fn a_method_says_which_of_its_conditions_never_held() {
    let words = why(&spring::RECORDED, "LoanService.lend").success().stdout;
    assert!(
        words.contains("What never ran (1)\n  line 31  `books.countByBorrower(member) >= 5` was never true\n"),
        "{words}"
    );
    let at = |line: u32| {
        items(&answer(&spring::RECORDED, &format!("LoanService.java:{line}"))["code"][0]["never_ran"]).count()
    };
    assert_eq!([28, 31, 32].map(at), [0, 1, 1]);
}

#[test]
fn a_repository_method_names_its_callers_and_their_tests() {
    let inherited = &answer(&spring::RECORDED, "Books.findById")["without_code"][0];
    assert_eq!(inherited["inherited_through"], json!(["org.springframework.data.jpa.repository.JpaRepository"]));
    let callers = items(&inherited["callers"]).map(|caller| json!([caller["method"]["name"], caller["tests"] != 0]));
    assert_eq!(
        Value::from_iter(callers),
        json!([["find", false], ["lend", true], ["giveBack", true], ["renew", false]])
    );
    assert_eq!(inherited["only_mocked"], false);
    let words = why(&spring::RECORDED, "Books").success().stdout;
    assert!(words.contains("  Books.countByBorrower(String)  reached by "), "{words}");
    assert_refused(why(&spring::RECORDED, "Books.findByIdd"), &["these?\n  library.Books.findById\n"]);
    assert!(
        why(&RECORDED, "Clock.onTimer")
            .success()
            .stdout
            .contains("Implemented by (1)\n  src/main/depot/Orders.java:38")
    );
}

#[test]
fn a_method_that_only_a_mock_answers_is_said_to_be() {
    let main = "public class Shop { public interface Stock { int left(); int sold(); }
        public static boolean isOpen(Stock stock) { return stock.left() + stock.sold() > 0; } }";
    let test = "import org.junit.*; import org.mockito.*; public class ShopTest {
        @Mock Shop.Stock stock;
        @Before public void setUp() { MockitoAnnotations.openMocks(this); }
        @Test public void closed() { Shop.isOpen(stock); } }";
    let real = "public class RealTest { @org.junit.Test public void sells() {
        Shop.Stock stock = new Shop.Stock() { public int left() { return 1; } public int sold() { return 2; } };
        stock.sold(); } }";
    let project = Project::builder()
        .jdk(Jdk::system())
        .main("Shop.java", main)
        .test("ShopTest.java", test)
        .test("RealTest.java", real);
    let project =
        project.libraries(maven::junit4()).libraries(maven::resolve(&["org.mockito:mockito-core:5.20.0"])).compile();
    let recording = record(&project, &["ShopTest", "RealTest"]);
    let words = why(&recording, "Stock.left").success().stdout;
    assert!(
        words.contains("reached by 1 test, but only through a mock") && words.contains("ShopTest.closed  with a mock"),
        "{words}"
    );
    let sold = &answer(&recording, "Stock.sold")["without_code"][0];
    assert_eq!((tests(&sold["calling_tests"]), &sold["only_mocked"]), (vec!["sells"], &json!(false)));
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
