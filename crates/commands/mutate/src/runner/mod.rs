//! A worker that runs tests in class loaders of its own, with a mutant or without. PIT calls it a minion.

mod baselines;
mod protocol;
mod setup;

use std::path::PathBuf;
use std::time::Duration;

use firsthand_worker::{Deadline, Ending, Error, Footprint, Permit, Refusal, Reply, Result, Worker, WorkerSpec};
use serde::de::{DeserializeOwned, IgnoredAny};

use self::protocol::{Answer, Job, LimitedCall, Request};
pub use self::protocol::{
    BaselineReport, Digests, Loader, MutantReport, StaticState, Stop, StopKind, TestCall, TestReport,
};
pub use self::setup::{LoadedClass, RUNTIME_CLASSES, RunnerSetup};
use crate::recorded_tests::TestId;
use crate::schemata::MutantId;

const STATIC_STATE_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub struct TestRunner<'s> {
    pub setup: &'s RunnerSetup<'s>,
    pub lane: usize,
    /// Whether baseline runs may use anything outside the scratch copy. Else they get what their tests are known to need.
    pub is_watching: bool,
    /// The files that its runs with mutants have read, until this is cleared.
    pub reads: Footprint,
    worker: Worker,
}

/// What one test may take.
#[derive(Debug, Clone, Copy)]
pub struct Limit {
    pub max_steps: u64,
    /// Until then it may take any number of steps.
    pub free_time: Duration,
    pub timeout: Duration,
}

impl Limit {
    /// Steps that take no longer than this cost next to nothing.
    pub const FREE_TIME: Duration = Duration::from_millis(200);
}

pub type RunResult<T> = std::result::Result<T, Interruption>;

/// Why a run says nothing about its tests.
#[derive(Debug)]
pub enum Interruption {
    /// By the guard. The test is the one that ran, if that is known.
    Refused {
        test: Option<TestId>,
        refusal: Refusal,
    },
    /// The JVM has been replaced since the run that this one was to go on from.
    LoaderLost,
    Error(Error),
}

impl From<Error> for Interruption {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// `None` if the run was interrupted by anything but an error.
pub fn unless_refused<T>(result: RunResult<T>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Interruption::Error(error)) => Err(error),
        Err(Interruption::Refused { .. } | Interruption::LoaderLost) => Ok(None),
    }
}

impl<'s> TestRunner<'s> {
    pub fn new(setup: &'s RunnerSetup<'s>, lane: usize) -> Self {
        Self::with_spec(setup, setup.spec_with_loaders(lane))
    }

    /// Another runner of the same lane, with a deadline of its own.
    pub fn until(&self, deadline: Deadline) -> Self {
        Self::with_spec(self.setup, WorkerSpec { deadline, ..self.setup.spec_with_loaders(self.lane) })
    }

    /// Another runner, whose JVM loads classes as the build's does, but from these jars first.
    pub fn plain(&self, jars: Vec<PathBuf>) -> Self {
        Self::with_spec(self.setup, self.setup.plain_spec(self.lane, jars))
    }

    /// A [`Self::plain`] one with the options that make our other JVMs quick.
    pub fn plain_and_tuned(&self, jars: Vec<PathBuf>) -> Self {
        let defaults = self.setup.tuning_options();
        Self::with_spec(self.setup, WorkerSpec { defaults, ..self.setup.plain_spec(self.lane, jars) })
    }

    /// A [`Self::plain`] one that runs the mutant schemata.
    pub fn plain_with_schemata(&self) -> Self {
        Self { is_watching: self.is_watching, ..self.plain(vec![self.setup.schemata_jar.clone()]) }
    }

    fn with_spec(setup: &'s RunnerSetup<'s>, spec: WorkerSpec) -> Self {
        let lane = spec.lane;
        Self { setup, lane, is_watching: false, reads: Footprint::default(), worker: setup.supervisor.worker(spec) }
    }

