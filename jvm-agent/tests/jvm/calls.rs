//! Direct calls, by the definition; and that tests see nothing of the recording.

use std::sync::LazyLock;

use firsthand_testkit::{Project, maven};

use crate::support::{assert_as_commented, direct_calls, fixture, record, record_any};
use crate::{oracle, random_programs};

pub const TESTS: &str = "tests.CallsTest";
pub static CALLS: LazyLock<Project> = LazyLock::new(|| fixture("calls").libraries(maven::junit4()).compile());

#[test]
fn each_case_of_the_definition_holds_and_the_tracer_agrees() {
    let report = record(&CALLS, |jvm| jvm.junit4(&[TESTS]));
    assert_as_commented(&CALLS, &report);
    assert_eq!(direct_calls(&report), oracle::direct_calls(&CALLS, TESTS));
}

#[test]
fn the_tracer_agrees_on_random_programs() {
    let project = random_programs::generate(0..40).libraries(maven::junit4()).compile();
    let recorded = direct_calls(&record(&project, |jvm| jvm.junit4(&[random_programs::TESTS])));
    let traced = oracle::direct_calls(&project, random_programs::TESTS);
    assert_eq!(recorded.len(), traced.len());
    assert!(traced.values().map(|calls| calls.len()).sum::<usize>() > 1000);
    for (test, calls) in traced {
        assert_eq!(recorded[&test], calls, "{test}");
    }
}

#[test]
fn members_serial_forms_stack_traces_and_messages_are_unchanged() {
    let project = fixture("unseen").compile();
    let plain = project.jvm().main("tests.Look", &[]).run().success();
    let (recorded, report) = record_any(&project, |jvm| jvm.after(["-Xcheck:jni"]).main("tests.Look", &[]));
    assert!(plain.stdout.contains("serialVersionUID"), "{plain}");
    assert_eq!((&recorded.stdout, &recorded.stderr), (&plain.stdout, &plain.stderr));
    assert_eq!(crate::support::method(&report, "app.Account", "fail")["called_directly"], true);
}
