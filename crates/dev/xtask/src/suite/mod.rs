//! Test suites to check and measure against, and how to run one in a single JVM.

mod debian;
pub mod generated;
pub mod json;
pub mod maven_project;
pub mod real;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use firsthand_testkit::{Jdk, Profile, class_path, compile, files, jacoco, maven, run};
use serde_json::Value;

/// A compiled project in Maven's layout.
#[derive(Debug, Clone)]
pub struct Suite {
    pub name: String,
    pub root: PathBuf,
    /// The package that all of its classes lie in or below.
    pub package: &'static str,
    framework: Framework,
    libraries: Vec<PathBuf>,
    encoding: &'static str,
    pub jvm_options: Vec<String>,
    test_class_names: Vec<String>,
}

#[derive(Debug, Clone, Copy, Hash)]
enum Framework {
    JUnit4 { threads: u8 },
    Jupiter,
}

impl Framework {
    /// The class in `java/` that runs its tests.
    fn launcher(self) -> &'static str {
        match self {
            Framework::JUnit4 { .. } => "JUnit4Launcher",
            Framework::Jupiter => "PlatformLauncher",
        }
    }

    fn threads(self) -> u8 {
        match self {
            Framework::JUnit4 { threads } => threads,
            Framework::Jupiter => 1,
        }
    }

    fn jars(self) -> Vec<PathBuf> {
        match self {
            Framework::JUnit4 { .. } => maven::junit4(),
            Framework::Jupiter => maven::resolve(&[
                "org.junit.jupiter:junit-jupiter:5.13.4",
                "org.junit.platform:junit-platform-launcher:1.13.4",
            ]),
        }
    }
}

impl Suite {
    pub fn classes(&self) -> PathBuf {
        self.root.join("target/classes")
    }

    pub fn sources(&self) -> PathBuf {
        self.root.join("src/main/java")
    }

    pub fn test_classes(&self) -> PathBuf {
        self.root.join("target/test-classes")
    }

    pub fn class_path(&self) -> Vec<PathBuf> {
        [&[self.test_classes(), self.classes()], &self.libraries[..]].concat()
    }

    /// Those that the launcher is given.
    pub fn test_class_names(&self) -> &[String] {
        &self.test_class_names
    }

    /// The same suite in a folder where it may be changed.
    pub fn copied_to(&self, root: &Path) -> Suite {
        files::copy_tree(&self.root, root, |_| true);
        Suite { root: root.to_owned(), ..self.clone() }
    }

    /// The same suite with fewer test classes.
    pub fn only(&self, wanted: impl Fn(&str) -> bool) -> Suite {
        self.with_tests(self.test_class_names.iter().filter(|class| wanted(class)).cloned().collect())
    }

    /// The same project, running these test classes.
    pub fn with_tests(&self, test_class_names: Vec<String>) -> Suite {
        Suite { test_class_names, ..self.clone() }
    }

    /// The same suite with a limit on the heap, such as `2g`, if there is one.
    pub fn with_heap(mut self, size: Option<&str>) -> Suite {
        if let Some(size) = size {
            self.jvm_options.push(format!("-Xmx{size}"));
        }
        self
    }

    /// Runs the tests under Firsthand's agent, with the data in `folder`, and returns the JSON report.
    pub fn record(&self, folder: &Path) -> Value {
        eprintln!("{}: running the tests", self.name);
        run(&mut self.jvm(&[self.firsthand_option(folder)], folder)).success();
        run(&mut self.firsthand_report(folder)).success();
        files::read_json(&folder.join("report.json"))
    }

    /// Compiles these new test classes from the test sources, and runs them from now on.
    pub fn add_tests(&mut self, classes: Vec<String>) {
        let source = |class: &String| self.root.join("src/test/java").join(class.replace('.', "/") + ".java");
        let sources: Vec<_> = classes.iter().map(source).collect();
        compile_for_java_8(&sources, &self.class_path(), &self.test_classes(), self.encoding);
        self.test_class_names.extend(classes);
    }

    /// The JVM that runs all tests and leaves their outcomes in `folder`; see [`outcomes`].
    pub fn jvm(&self, options: &[String], folder: &Path) -> Command {
        self.jvm_with(&[], options, folder)
    }

    /// The same, with class folders that come before the project's.
    pub fn jvm_with(&self, ahead: &[PathBuf], options: &[String], folder: &Path) -> Command {
        let listing = folder.join("test-classes.txt");
        files::write(&listing, self.test_class_names.join("\n"));
        let mut java = Jdk::current().java();
        java.current_dir(&self.root).args(&self.jvm_options).args(options);
        java.arg("-cp").arg(class_path([ahead, &self.class_path(), &[helpers()]].concat()));
        java.arg(self.framework.launcher()).arg(listing).arg(folder.join(OUTCOMES));
        java.arg(self.framework.threads().to_string());
        java
    }

