//! A worker that tries batches of sequences.

mod answers;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use firsthand_sequences::{Call, Value};
use firsthand_worker::{Ending as JobEnding, Supervisor, Worker, WorkerSpec};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

pub use self::answers::{Approach, Breach, Contract, Crash, Ending, Frame, Infection, Loss, Searched, Seen};
use crate::defects::Invariant;
use crate::sequence::Step;
use crate::{Obstacle, Result};

/// The JVM times each sequence itself.
const PATIENCE: Duration = Duration::from_secs(120);
/// So many sequences are observed or hunted in one request.
const BATCH: usize = 48;

/// A call that fills the heap should fill a small one, and every exception needs its frames.
const OPTIONS: [&str; 4] = ["-Xms160m", "-Xmx320m", "-Xss1m", "-XX:-OmitStackTraceInFastThrow"];

#[derive(Debug)]
pub struct Trials {
    worker: RefCell<Worker>,
    /// By goal.
    bars: RefCell<BTreeMap<usize, Bar>>,
    /// The goals whose bars the JVM does not know yet.
    unsent: RefCell<BTreeSet<usize>>,
    /// The mutants that have cost a JVM.
    deadly: RefCell<BTreeSet<usize>>,
}

/// A sequence for the search.
#[derive(Debug)]
pub struct Attempt {
    pub steps: Vec<Step>,
    pub aim: Option<usize>,
    pub checks_contracts: bool,
}

