//! A build of several modules.

use firsthand_testkit::{Project, files, maven, run};

#[test]
fn a_module_without_a_framework_is_named_although_a_later_one_fails() {
    let module = |class: &str| {
        let source = format!("public class {class} {{ public int abs(int n) {{ return n < 0 ? -n : n; }} }}");
        Project::builder().main(&format!("{class}.java"), &source)
    };
    let without_framework = module("First").compile();
    let broken = module("Second").libraries(maven::junit4()).compile();
    let first = without_framework.prepare();
    let second = broken.prepare();
    std::fs::remove_dir(broken.test_classes()).unwrap();
    files::write(&broken.test_classes(), "neither a folder nor a jar");
    let outcome = run(first.firsthand("generate").arg("--data").arg(second.data()).args(["--class", "*"]));
    assert!(outcome.code == Some(2) && outcome.stderr.contains("test-classes"), "{outcome}");
    assert!(outcome.stderr.contains("warning: no tests for the module of First"), "{outcome}");
}
