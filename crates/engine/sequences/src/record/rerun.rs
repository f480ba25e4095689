//! Runs recorded tests again, and goes on with the rest after one that hangs or ends the JVM.

use std::collections::BTreeSet;
use std::time::Duration;

use firsthand_worker::{Ending, Error, Permit, Result, Selector, Worker};
use serde::{Deserialize, Serialize};

/// What `RecordingService.java` is asked.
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
    kind: EventKind,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum EventKind {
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

/// Each test comes with its number, and those of the ones that pass are given back.
pub fn passing_tests(
    worker: &mut Worker,
    tests: &[(usize, &Selector)],
    patience: Duration,
    tick: &dyn Fn(),
) -> Result<BTreeSet<usize>> {
    let mut progress = Progress::default();
    let mut waiting = tests.to_vec();
    while !waiting.is_empty() {
        let (numbers, tests) = waiting.iter().copied().unzip();
        let request = Request { numbers, tests, millis: patience.as_millis() };
        let reply = worker.ask_with(&request, patience, Permit::Watch, &mut |event| progress.note(&event, tick))?;
        let is_last_class = request.tests.iter().all(|test| test.class == request.tests[0].class);
        match reply.ending {
            Ending::Done(()) => break,
            Ending::Died(_) if progress.started.is_empty() && is_last_class => {
                return Err(Error::NotStarted(worker.log_tail().to_owned()));
            }
            _ => progress.skip_past_loss(&mut waiting),
        }
    }
    Ok(&progress.finished - &progress.failed)
}

impl Progress {
    fn note(&mut self, event: &Event, tick: &dyn Fn()) {
        match event.kind {
            EventKind::Started => {
                self.running = Some(event.test);
                if self.started.insert(event.test) {
                    tick();
                }
            }
            EventKind::Finished => {
                self.running = None;
                self.finished.insert(event.test);
            }
            EventKind::Failed => {
                self.failed.insert(event.test);
            }
            // Another invocation of it may still pass.
            EventKind::GaveUp => self.running = self.running.filter(|running| *running != event.test),
        }
    }

    /// Takes out the tests that are done, and those to blame for the loss of the JVM.
    fn skip_past_loss(&mut self, waiting: &mut Vec<(usize, &Selector)>) {
        waiting.retain(|(number, _)| !self.started.contains(number) && !self.failed.contains(number));
        if let Some(running) = self.running.take() {
            self.failed.insert(running);
        } else if let Some(&(_, next)) = waiting.first() {
            // Between tests it is the next class's set-up that has hung or exited.
            waiting.retain(|(_, test)| test.class != next.class);
        }
    }
}