    /// Does the work while it [`is_watching`](Self::is_watching).
    pub fn watching<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.is_watching = true;
        let result = work(self);
        self.is_watching = false;
        result
    }

    /// Also restores the files that tests have changed.
    pub fn restart(&mut self) {
        self.worker.restart();
    }

    /// Whether the class loaders of earlier runs are still there.
    pub fn is_running(&self) -> bool {
        self.worker.is_running()
    }

    /// Runs tests unchanged, and adds their footprints to the baselines. `None` if a test hung or ended the JVM.
    pub fn run_baseline(
        &mut self,
        loader: Loader,
        calls: &[TestCall],
        passes: usize,
        timeout: Duration,
    ) -> RunResult<Option<BaselineReport>> {
        let known = self.footprint_of(calls);
        let permit = if self.is_watching { Permit::Watch } else { Permit::Only(&known) };
        let job = Job::Baseline { tests: calls, passes, timeout_millis: timeout.as_millis() as u64 };
        let reply = self.ask::<BaselineReport>(loader, &job, timeout * (passes * calls.len()) as u32, permit)?;
        match reply.ending {
            Ending::Done(Some(report)) => {
                self.setup.baselines.add(self.lane, calls, &report, reply.footprint.bytes);
                Ok(Some(report))
            }
            Ending::Refused(refusal, _) => Err(Interruption::Refused { test: None, refusal }),
            _ => {
                self.restart();
                Ok(None)
            }
        }
    }

    /// Runs tests until one of them stops. There has to be at least one.
    pub fn run_mutant(
        &mut self,
        loader: Loader,
        mutant: MutantId,
        calls: &[TestCall],
        limit_of: impl Fn(TestId) -> Limit,
    ) -> RunResult<MutantReport> {
        let mut tests = Vec::new();
        for &call in calls {
            let limit = limit_of(call.test);
            tests.push(LimitedCall {
                test: call,
                max_steps: limit.max_steps,
                free_millis: limit.free_time.as_millis() as u64,
                timeout_millis: limit.timeout.as_millis() as u64,
            });
        }
        let timeout = Duration::from_millis(tests.iter().map(|test| test.timeout_millis).sum());
        let known = self.footprint_of(calls);
        let reply = self.ask::<MutantReport>(loader, &Job::Mutant { mutant, tests }, timeout, Permit::Only(&known))?;
        self.reads.accesses.extend(reply.footprint.inputs().cloned());
        match reply.ending {
            Ending::Done(Some(report)) => Ok(report),
            Ending::Done(None) => Err(Error::Garbled("a run of a mutant lacks its report".to_owned()).into()),
            Ending::Refused(refusal, report) => {
                let test = match report.flatten() {
                    Some(report) => Some(report.stop.map_or(report.latest.test, |stop| stop.test)),
                    None => calls.last().map(|call| call.test),
                };
                Err(Interruption::Refused { test, refusal })
            }
            Ending::TimedOut(report) => Ok(cut_short(report.flatten(), calls, StopKind::OutOfTime)),
            Ending::Died(report) => Ok(cut_short(report.flatten(), calls, StopKind::Exited)),
        }
    }

    /// `calls` are those that have run in the class loader.
    pub fn static_state(&mut self, loader: Loader, calls: &[TestCall]) -> RunResult<Option<StaticState>> {
        if !self.is_running() {
            return Ok(None);
        }
        let known = self.footprint_of(calls);
        let job = Job::StaticState { timeout_millis: STATIC_STATE_TIMEOUT.as_millis() as u64 };
        match self.ask(loader, &job, STATIC_STATE_TIMEOUT, Permit::Only(&known))?.ending {
            Ending::Done(state) => Ok(state),
            _ => Ok(None),
        }
    }

    fn footprint_of(&self, calls: &[TestCall]) -> Footprint {
        self.setup.baselines.footprint(self.lane, calls.iter().map(|call| call.test))
    }

    fn ask<Report: DeserializeOwned>(
        &mut self,
        loader: Loader,
        job: &Job<'_>,
        timeout: Duration,
        permit: Permit<'_>,
    ) -> RunResult<Reply<Option<Report>>> {
        let request = Request::new(loader, job);
        let reply = self.worker.ask_with::<Answer<Report>, _>(&request, timeout, permit, &mut |_: IgnoredAny| ())?;
        if matches!(&reply.ending, Ending::Done(answer) if answer.is_loader_lost) {
            return Err(Interruption::LoaderLost);
        }
        Ok(Reply { ending: reply.ending.map(|answer| answer.report), footprint: reply.footprint })
    }
}

/// Completes the report of a JVM that hung or ended.
fn cut_short(report: Option<MutantReport>, calls: &[TestCall], kind: StopKind) -> MutantReport {
    // Without a word from the JVM, it is not known in which of the tests it ended.
    let mut report = report.unwrap_or_else(|| MutantReport {
        stop: None,
        started: calls.to_vec(),
        infected_tests: 0,
        has_infected: true,
        latest: calls[calls.len() - 1],
    });
    report.stop.get_or_insert(Stop { test: report.latest.test, member: None, kind, steps: 0 });
    if report.started.is_empty() {
        report.started.push(report.latest);
    }
    report
}
