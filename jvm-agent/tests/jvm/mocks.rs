//! Mocks, spies, proxies and weavers.

use std::sync::LazyLock;

use firsthand_testkit::{Project, maven};

use crate::support::{assert_as_commented, fixture, java_at_least, method, record};

pub static MOCKITO: LazyLock<Project> = LazyLock::new(|| {
    let mockito =
        if java_at_least(11) { "org.mockito:mockito-core:5.20.0" } else { "org.mockito:mockito-inline:4.11.0" };
    with_bank("mockito", &[mockito])
});

fn with_bank(name: &str, libraries: &[&str]) -> Project {
    let libraries = maven::resolve(&[libraries, &["junit:junit:4.13.2"]].concat());
    fixture("bank").fixture(format!("tests/fixtures/{name}")).libraries(libraries).compile()
}

fn agent_in(project: &Project, jar: &str) -> String {
    let path =
        project.class_path().into_iter().find(|path| path.file_name().unwrap().to_str().unwrap().starts_with(jar));
    format!("-javaagent:{}", path.unwrap().display())
}

#[test]
fn mockito_runs_real_methods_directly_and_covers_no_stub() {
    let attaching = record(&MOCKITO, |jvm| jvm.junit4(&["tests.MockitoTest"]));
    let as_first_agent =
        record(&MOCKITO, |jvm| jvm.before([agent_in(&MOCKITO, "byte-buddy-agent")]).junit4(&["tests.MockitoTest"]));
    for report in [attaching, as_first_agent] {
        assert_as_commented(&MOCKITO, &report);
        assert_eq!(method(&report, "app.Bank", "neverReal")["reach"], "missed");
        assert_eq!(method(&report, "app.Bank", "transfer")["branches"]["direct"], 1);
    }
}

#[test]
fn mockito_and_jacoco_together() {
    crate::jacoco::assert_neither_is_disturbed(&MOCKITO, |jvm| jvm.junit4(&["tests.MockitoTest"]));
}

#[test]
fn spring_proxies_pass_calls_on() {
    let version = if java_at_least(17) { "6.2.11" } else { "5.3.39" };
    let project = with_bank("spring", &[&format!("org.springframework:spring-aop:{version}")]);
    assert_as_commented(&project, &record(&project, |jvm| jvm.junit4(&["tests.ProxyTest"])));
}

#[test]
fn woven_classes_are_recorded_by_line() {
    // The last weaver for Java 8 cannot read the dynamic constant that JaCoCo puts into classes of Java 11.
    let version = match firsthand_testkit::Jdk::current().feature() {
        8 => "1.9.7",
        ..17 => "1.9.20.1",
        _ => "1.9.25",
    };
    let project = with_bank("aspectj", &[&format!("org.aspectj:aspectjweaver:{version}")]);
    let weaver = [agent_in(&project, "aspectjweaver")];
    let exec = [firsthand_testkit::jacoco::agent_option(&project.root().join("jacoco.exec")) + ",includes=app.*"];
    for options in [&weaver[..], &[exec, weaver.clone()].concat()] {
        let report = record(&project, |jvm| jvm.after(options).junit4(&["tests.WovenTest"]));
        assert_as_commented(&project, &report);
        let lines = |name| method(&report, "app.Bank", name)["lines"].clone();
        assert_eq!((&lines("transfer")["direct"], &lines("transfer")["missed"]), (&2.into(), &1.into()));
        assert_eq!(lines("fee")["indirect"], 1);
    }
}
