//! Runs chosen tests in fresh JVMs.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use firsthand_classfile::ClassName;
use firsthand_guard::Footprint;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::error::Result;
use crate::selector::{Selector, Starter};
use crate::spec::{Code, Permit, WorkerSpec};
use crate::supervisor::Supervisor;
use crate::worker::{Ending, Worker};

/// The first test in a JVM also pays for loading its framework.
const WARMING_UP: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Default)]
pub struct Job {
    /// They run in this order.
    pub tests: Vec<Test>,
    /// Class folders that come before the project's.
    pub ahead: Vec<PathBuf>,
    /// JVM options that come after the project's.
    pub options: Vec<String>,
    /// As in [`WorkerSpec`].
    pub env: Vec<(String, String)>,
    pub properties: BTreeMap<String, String>,
    pub unset_env: Vec<String>,
    pub jdk: Option<PathBuf>,
    pub code: Code,
    /// Runs with different seeds give objects different identity hashes.
    pub seed: u8,
    /// For each test.
    pub timeout: Duration,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Test {
    pub starter: Starter,
    pub class: ClassName,
    /// `None` runs all that the class has.
    pub method: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TestResult {
    pub status: Status,
    pub seen: Vec<Observation>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Status {
    Passed,
    Failed(Value),
    Skipped,
    TimedOut,
    /// The JVM ended during the test.
    Crashed,
    /// The guard stopped it. The text completes "it tried to".
    Refused(String),
}

/// What a test told [`crate::OBSERVE`].
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Observation {
    pub check: usize,
    pub part: Part,
    pub value: Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum Part {
    Expected,
    Actual,
    /// The receiver after the call.
    State,
    /// An assertion failed.
    Failure,
    /// Anything else was thrown.
    Exception,
    /// The check failed, though the expected value equals the actual one.
    Equal,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Value {
    /// `None` for `null`.
    pub class: Option<String>,
    /// An exception's message, an array's elements, else `toString()`; `None` if that says nothing or is very long.
    pub text: Option<String>,
}

/// What `Runner.java` is asked.
#[derive(Debug, Serialize)]
struct Request {
    test: Selector,
    millis: u128,
}

#[derive(Debug, Deserialize)]
struct Outcome {
    failure: Option<Value>,
    is_complete: bool,
}

impl Supervisor {
    /// One result for each test. They share a JVM, but one that hangs, exits or is refused costs only its own result.
    /// Jobs can run on several threads at once.
    pub fn run(&self, job: &Job) -> Result<Vec<TestResult>> {
        let mut worker = self.worker(WorkerSpec {
            service: "dev.firsthand.worker.Runner",
            setup: Arc::new(json!({ "seed": job.seed })),
            code: job.code,
            ahead: job.ahead.clone(),
            options: job.options.clone(),
            env: job.env.clone(),
            properties: job.properties.clone(),
            unset_env: job.unset_env.clone(),
            jdk: job.jdk.clone(),
            // An agent that records needs that.
            ends_normally: true,
            ..WorkerSpec::default()
        });
        let nothing = Footprint::default();
        let mut permit = Permit::Only(&nothing);
        let mut results = Vec::new();
        while let Some(test) = job.tests.get(results.len()) {
            let result = run_one(&mut worker, test, job.timeout, permit)?;
            let may_watch = job.code == Code::ProjectTests && !matches!(permit, Permit::Watch);
            if may_watch && matches!(result.status, Status::Refused(_)) {
                // These tests need more than the scratch copy, and so start again, apart from all other jobs.
                permit = Permit::Watch;
                results.clear();
            } else {
                results.push(result);
            }
        }
        Ok(results)
    }
}

fn run_one(worker: &mut Worker, test: &Test, timeout: Duration, permit: Permit<'_>) -> Result<TestResult> {
    let timeout = if worker.is_running() { timeout } else { timeout + WARMING_UP };
    let request = Request { test: test.selector(), millis: timeout.as_millis() };
    let mut seen = Vec::new();
    let status = match worker.ask_with(&request, timeout, permit, &mut |event| seen.push(event))?.ending {
        Ending::Done(Outcome { failure: Some(thrown), .. }) => Status::Failed(thrown),
        Ending::Done(Outcome { is_complete: true, .. }) => Status::Passed,
        Ending::Done(_) => Status::Skipped,
        Ending::TimedOut(_) => Status::TimedOut,
        Ending::Died(_) => Status::Crashed,
        Ending::Refused(refusal, _) => Status::Refused(refusal.to_string()),
    };
    Ok(TestResult { status, seen })
}

impl Test {
    pub fn selector(&self) -> Selector {
        Selector::new(self.starter, &self.class, self.method.as_deref().unwrap_or_default())
    }
}
