//! What came of a run.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use firsthand_analysis::{Analysis, MethodId};
use firsthand_classfile::ClassName;
use firsthand_mutants::Mutant;
use firsthand_report::{count, printable};
use firsthand_sequences::Member;
use firsthand_testwriter::TestFile;
use firsthand_worker::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default)]
pub struct Generation {
    pub classes: Vec<ClassResult>,
}

/// For one target.
#[derive(Debug)]
pub struct ClassResult {
    /// The class that was searched.
    pub class: ClassName,
    /// With the proven tests.
    pub file: Option<TestFile>,
    pub(crate) tests: Vec<ProvenTest>,
    /// The worst first.
    pub(crate) defects: Vec<Defect>,
    /// With the tests that show those.
    pub(crate) failing_files: Vec<TestFile>,
    /// How many of the report's findings lie in the class.
    pub(crate) findings: usize,
    /// Those of them that a new test calls directly.
    pub(crate) closed_findings: Vec<MethodId>,
    /// What there was to gain: probes of lines and branches, and mutants that no test is known to kill.
    pub(crate) open_probes: usize,
    pub(crate) live_mutants: usize,
    pub(crate) steps: u64,
    /// What calls did that would tie a test to its machine or moment, and the names of their methods.
    pub(crate) environment_uses: BTreeMap<String, BTreeSet<String>>,
    /// By the name of a method, the first thing that the guard has refused to it. The text completes "it tried to".
    pub(crate) refusals: BTreeMap<String, String>,
    /// How many tests were given up, by the reason.
    pub(crate) dropped: BTreeMap<String, usize>,
    pub(crate) obstacle: Option<Obstacle>,
}

/// A test, and what it adds to the project's tests and to the other new ones.
#[derive(Debug)]
pub struct ProvenTest {
    pub method: String,
    pub statements: usize,
    /// Those of which it covers more.
    pub lines: Vec<u32>,
    pub probes: usize,
    /// The methods that it is the first to call directly.
    pub direct_calls: Vec<Member>,
    pub kills: Vec<Mutant>,
}

#[derive(Debug, Clone)]
pub struct Defect {
    pub kind: DefectKind,
    pub message: String,
    pub exception: Option<String>,
    /// Whether a contract breaks only once the object has accepted a null.
    pub follows_null: bool,
    /// Where it shows.
    pub class: ClassName,
    pub method: String,
    pub line: Option<u32>,
    /// The test that fails.
    pub test: TestName,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DefectKind {
    BrokenInvariant,
    BrokenContract,
    LikelyBug,
    RejectedPrecondition,
}

#[derive(Debug, Clone, Default)]
pub struct TestName {
    pub class: ClassName,
    pub method: String,
}

/// Why nothing could be tried with a class.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub enum Obstacle {
    /// With the cause. The user has to mend this before the class can get any test.
    DoesNotLoad(String),
    /// The guard has stopped its static initializer. The text completes "it tried to".
    Refused(String),
    Other(String),
}

/// Where the caller has put the new test classes, each by its binary name.
#[derive(Debug, Default)]
pub struct WrittenFiles {
    /// The one of `--out`.
    pub folder: PathBuf,
    pub in_folder: BTreeMap<String, PathBuf>,
    /// With `--apply`.
    pub in_test_sources: BTreeMap<String, PathBuf>,
}

impl Generation {
    pub fn passing_files(&self) -> Vec<TestFile> {
        self.classes.iter().filter_map(|class| class.file.clone()).collect()
    }

    pub fn failing_files(&self) -> Vec<TestFile> {
        self.classes.iter().flat_map(|class| class.failing_files.clone()).collect()
    }

    /// Fails if a class could not be loaded, and so could get no test.
    pub fn check_loaded(&self) -> Result<()> {
        let mut lines = Vec::new();
        for class in &self.classes {
            if let Some(Obstacle::DoesNotLoad(cause)) = &class.obstacle {
                lines.push(format!("  {}: {}", class.class, printable(cause)));
            }
        }
        if lines.is_empty() {
            return Ok(());
        }
        let advice = if lines.iter().any(|line| line.contains("UnsupportedClassVersionError")) {
            "Name a newer JVM with `firsthand prepare --java`, or with the build's toolchain."
        } else {
            "Give the build's tests what is missing, such as a property or a library, or use --exclude."
        };
        let classes = count(lines.len(), "class");
        Err(Error::Input(format!("{classes} cannot be loaded, and got no tests:\n{}\n{advice}", lines.join("\n"))))
    }
}

impl ClassResult {
    pub(crate) fn covered_probes(&self) -> usize {
        self.tests.iter().map(|test| test.probes).sum()
    }

    pub(crate) fn killed_mutants(&self) -> usize {
        self.tests.iter().map(|test| test.kills.len()).sum()
    }
}

impl Defect {
    /// The least is the worst.
    pub fn rank(&self) -> impl Ord + use<> {
        (self.is_rejection(), self.follows_null, self.kind)
    }

    pub fn is_rejection(&self) -> bool {
        self.kind == DefectKind::RejectedPrecondition
    }

    /// The position of its source file in the analysis.
    pub fn source_file(&self, analysis: &Analysis<'_>) -> Option<usize> {
        let class = analysis.classes.iter().find(|class| class.name == self.class && class.is_reported())?;
        Some(class.file)
    }
}

impl WrittenFiles {
    pub(crate) fn path_in_folder(&self, class: &str) -> Option<&Path> {
        self.in_folder.get(class).map(PathBuf::as_path)
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DoesNotLoad(cause) => write!(out, "it cannot be loaded ({cause})"),
            Self::Refused(what) => write!(out, "it cannot be loaded, since it tried to {what}"),
            Self::Other(why) => write!(out, "{why}"),
        }
    }
}

/// A method of the analysis by its names.
pub fn member_of(method: MethodId, analysis: &Analysis<'_>) -> Member {
    Member::new(&analysis.classes[method.class].name, analysis[method].name(), analysis[method].descriptor())
}
