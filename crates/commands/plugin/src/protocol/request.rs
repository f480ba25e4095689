//! What a plugin sends.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::Deserialize;

use super::maven::{Compilation, Execution, Progress, Resolved, Switch};
use super::reply::Memory;
use super::test_filter::{Limit, TestFilter};
use super::test_jvm::TestJvm;
use crate::settings::Settings;

#[derive(Debug, Deserialize)]
pub struct Request {
    pub tool: Tool,
    #[serde(flatten)]
    pub step: Step,
    /// The folder that holds all modules.
    pub root: PathBuf,
    pub started_unix_millis: i64,
    /// The goals or tasks on the command line.
    pub goals: Vec<String>,
    /// What the user types before the name of a goal of ours.
    #[serde(default)]
    pub goal_prefix: String,
    /// In Maven, the properties of the command line; in Gradle, only their names, with empty values.
    #[serde(default)]
    pub given: BTreeMap<String, String>,
    /// The properties that the user gives this build, each with its value or a digest of that.
    #[serde(default)]
    pub chosen: BTreeMap<String, String>,
    /// Gradle's, from its installation, the user's home and the command line.
    #[serde(default)]
    pub init_scripts: Vec<PathBuf>,
    /// Where Gradle looks for properties outside the project.
    #[serde(default)]
    pub property_files: Vec<PathBuf>,
    /// A digest of the active profiles and the dependencies of all Maven modules.
    #[serde(default)]
    pub models: String,
    /// The modules that share one report. A step for one module gets only the first and that one, which comes last.
    /// The first gets the report's files.
    pub modules: Vec<Module>,
    /// The position of the module whose settings lead.
    #[serde(default)]
    pub leader: usize,
    /// Whether the modules are a whole build, and not one that is judged alone.
    #[serde(default)]
    pub is_whole_build: bool,
    /// Whether a module that is judged alone has others beside it, for which the rules that it inherits may be meant.
    #[serde(default)]
    pub is_one_of_several: bool,
    /// Whether the build leaves modules out: Maven's `-pl`, or Gradle's configuration on demand.
    #[serde(default)]
    pub leaves_modules_out: bool,
    /// Whether Maven can describe the modules that it leaves out. In one module's folder it has to read their POMs.
    #[serde(default)]
    pub knows_all_modules: bool,
    /// Whether Maven's build cache may skip the tests.
    #[serde(default)]
    pub has_build_cache: bool,
    /// What earlier replies have named as [`super::Reply::missing_artifacts`].
    #[serde(default)]
    pub resolved: Resolved,
    /// From the last reply about these modules.
    #[serde(default)]
    pub memory: Memory,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tool {
    Maven,
    Gradle,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
pub enum Step {
    /// Maven has read the POMs. Each module has the settings of all its executions.
    Configure,
    /// Tests are about to run, or to be skipped.
    Start {
        run: TestRun,
    },
    /// They have ended.
    Finish {
        run: TestRun,
    },
    /// Maven's build cache has restored a module instead of running its tests.
    Restore,
    /// A Maven build has failed.
    Abort {
        has_skipped_modules: bool,
    },
    Goal(Goal),
}

impl Step {
    pub fn run_mut(&mut self) -> Option<&mut TestRun> {
        match self {
            Self::Start { run } | Self::Finish { run } => Some(run),
            _ => None,
        }
    }
}

#[derive(Debug, Deserialize)]
pub struct Goal {
    pub goal: String,
    /// Whether the command line names it. If not, a phase or another task brings it in.
    pub is_asked: bool,
    /// Whether Gradle has scheduled the gate too, which then prints the report.
    #[serde(default)]
    pub gate_follows: bool,
    /// Whether the modules have [`TestRun::jvm`] for all that can be described. See [`super::Reply::needs_jvms`].
    #[serde(default)]
    pub has_jvms: bool,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Module {
    /// Maven's `artifactId`, or the name of a Gradle project.
    pub name: String,
    /// How messages name it.
    pub label: String,
    pub role: Role,
    /// Whether the other modules inherit its settings.
    pub is_parent: bool,
    pub directory: PathBuf,
    pub build_directory: PathBuf,
    pub settings: Settings,
    /// Any of these folders may not exist.
    pub classes: Vec<PathBuf>,
    pub sources: Vec<PathBuf>,
    pub test_sources: Vec<PathBuf>,
    pub runs: Vec<TestRun>,
    /// Why the plugin cannot tell where its code is compiled to.
    pub unmeasurable: Option<String>,
    /// Whether this Gradle build compiles it.
    pub is_compiled_now: bool,
    /// Whether Maven's `record` goal has come to it in this build.
    pub is_recording: bool,
    /// Whether Maven does not build it, though it is part of the report.
    pub is_left_out: bool,
    /// Whether its POM binds tests to a phase after `test`.
    pub binds_integration_tests: bool,
    /// Whether Maven has failed in it.
    pub has_failed: bool,
    /// The parameters of Surefire and Failsafe as its POMs were written.
    pub switches: Vec<Switch>,
    pub compilations: Vec<Compilation>,
    /// The names of the properties that its POM defines.
    pub pom_properties: BTreeSet<String>,
    /// The properties of the profiles that the command line chose.
    pub profile_properties: BTreeSet<String>,
    /// From the last reply about this module's tests under Maven.
    pub progress: Progress,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Its code and its tests count.
    #[default]
    Member,
    /// Only its settings and folders do, as with `pom` packaging.
    Container,
    /// It lacks the plugin.
    Outsider,
}

/// An execution of Surefire or Failsafe, or a test task.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct TestRun {
    /// Maven sends this, from which most of the rest is worked out.
    pub execution: Option<Execution>,
    /// Of its folder in the data folder. Gradle sends the task's path in its own build.
    pub name: String,
    /// The path of a task, or `surefire` or `failsafe`.
    pub label: String,
    /// Whether it is Surefire's, or a project's usual test task. Those start a recording over, and others add to it.
    pub is_unit: bool,
    /// Whether it comes after Maven's `test` phase.
    pub is_integration: bool,
    /// Whether Gradle's `check` runs it.
    pub is_checked: bool,
    pub outcome: Outcome,
    pub test_sources: Vec<PathBuf>,
    pub filter: TestFilter,
    /// How Gradle was told to run only some of its tests.
    pub limit: Option<Limit>,
    /// Surefire's default exclude, unless the POM has its own.
    pub default_exclude: Option<String>,
    /// What kept the plugin from describing or recording it.
    pub fault: Option<String>,
    pub jvm: Option<TestJvm>,
    /// A test task's output, with the copy of its run files that Gradle's build cache stores.
    pub output: Option<PathBuf>,
    /// The folder of its XML results, and the time from which on a file there is its own.
    pub results: Option<PathBuf>,
    pub started_unix_millis: u64,
    /// Where Failsafe says how the tests ended.
    pub summary: Option<PathBuf>,
    /// Whether a failure makes it skip the remaining tests.
    pub fails_fast: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// This build does not have it.
    #[default]
    Unscheduled,
    /// The build script or the POM turns it off.
    Skipped,
    /// Gradle found no test classes, or there is no application to record.
    NoSource,
    /// Gradle never came to it, or has not said how it ended.
    Unknown,
    /// Gradle has reused its output.
    Reused,
    Executed,
    Failed,
}
