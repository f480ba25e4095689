//! A guarded JVM that tries batches of sequences. It is started again whenever a call costs it its life.

mod answers;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use firsthand_sequences::write_calls;
use firsthand_worker::{Launch, Session, Supervisor};
use serde::de::DeserializeOwned;

pub use self::answers::{Approach, Breach, Contract, Crash, Ending, Frame, Infection, Loss, Searched, Seen};
use crate::Result;
use crate::sequence::Step;

/// The JVM times each sequence itself.
const PATIENCE: Duration = Duration::from_secs(120);

/// A call that fills the heap should fill a small one, and every exception needs its frames.
const OPTIONS: [&str; 4] = ["-Xms160m", "-Xmx320m", "-Xss1m", "-XX:-OmitStackTraceInFastThrow"];

/// The distance and the step that are no news.
type Bar = (f64, usize);

#[derive(Debug)]
pub struct Trials<'w> {
    supervisor: &'w Supervisor,
    ahead: Vec<PathBuf>,
    options: Vec<String>,
    /// What each new JVM is sent first.
    opening: [Vec<String>; 3],
    session: RefCell<Option<Session>>,
    /// By goal; and the goals of which the JVM does not know that yet.
    bars: RefCell<(Vec<Bar>, BTreeSet<usize>)>,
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

impl<'w> Trials<'w> {
    pub fn new(
        supervisor: &'w Supervisor,
        ahead: Vec<PathBuf>,
        options: Vec<String>,
        opening: [Vec<String>; 3],
    ) -> Self {
        let options = OPTIONS.map(str::to_owned).into_iter().chain(options).collect();
        let (session, bars, deadly) = Default::default();
        Self { supervisor, ahead, options, opening, session, bars, deadly }
    }

    /// The inner error says why the class cannot be loaded.
    pub fn describe<T: DeserializeOwned>(&self, class: &str) -> Result<std::result::Result<T, String>> {
        Ok(self.ask(|| vec!["describe".to_owned(), class.to_owned()])?.unwrap_or(Err("its JVM ended".to_owned())))
    }

    /// From now on, only a sequence that comes nearer, or as near at an earlier step, is news of the goal.
    pub fn set_bar(&self, goal: usize, distance: f64, step: usize) {
        let (bars, unsent) = &mut *self.bars.borrow_mut();
        bars.resize(bars.len().max(goal + 1), (0.0, 0));
        bars[goal] = (distance, step);
        unsent.insert(goal);
    }

    /// A loss, which may be without a trace, costs the whole batch.
    pub fn search(&self, batch: &[Attempt]) -> Result<std::result::Result<Vec<Searched>, Option<Loss>>> {
        let request = || {
            let (bars, unsent) = &mut *self.bars.borrow_mut();
            let mut words = vec!["search".to_owned(), unsent.len().to_string()];
            for goal in std::mem::take(unsent) {
                words.extend([goal.to_string(), format!("{:e}", bars[goal].0), bars[goal].1.to_string()]);
            }
            for Attempt { steps, aim, checks_contracts } in batch {
                write_calls(steps.iter().map(|step| &step.call), &mut words);
                words.extend(
                    [aim.map_or(-1, |goal| goal as i64), i64::from(*checks_contracts)].map(|it| it.to_string()),
                );
            }
            words
        };
        Ok(self.outcome(self.ask(request)?))
    }

    pub fn observe(&self, batch: &[&[Step]]) -> Result<Vec<Option<Vec<Seen>>>> {
        let write = |at: usize, words: &mut Vec<String>| write_calls(batch[at].iter().map(|step| &step.call), words);
        self.each(batch.len(), || vec!["observe".to_owned()], write)
    }

    /// Each sequence comes with the number of its steps that do not only observe.
    pub fn hunt(&self, batch: &[(&[Step], usize)], mutants: &BTreeSet<usize>) -> Result<Vec<Option<Vec<Infection>>>> {
        let head = || {
            let harmless = Vec::from_iter(mutants.difference(&self.deadly.borrow()).map(usize::to_string));
            [vec!["hunt".to_owned(), harmless.len().to_string()], harmless].concat()
        };
        let write = |at: usize, words: &mut Vec<String>| {
            write_calls(batch[at].0.iter().map(|step| &step.call), words);
            words.push(batch[at].1.to_string());
        };
        Ok(self.each(batch.len(), head, write)?.into_iter().map(Option::flatten).collect())
    }

    /// An item that costs the JVM has no answer, unless a mutant is to blame.
    fn each<T: DeserializeOwned>(
        &self,
        count: usize,
        head: impl Fn() -> Vec<String>,
        write: impl Fn(usize, &mut Vec<String>),
    ) -> Result<Vec<Option<T>>> {
        const BATCH: usize = 48;
        let mut answers = Vec::from_iter((0..count).map(|_| None));
        for start in (0..count).step_by(BATCH) {
            let mut open = Vec::from_iter(start..count.min(start + BATCH));
            while !open.is_empty() {
                let request = || {
                    let mut words = head();
                    open.iter().for_each(|at| write(*at, &mut words));
                    words
                };
                match self.outcome::<T>(self.ask(request)?) {
                    Ok(all) => open.drain(..).zip(all).for_each(|(at, answer)| answers[at] = Some(answer)),
                    Err(Some(loss)) if loss.mutant > 0 && self.deadly.borrow_mut().insert(loss.mutant) => {}
                    Err(Some(loss)) if loss.position < open.len() => drop(open.remove(loss.position)),
                    Err(_) => open.clear(),
                }
            }
        }
        Ok(answers)
    }

    fn outcome<T>(
        &self,
        answer: Option<std::result::Result<Vec<T>, Loss>>,
    ) -> std::result::Result<Vec<T>, Option<Loss>> {
        let outcome = answer.map_or(Err(None), |answer| answer.map_err(Some));
        if outcome.is_err() {
            self.session.take();
        }
        outcome
    }

    /// `None` if the JVM has ended without a word.
    fn ask<T: DeserializeOwned>(&self, request: impl FnOnce() -> Vec<String>) -> Result<Option<T>> {
        let mut session = self.session.take().map_or_else(|| self.start(), Ok)?;
        session.send(&request());
        let answer = session.answer(PATIENCE).ok();
        self.session.replace(answer.is_some().then_some(session));
        Ok(answer)
    }

    fn start(&self) -> Result<Session> {
        let (main, defaults) = ("dev.firsthand.generate.Trials", &self.supervisor.small_collector());
        let mut session =
            self.supervisor.session(Launch { main, ahead: &self.ahead, defaults, options: &self.options })?;
        self.opening.iter().for_each(|request| session.send(request));
        session.answer::<bool>(PATIENCE).map_err(|_| firsthand_worker::Error::NotStarted(session.last_words()))?;
        let (bars, unsent) = &mut *self.bars.borrow_mut();
        unsent.extend(0..bars.len());
        Ok(session)
    }
}
