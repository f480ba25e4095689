//! The changes after which either plugin must run just the affected tests.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use firsthand_testkit::edits::{self, EDITS, Layout};
use firsthand_testkit::{Jdk, Outcome, files, run};
use serde_json::Value;

/// The library that [`check_libraries_and_settings`] expects on the tests' class path.
pub const LIBRARY: &str = "lib/extra.jar";
pub const SPRING: [&str; 2] = ["org.springframework:spring-context:6.2.11", "org.springframework:spring-test:6.2.11"];

/// One build of a module's tests.
#[derive(Debug)]
pub struct Tested {
    pub outcome: Outcome,
    /// The top-level classes that the build tool has written results for, sorted.
    pub classes: Vec<String>,
}

impl Tested {
    /// Runs a build, with its folder of XML results emptied first.
    pub fn by(results: &Path, build: impl FnOnce() -> Outcome) -> Tested {
        files::remove_folder(results);
        let outcome = build();
        let class = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            Some(name.strip_prefix("TEST-")?.strip_suffix(".xml")?.split('$').next()?.to_owned())
        };
        let classes: BTreeSet<_> = fs::read_dir(results).into_iter().flatten().flatten().filter_map(class).collect();
        Tested { outcome, classes: classes.into_iter().collect() }
    }

    /// Asserts that the build has passed after running these classes of the package `shop`, and no others.
    #[track_caller]
    pub fn assert_ran(&self, names: &[&str]) -> &Tested {
        let expected: Vec<_> = names.iter().map(|name| format!("shop.{name}")).collect();
        assert!(self.classes == expected && self.outcome.code == Some(0), "{:?} ran: {}", self.classes, self.outcome);
        self
    }

    #[track_caller]
    pub fn assert_says(&self, text: &str) -> &Tested {
        assert!(self.outcome.stdout.contains(text), "no `{text}` in {}", self.outcome);
        self
    }
}

/// What a report says of the code and the tests, whichever of them ran last.
pub fn figures(report: &Value) -> [Value; 5] {
    let parts =
        [&report["complete"], &report["tests"]["count"], &report["totals"], &report["methods"], &report["siblings"]];
    parts.map(Value::clone)
}

/// Makes a module the sample project, and makes all its edits in two builds. `test` is told whether to run only the
/// affected tests.
pub fn check_every_edit(module: &Path, test: impl Fn(bool) -> Tested, report: impl Fn() -> Value) {
    files::remove_folder(&module.join("src"));
    let layout = Layout::standard(module);
    layout.write_project();
    let first = test(true);
    assert_eq!(first.classes, edits::test_classes(), "{}", first.outcome);
    let full = figures(&report());

    let count = first.classes.len();
    test(true).assert_ran(&[]).assert_says(&format!("0 of {count} test classes ran"));
    assert_eq!(figures(&report()), full);

    for batch in EDITS.chunks(EDITS.len().div_ceil(2)) {
        batch.iter().for_each(|edit| edit.apply(&layout));
        let expected: BTreeSet<_> = batch.iter().flat_map(|edit| edit.selects).copied().collect();
        let line = format!("{} of {count} test classes ran; ", expected.len());
        test(true).assert_ran(&Vec::from_iter(expected)).assert_says(&line);
    }
    let carried = figures(&report());
    assert_eq!(test(false).classes.len(), count);
    assert_eq!(carried, figures(&report()));
}

/// Gives a module two classes for Java 8, a test of each, and [`LIBRARY`].
pub fn write_two_tests(module: &Path) {
    files::remove_folder(&module.join("src"));
    for name in ["Card", "Cart"] {
        files::write(
            &module.join(format!("src/main/java/shop/{name}.java")),
            format!("package shop; class {name} {{}}"),
        );
        write_test(module, &format!("{name}Test"), &format!("new {name}();"));
    }
    put_library(module, "old");
}

/// After [`write_two_tests`]. Each of `settings` changes how the build starts its tests.
pub fn check_libraries_and_settings(module: &Path, test: impl Fn() -> Tested, settings: &[&dyn Fn()]) {
    let both = ["CardTest", "CartTest"];
    test().assert_ran(&both);
    put_library(module, "new");
    test().assert_ran(&both).assert_says("extra.jar");
    for change in settings {
        change();
        test().assert_ran(&both);
    }

    write_test(module, "RedTest", "throw new AssertionError();");
    let java = r#"System.getProperty("java.home") + "/bin/java""#;
    write_test(module, "ShellTest", &format!(r#"new ProcessBuilder({java}, "-version").start().waitFor();"#));
    for _ in 0..2 {
        let failed = test();
        assert_eq!(failed.classes, ["shop.RedTest", "shop.ShellTest"], "{}", failed.outcome);
        assert_eq!(failed.outcome.code, Some(1));
    }
    write_test(module, "RedTest", "");
    test().assert_ran(&["RedTest", "ShellTest"]).assert_says("1 cannot be judged");
}

/// After [`write_two_tests`], with [`SPRING`] on the class path.
pub fn check_spring_component(module: &Path, test: impl Fn() -> Tested) {
    let component = |name: &str| {
        let source = format!("package shop.beans; @org.springframework.stereotype.Component public class {name} {{}}");
        files::write(&module.join(format!("src/main/java/shop/beans/{name}.java")), source);
    };
    component("Till");
    let source = r#"package shop;
        @org.springframework.test.context.junit.jupiter.SpringJUnitConfig
        class ContextTest {
          @org.springframework.context.annotation.Configuration
          @org.springframework.context.annotation.ComponentScan("shop.beans")
          static class Beans {}
          @org.junit.jupiter.api.Test void starts() {}
        }"#;
    files::write(&module.join("src/test/java/shop/ContextTest.java"), source);
    test().assert_ran(&["CardTest", "CartTest", "ContextTest"]);
    component("Scale");
    test().assert_ran(&["ContextTest"]);
}

/// Changes a method of the shop that only `GiftCardTest` enters.
pub fn change_gift_card(module: &Path) {
    let file = module.join("src/main/java/shop/GiftCard.java");
    files::write(&file, files::read(&file).replace("balance -= amount", "balance += -amount"));
}

fn write_test(module: &Path, name: &str, body: &str) {
    let source = format!(
        "package shop; class {name} {{ @org.junit.jupiter.api.Test void holds() throws Exception {{ {body} }} }}"
    );
    files::write(&module.join(format!("src/test/java/shop/{name}.java")), source);
}

fn put_library(module: &Path, content: &str) {
    files::write(&module.join("lib/extra.txt"), content);
    run(Command::new(Jdk::system().tool("jar")).current_dir(module).args(["cf", LIBRARY, "lib/extra.txt"])).success();
}
