//! Running a scratch project's tests, and reading what Firsthand recorded.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::{Jvm, Project, agent, class_path, cli, files, run};

/// One data folder of a project, after `firsthand prepare`.
#[derive(Debug)]
pub struct Recording<'a> {
    project: &'a Project,
    data: PathBuf,
    option: String,
}

impl Project {
    /// Runs `firsthand prepare` with a new data folder.
    pub fn prepare(&self) -> Recording<'_> {
        self.prepare_with::<&str>([])
    }

    /// Like [`Project::prepare`], with more arguments for `firsthand prepare`.
    pub fn prepare_with<S: AsRef<OsStr>>(&self, arguments: impl IntoIterator<Item = S>) -> Recording<'_> {
        Recording::prepare(self, arguments)
    }
}

impl<'a> Recording<'a> {
    fn prepare<S: AsRef<OsStr>>(project: &'a Project, arguments: impl IntoIterator<Item = S>) -> Self {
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
        self.project.jvm().after([&self.option])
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
