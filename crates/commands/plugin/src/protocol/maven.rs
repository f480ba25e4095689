//! The parts of a request that only Maven sends.

use std::collections::BTreeMap;
use std::path::PathBuf;

use firsthand_affected::Tally;
use serde::{Deserialize, Serialize};

use crate::settings::{Settings, Value};

/// What only Maven knows of an execution.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Execution {
    /// `test` for Surefire.
    pub goal: String,
    pub id: String,
    pub is_after_test_phase: bool,
    pub version: String,
    /// If not, it is read from the POM.
    pub has_started: bool,
    pub has_failed: bool,
    pub parameters: Settings,
    pub project_properties: BTreeMap<String, String>,
    pub user_properties: BTreeMap<String, String>,
    pub local_repository: String,
    /// If the POM chooses another JVM than Maven's.
    pub java_home: Option<String>,
    /// The Java module that the tests run as, or inside.
    pub java_module: Option<JavaModule>,
    /// The module's dependencies that are not excluded.
    pub artifacts: Vec<Artifact>,
    /// What the POM gives Surefire itself, and all that Maven has then loaded it with.
    pub plugin_dependencies: Vec<Artifact>,
    pub plugin_artifacts: Vec<Artifact>,
    /// The one that this Surefire was built for.
    pub junit_version: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct JavaModule {
    pub name: String,
    pub is_of_tests: bool,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Artifact {
    /// `group:artifact`.
    pub name: String,
    pub version: String,
    pub file: Option<PathBuf>,
}

/// By `group:artifact:version`, each with all that it needs at run time.
pub type Resolved = BTreeMap<String, Vec<Artifact>>;

/// An execution of Maven's compiler plugin, or of Kotlin's.
#[derive(Debug, Deserialize)]
pub struct Compilation {
    pub goals: Vec<String>,
    pub parameters: Settings,
}

/// A parameter of Surefire or Failsafe as a POM was written, before Maven replaced its properties.
#[derive(Debug, Deserialize)]
pub struct Switch {
    /// `surefire` or `failsafe`.
    pub plugin: String,
    pub parameter: String,
    pub content: Option<Value>,
    /// Whether it stands in a profile that the command line chose.
    pub is_chosen: bool,
}

/// What this build has seen of one module's tests. The plugin keeps it from one request to the next.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// Whether an execution has started, if only to skip.
    pub has_seen_tests: bool,
    pub has_seen_integration_tests: bool,
    /// The execution that runs with the agent right now.
    pub running: Option<String>,
    /// Whether the runs of earlier builds have been looked at.
    pub has_cleared: bool,
    /// Whether Surefire's tests were recorded, which makes the runs of earlier builds out of date.
    pub has_started_over: bool,
    /// How many executions were recorded.
    pub recorded: usize,
    pub is_skipped_by_switch: bool,
    pub is_skipped_for_good: bool,
    /// Whether some tests ran unrecorded.
    pub is_incomplete: bool,
    /// How tests were left out that no recording stands in for.
    pub partial: Option<String>,
    /// How the command line left tests out that count as they were last recorded.
    pub limit: Option<String>,
    /// Whether an execution left tests out, for that reason or because no change affects them.
    pub is_narrowed: bool,
    pub tally: Tally,
    /// What kept us from recording.
    pub fault: Option<String>,
    /// Why an execution had nothing to record.
    pub emptiness: Option<String>,
}
