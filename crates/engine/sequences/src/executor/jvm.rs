//! The worker that executes sequences, and the requests to it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use firsthand_worker::{Ending, Error, Result, Supervisor, Worker, WorkerSpec};
use serde::Serialize;
use serde_json::json;

use super::recovery::execute_all;
use super::results::{Effect, Execution, MemberInfo};
use crate::classes;
use crate::model::{Call, StateId};
use crate::state::Outcome;

#[derive(Debug)]
pub struct Executor<'w> {
    supervisor: &'w Supervisor,
    worker: Worker,
    /// For each call.
    timeout: Duration,
    /// The next calls that the worker was last sent.
    sent_calls: Vec<Call>,
}

#[derive(Debug, Clone, Default)]
pub struct ExecutorOptions {
    /// Class folders that come before the project's, such as [`crate::Branches::classes`].
    pub ahead: Vec<PathBuf>,
    /// The class whose states are wanted. It is read even if it is a thread or the like.
    pub subject: String,
    /// As in [`crate::RecorderOptions`].
    pub ignored_fields: Vec<String>,
    /// For each call.
    pub timeout: Duration,
}

/// What `Executor.java` is asked.
#[derive(Debug, Serialize)]
#[serde(tag = "job", rename_all = "snake_case")]
enum Request<'r> {
    Describe {
        class: &'r str,
    },
    /// Without `next_calls`, those of the last request.
    Execute {
        sequence: &'r [&'r Call],
        expected: Option<StateId>,
        next_calls: Option<&'r [&'r Call]>,
    },
}

impl<'w> Executor<'w> {
    pub fn new(supervisor: &'w Supervisor, mut options: ExecutorOptions) -> Result<Self> {
        options.ahead.push(classes::runtime(supervisor)?);
        let worker = supervisor.worker(WorkerSpec {
            service: "dev.firsthand.sequences.Executor",
            setup: Arc::new(json!({ "millis": options.timeout.as_millis() })),
            ahead: options.ahead,
            options: classes::state_options(&options.subject, &options.ignored_fields).into(),
            ..WorkerSpec::default()
        });
        Ok(Self { supervisor, worker, timeout: options.timeout, sent_calls: Vec::new() })
    }

    /// Runs `sequence`, and then each of `next_calls` as its last call. Each gets a copy that no other has changed.
    /// They are left out unless the sequence leads to the `expected` state.
    pub fn execute(
        &mut self,
        sequence: &[&Call],
        expected: Option<StateId>,
        next_calls: &[&Call],
    ) -> Result<Execution> {
        execute_all(next_calls, |batch| self.ask(sequence, expected, batch))
    }

    /// Sorted. The class is loaded, but not initialised.
    pub fn describe(&mut self, class: &str) -> Result<Vec<MemberInfo>> {
        let answer: std::result::Result<Vec<MemberInfo>, String> =
            match self.worker.ask(&Request::Describe { class }, self.timeout)? {
                Ending::Done(answer) => answer,
                _ => Err(format!("its JVM ended: {}", self.worker.log_tail())),
            };
        self.sent_calls.clear();
        let mut members = answer.map_err(|cause| {
            Error::Input(format!("cannot load {class} ({cause}); check the --classpath of `firsthand prepare`"))
        })?;
        members.sort_by(|left, right| left.member.cmp(&right.member));
        Ok(members)
    }

    /// `None` if the JVM is gone without a word.
    fn ask(
        &mut self,
        sequence: &[&Call],
        expected: Option<StateId>,
        next_calls: &[&Call],
    ) -> Result<Option<Execution>> {
        let are_same_calls = !next_calls.is_empty() && self.sent_calls.iter().eq(next_calls.iter().copied());
        let unsent_calls = if are_same_calls && self.worker.is_running() {
            None
        } else {
            self.sent_calls = next_calls.iter().copied().cloned().collect();
            Some(next_calls)
        };
        let request = Request::Execute { sequence, expected, next_calls: unsent_calls };
        let timeout = 2 * self.timeout * (sequence.len() + next_calls.len() + 1) as u32;
        let ending = self.worker.ask(&request, timeout)?;
        let Some(mut execution) = completed(ending, sequence.len(), next_calls.len()) else { return Ok(None) };
        for effect in execution.steps.iter_mut().chain(&mut execution.effects) {
            if let Outcome::Refused(what) = &mut effect.outcome {
                *what = self.supervisor.presentable(what);
            }
        }
        Ok(Some(execution))
    }
}

/// The answer, with the outcome of the call that has cost the JVM, if one has.
fn completed(ending: Ending<Execution>, sequence_length: usize, next_calls: usize) -> Option<Execution> {
    let with_last = |partial: Option<Execution>, outcome| {
        let mut execution = partial?;
        let was_in_sequence = execution.steps.len() < sequence_length;
        let effects = if was_in_sequence { &mut execution.steps } else { &mut execution.effects };
        effects.push(Effect::only(outcome));
        Some(execution)
    };
    match ending {
        Ending::Done(execution) => Some(execution),
        Ending::TimedOut(partial) => with_last(partial, Outcome::Hung),
        Ending::Died(partial) => with_last(partial, Outcome::Exited),
        // A thread that a call left behind, or too much writing.
        Ending::Refused(_, Some(execution)) if next_calls > 0 && execution.effects.len() == next_calls => {
            Some(execution)
        }
        Ending::Refused(refusal, partial) => with_last(partial, Outcome::Refused(refusal.to_string())),
    }
}
