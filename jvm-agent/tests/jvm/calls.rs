//! Direct calls, by the definition; and that tests see nothing of the recording.

use std::sync::LazyLock;

use firsthand_testkit::{Project, maven};

use crate::support::{Recorded, assert_as_commented, direct_calls, fixture, record, record_any};
use crate::{oracle, random_programs};

/// Without the second, JDK 8's check also complains that SIGINT is ignored, as it is in a background job.
const CHECK_JNI: [&str; 2] = ["-Xcheck:jni", "-XX:+AllowUserSignalHandlers"];

pub const TESTS: &str = "tests.CallsTest";
pub static CALLS: LazyLock<Project> = LazyLock::new(|| fixture("calls").libraries(maven::junit4()).compile());

#[test]
fn each_case_of_the_definition_holds_and_the_tracer_agrees() {
    let report = record(&CALLS, |jvm| jvm.junit4(&[TESTS]));
    assert_as_commented(&CALLS, &report);
    assert_tracer_agrees(&CALLS, TESTS, &report);
}

#[test]
fn the_tracer_agrees_on_random_programs() {
    let project = random_programs::generate(0..40).libraries(maven::junit4()).compile();
    let report = record(&project, |jvm| jvm.junit4(&[random_programs::TESTS]));
    assert!(assert_tracer_agrees(&project, random_programs::TESTS, &report) > 1000);
}

/// Returns the number of calls compared.
fn assert_tracer_agrees(project: &Project, test_class: &str, report: &serde_json::Value) -> usize {
    let recorded = direct_calls(report);
    let traced = oracle::direct_calls(project, test_class);
    assert_eq!(recorded.len(), traced.len());
    for (test, calls) in &traced {
        assert_eq!(&recorded[test], calls, "{test}");
    }
    traced.values().map(|calls| calls.len()).sum()
}

#[test]
fn members_serial_forms_stack_traces_and_messages_are_unchanged() {
    let project = fixture("unseen").compile();
    let plain = project.jvm().main("tests.Look", &[]).run().success();
    let Recorded { outcome: recorded, report } =
        record_any(&project, |jvm| jvm.after(CHECK_JNI).main("tests.Look", &[]));
    assert!(plain.stdout.contains("serialVersionUID"), "{plain}");
    assert_eq!((&recorded.stdout, &recorded.stderr), (&plain.stdout, &plain.stderr));
    assert_eq!(crate::support::method(&report, "app.Account", "fail")["called_directly"], true);
}

#[test]
fn jni_calls_are_clean_and_never_ask_the_context_class_loader() {
    let project = fixture("bank").fixture("tests/fixtures/context-loader").libraries(maven::junit4()).compile();
    let Recorded { outcome, report } = record_any(&project, |jvm| jvm.after(CHECK_JNI).main("tests.Main", &[]));
    let outcome = outcome.success();
    assert_eq!(outcome.stdout, "");
    assert_eq!(outcome.stderr, "");
    assert!(direct_calls(&report)["reflects"].contains("app.Bank.fee(I)I"), "{report}");
}
