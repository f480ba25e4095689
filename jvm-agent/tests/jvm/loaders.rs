//! Modules and class loaders.

use firsthand_testkit::{Project, class_path, maven};

use crate::support::{assert_as_commented, fixture, java_at_least, method, record};

#[test]
fn one_class_in_isolated_loaders_which_can_still_be_collected() {
    let project = fixture("bank").fixture("tests/fixtures/loaders").libraries(maven::junit4()).compile();
    assert_as_commented(&project, &record(&project, |jvm| jvm.junit4(&["tests.LoadersTest"])));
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
