//! Runs recorded tests again under a watch.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use firsthand_worker::{Code, Ending, Error, Permit, Selector, WorkerSpec};
use serde::{Deserialize, Serialize};

use super::CallRecorder;
use crate::Result;

/// What `Watched.java` is asked.
#[derive(Debug, Serialize)]
struct Request<'r> {
    numbers: Vec<usize>,
    tests: Vec<&'r Selector>,
    /// The longest that nothing may happen.
    millis: u128,
}

#[derive(Debug, Deserialize)]
struct Event {
    test: usize,
    happening: Happening,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Happening {
    Started,
    Failed,
    Finished,
    GaveUp,
}

/// By the tests' numbers.
#[derive(Debug, Default)]
struct Progress {
    running: Option<usize>,
    started: BTreeSet<usize>,
    finished: BTreeSet<usize>,
    failed: BTreeSet<usize>,
}

impl CallRecorder<'_> {
    /// The numbers of the tests that pass. One that is silent for longer than `patience`, or exits, does not.
    pub fn run(&self, tests: &[(usize, &Selector)], patience: Duration, tick: &dyn Fn()) -> Result<BTreeSet<usize>> {
        self.run_with(&self.ahead, tests, patience, tick)
    }

    /// Likewise, with the classes as they are.
    pub fn run_unwatched(&self, tests: &[(usize, &Selector)], patience: Duration) -> Result<BTreeSet<usize>> {
        self.run_with(&self.ahead[1..], tests, patience, &|| ())
    }

    fn run_with(
        &self,
        ahead: &[PathBuf],
        tests: &[(usize, &Selector)],
        patience: Duration,
        tick: &dyn Fn(),
    ) -> Result<BTreeSet<usize>> {
        let mut worker = self.supervisor.worker(WorkerSpec {
            service: "dev.firsthand.sequences.Watched",
            code: Code::ProjectTests,
            ahead: ahead.to_vec(),
            options: self.options.clone(),
            writable: vec![self.journals.clone()],
            ..WorkerSpec::default()
        });
        let mut progress = Progress::default();
        let mut waiting = tests.to_vec();
        while let Some(&(_, first)) = waiting.first() {
            let (numbers, tests) = waiting.iter().copied().unzip();
            let request = Request { numbers, tests, millis: patience.as_millis() };
            let reply = worker.ask_with(&request, patience, Permit::Watch, &mut |event| progress.note(&event, tick))?;
            match reply.ending {
                Ending::Done(()) => break,
                Ending::Died(_)
                    if progress.started.is_empty() && waiting.iter().all(|(_, test)| test.class == first.class) =>
                {
                    return Err(Error::NotStarted(worker.last_words().to_owned()));
                }
                _ => {}
            }
            let running = progress.running.take();
            progress.failed.extend(running);
            waiting.retain(|(test, _)| !progress.started.contains(test) && !progress.failed.contains(test));
            // Between tests it is the next class's set-up that has hung or exited.
            if let Some(&(_, next)) = waiting.first().filter(|_| running.is_none()) {
                waiting.retain(|(_, test)| test.class != next.class);
            }
        }
        Ok(&progress.finished - &progress.failed)
    }
}

impl Progress {
    fn note(&mut self, event: &Event, tick: &dyn Fn()) {
        match event.happening {
            Happening::Started => {
                self.running = Some(event.test);
                if self.started.insert(event.test) {
                    tick();
                }
            }
            Happening::Finished => {
                self.running = None;
                self.finished.insert(event.test);
            }
            Happening::Failed => drop(self.failed.insert(event.test)),
            // Another invocation of it may still pass.
            Happening::GaveUp => self.running = self.running.filter(|running| *running != event.test),
        }
    }
}
