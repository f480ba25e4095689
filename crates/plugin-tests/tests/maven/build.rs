//! A copy of an example, and what Maven does with it.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Once;

use firsthand_testkit::{Outcome, files, maven, plugin, run};
use serde_json::Value;
use tempfile::TempDir;

/// How many tests the example has.
pub const TESTS: u64 = 11;

pub struct Build {
    _scratch: TempDir,
    root: PathBuf,
}

impl Build {
    pub fn shop() -> Build {
        Build::shop_in("shop")
    }

    pub fn shop_in(folder: &str) -> Build {
        Build::of("shop", folder)
    }

    pub fn of(example: &str, folder: &str) -> Build {
        static INSTALL: Once = Once::new();
        INSTALL.call_once(plugin::install_for_tests);
        let scratch = files::scratch();
        let root = scratch.path().join(folder);
        plugin::copy_project(&files::workspace().join("examples").join(example), &root);
        Build { _scratch: scratch, root }
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }

    /// Replaces text that must be there.
    pub fn edit(&self, file: &str, old: &str, new: &str) -> &Build {
        let text = files::read(&self.path(file));
        assert!(text.contains(old), "{file} has no {old}");
        files::write(&self.path(file), text.replacen(old, new, 1));
        self
    }

    pub fn remove(&self, file: &str) -> &Build {
        fs::remove_file(self.path(file)).unwrap();
        self
    }

    pub fn configure_surefire(&self, configuration: &str) -> &Build {
        let surefire = "<artifactId>maven-surefire-plugin</artifactId>";
        self.edit("pom.xml", surefire, &format!("{surefire}<configuration>{configuration}</configuration>"))
    }

    pub fn configure(&self, configuration: &str) -> &Build {
        let ours = "<artifactId>firsthand-maven-plugin</artifactId>";
        self.edit("pom.xml", ours, &format!("{ours}<configuration>{configuration}</configuration>"))
    }

    pub fn bind_failsafe(&self) -> &Build {
        let failsafe = "<plugin><artifactId>maven-failsafe-plugin</artifactId><version>3.5.4</version><executions>\
                        <execution><goals><goal>integration-test</goal></goals></execution></executions></plugin>";
        self.edit("pom.xml", "</plugins>", &format!("{failsafe}</plugins>"))
    }

    /// Adds a test class `shop.NAME` whose one test has this body.
    pub fn add_test(&self, name: &str, body: &str) -> &Build {
        let source = format!(
            "package shop;\nimport static org.junit.jupiter.api.Assertions.*;\n\
             class {name} {{ @org.junit.jupiter.api.Test void holds() {{ {body} }} }}"
        );
        files::write(&self.path(&format!("src/test/java/shop/{name}.java")), source);
        self
    }

    pub fn mvn(&self, arguments: &[&str]) -> Outcome {
        self.mvn_with(arguments, |mvn| mvn)
    }

    pub fn mvn_with(&self, arguments: &[&str], adapt: impl Fn(&mut Command) -> &mut Command) -> Outcome {
        let attempt = |mode: &str| {
            let mut mvn = maven::command();
            mvn.current_dir(&self.root).arg(mode).args(arguments).env_remove("FIRSTHAND_SKIP").env("LC_ALL", "C.UTF-8");
            run(adapt(&mut mvn))
        };
        // Maven 3.8 does not guard its repository against a second process, so only offline builds may overlap.
        let offline = attempt("--offline");
        if offline.code == Some(0) || !offline.stdout.contains("offline") {
            return offline;
        }
        let _lock = files::lock("maven");
        attempt("--no-transfer-progress")
    }

    pub fn report(&self) -> Value {
        files::read_json(&self.path("target/firsthand/report.json"))
    }

    pub fn has_report(&self) -> bool {
        self.path("target/firsthand/report.json").exists()
    }

    /// What `firsthand prepare` was told about a run.
    pub fn description(&self, run: &str) -> Value {
        files::read_json(&self.path(&format!("target/firsthand/runs/{run}/project.json")))
    }
}

/// The entry of `list` (`methods` or `siblings`) for `shop.Class.name(descriptor)`, written without `shop.`.
pub fn entry<'a>(report: &'a Value, list: &str, method: &str) -> Option<&'a Value> {
    let name = |entry: &Value| {
        let [class, name, descriptor] = ["class", "name", "descriptor"].map(|key| entry[key].as_str().unwrap());
        format!("{class}.{name}{descriptor}")
    };
    report[list].as_array().unwrap().iter().find(|entry| name(entry) == format!("shop.{method}"))
}

/// Asserts that the build's output has exactly one line from us, and that it contains `text`.
#[track_caller]
pub fn assert_one_line(outcome: &Outcome, level: &str, text: &str) {
    let ours: Vec<_> = outcome.stdout.lines().filter(|line| line.contains("] Firsthand")).collect();
    let expected = |line: &str| line.starts_with(&format!("[{level}]")) && line.contains(text);
    assert!(matches!(ours[..], [line] if expected(line)), "{outcome}");
}

/// Asserts that the build failed as a goal does, with all of these in its errors.
#[track_caller]
pub fn assert_failed(outcome: &Outcome, parts: &[&str]) {
    let said = |part: &&str| outcome.stdout.lines().any(|line| line.starts_with("[ERROR]") && line.contains(part));
    assert!(outcome.code == Some(1) && said(&"Failed to execute goal dev.firsthand:"), "{outcome}");
    assert!(parts.iter().all(said), "{outcome}");
}
