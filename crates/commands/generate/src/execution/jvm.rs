//! Executes batches of sequences in a worker JVM, by asking `SequenceService.java`.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use firsthand_sequences::{Call, Value};
use firsthand_worker::{Ending, Result, Supervisor, Worker, WorkerSpec};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::executor::{Attempt, Batch, ObservedSequence, SequenceExecutor, Threshold};
use super::results::{Feedback, Infection, JvmLoss, Observation};
use crate::cluster::{ClassDescription, ClassSource, Loaded};
use crate::invariants::Invariant;
use crate::results::Obstacle;
use crate::sequence::Statement;

/// The JVM times each sequence itself.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(120);
/// So many sequences are observed, or run with mutants, in one request.
const BATCH_SIZE: usize = 48;

/// A call that fills the heap should fill a small one, and every exception needs its frames.
const JVM_OPTIONS: [&str; 4] = ["-Xms160m", "-Xmx320m", "-Xss1m", "-XX:-OmitStackTraceInFastThrow"];

#[derive(Debug)]
pub struct JvmExecutor {
    worker: RefCell<Worker>,
    /// By goal.
    thresholds: RefCell<BTreeMap<usize, Threshold>>,
    /// The goals whose thresholds the JVM does not know yet.
    unsent_goals: RefCell<BTreeSet<usize>>,
    /// The mutants that have cost a JVM.
    fatal_mutants: RefCell<BTreeSet<usize>>,
}

