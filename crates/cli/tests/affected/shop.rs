//! A copy of the sample project, whose edits take effect without a compiler.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use firsthand_testkit::edits::{self, EDITS, Edit, Layout, Place};
use firsthand_testkit::{Jdk, Outcome, Project, agent, class_path, cli, compile, files, maven, run};
use serde_json::{Value, json};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

pub const DATA: &str = "target/firsthand";

static ORIGINAL: LazyLock<Project> = LazyLock::new(|| compiled(&[]));
static EDITED: LazyLock<Project> = LazyLock::new(|| compiled(EDITS));
static RECORDED: LazyLock<Shop> = LazyLock::new(|| {
    let shop = Shop::unrecorded();
    shop.test(&shop.prepare(&[]), &edits::test_classes()).success();
    shop
});

fn compiled(edits: &[Edit]) -> Project {
    let folder = files::scratch();
    let root = folder.path();
    let layout =
        Layout { main: root.join("main"), test: root.join("test"), resources: root.join("main"), root: root.into() };
    layout.write_project();
    edits.iter().for_each(|edit| edit.apply(&layout));
    let project = Project::builder().fixture(root).libraries(maven::junit5()).compile();
    files::copy_tree(&root.join("data"), &project.root().join("data"), |_| true);
    project
}

#[derive(Debug)]
pub struct Shop {
    folder: TempDir,
    pub libraries: Vec<PathBuf>,
}

impl Shop {
    pub fn unrecorded() -> Self {
        Self::copy_of(ORIGINAL.root())
    }

    /// After a run of all its tests.
    pub fn recorded() -> Self {
        Self::copy_of(RECORDED.root())
    }

    pub fn copy_of(root: &Path) -> Self {
        let folder = files::scratch();
        files::copy_tree(root, folder.path(), |_| true);
        Self { folder, libraries: maven::junit5() }
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn edit(&self, name: &str) {
        self.set(edits::named(name), true);
    }

    /// Makes an edit, or takes it back, in the sources and in what is built from them.
    pub fn set(&self, edit: &Edit, is_made: bool) {
        let from = if is_made { EDITED.root() } else { ORIGINAL.root() };
        let folders: &[&str] = match edit.place {
            Place::Main | Place::Resources => &["src/main", "target/classes"],
            Place::Test => &["src/test", "target/test-classes"],
            Place::Root => &[""],
        };
        let is_of_edit = |file: &Path| {
            let mut sources = [edit.file].into_iter().chain(edit.recompiles.iter().copied());
            let path = file.to_string_lossy().replace('\\', "/");
            sources.any(|source| path.split(['.', '$']).next() == source.split('.').next())
        };
        for folder in folders {
            let own = self.root().join(folder);
            for file in files::walk(&own).iter().filter(|file| is_of_edit(file.strip_prefix(&own).unwrap())) {
                fs::remove_file(file).unwrap();
            }
            files::copy_tree(&from.join(folder), &own, is_of_edit);
        }
    }

    /// Adds or replaces test classes of the package `shop`, given by their names and bodies.
    pub fn write_tests(&self, classes: &[[&str; 2]]) {
        let source = |[name, body]: &[&str; 2]| format!("import org.junit.jupiter.api.*; class {name} {{ {body} }}");
        let sources: Vec<String> = classes.iter().map(source).collect();
        let named = classes.iter().zip(&sources).map(|([name, _], source)| [*name, source.as_str()]);
        self.write_test_code(&Vec::from_iter(named));
    }

    /// The same for any classes, given by their names and sources.
    pub fn write_test_code(&self, classes: &[[&str; 2]]) {
        let mut sources = Vec::new();
        for [name, source] in classes {
            let file = self.root().join(format!("src/test/shop/{name}.java"));
            files::write(&file, format!("package shop; {source}"));
            sources.push(file);
        }
        compile::java(&Jdk::current(), &sources, &self.class_path(), &self.root().join("target/test-classes"), &[]);
    }

    pub fn class_path(&self) -> Vec<PathBuf> {
        let own = ["target/test-classes", "target/classes"].map(|folder| self.root().join(folder));
        [&own[..], &self.libraries].concat()
    }

    /// `firsthand COMMAND --data …`.
    pub fn firsthand(&self, command: &str, arguments: &[&str]) -> Outcome {
        run(self.command(command, DATA).args(arguments))
    }

    pub fn command(&self, command: &str, data: &str) -> Command {
        let mut firsthand = Command::new(cli());
        firsthand.current_dir(self.root()).args([command, "--data", data]);
        firsthand
    }

    pub fn prepare(&self, arguments: &[&str]) -> Outcome {
        self.prepare_in(DATA, arguments)
    }

    pub fn prepare_in(&self, data: &str, arguments: &[&str]) -> Outcome {
        let mut prepare = self.command("prepare", data);
        prepare.args(["--classes", "target/classes", "--test-classes", "target/test-classes", "--sources", "src/main"]);
        prepare.arg("--classpath").arg(class_path(self.class_path())).arg("--agent").arg(agent());
        if !arguments.contains(&"--java") {
            prepare.arg("--java").arg(Jdk::current().tool("java"));
        }
        run(prepare.args(arguments)).success()
    }

    /// Runs classes, and methods as `shop.CartTest#adds`, with the option that `prepare` has printed.
    pub fn test(&self, prepared: &Outcome, tests: &[impl AsRef<str>]) -> Outcome {
        self.test_with(prepared, tests, &[])
    }

    pub fn test_with(&self, prepared: &Outcome, tests: &[impl AsRef<str>], launcher_options: &[&str]) -> Outcome {
        let mut java = Jdk::current().java();
        java.current_dir(self.root()).args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", prepared.stdout.trim_end()]);
        java.arg("-cp").arg(class_path(self.class_path()));
        java.args(["org.junit.platform.console.ConsoleLauncher", "execute", "--disable-banner", "-e", "junit-jupiter"]);
        for test in tests.iter().map(AsRef::as_ref) {
            java.args([if test.contains('#') { "--select-method" } else { "--select-class" }, test]);
        }
        run(java.args(launcher_options))
    }

    /// As a build would. Gives the classes that ran.
    pub fn test_affected(&self, arguments: &[&str]) -> Vec<String> {
        let prepared = self.prepare(&[&["--affected"], arguments].concat());
        let due = self.due();
        if !due.is_empty() {
            self.test(&prepared, &due).success();
        }
        due
    }

    pub fn due(&self) -> Vec<String> {
        self.firsthand("affected", &["--names"]).success().stdout.lines().map(str::to_owned).collect()
    }

    /// For each class that is due.
    pub fn reasons(&self) -> BTreeMap<String, String> {
        let document = json_of(&self.firsthand("affected", &["--json", "-"]).success());
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        document["classes"].as_array().unwrap().iter().map(|due| (text(&due["class"]), text(&due["reason"]))).collect()
    }

    pub fn report(&self) -> Value {
        self.report_of(DATA)
    }

    pub fn report_of(&self, data: &str) -> Value {
        json_of(&run(self.command("report", data).args(["--json", "-"])).success())
    }

    /// The message that names the classes which are still due.
    pub fn notice_of_due(&self) -> Option<String> {
        let report = self.report();
        let notice = report["notices"].as_array().unwrap().iter().find(|notice| notice["kind"] == "tests_due");
        assert!(notice.is_none() || report["complete"] == false);
        notice.map(|notice| notice["message"].as_str().unwrap().to_owned())
    }

    pub fn passes_a_gate(&self) -> bool {
        let outcome = self.firsthand("check", &["--min-line-coverage", "1%"]);
        assert!(matches!(outcome.code, Some(0 | 1)), "{outcome}");
        outcome.code == Some(0)
    }

    /// Runs all tests into another data folder, which it gives.
    pub fn test_all_apart(&self) -> &'static str {
        let sources = files::with_extension(&self.root().join("src/test"), "java");
        let names = sources.iter().map(|source| source.file_stem().unwrap().to_string_lossy());
        let classes = names.filter(|name| name.ends_with("Test") && !name.starts_with("Abstract"));
        let classes: Vec<_> = classes.map(|name| format!("shop.{name}")).collect();
        self.test(&self.prepare_in("target/full", &[]), &classes).success();
        "target/full"
    }

