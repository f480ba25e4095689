//! Runs chosen tests in fresh JVMs.

use std::fs;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use serde::Deserialize;

use crate::copy::WorkingCopy;
use crate::error::io_error;
use crate::process::Process;
use crate::{Error, Result, Workshop, lock};

/// The time that a JVM gets to start, and beyond a test's own to notice that it is up.
const GRACE: Duration = Duration::from_secs(20);
/// Recording twice, or waiting for a debugger, would only be in the way.
const UNWANTED_AGENTS: [&str; 3] = ["firsthand_agent", "jacoco", "jdwp"];

#[derive(Debug, Clone, Default)]
pub struct Job {
    /// They run in this order.
    pub tests: Vec<Test>,
    /// Class folders that come before the project's.
    pub ahead: Vec<PathBuf>,
    /// JVM options that come after the project's.
    pub options: Vec<String>,
    /// Runs with different seeds give objects different identity hashes.
    pub seed: u8,
    /// For each test.
    pub timeout: Duration,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Test {
    pub starter: Starter,
    pub class: String,
    /// `None` runs all that the class has.
    pub method: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Starter {
    /// A public static method without parameters.
    Call,
    JUnit3,
    JUnit4,
    JUnitPlatform,
    TestNg,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ran {
    pub status: Status,
    pub seen: Vec<Seen>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Status {
    Passed,
    Failed(Value),
    Skipped,
    TimedOut,
    /// The JVM ended during the test.
    Crashed,
}

/// What a test told [`crate::OBSERVE`].
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Seen {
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

#[derive(Debug, Deserialize)]
enum Event {
    Started,
    Saw(Seen),
    Passed,
    Failed(Value),
    Skipped,
    TimedOut,
}

impl Workshop {
    /// One result for each test. They share a JVM, but one that hangs or exits costs only its own result.
    /// Jobs can run on several threads at once.
    pub fn run(&self, job: &Job) -> Result<Vec<Ran>> {
        let idle = lock(&self.idle).pop();
        let mut copy =
            idle.map_or_else(|| WorkingCopy::plan(self.module_dir(), &self.folder()?, self.scratch.path()), Ok)?;
        let mut results = Vec::new();
        while results.len() < job.tests.len() {
            copy.restore()?;
            results.extend(self.run_jvm(job, &job.tests[results.len()..], &copy)?);
        }
        lock(&self.idle).push(copy);
        Ok(results)
    }

    /// The results of the first tests; at least one.
    fn run_jvm(&self, job: &Job, tests: &[Test], copy: &WorkingCopy) -> Result<Vec<Ran>> {
        let folder = self.folder()?;
        let class_path: Vec<_> = job.ahead.iter().chain(&self.class_path).map(|entry| copy.moved(entry)).collect();
        let mut java = self.jdk.command(&class_path, &folder)?;
        let wanted = |option: &&String| {
            let is_agent = ["-agent", "-javaagent", "-Xrun"].iter().any(|start| option.starts_with(start));
            !(is_agent && UNWANTED_AGENTS.iter().any(|name| option.contains(name)))
        };
        java.args(self.project.jvm_options.iter().filter(wanted).map(|option| copy.redirect(option)));
        java.envs(self.project.env.iter().map(|(name, value)| (name, copy.redirect(value))));
        let here = copy.path().join(self.working_dir().strip_prefix(self.module_dir()).unwrap_or("".as_ref()));
        fs::create_dir_all(&here).map_err(io_error("create", &here))?;
        java.env("PWD", &here).current_dir(&here).args(&job.options).arg("dev.firsthand.worker.Runner");

        let events = folder.join("events");
        let mut process = Process::start(&mut java, &folder.join("log"), false)?;
        let settings = [events.to_string_lossy().into(), job.timeout.as_millis().to_string(), job.seed.to_string()];
        let names = tests.iter().flat_map(|test| {
            [format!("{:?}", test.starter), test.class.clone(), test.method.clone().unwrap_or_default()]
        });
        // A JVM that cannot be written to has ended, and has no results.
        for request in [settings.to_vec(), names.collect()] {
            let _ = process.send(request.iter().map(String::as_str));
        }
        let ended = wait(&mut process, &events, job.timeout + GRACE);
        let results = read(&events, if ended { Status::Crashed } else { Status::TimedOut });
        let results = if results.is_empty() { Err(Error::NotStarted(process.last_words())) } else { Ok(results) };
        drop(process);
        let _ = fs::remove_dir_all(&folder);
        results
    }
}

/// Says whether the JVM ended before it had been silent for too long.
fn wait(process: &mut Process, events: &Path, patience: Duration) -> bool {
    let (mut length, mut heard) = (0, Instant::now());
    while !process.has_ended() {
        let now = events.metadata().map_or(0, |file| file.len());
        if now != length {
            (length, heard) = (now, Instant::now());
        } else if heard.elapsed() > patience {
            return false;
        }
        thread::sleep(Duration::from_millis(5));
    }
    true
}

fn read(events: &Path, unfinished: Status) -> Vec<Ran> {
    let mut results: Vec<Ran> = Vec::new();
    let text = fs::read_to_string(events).unwrap_or_default();
    for event in text.lines().map_while(|line| serde_json::from_str(line).ok()) {
        match (event, results.last_mut()) {
            (Event::Started, _) => results.push(Ran { status: unfinished.clone(), seen: Vec::new() }),
            (Event::Saw(seen), Some(ran)) => ran.seen.push(seen),
            (Event::Passed, Some(ran)) => ran.status = Status::Passed,
            (Event::Failed(thrown), Some(ran)) => ran.status = Status::Failed(thrown),
            (Event::Skipped, Some(ran)) => ran.status = Status::Skipped,
            (Event::TimedOut, Some(ran)) => ran.status = Status::TimedOut,
            (_, None) => {}
        }
    }
    results
}