#[derive(Debug, Serialize)]
#[serde(tag = "job", rename_all = "snake_case")]
enum Request<'r> {
    Describe { class: &'r str },
    Measure { thresholds: Vec<Threshold>, sequences: Vec<SentSequence<'r>> },
    Observe { sequences: Vec<SentSequence<'r>> },
    RunMutants { mutants: Vec<usize>, sequences: Vec<SentSequence<'r>> },
}

#[derive(Debug, Clone, Default, Serialize)]
struct SentSequence<'s> {
    calls: Vec<&'s Call>,
    /// These two are for [`Request::Measure`].
    target_goal: Option<usize>,
    checks_contracts: bool,
    /// For [`Request::RunMutants`].
    core_length: usize,
}

impl<'s> SentSequence<'s> {
    fn of(sequence: &'s [Statement]) -> Self {
        Self { calls: sequence.iter().map(|statement| &statement.call).collect(), ..Self::default() }
    }
}

impl JvmExecutor {
    /// A worker for these classes and JVM options. It initialises the classes under test before any call.
    pub fn spec(
        supervisor: &Supervisor,
        ahead: Vec<PathBuf>,
        options: Vec<String>,
        invariants: &[Invariant],
        classes_under_test: &[String],
    ) -> WorkerSpec {
        let mut sent_invariants = Vec::new();
        for invariant in invariants {
            sent_invariants.push(json!({ "call": invariant.call(Value::Result(0)), "class": invariant.class() }));
        }
        WorkerSpec {
            service: "dev.firsthand.generate.SequenceService",
            setup: Arc::new(json!({ "invariants": sent_invariants, "classes": classes_under_test })),
            ahead,
            defaults: supervisor.small_collector(),
            options: JVM_OPTIONS.map(str::to_owned).into_iter().chain(options).collect(),
            ..WorkerSpec::default()
        }
    }

    pub fn new(worker: Worker) -> Self {
        Self {
            worker: RefCell::new(worker),
            thresholds: RefCell::default(),
            unsent_goals: RefCell::default(),
            fatal_mutants: RefCell::default(),
        }
    }

    /// Sends the sequences in batches. One that costs the JVM has no answer, unless a mutant is to blame.
    fn ask_for_each<'s, T: DeserializeOwned>(
        &self,
        sequences: &[SentSequence<'s>],
        request_for: impl Fn(Vec<SentSequence<'s>>) -> Request<'s>,
    ) -> Result<Vec<Option<T>>> {
        let mut answers: Vec<Option<T>> = sequences.iter().map(|_| None).collect();
        for start in (0..sequences.len()).step_by(BATCH_SIZE) {
            let mut pending: Vec<usize> = (start..sequences.len().min(start + BATCH_SIZE)).collect();
            while !pending.is_empty() {
                self.notice_restart();
                let batch = pending.iter().map(|position| sequences[*position].clone()).collect();
                match self.ask(&request_for(batch))? {
                    Batch::Done(results) => {
                        for (position, result) in pending.drain(..).zip(results) {
                            answers[position] = Some(result);
                        }
                    }
                    Batch::Lost(Some(loss)) => self.exclude_cause(loss, &mut pending),
                    Batch::Lost(None) => pending.clear(),
                }
            }
        }
        Ok(answers)
    }

    /// Leaves the mutant or else the sequence that has cost the JVM out of the next try.
    fn exclude_cause(&self, loss: JvmLoss, pending: &mut Vec<usize>) {
        let is_new_fatal_mutant = loss.mutant > 0 && self.fatal_mutants.borrow_mut().insert(loss.mutant);
        if is_new_fatal_mutant {
            return;
        }
        if loss.sequence < pending.len() {
            pending.remove(loss.sequence);
        } else {
            pending.clear();
        }
    }

    fn ask<T: DeserializeOwned>(&self, request: &Request<'_>) -> Result<Batch<T>> {
        let ending = self.worker.borrow_mut().ask::<std::result::Result<Vec<T>, JvmLoss>>(request, REQUEST_TIMEOUT)?;
        let answer = match ending {
            Ending::Done(answer) => Some(answer),
            Ending::TimedOut(answer) | Ending::Died(answer) | Ending::Refused(_, answer) => answer,
        };
        Ok(match answer {
            Some(Ok(results)) => Batch::Done(results),
            Some(Err(loss)) => Batch::Lost(Some(loss)),
            None => Batch::Lost(None),
        })
    }

    /// A new JVM knows no thresholds.
    fn notice_restart(&self) {
        if !self.worker.borrow().is_running() {
            self.unsent_goals.borrow_mut().extend(self.thresholds.borrow().keys());
        }
    }
}

impl SequenceExecutor for JvmExecutor {
    fn measure(&self, attempts: &[Attempt]) -> Result<Batch<Feedback>> {
        self.notice_restart();
        let thresholds = self.unsent_goals.take().iter().map(|goal| self.thresholds.borrow()[goal]).collect();
        let mut sequences = Vec::new();
        for attempt in attempts {
            sequences.push(SentSequence {
                target_goal: attempt.target_goal,
                checks_contracts: attempt.checks_contracts,
                ..SentSequence::of(&attempt.sequence)
            });
        }
        self.ask(&Request::Measure { thresholds, sequences })
    }

    fn set_threshold(&self, threshold: Threshold) {
        // JSON has no infinity.
        let distance = threshold.distance.min(f64::MAX);
        self.thresholds.borrow_mut().insert(threshold.goal, Threshold { distance, ..threshold });
        self.unsent_goals.borrow_mut().insert(threshold.goal);
    }

    fn observe(&self, sequences: &[&[Statement]]) -> Result<Vec<Option<Vec<Observation>>>> {
        let sent: Vec<_> = sequences.iter().map(|sequence| SentSequence::of(sequence)).collect();
        self.ask_for_each(&sent, |sequences| Request::Observe { sequences })
    }

    fn run_mutants(&self, sequences: &[ObservedSequence], mutants: &BTreeSet<usize>) -> Result<Vec<Vec<Infection>>> {
        let mut sent = Vec::new();
        for sequence in sequences {
            sent.push(SentSequence { core_length: sequence.core_length, ..SentSequence::of(&sequence.statements) });
        }
        let answers: Vec<Option<Option<Vec<Infection>>>> = self.ask_for_each(&sent, |sequences| {
            let mutants = mutants.difference(&self.fatal_mutants.borrow()).copied().collect();
            Request::RunMutants { mutants, sequences }
        })?;
        Ok(answers.into_iter().map(|answer| answer.flatten().unwrap_or_default()).collect())
    }
}

impl ClassSource for JvmExecutor {
    fn describe(&self, class: &str) -> Result<Loaded<ClassDescription>> {
        self.notice_restart();
        Ok(match self.worker.borrow_mut().ask(&Request::Describe { class }, REQUEST_TIMEOUT)? {
            Ending::Done(answer) => answer,
            Ending::Refused(refusal, _) => Err(Obstacle::Refused(refusal.to_string())),
            Ending::TimedOut(_) | Ending::Died(_) => Err(Obstacle::DoesNotLoad("its JVM ended".to_owned())),
        })
    }
}
