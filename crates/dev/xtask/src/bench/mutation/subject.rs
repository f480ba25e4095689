//! The packages that both tools mutate, and where each leaves its verdicts.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use firsthand_testkit::files;
use firsthand_testkit::pit::{self, Verdicts};

use crate::suite::{self, Suite, real};

pub const TASK: &str = "mutation";

/// The packages were chosen for having over 2,000 mutants in each suite, before either tool was timed on them.
const PACKAGES: [(&str, &[&str]); 2] =
    [("joda-time", &["format", "field"]), ("commons-lang", &["text", "builder", "math"])];

pub struct Subject {
    pub suite: Suite,
    globs: Vec<String>,
}

impl Subject {
    /// Both, unless one is among the names.
    pub fn among(names: &[String]) -> Result<Vec<Self>> {
        let is_named = |name: &str| names.iter().any(|given| given == name);
        let takes_all = !PACKAGES.iter().any(|(name, _)| is_named(name));
        let mut subjects = Vec::new();
        for (name, packages) in PACKAGES {
            if takes_all || is_named(name) {
                let suite = real::suite(name)?;
                let globs = packages.iter().map(|package| format!("{}.{package}.*", suite.package)).collect();
                subjects.push(Self { suite, globs });
            }
        }
        Ok(subjects)
    }

    pub fn mutate_command(&self, folder: &Path, threads: usize) -> Command {
        let mut mutate = suite::firsthand("mutate", &suite::data(folder));
        mutate.arg("--out").arg(folder).arg("--json").arg(folder.join("mutate.json"));
        mutate.args(["--threads", &threads.to_string(), "--mutators", pit::OPERATORS]);
        mutate.args(self.globs.iter().flat_map(|glob| ["--class", glob]));
        mutate
    }

    pub fn pit_command(&self, folder: &Path, threads: usize) -> Command {
        let Self { suite, globs } = self;
        let mut java = pit::command(&suite.class_path(), &suite.classes(), &suite.sources(), folder);
        java.current_dir(&suite.root);
        java.args(["--mutators", pit::OPERATORS]);
        java.args(["--threads", &threads.to_string(), "--jvmArgs", &suite.jvm_options.join(",")]);
        java.args(["--targetClasses", &globs.join(","), "--targetTests", &format!("{}.*", suite.package)]);
        // PIT would run joda-time's tests once more for each suite that holds them.
        java.args(["--excludedTestClasses", "*.TestAll,*.TestAllPackages"]);
        java
    }

    /// Where one tool's last run has left its files.
    pub fn folder(&self, tool: &str) -> PathBuf {
        files::target().join(TASK).join(&self.suite.name).join(tool)
    }

    /// Of that run.
    pub fn verdicts(&self, tool: &str) -> Result<Verdicts> {
        let file = self.folder(tool).join("mutations.xml");
        ensure!(file.exists(), "there is no {}; run `cargo xtask bench mutation` first", file.display());
        Ok(pit::read(&file))
    }
}