    #[track_caller]
    pub fn assert_reports_as_a_full_run(&self, context: &str) {
        assert_same_report(&self.report(), &self.report_of(self.test_all_apart()), context);
    }
}

/// The report of the project as it is before any edit.
pub fn original_report() -> Value {
    RECORDED.report()
}

/// Apart from the order of the tests, and the fixtures that each JVM has.
#[track_caller]
pub fn assert_same_report(actual: &Value, expected: &Value, context: &str) {
    let plain = |report: &Value| {
        let mut report = report.clone();
        let mut tests: Vec<String> = report["tests"]["list"].as_array().unwrap().iter().map(Value::to_string).collect();
        tests.sort();
        report["tests"] = json!({ "count": report["tests"]["count"], "list": tests });
        report
    };
    let actual = plain(actual);
    for (key, expected) in plain(expected).as_object().unwrap() {
        match (actual[key].as_array(), expected.as_array()) {
            (Some(actual), Some(expected)) if actual.len() == expected.len() => {
                actual.iter().zip(expected).for_each(|(one, other)| assert_eq!(one, other, "{key}, {context}"));
            }
            _ => assert_eq!(&actual[key], expected, "{key}, {context}"),
        }
    }
}

pub fn json_of(outcome: &Outcome) -> Value {
    serde_json::from_str(&outcome.stdout).unwrap_or_else(|error| panic!("{error}: {outcome}"))
}

/// Packs the files of a folder, as of this year.
pub fn pack(folder: &Path, jar: &Path, year: u16) {
    files::create_folder(jar.parent().unwrap());
    let mut zip = zip::ZipWriter::new(File::create(jar).unwrap());
    let time = zip::DateTime::from_date_and_time(year, 1, 1, 0, 0, 0).unwrap();
    let mut add = |name: &str, bytes: &[u8]| {
        zip.start_file(name, SimpleFileOptions::default().last_modified_time(time)).unwrap();
        zip.write_all(bytes).unwrap();
    };
    add("META-INF/MANIFEST.MF", b"Manifest-Version: 1.0\n");
    add("META-INF/maven/shop/part/pom.properties", format!("#{year}\nversion=1\n").as_bytes());
    for file in files::walk(folder) {
        add(&file.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/"), &fs::read(&file).unwrap());
    }
    zip.finish().unwrap();
}
