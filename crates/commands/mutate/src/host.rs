//! A worker that runs tests in worlds, with a mutant or without. `Host.java` is its other side.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use firsthand_worker::{Ending, Footprint, Permit, Refusal, Worker};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::blueprint::{Blueprint, Loading};
use crate::roster::TestId;
use crate::schema::Slot;

/// A test, by one of its two selectors.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "u32", into = "u32")]
pub struct Call {
    pub test: TestId,
    pub is_far: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Limit {
    pub steps: u64,
    pub time: Duration,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum World {
    /// The one that stays, and whose code has been compiled.
    Warm,
    /// A new one that takes the place of the warm one.
    Renewed,
    /// A new one for a mutant.
    Cold,
    /// The last of those, with the state that its tests have left.
    StillCold,
    /// A new one to compare it with.
    Control,
    StillControl,
}

#[derive(Debug, Serialize)]
struct Request<'r> {
    world: Place,
    #[serde(flatten)]
    job: &'r Job<'r>,
}

#[derive(Debug, Serialize)]
struct Place {
    name: &'static str,
    is_new: bool,
    must_exist: bool,
}

#[derive(Debug, Serialize)]
#[serde(tag = "job", rename_all = "snake_case")]
enum Job<'j> {
    /// The time is for each test.
    Survey {
        tests: &'j [Call],
        passes: u64,
        millis: u64,
    },
    Trial {
        mutant: Slot,
        tests: Vec<LimitedCall>,
    },
    Statics {
        millis: u64,
    },
}

#[derive(Debug, Serialize)]
struct LimitedCall {
    test: Call,
    steps: u64,
    millis: u64,
}

#[derive(Debug, Deserialize)]
struct Answer<T> {
    is_world_lost: bool,
    result: Option<T>,
}

#[derive(Debug, Deserialize)]
pub struct Surveyed {
    pub tests: Vec<Row>,
    /// The work outside the tests.
    pub around: Row,
    pub reached: Vec<Slot>,
    /// Those that were first reached from a library, which may have kept what they made.
    pub under_library: Vec<Slot>,
}

#[derive(Debug, Deserialize)]
pub struct Row {
    pub passes: Vec<Pass>,
    pub failure: Option<String>,
    /// The mutants that would have changed a value in the last pass, and those that would have otherwise in the first.
    pub strikes: Vec<Slot>,
    pub unrepeated: Vec<Slot>,
}

#[derive(Debug, Deserialize)]
pub struct Pass {
    pub passed: bool,
    pub steps: u64,
    pub micros: u64,
    pub footprint: Footprint,
}

#[derive(Debug, Deserialize)]
pub struct Tried {
    pub stop: Option<Stop>,
    /// In order; with the one that stopped the trial.
    pub started: Vec<Call>,
    /// In how many of them the mutant changed a value.
    pub infected: usize,
    /// Whether it did so at all, in a test or around one.
    pub has_struck: bool,
    /// The last to start, or the first to be asked for.
    latest: Call,
}

#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Stop {
    #[serde(deserialize_with = "test_of_call")]
    pub test: TestId,
    /// Which of its selector's members was running, if that is known.
    pub member: Option<u32>,
    pub kind: StopKind,
    pub steps: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StopKind {
    Failed,
    OutOfSteps,
    Late,
    OutOfMemory,
    /// The JVM refused a class.
    Unloadable,
    Exited,
    /// It becomes a [`Setback`].
    Refused,
}

/// Digests by class and field, as `Statics.java` describes them.
#[derive(Debug, Deserialize)]
pub struct Statics {
    pub deep: Digests,
    pub shallow: Digests,
}

/// `None` where the state could not be taken in.
pub type Digests = HashMap<String, Option<i64>>;

/// Why a request says nothing about its tests.
#[derive(Debug)]
pub enum Setback {
    /// The test is the one that ran, if that is known.
    Refused {
        test: Option<TestId>,
        refusal: Refusal,
    },
    /// The JVM has been replaced since the request that this one was to go on from.
    WorldLost,
    Error(Error),
}

pub type Attempt<T> = Result<T, Setback>;

impl<E: Into<Error>> From<E> for Setback {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

#[derive(Debug)]
pub struct Host<'b> {
    pub blueprint: &'b Blueprint<'b>,
    pub lane: usize,
    /// Whether surveys may use anything outside the scratch copy. Else they get what their tests are known to need.
    pub is_watching: bool,
    /// The files that its trials have read, until they are taken.
    pub reads: Footprint,
    worker: Worker,
}

impl From<Call> for u32 {
    fn from(call: Call) -> Self {
        2 * call.test + u32::from(call.is_far)
    }
}

impl From<u32> for Call {
    fn from(number: u32) -> Self {
        Self { test: number / 2, is_far: number % 2 == 1 }
    }
}

fn test_of_call<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<TestId, D::Error> {
    Ok(Call::deserialize(deserializer)?.test)
}

impl<'b> Host<'b> {
    pub fn new(blueprint: &'b Blueprint<'b>, lane: usize) -> Self {
        Self::loading(blueprint, lane, Loading::InWorlds)
    }

    /// One that runs the project's classes as they are, without switches, counting or a loader of ours.
    pub fn plain(&self, ahead: Vec<PathBuf>) -> Self {
        Self::loading(self.blueprint, self.lane, Loading::Plain { ahead })
    }

