//! What a command says about a worker: how its JVM starts, and what a job may do.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use firsthand_guard::Footprint;

use crate::deadline::Deadline;

/// Whose code a worker runs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Code {
    /// Calls or tests that the project's build does not run. They get the scratch copy and nothing else.
    #[default]
    MadeUp,
    /// The project's own tests, with or without a change to the code under them.
    ProjectTests,
    /// Only ours and the JDK's. It has no scratch copy, and none of the project's options.
    Ours,
}

/// How to start a [`Worker`]'s JVM.
#[derive(Debug, Clone, Default)]
pub struct WorkerSpec {
    /// The binary name of a class that implements `dev.firsthand.worker.Service`.
    pub service: &'static str,
    /// The object that its constructor is given.
    pub setup: Arc<serde_json::Value>,
    pub code: Code,
    /// Class folders and jars that come before the project's.
    pub ahead: Vec<PathBuf>,
    /// Whether the module path goes onto the class path. For [`Code::MadeUp`] it always does.
    pub is_without_modules: bool,
    /// JVM options that come before the project's, which may so override them.
    pub defaults: Vec<String>,
    /// JVM options that come after the project's.
    pub options: Vec<String>,
    /// Variables, and properties that are set after start-up, in the place of the project's.
    pub env: Vec<(String, String)>,
    pub properties: BTreeMap<String, String>,
    /// The variables that it does not inherit, beyond those that the build withholds.
    pub unset_env: Vec<String>,
    /// Another `java` than the project's.
    pub jdk: Option<PathBuf>,
    /// From 0. Workers that run at once should differ in it, as it gives their fork number.
    pub lane: usize,
    /// Folders of the supervisor that it may write to.
    pub writable: Vec<PathBuf>,
    /// Whether it gets to run its shutdown hooks.
    pub ends_normally: bool,
    /// Then its jobs fail with [`Error::Stopped`](crate::Error::Stopped). One that may have changed something outside
    /// the scratch copy first gets to put it back.
    pub deadline: Deadline,
}

/// What a job of [`Code::ProjectTests`] may do outside the scratch copy.
#[derive(Debug, Clone, Copy)]
pub enum Permit<'p> {
    /// Only this. It waits for any job whose footprint meets it.
    Only(&'p Footprint),
    /// Anything but changing the checkout, as the tests run unchanged. It waits for all jobs that have a footprint.
    Watch,
}