/// What `Trials.java` is asked.
#[derive(Debug, Serialize)]
#[serde(tag = "job", rename_all = "snake_case")]
enum Request<'r> {
    Describe { class: &'r str },
    Search { bars: Vec<Bar>, sequences: Vec<Sequence<'r>> },
    Observe { sequences: Vec<Sequence<'r>> },
    Hunt { mutants: Vec<usize>, sequences: Vec<Sequence<'r>> },
}

/// The distance and the step that are no news of a goal.
#[derive(Debug, Clone, Copy, Serialize)]
struct Bar {
    goal: usize,
    distance: f64,
    step: usize,
}

#[derive(Debug, Clone, Default, Serialize)]
struct Sequence<'s> {
    calls: Vec<&'s Call>,
    /// For a search.
    aim: Option<usize>,
    checks_contracts: bool,
    /// For a hunt: how many of the calls do not only observe.
    core: usize,
}

impl<'s> Sequence<'s> {
    fn of(steps: &'s [Step]) -> Self {
        Self { calls: steps.iter().map(|step| &step.call).collect(), ..Self::default() }
    }
}

impl Trials {
    /// A worker for these classes and JVM options. It initialises the classes of the `nest` before any call.
    pub fn spec(
        supervisor: &Supervisor,
        ahead: Vec<PathBuf>,
        options: Vec<String>,
        invariants: &[Invariant],
        nest: &[String],
    ) -> WorkerSpec {
        let invariant =
            |invariant: &Invariant| json!({ "call": invariant.call(Value::Result(0)), "subject": invariant.subject() });
        WorkerSpec {
            service: "dev.firsthand.generate.Trials",
            setup: Arc::new(json!({ "invariants": Vec::from_iter(invariants.iter().map(invariant)), "classes": nest })),
            ahead,
            defaults: supervisor.small_collector(),
            options: OPTIONS.map(str::to_owned).into_iter().chain(options).collect(),
            ..WorkerSpec::default()
        }
    }

    pub fn new(supervisor: &Supervisor, spec: WorkerSpec) -> Self {
        let (bars, unsent, deadly) = Default::default();
        Self { worker: RefCell::new(supervisor.worker(spec)), bars, unsent, deadly }
    }

    /// The inner error says why the class cannot be loaded.
    pub fn describe<T: DeserializeOwned>(&self, class: &str) -> Result<std::result::Result<T, Obstacle>> {
        self.note_restart();
        Ok(match self.worker.borrow_mut().ask(&Request::Describe { class }, PATIENCE)? {
            JobEnding::Done(answer) => answer,
            JobEnding::Refused(refusal, _) => Err(Obstacle::Refused(refusal.to_string())),
            JobEnding::TimedOut(_) | JobEnding::Died(_) => Err(Obstacle::DoesNotLoad("its JVM ended".to_owned())),
        })
    }

    /// From now on, only a sequence that comes nearer, or as near at an earlier step, is news of the goal.
    pub fn set_bar(&self, goal: usize, distance: f64, step: usize) {
        self.bars.borrow_mut().insert(goal, Bar { goal, distance: distance.min(f64::MAX), step });
        self.unsent.borrow_mut().insert(goal);
    }

    /// A loss, which may be without a trace, costs the whole batch.
    pub fn search(&self, batch: &[Attempt]) -> Result<std::result::Result<Vec<Searched>, Option<Loss>>> {
        self.note_restart();
        let bars = self.unsent.take().iter().map(|goal| self.bars.borrow()[goal]).collect();
        let mut sequences = Vec::new();
        for Attempt { steps, aim, checks_contracts } in batch {
            sequences.push(Sequence { aim: *aim, checks_contracts: *checks_contracts, ..Sequence::of(steps) });
        }
        self.ask(&Request::Search { bars, sequences })
    }

    pub fn observe(&self, batch: &[&[Step]]) -> Result<Vec<Option<Vec<Seen>>>> {
        let sequences = Vec::from_iter(batch.iter().map(|steps| Sequence::of(steps)));
        self.each(&sequences, |sequences| Request::Observe { sequences })
    }

    /// Each sequence comes with the number of its steps that do not only observe.
    pub fn hunt(&self, batch: &[(&[Step], usize)], mutants: &BTreeSet<usize>) -> Result<Vec<Option<Vec<Infection>>>> {
        let sequences =
            Vec::from_iter(batch.iter().map(|(steps, core)| Sequence { core: *core, ..Sequence::of(steps) }));
        let harmless = || mutants.difference(&self.deadly.borrow()).copied().collect();
        let answers = self.each(&sequences, |sequences| Request::Hunt { mutants: harmless(), sequences })?;
        Ok(answers.into_iter().map(Option::flatten).collect())
    }

    /// A sequence that costs the JVM has no answer, unless a mutant is to blame.
    fn each<'s, T: DeserializeOwned>(
        &self,
        sequences: &[Sequence<'s>],
        request: impl Fn(Vec<Sequence<'s>>) -> Request<'s>,
    ) -> Result<Vec<Option<T>>> {
        let mut answers = Vec::from_iter(sequences.iter().map(|_| None));
        for start in (0..sequences.len()).step_by(BATCH) {
            let mut open = Vec::from_iter(start..sequences.len().min(start + BATCH));
            while !open.is_empty() {
                self.note_restart();
                match self.ask::<T>(&request(open.iter().map(|at| sequences[*at].clone()).collect()))? {
                    Ok(all) => open.drain(..).zip(all).for_each(|(at, answer)| answers[at] = Some(answer)),
                    Err(Some(loss)) if loss.mutant > 0 && self.deadly.borrow_mut().insert(loss.mutant) => {}
                    Err(Some(loss)) if loss.position < open.len() => drop(open.remove(loss.position)),
                    Err(_) => open.clear(),
                }
            }
        }
        Ok(answers)
    }

    fn ask<T: DeserializeOwned>(&self, request: &Request<'_>) -> Result<std::result::Result<Vec<T>, Option<Loss>>> {
        let answer: Option<std::result::Result<Vec<T>, Loss>> = match self.worker.borrow_mut().ask(request, PATIENCE)? {
            JobEnding::Done(answer) => Some(answer),
            JobEnding::TimedOut(answer) | JobEnding::Died(answer) | JobEnding::Refused(_, answer) => answer,
        };
        Ok(answer.map_or(Err(None), |answer| answer.map_err(Some)))
    }

    /// A new JVM knows no bars.
    fn note_restart(&self) {
        if !self.worker.borrow().is_running() {
            self.unsent.borrow_mut().extend(self.bars.borrow().keys());
        }
    }
}