    /// One that runs the rewritten classes without a loader of ours.
    pub fn flat(&self) -> Self {
        let mut flat = self.plain(vec![self.blueprint.jar.clone()]);
        flat.is_watching = self.is_watching;
        flat
    }

    fn loading(blueprint: &'b Blueprint<'b>, lane: usize, loading: Loading) -> Self {
        let worker = blueprint.supervisor.worker(blueprint.spec(lane, loading));
        Self { blueprint, lane, is_watching: false, reads: Footprint::default(), worker }
    }

    /// Also restores the files that tests have changed.
    pub fn restart(&mut self) {
        self.worker.restart();
    }

    /// Whether the worlds of earlier requests are still there.
    pub fn is_intact(&self) -> bool {
        self.worker.is_running()
    }

    /// `None` if a test hung or ended the JVM. The tests' footprints go into the baselines.
    pub fn survey(&mut self, world: World, calls: &[Call], passes: u64, time: Duration) -> Attempt<Option<Surveyed>> {
        let baselines = &self.blueprint.baselines;
        let known = baselines.permit(self.lane, calls.iter().map(|call| call.test));
        let permit = if self.is_watching { Permit::Watch } else { Permit::Only(&known) };
        let job = Job::Survey { tests: calls, passes, millis: time.as_millis() as u64 };
        let whole_time = time * (passes * calls.len() as u64) as u32;
        let (ending, footprint) = self.ask::<Surveyed>(world, &job, whole_time, permit)?;
        match ending {
            Ending::Done(Some(surveyed)) => {
                baselines.add(self.lane, calls, &surveyed, footprint.bytes);
                Ok(Some(surveyed))
            }
            Ending::Refused(refusal, _) => Err(Setback::Refused { test: None, refusal }),
            _ => {
                self.restart();
                Ok(None)
            }
        }
    }

    pub fn trial(
        &mut self,
        world: World,
        mutant: Slot,
        calls: &[Call],
        limit: impl Fn(TestId) -> Limit,
    ) -> Attempt<Tried> {
        let limited = |call: &Call| {
            let Limit { steps, time } = limit(call.test);
            LimitedCall { test: *call, steps, millis: time.as_millis() as u64 }
        };
        let tests = Vec::from_iter(calls.iter().map(limited));
        let time = Duration::from_millis(tests.iter().map(|test| test.millis).sum());
        let permit = self.blueprint.baselines.permit(self.lane, calls.iter().map(|call| call.test));
        let (ending, footprint) =
            self.ask::<Tried>(world, &Job::Trial { mutant, tests }, time, Permit::Only(&permit))?;
        self.reads.accesses.extend(footprint.inputs().cloned());
        let (kind, tried) = match ending {
            Ending::Done(Some(tried)) => return Ok(tried),
            Ending::Done(None) => {
                return Err(firsthand_worker::Error::Garbled("a trial lacks its result".into()).into());
            }
            Ending::Refused(refusal, tried) => {
                let test = tried.flatten().map(|tried| tried.stop.map_or(tried.latest.test, |stop| stop.test));
                return Err(Setback::Refused { test: test.or(calls.last().map(|call| call.test)), refusal });
            }
            Ending::TimedOut(tried) => (StopKind::Late, tried.flatten()),
            Ending::Died(tried) => (StopKind::Exited, tried.flatten()),
        };
        // Without a word from the JVM, it is not known in which of the tests it ended.
        let latest = calls[calls.len() - 1];
        let mut tried =
            tried.unwrap_or(Tried { stop: None, started: calls.to_vec(), infected: 0, has_struck: true, latest });
        tried.stop = tried.stop.or(Some(Stop { test: tried.latest.test, member: None, kind, steps: 0 }));
        if tried.started.is_empty() {
            tried.started.push(tried.latest);
        }
        Ok(tried)
    }

    /// `calls` are those that have run in the world.
    pub fn statics(&mut self, world: World, calls: &[Call]) -> Attempt<Option<Statics>> {
        const TIME: Duration = Duration::from_secs(10);
        if !self.is_intact() {
            return Ok(None);
        }
        let permit = self.blueprint.baselines.permit(self.lane, calls.iter().map(|call| call.test));
        match self.ask(world, &Job::Statics { millis: TIME.as_millis() as u64 }, TIME, Permit::Only(&permit))?.0 {
            Ending::Done(statics) => Ok(statics),
            _ => Ok(None),
        }
    }

    fn ask<T: DeserializeOwned>(
        &mut self,
        world: World,
        job: &Job<'_>,
        time: Duration,
        permit: Permit<'_>,
    ) -> Attempt<(Ending<Option<T>>, Footprint)> {
        let name = match world {
            World::Warm | World::Renewed => "warm",
            World::Cold | World::StillCold => "cold",
            World::Control | World::StillControl => "control",
        };
        let is_new = matches!(world, World::Renewed | World::Cold | World::Control);
        let must_exist = matches!(world, World::StillCold | World::StillControl);
        let request = Request { world: Place { name, is_new, must_exist }, job };
        let reply = self.worker.ask_with::<Answer<T>, _>(&request, time, permit, &mut |_: IgnoredAny| ())?;
        if matches!(&reply.ending, Ending::Done(answer) if answer.is_world_lost) {
            return Err(Setback::WorldLost);
        }
        Ok((reply.ending.map(|answer| answer.result), reply.footprint))
    }
}
