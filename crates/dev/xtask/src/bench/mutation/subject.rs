//! The packages that both tools mutate, the tests that both get, and where each leaves its verdicts.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use firsthand_classfile::rename_constants;
use firsthand_testkit::files;
use firsthand_testkit::pit::{self, Verdicts};

use crate::suite::{self, Suite, real};

pub const TASK: &str = "mutation";
/// The folders of the two tools' runs.
pub const OURS: &str = "firsthand";
pub const THEIRS: &str = "pit";

pub struct Recipe {
    pub suite: &'static str,
    /// Each with those below it.
    packages: &'static [&'static str],
    /// Else the tests are those in the packages.
    has_whole_suite: bool,
}

/// Each was chosen before either tool was timed on it.
pub const SUBJECTS: [Recipe; 4] = [
    Recipe { suite: "joda-time", packages: &["format", "field"], has_whole_suite: true },
    Recipe { suite: "commons-lang", packages: &["text", "builder", "math"], has_whole_suite: true },
    Recipe { suite: "commons-collections", packages: &["map", "list", "bidimap"], has_whole_suite: false },
    Recipe { suite: "commons-math", packages: &["fraction", "complex", "stat.descriptive"], has_whole_suite: false },
];

pub struct Subject {
    pub suite: Suite,
    globs: Vec<String>,
}

impl Subject {
    pub fn new(recipe: &Recipe) -> Result<Self> {
        let whole = without_bulk_suites(real::suite(recipe.suite)?)?;
        let prefixes: Vec<_> = recipe.packages.iter().map(|package| format!("{}.{package}.", whole.package)).collect();
        let suite = whole.only(|class| recipe.has_whole_suite || prefixes.iter().any(|start| class.starts_with(start)));
        Ok(Self { suite, globs: prefixes.iter().map(|prefix| format!("{prefix}*")).collect() })
    }

    /// It works on our recording, and writes its reports into `out`.
    pub fn mutate_command(&self, out: &Path, threads: usize) -> Command {
        let mut mutate = suite::firsthand("mutate", &suite::data(&self.folder(OURS)));
        mutate.arg("--out").arg(out).arg("--json").arg(out.join("mutate.json"));
        mutate.args(["--threads", &threads.to_string(), "--mutators", pit::OPERATORS]);
        mutate.args(self.globs.iter().flat_map(|glob| ["--class", glob]));
        mutate
    }

    pub fn pit_command(&self, out: &Path, threads: usize) -> Command {
        let Self { suite, globs } = self;
        let mut java = pit::command(&suite.class_path(), &suite.classes(), &suite.sources(), out);
        java.current_dir(&suite.root);
        java.args(["--mutators", pit::OPERATORS, "--threads", &threads.to_string()]);
        if !suite.jvm_options.is_empty() {
            java.args(["--jvmArgs", &suite.jvm_options.join(",")]);
        }
        java.args(["--targetClasses", &globs.join(",")]);
        if suite.test_class_names().iter().any(|class| class.ends_with(".TestAllPackages")) {
            // PIT finds the classes by itself, and would run their tests once more for each suite that holds them.
            java.args(["--targetTests", &format!("{}.*", suite.package)]);
            java.args(["--excludedTestClasses", "*.TestAll,*.TestAllPackages"]);
        } else {
            java.args(["--targetTests", &suite.test_class_names().join(",")]);
        }
        java
    }

    /// Where the last run of this kind has left its files.
    pub fn folder(&self, run: &str) -> PathBuf {
        files::target().join(TASK).join(&self.suite.name).join(run)
    }

    /// Of that run.
    pub fn verdicts(&self, run: &str) -> Result<Verdicts> {
        let file = self.folder(run).join("mutations.xml");
        ensure!(file.exists(), "there is no {}; run `cargo xtask bench mutation` first", file.display());
        Ok(pit::read(&file))
    }
}

/// PIT runs no test of a class whose `suite()` comes from commons-collections' `BulkTest`. Without that method, JUnit
/// takes the class's own tests, and so both tools get the same. It changes a copy, and only of a suite that has any.
fn without_bulk_suites(suite: Suite) -> Result<Suite> {
    let class_file = |suite: &Suite, class: &str| suite.test_classes().join(class.replace('.', "/") + ".class");
    let is_bulk = |class: &&String| files::read(&class_file(&suite, class)).contains("makeSuite");
    let bulk_classes: Vec<_> = suite.test_class_names().iter().filter(is_bulk).collect();
    if bulk_classes.is_empty() {
        return Ok(suite);
    }
    let copy = suite.copied_to(&suite.run_folder(TASK, "project"));
    for class in bulk_classes {
        let file = class_file(&copy, class);
        files::write(&file, rename_constants(&std::fs::read(&file)?, &[("suite", "unusedSuite")])?);
    }
    Ok(copy)
}
