//! Runs chosen tests in fresh JVMs.

use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;

use crate::{Error, Launch, Result, Selector, Silence, Supervisor};

/// The time that a JVM gets to start, and beyond a test's own to notice that it is up.
const GRACE: Duration = Duration::from_secs(20);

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

impl Supervisor {
    /// One result for each test. They share a JVM, but one that hangs or exits costs only its own result.
    /// Jobs can run on several threads at once.
    pub fn run(&self, job: &Job) -> Result<Vec<Ran>> {
        let mut results = Vec::new();
        while results.len() < job.tests.len() {
            results.extend(self.run_jvm(job, &job.tests[results.len()..])?);
        }
        Ok(results)
    }

    /// The results of the first tests; at least one.
    fn run_jvm(&self, job: &Job, tests: &[Test]) -> Result<Vec<Ran>> {
        let main = "dev.firsthand.worker.Runner";
        let mut session = self.session(Launch { main, ahead: &job.ahead, options: &job.options, defaults: &[] })?;
        session.send(&[job.timeout.as_millis().to_string(), job.seed.to_string()]);
        session.send(&Vec::from_iter(tests.iter().flat_map(|test| test.selector().fields())));
        let mut events = Vec::new();
        let unfinished = loop {
            match session.answer(job.timeout + GRACE) {
                Ok(event) => events.push(event),
                Err(Silence::Ended) => break Status::Crashed,
                Err(Silence::Late) => break Status::TimedOut,
            }
        };
        let results = results_of(events, &unfinished);
        if results.is_empty() { Err(Error::NotStarted(session.last_words())) } else { Ok(results) }
    }
}

impl Test {
    pub fn selector(&self) -> Selector {
        let (class, method) = (self.class.clone(), self.method.clone().unwrap_or_default());
        Selector { starter: self.starter, entry: class.clone(), class, method, id: String::new() }
    }
}

fn results_of(events: Vec<Event>, unfinished: &Status) -> Vec<Ran> {
    let mut results: Vec<Ran> = Vec::new();
    for event in events {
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
