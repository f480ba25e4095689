//! Modules and class loaders.

use firsthand_testkit::{Project, class_path, maven};

use crate::support::{assert_as_commented, fixture, java_at_least, method, record};

#[test]
fn one_class_in_isolated_loaders_which_can_still_be_collected() {
    let project = fixture("bank").fixture("tests/fixtures/loaders").libraries(maven::junit4()).compile();
    assert_as_commented(&project, &record(&project, |jvm| jvm.junit4(&["tests.LoadersTest"])));
}

#[test]
fn a_test_class_that_differs_from_the_first_file_of_its_name_still_runs() {
    let source = |body| {
        format!(
            "public class T {{ Object o = this; public static void main(String[] a) {{ new T().go(); }} void go() {{ {body} }} }}"
        )
    };
    let build = |body| fixture("bank").test("T.java", &source(body)).compile();
    let stale = build("");
    let loaded = build("Runnable r = () -> new app.Bank().fee(o.hashCode()); r.run();");
    let report = record(&stale, |jvm| jvm.class_path(loaded.class_path()).main("T", &[]));
    assert_eq!(method(&report, "app.Bank", "fee")["called_directly"], true);
}

#[test]
fn a_named_module_needs_no_flag() {
    let main = "package app; public class Main { public static void main(String[] a) { System.out.println(Main.class.getClassLoader()); } }";
    let mut project = Project::builder().main("app/Main.java", main);
    // Java 8 has no modules; its boot class path is as closed to the class path.
    if java_at_least(9) {
        project = project.main("module-info.java", "module app {}");
    }
    let project = project.compile();
    let classes = class_path([project.classes()]).into_string().unwrap();
    let option = format!("{}{classes}", if java_at_least(9) { "--module-path=" } else { "-Xbootclasspath/a:" });
    let report = record(&project, |jvm| {
        let jvm = jvm.after([&option]).class_path(vec![project.test_classes()]);
        jvm.main(if java_at_least(9) { "--module=app/app.Main" } else { "app.Main" }, &[])
    });
    assert_eq!(method(&report, "app.Main", "main")["lines"]["missed"], 0);
}
