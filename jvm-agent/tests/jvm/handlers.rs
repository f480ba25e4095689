//! Requests and messages, in the real frameworks.

use std::sync::LazyLock;

use firsthand_testkit::{Jdk, Project, maven};
use serde_json::{Value, json};

use crate::support::{QUICK, assert_as_commented, direct_calls, fixture, list, method, notices, record, text};

struct RecordedShop {
    project: Project,
    report: Value,
}

/// One JVM has Spring MVC on Tomcat, WebFlux on Netty, Jersey and an embedded ActiveMQ.
static SHOP: LazyLock<RecordedShop> = LazyLock::new(|| {
    let starters = ["web", "webflux", "activemq", "aop", "test"]
        .map(|starter| format!("org.springframework.boot:spring-boot-starter-{starter}:3.5.16"));
    let mut coordinates: Vec<_> = starters.iter().map(String::as_str).collect();
    coordinates.extend([
        "org.apache.activemq:activemq-broker:6.1.8",
        "io.rest-assured:rest-assured:5.5.7",
        "org.glassfish.jersey.containers:jersey-container-jdk-http:3.1.11",
        "org.glassfish.jersey.inject:jersey-hk2:3.1.11",
    ]);
    // They come last, because they bring an older Reactor.
    let for_kotlin =
        ["org.jetbrains.kotlin:kotlin-reflect:2.2.21", "org.jetbrains.kotlinx:kotlinx-coroutines-reactor:1.8.1"];
    let libraries = [maven::junit5(), maven::resolve(&coordinates), maven::resolve(&for_kotlin)].concat();
    let api = fixture("handlers-library").jdk(Jdk::system()).libraries(libraries.clone()).compile();
    let project = fixture("handlers").jdk(Jdk::system()).libraries(libraries).libraries([api.classes()]).compile();
    let recording = project.prepare_with(["--handler", "OnJob"]);
    recording.jvm().after(QUICK).junit5(&["shop.ShopTest", "more.MoreTest"]).run().success();
    // The library is gone, as it may be on the machine that reports.
    drop(api);
    let report = recording.report_with(["--per-test"]);
    drop(recording);
    RecordedShop { project, report }
});

#[test]
fn a_handler_is_called_directly_by_what_the_test_sends_and_not_by_what_the_application_sends() {
    assert_as_commented(&SHOP.project, &SHOP.report);
    let suspending = list(&SHOP.report["methods"]).iter().filter(|method| method["route"] == "GET /reviews");
    let direct_lines: u64 = suspending.map(|method| method["lines"]["direct"].as_u64().unwrap()).sum();
    assert!(direct_lines >= 2, "{direct_lines}");
}

#[test]
fn a_handler_is_named_by_its_route() {
    for (class, name, routes) in [
        ("shop.Orders", "show", json!(["GET /orders/{id}"])),
        ("shop.Orders", "place", json!(["POST /orders/{id}/place"])),
        ("shop.Orders", "cancel", json!(["ANY /orders/{id}/cancel", "ANY /orders/{id}/drop"])),
        ("shop.Stock", "restock", json!(["PUT /stock/{item}"])),
        ("shop.Health", "doGet", json!(["GET /health"])),
        ("shop.Listeners", "placed", json!(["event Placed"])),
        ("shop.Listeners", "paid", json!(["event Paid"])),
        ("shop.Listeners", "invoice", json!(["queue invoices"])),
        ("more.Prices", "offers", json!(["GET /offers"])),
        ("more.Returns", "show", json!(["GET /returns/{id}"])),
        ("more.Returns", "repeat", json!(["POST /returns"])),
    ] {
        assert_eq!(method(&SHOP.report, class, name)["routes"], routes, "{class}.{name}");
    }
    let lambda = list(&SHOP.report["methods"]).iter().find(|method| method["route"] == "DELETE /offers").unwrap();
    assert!(text(&lambda["name"]).starts_with("lambda$"));
}

#[test]
fn handlers_are_api_whatever_their_visibility_and_their_helpers_are_internal() {
    let standing = |class, name| {
        let method = method(&SHOP.report, class, name);
        json!([method["accessible"], method["reach"], method["excuse"]])
    };
    assert_eq!(standing("shop.Orders", "show"), json!([true, "direct", null]));
    assert_eq!(standing("shop.Orders", "cancel"), json!([true, "missed", null]));
    assert_eq!(standing("shop.Orders", "currency"), json!([false, "internal", "entry_point"]));
    // No test can send the framework's own events.
    assert_eq!(standing("shop.Listeners", "ready"), json!([true, "indirect", "entry_point"]));
}

#[test]
fn a_handler_whose_sender_is_unknown_stays_excused_and_is_named_in_a_note() {
    assert_eq!(method(&SHOP.report, "more.Worker", "archive")["excuse"], "entry_point");
    assert!(notices(&SHOP.report).contains("Worker.archive()"), "{}", notices(&SHOP.report));
}

#[test]
fn the_classes_that_micronaut_generates_are_no_senders() {
    let parts = ["inject-java", "http-server-netty", "jackson-databind"]
        .map(|part| format!("io.micronaut:micronaut-{part}:4.10.15"));
    let libraries = maven::resolve(&[&parts[0], &parts[1], &parts[2], "junit:junit:4.13.2"]);
    let builder = fixture("micronaut").jdk(Jdk::system()).javac_options(&["-parameters"]);
    let report = record(&builder.libraries(libraries).compile(), |jvm| jvm.junit4(&["app.TicketsTest"]));
    let calls = direct_calls(&report);
    let handlers = |test: &str| Vec::from_iter(calls[test].iter().filter(|call| call.starts_with("app.Tickets.")));
    assert_eq!(handlers("requests"), ["app.Tickets.sell(I)Ljava/lang/String;"]);
    assert_eq!(handlers("publishes"), ["app.Tickets.sold(Lapp/Tickets$Sold;)V"]);
    assert_eq!(method(&report, "app.Tickets", "sell")["route"], "GET /tickets/{id}");
}

#[test]
fn clients_and_brokers_tell_the_test_from_the_application() {
    let libraries = maven::resolve(&[
        "junit:junit:4.13.2",
        "com.google.guava:guava:33.4.8-jre",
        "com.squareup.okhttp3:okhttp:4.12.0",
        "org.apache.httpcomponents.client5:httpclient5:5.5.2",
        "org.jboss.weld.se:weld-se-core:5.1.6.Final",
        "org.springframework:spring-jms:6.2.19",
        "org.springframework.kafka:spring-kafka:3.3.16",
        "org.springframework.kafka:spring-kafka-test:3.3.16",
        "org.apache.activemq:artemis-jakarta-server:2.40.0",
    ]);
    let project = fixture("senders").jdk(Jdk::system()).libraries(libraries).compile();
    let report = record(&project, |jvm| jvm.junit4(&["post.InboxTest"]));
    assert_as_commented(&project, &report);
    assert_eq!(method(&report, "post.Inbox", "kafka")["route"], "topic letters");
    assert!(!notices(&report).contains("Inbox."), "{}", notices(&report));
}
