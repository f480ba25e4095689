//! A Spring Boot service with DTOs and builders, tested through MockMvc and `@DataJpaTest`.

use std::sync::LazyLock;

use firsthand_rundata::{Run, Via};
use firsthand_testkit::{Jdk, Project, Recording, files, maven};

use crate::support::{Checkout, each_finding, entry, items, name, notice_kinds, text};

static LIBRARY: LazyLock<Project> = LazyLock::new(|| {
    let starters = ["web", "data-jpa", "test"]
        .map(|starter| format!("org.springframework.boot:spring-boot-starter-{starter}:3.5.16"));
    let libraries = maven::resolve(&[&starters[0], &starters[1], &starters[2], "com.h2database:h2:2.3.232"]);
    let project = Project::builder().jdk(Jdk::system()).fixture("tests/fixtures/spring");
    project.libraries(maven::junit5()).libraries(libraries).compile()
});

pub static RECORDED: LazyLock<Recording> = LazyLock::new(|| {
    let recording = LIBRARY.prepare();
    let tests = ["library.AdultFeeTest", "library.BooksTest", "library.LoanApiTest", "library.LoanControllerTest"];
    recording.jvm().after(["-XX:TieredStopAtLevel=1"]).junit5(&tests).run().success();
    recording
});

#[test]
fn a_spring_service_lists_only_its_gaps() {
    let recording = &*RECORDED;
    let report = recording.report_with(["--per-test"]);

    let mut listed: Vec<_> = items(&report["findings"]).flat_map(|row| items(&row["methods"])).map(name).collect();
    listed.sort();
    assert_eq!(
        listed,
        [
            "ChildFee.cents",
            "LoanController.giveBack",
            "LoanService.find",
            "LoanService.lend",
            "LoanService.renew",
            "TagsConverter.convertToDatabaseColumn",
            "TagsConverter.convertToEntityAttribute"
        ]
    );
    let finding = |subject: &str| each_finding(&report).find(|row| row["subject"] == subject).unwrap();
    assert_eq!(finding("DELETE /books/{id}/loan")["advice"], "send DELETE /books/{id}/loan from a test");
    // Only Hibernate calls a converter.
    let advice = text(&finding("TagsConverter.convertToDatabaseColumn(List)")["advice"]);
    assert!(advice.contains(" reaches it: add a case that makes `tags == null` "), "{advice}");
    // In an application, a public method without a caller is dead code.
    assert_eq!(finding("LoanService.renew(long)")["minor"], "unused");
    assert_eq!(finding("ChildFee.cents(int)")["minor"], serde_json::Value::Null);
    let lend = entry(&report["methods"], "LoanController.lend");
    assert_eq!((text(&lend["route"]), text(&lend["reach"])), ("POST /books/{id}/loan", "direct"));
    assert!(lend["excuse"].is_null());
    assert_eq!(report["notices"], serde_json::json!([]));

    let direct = |class: &str, method: &str| {
        let test = items(&report["tests"]["list"])
            .find(|test| text(&test["class"]).ends_with(class) && test["method"] == method);
        let calls =
            items(&test.unwrap()["direct"]).map(|call| &text(call)["library.".len()..text(call).find('(').unwrap()]);
        calls.collect::<Vec<_>>()
    };
    // Through the repository's proxy, the transaction's and MockMvc, but not into a stub.
    assert_eq!(direct("BooksTest", "findsByTag"), ["Book.<init>", "Book.getTitle", "Books.tagged"]);
    assert_eq!(
        direct("LoanApiTest", "givingBackEndsTheLoan"),
        ["Book.<init>", "Book.getBorrower", "Book.getId", "LoanController.lend", "LoanService.giveBack"]
    );
    assert_eq!(direct("LoanControllerTest", "showsABook"), ["Book.<init>", "LoanController.show"]);

    // An earlier release recorded no requests.
    let checkout = Checkout::of(&LIBRARY, recording);
    let run_file = checkout.run_file();
    let mut run = Run::read(&std::fs::read(&run_file).unwrap()).unwrap();
    run.framework_methods.clear();
    run.calls.retain(|call| call.via != Via::Request);
    files::write(&run_file, run.to_bytes().unwrap());
    let earlier = checkout.json(&["--root", "."]);
    let lend = entry(&earlier["methods"], "LoanController.lend");
    assert_eq!((text(&lend["route"]), text(&lend["excuse"])), ("POST /books/{id}/loan", "entry_point"));
    assert_eq!(notice_kinds(&earlier), ["unknown_senders"]);
}
