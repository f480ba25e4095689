//! How a run's tests start, as a plugin describes it.

use std::path::PathBuf;

use firsthand_project::Launch;
use serde::Deserialize;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct TestJvm {
    pub java: Option<PathBuf>,
    /// The library for that JVM's platform.
    pub agent: Option<PathBuf>,
    pub gradle: Option<GradleJvm>,
    pub working_dir: PathBuf,
    #[serde(flatten)]
    pub launch: Launch,
    pub classpath: Vec<PathBuf>,
    pub module_path: Vec<PathBuf>,
    /// Any of these folders may not exist. Under Maven, the run's own tests come first.
    pub classes: Vec<PathBuf>,
    pub test_classes: Vec<PathBuf>,
    pub sources: Vec<PathBuf>,
    pub test_sources: Vec<PathBuf>,
    /// As the compiler takes it, so `1.8` too.
    pub release: Option<String>,
    pub encoding: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct GradleJvm {
    /// The folder of Gradle's own jars, if the task uses the JUnit Platform.
    pub libraries: Option<PathBuf>,
    /// Whether Gradle infers the module path, and the tests are a module.
    pub runs_as_module: bool,
}
