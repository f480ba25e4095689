//! A copy of an example, and what Maven does with it.

use std::path::PathBuf;
use std::process::Command;
use std::sync::Once;
use std::{env, fs};

use firsthand_project::{Launch, RunFolder};
use firsthand_testkit::{Outcome, files, maven, plugin, run};
use serde_json::Value;
use tempfile::TempDir;

/// How many tests the example has.
pub const TESTS: u64 = 11;

pub const MAVEN_3_9: &str = "3.9.11";
pub const MAVEN_4: &str = "4.0.0-rc-5";

pub struct Build {
    _scratch: TempDir,
    root: PathBuf,
    /// The folder that holds `mvn`, unless that on the PATH is used.
    maven: Option<PathBuf>,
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
        let maven = env::var("FIRSTHAND_TEST_MAVEN").ok().map(|version| maven_bin(&version));
        Build { _scratch: scratch, root, maven }
    }

    pub fn library() -> Build {
        Build::of("library", "library")
    }

    pub fn on_maven(self, version: &str) -> Build {
        Build { maven: Some(maven_bin(version)), ..self }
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

    pub fn write(&self, file: &str, text: &str) -> &Build {
        files::write(&self.path(file), text);
        self
    }

    /// Takes our block out of a POM, and returns it.
    pub fn cut_block(&self, file: &str) -> String {
        let pom = files::read(&self.path(file));
        let ours = pom.find("<artifactId>firsthand-maven-plugin").unwrap();
        let block = &pom[pom[..ours].rfind("<plugin>").unwrap()..pom.rfind("</plugins>").unwrap()];
        self.edit(file, block, "");
        block.to_owned()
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
            run(adapt(self.with_maven(&mut mvn)))
        };
        // Maven 3.8 does not guard its repository against a second process, so only offline builds may overlap.
        let offline = attempt("--offline");
        if offline.code == Some(0) || !offline.stdout.contains("offline") {
            return offline;
        }
        let _lock = files::lock("maven");
        attempt("--no-transfer-progress")
    }

    /// Puts this build's Maven first on the PATH.
    pub fn with_maven<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        let path = env::var_os("PATH").unwrap_or_default();
        command.env("PATH", env::join_paths(self.maven.iter().cloned().chain(env::split_paths(&path))).unwrap())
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

    /// The part of that which lies in the state folder.
    pub fn launch(&self, run: &str) -> Launch {
        let project = RunFolder::at(&self.path(&format!("target/firsthand/runs/{run}"))).project(None).unwrap();
        project.require_launch().unwrap();
        project.launch
    }
}

/// Downloads that release of Maven, through the one on the PATH.
fn maven_bin(version: &str) -> PathBuf {
    let folder = files::cached("mavens", version, |folder| {
        let _lock = files::lock("maven");
        let mut mvn = maven::command();
        mvn.current_dir(folder).args(["--quiet", "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:unpack"]);
        mvn.arg(format!("-Dartifact=org.apache.maven:apache-maven:{version}:tar.gz:bin"));
        run(mvn.arg(format!("-DoutputDirectory={}", folder.display()))).success();
    });
    folder.join(format!("apache-maven-{version}/bin"))
}

/// A goal as it is typed where no POM names the plugin.
pub fn goal(name: &str) -> String {
    format!("dev.firsthand:firsthand-maven-plugin:{}:{name}", plugin::TEST_VERSION)
}

/// How far tests reach the one method of this name.
#[track_caller]
pub fn reach<'r>(report: &'r Value, name: &str) -> &'r str {
    let found: Vec<_> = report["methods"].as_array().unwrap().iter().filter(|method| method["name"] == name).collect();
    assert_eq!(found.len(), 1, "{name} in {}", report["methods"]);
    found[0]["reach"].as_str().unwrap()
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
