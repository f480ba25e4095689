//! Running a scratch project's tests, and reading what Firsthand recorded.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::{Jdk, Outcome, Project, agent, class_path, cli, files, run};

/// One data folder of a project, after `firsthand prepare`.
#[derive(Debug)]
pub struct Recording<'a> {
    project: &'a Project,
    data: PathBuf,
    option: String,
}

impl<'a> Recording<'a> {
    pub(crate) fn prepare<S: AsRef<OsStr>>(project: &'a Project, arguments: impl IntoIterator<Item = S>) -> Self {
        // `prepare` looks for the agent beside itself.
        agent();
        let parent = project.root().join("target");
        let folder = tempfile::Builder::new().prefix("firsthand-").tempdir_in(&parent);
        let data = files::checked(folder, "create a folder in", &parent).keep();
        let mut prepare = Command::new(cli());
        prepare.current_dir(project.root()).arg("prepare").arg("--data").arg(&data);
        prepare.arg("--classes").arg(project.classes()).arg("--test-classes").arg(project.test_classes());
        prepare.arg("--sources").arg(project.sources()).arg("--test-sources").arg(project.test_sources());
        prepare.arg("--classpath").arg(class_path(project.class_path())).arg("--root").arg(project.root());
        if project.jdk().home() != crate::Jdk::system().home() {
            prepare.arg("--java").arg(project.jdk().tool("java"));
        }
        let option = run(prepare.args(arguments)).success().stdout.trim_end().to_owned();
        Recording { project, data, option }
    }

    pub fn data(&self) -> &Path {
        &self.data
    }

    /// The JVM option that records.
    pub fn option(&self) -> &str {
        &self.option
    }

    /// A JVM that records into this folder.
    pub fn jvm(&self) -> Jvm {
        Jvm::new(self.project, Some(&self.option))
    }

    /// `firsthand SUBCOMMAND --data …` in the project's root, to add arguments to and [`run`].
    pub fn firsthand(&self, subcommand: &str) -> Command {
        let mut command = Command::new(cli());
        command.current_dir(self.project.root()).arg(subcommand).arg("--data").arg(&self.data);
        command
    }

    /// What `firsthand report --json` writes.
    pub fn report(&self) -> Value {
        self.report_with::<&str>([])
    }

    /// Like [`Recording::report`], with more arguments.
    pub fn report_with<S: AsRef<OsStr>>(&self, arguments: impl IntoIterator<Item = S>) -> Value {
        let scratch = files::scratch();
        let json = scratch.path().join("report.json");
        run(self.firsthand("report").arg("--json").arg(&json).args(arguments)).success();
        files::read_json(&json)
    }
}

/// The command line of a test JVM. Choose what it runs with [`Jvm::main`], [`Jvm::junit4`] or [`Jvm::junit5`].
#[derive(Debug, Clone)]
#[must_use]
pub struct Jvm {
    jdk: Jdk,
    folder: PathBuf,
    options: Vec<OsString>,
    class_path: Vec<PathBuf>,
    program: Vec<String>,
}

impl Jvm {
    pub(crate) fn new(project: &Project, recording: Option<&str>) -> Jvm {
        Jvm {
            jdk: project.jdk().clone(),
            folder: project.root().to_owned(),
            options: recording.into_iter().map(OsString::from).collect(),
            class_path: project.class_path(),
            program: Vec::new(),
        }
    }

    /// Runs on another JDK than the project was compiled with.
    pub fn jdk(self, jdk: Jdk) -> Jvm {
        Jvm { jdk, ..self }
    }

    /// Puts JVM options before ours.
    pub fn before(mut self, options: impl IntoIterator<Item = impl Into<OsString>>) -> Jvm {
        self.options.splice(0..0, options.into_iter().map(Into::into));
        self
    }

    /// Puts JVM options after ours.
    pub fn after(mut self, options: impl IntoIterator<Item = impl Into<OsString>>) -> Jvm {
        self.options.extend(options.into_iter().map(Into::into));
        self
    }

    /// Replaces the class path, for modules and class loaders of the test's own.
    pub fn class_path(self, class_path: Vec<PathBuf>) -> Jvm {
        Jvm { class_path, ..self }
    }

    /// Runs a main class.
    pub fn main(self, class: &str, arguments: &[&str]) -> Jvm {
        Jvm { program: [&[class], arguments].concat().into_iter().map(String::from).collect(), ..self }
    }

    /// Runs JUnit 3 or 4 test classes; needs [`crate::maven::junit4`].
    pub fn junit4(self, classes: &[&str]) -> Jvm {
        self.main("org.junit.runner.JUnitCore", classes)
    }

    /// Runs test classes on the JUnit Platform; needs [`crate::maven::junit5`] or another console launcher.
    pub fn junit5(self, classes: &[&str]) -> Jvm {
        let mut arguments = vec!["execute", "--disable-banner", "--disable-ansi-colors", "--fail-if-no-tests"];
        arguments.extend(classes.iter().flat_map(|class| ["--select-class", class]));
        self.main("org.junit.platform.console.ConsoleLauncher", &arguments)
    }

    /// The command, for a test that must set its environment or kill it.
    pub fn command(&self) -> Command {
        let mut java = self.jdk.java();
        java.current_dir(&self.folder).args(&self.options);
        java.arg("-cp").arg(class_path(&self.class_path)).args(&self.program);
        java
    }

    /// Runs to the end, whatever the exit code; see [`Outcome::success`].
    pub fn run(&self) -> Outcome {
        run(&mut self.command())
    }
}