    /// Prepares the data folder in `folder`, and returns the JVM option that records into it.
    pub fn firsthand_option(&self, folder: &Path) -> String {
        let mut prepare = firsthand("prepare", &data(folder));
        prepare.arg("--root").arg(&self.root);
        prepare.arg("--classes").arg(self.classes()).arg("--test-classes").arg(self.test_classes());
        prepare.arg("--sources").arg(self.sources());
        prepare.arg("--test-sources").arg(self.root.join("src/test/java"));
        prepare.arg("--classpath").arg(class_path(self.class_path()));
        prepare.args(["--release", "8", "--encoding", self.encoding]);
        prepare.args(self.jvm_options.iter().map(|option| format!("--jvm-option={option}")));
        run(prepare.current_dir(&self.root)).success().stdout.trim_end().to_owned()
    }

    /// The command that reports on the data in `folder` and writes `report.json` there.
    pub fn firsthand_report(&self, folder: &Path) -> Command {
        let mut report = firsthand("report", &data(folder));
        report.current_dir(&self.root).arg("--json").arg(folder.join("report.json"));
        report
    }

    /// The command that writes the HTML report of the data in `folder` into `site`.
    pub fn firsthand_html(&self, folder: &Path, site: &Path) -> Command {
        let mut report = firsthand("report", &data(folder));
        report.current_dir(&self.root).arg("--html").arg(site);
        report
    }

    /// The JVM option that has JaCoCo record the project's packages into `jacoco.exec` in `folder`.
    pub fn jacoco_option(&self, folder: &Path) -> String {
        format!("{},includes={}.*", jacoco::agent_option(&folder.join("jacoco.exec")), self.package)
    }

    /// The command that turns that file into `jacoco.xml`.
    pub fn jacoco_report(&self, folder: &Path) -> Command {
        jacoco::xml_report(&folder.join("jacoco.exec"), &self.classes(), &folder.join("jacoco.xml"))
    }

    /// A new empty folder under `target` for one kind of run, which stays there to be looked at.
    pub fn run_folder(&self, task: &str, kind: &str) -> PathBuf {
        let folder = files::target().join(task).join(&self.name).join(kind);
        files::remove_folder(&folder);
        files::create_folder(&folder);
        folder
    }
}

/// A command of the release build, on a data folder.
pub fn firsthand(command: &str, data: &Path) -> Command {
    let mut firsthand = Command::new(Profile::release().cli());
    firsthand.arg(command).arg("--data").arg(data);
    firsthand
}

/// A command that has succeeded.
pub struct Finished {
    pub json: Value,
    pub seconds: u64,
}

/// Runs a command on the data in `folder`, and shows its summary.
pub fn run_command(command: &str, folder: &Path, arguments: &[&str]) -> Finished {
    let start = Instant::now();
    let json = folder.join(format!("{command}.json"));
    let outcome = run(firsthand(command, &data(folder)).arg("--json").arg(&json).args(arguments)).success();
    eprintln!("{}", outcome.stdout);
    Finished { seconds: start.elapsed().as_secs(), json: files::read_json(&json) }
}

const OUTCOMES: &str = "outcomes.txt";

/// One sorted line for each test that ran: its name, a tab and its outcome.
pub fn outcomes(folder: &Path) -> Vec<String> {
    let mut lines: Vec<_> = files::read(&folder.join(OUTCOMES)).lines().map(String::from).collect();
    lines.sort();
    lines
}

/// The tests that fail in the later run only.
pub fn new_failures(before: &Path, after: &Path) -> Vec<String> {
    let earlier = outcomes(before);
    outcomes(after)
        .into_iter()
        .filter(|line| line.ends_with("\tFAILED") && earlier.binary_search(line).is_err())
        .collect()
}

/// Firsthand's data folder within a run's folder.
pub fn data(folder: &Path) -> PathBuf {
    folder.join("data")
}

/// The class folder of the launchers and tools in `java/`.
pub fn helpers() -> PathBuf {
    let sources = files::with_extension(&Path::new(env!("CARGO_MANIFEST_DIR")).join("java"), "java");
    let version = files::fingerprint(sources.iter().map(|source| files::read(source)).collect::<Vec<_>>());
    files::cached("launchers", &version, |output| {
        let libraries = [maven::junit4(), Framework::Jupiter.jars()].concat();
        compile::java(
            &Jdk::system(),
            &sources,
            &libraries,
            output,
            &["--release", "8", "-Xlint:all,-options,-classfile", "-Werror"],
        );
    })
}

/// Compiles `sources` as the suites' own builds do, for Java 8.
fn compile_for_java_8(sources: &[PathBuf], libraries: &[PathBuf], output: &Path, encoding: &str) {
    let options = ["--release", "8", "-proc:none", "-nowarn", "-encoding", encoding];
    compile::java(&Jdk::system(), sources, libraries, output, &options);
}

/// The binary names of the classes in the `*.java` files below `src/test/java`.
fn test_source_names(root: &Path) -> Vec<String> {
    let sources = root.join("src/test/java");
    let name = |file: &Path| {
        let relative = file.strip_prefix(&sources).expect("found below it").with_extension("");
        relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join(".")
    };
    files::with_extension(&sources, "java").iter().map(|file| name(file)).collect()
}
