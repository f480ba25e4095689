//! The Rust side of a worker JVM.
//!
//! A request is a kind, the name of a world, whether to open that world `anew`, and numbers:
//!
//! - `survey`: the passes, the milliseconds for each test, and the tests;
//! - `trial`: the mutant, and for each test its number, its steps and its milliseconds;
//! - `statics`: the milliseconds.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use firsthand_worker::{Launch, Session, Silence, Supervisor};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::Result;
use crate::blueprint::Blueprint;
use crate::roster::TestId;
use crate::schema::{SWITCH, Slot};

/// The time that a JVM gets to start, and beyond a test's own to say that it is up.
const GRACE: Duration = Duration::from_secs(30);

/// A test, by one of its two selectors.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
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

#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Pass {
    pub passed: bool,
    pub steps: u64,
    pub micros: u64,
}

#[derive(Debug, Default)]
pub struct Tried {
    pub stop: Option<Stop>,
    /// In order; with the one that stopped the trial.
    pub started: Vec<Call>,
    /// In how many of them the mutant changed a value.
    pub infected: usize,
}

#[derive(Debug, Clone, Copy)]
pub struct Stop {
    pub test: TestId,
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
    /// The JVM ended; it is not known in which of the trial's tests.
    Exited,
}

/// Digests by class and field, as `Statics.java` describes them.
#[derive(Debug, Deserialize)]
pub struct Statics {
    pub deep: Digests,
    pub shallow: Digests,
}

/// `None` where the state could not be taken in.
pub type Digests = HashMap<String, Option<i64>>;

#[derive(Debug, Deserialize)]
struct Answer<T> {
    result: Option<T>,
    /// Whether the JVM should not be used again.
    spent: bool,
}

#[derive(Debug, Deserialize)]
struct RawTrial {
    stop: Option<RawStop>,
    started: Vec<u32>,
    infected: usize,
}

#[derive(Debug, Deserialize)]
struct RawStop {
    test: u32,
    kind: StopKind,
    steps: u64,
}

/// Starts a JVM whenever it needs one.
#[derive(Debug)]
pub struct Host<'b> {
    pub blueprint: &'b Blueprint<'b>,
    /// For a plain JVM: the jars that come before the project's own classes.
    plain: Option<Vec<PathBuf>>,
    session: Option<Session>,
    is_spent: bool,
}

impl Call {
    fn number(self) -> u64 {
        2 * u64::from(self.test) + u64::from(self.is_far)
    }

    fn of(number: u32) -> Self {
        Self { test: number / 2, is_far: number % 2 == 1 }
    }
}

impl<'b> Host<'b> {
    pub fn new(blueprint: &'b Blueprint<'b>) -> Self {
        Self { blueprint, plain: None, session: None, is_spent: false }
    }

    /// One that runs the project's classes as they are, without switches, counting or a loader of ours.
    pub fn plain(blueprint: &'b Blueprint<'b>, ahead: Vec<PathBuf>) -> Self {
        Self { plain: Some(ahead), ..Self::new(blueprint) }
    }

    /// One that runs the rewritten classes without a loader of ours.
    pub fn flat(blueprint: &'b Blueprint<'b>) -> Self {
        Self::plain(blueprint, vec![PathBuf::from(&blueprint.bundle[0])])
    }

    /// Also restores the files that tests have changed.
    pub fn restart(&mut self) {
        self.session = None;
    }

    /// Whether the worlds of earlier requests are still there.
    pub fn is_intact(&self) -> bool {
        self.session.is_some() && !self.is_spent
    }

    /// `None` if a test hung or ended the JVM.
    pub fn survey(&mut self, world: World, calls: &[Call], passes: u64, time: Duration) -> Result<Option<Surveyed>> {
        let numbers = [passes, time.as_millis() as u64].into_iter().chain(calls.iter().map(|call| call.number()));
        let surveyed = self.ask("survey", world, numbers, time * (passes * calls.len() as u64) as u32)?.ok();
        self.is_spent |= surveyed.is_none();
        Ok(surveyed)
    }

    pub fn trial(
        &mut self,
        world: World,
        mutant: Slot,
        calls: &[Call],
        limit: impl Fn(TestId) -> Limit,
    ) -> Result<Tried> {
        let limits: Vec<_> = calls.iter().map(|call| limit(call.test)).collect();
        let each =
            calls.iter().zip(&limits).flat_map(|(call, it)| [call.number(), it.steps, it.time.as_millis() as u64]);
        let time = limits.iter().map(|limit| limit.time).sum();
        Ok(match self.ask::<RawTrial>("trial", world, [mutant.into()].into_iter().chain(each), time)? {
            Ok(RawTrial { stop, started, infected }) => {
                let stop = stop.map(|it| Stop { test: Call::of(it.test).test, kind: it.kind, steps: it.steps });
                self.is_spent |= stop.is_some_and(|it| it.kind == StopKind::OutOfMemory);
                Tried { stop, started: started.into_iter().map(Call::of).collect(), infected }
            }
            Err(silence) => {
                let kind = if silence == Silence::Late { StopKind::Late } else { StopKind::Exited };
                let stop = calls.last().map(|call| Stop { test: call.test, kind, steps: 0 });
                Tried { stop, started: calls.to_vec(), infected: 0 }
            }
        })
    }

    pub fn statics(&mut self, world: World) -> Result<Option<Statics>> {
        const TIME: Duration = Duration::from_secs(10);
        if !self.is_intact() {
            return Ok(None);
        }
        Ok(self.ask("statics", world, [TIME.as_millis() as u64], TIME)?.ok())
    }

    fn ask<T: DeserializeOwned>(
        &mut self,
        kind: &str,
        world: World,
        numbers: impl IntoIterator<Item = u64>,
        time: Duration,
    ) -> Result<std::result::Result<T, Silence>> {
        if std::mem::take(&mut self.is_spent) {
            self.restart();
        }
        let mut session = self.session.take().map_or_else(|| self.start(), Ok)?;
        let place = match world {
            World::Warm => ["warm", "as it is"],
            World::Renewed => ["warm", "anew"],
            World::Cold => ["cold", "anew"],
            World::StillCold => ["cold", "as it is"],
            World::Control => ["control", "anew"],
            World::StillControl => ["control", "as it is"],
        };
        let words = [kind].into_iter().chain(place).map(str::to_owned);
        let request = Vec::from_iter(words.chain(numbers.into_iter().map(|it| it.to_string())));
        session.send(&request);
        let answer = session.answer::<Answer<T>>(time + GRACE);
        Ok(answer.and_then(|answer| {
            (self.session, self.is_spent) = (Some(session), answer.spent);
            answer.result.ok_or(Silence::Late)
        }))
    }

    fn start(&self) -> Result<Session> {
        let Blueprint { supervisor, runtime, mutants, selectors, bundle, .. } = self.blueprint;
        let mut ahead = self.plain.clone().unwrap_or_else(|| vec![PathBuf::from(&bundle[0])]);
        ahead.push(runtime.clone());
        let defaults = if self.plain.is_some() { Vec::new() } else { frugal_options(supervisor) };
        let options = [format!("-Dfirsthand.mutants={mutants}")];
        let launch =
            Launch { main: "dev.firsthand.mutate.Host", ahead: &ahead, defaults: &defaults, options: &options };
        let mut session = supervisor.session(launch)?;
        session.send(selectors);
        session.send(if self.plain.is_some() { &[] } else { &bundle[..] });
        match session.answer::<bool>(GRACE) {
            Ok(_) => Ok(session),
            Err(_) => Err(firsthand_worker::Error::NotStarted(session.last_words()).into()),
        }
    }
}

/// A mutant that fills the heap should fill a small one. The project's own choices stand.
fn frugal_options(supervisor: &Supervisor) -> Vec<String> {
    let project = supervisor.project();
    let given = supervisor.given_options();
    let mut options = vec!["-XX:-DontCompileHugeMethods", "-XX:MetaspaceSize=64m"];
    if !["-Xm", "RAM", "HeapSize"].iter().any(|part| given.contains(part)) {
        options.extend(["-Xms96m", "-Xmx1g"]);
    }
    // Verifying takes a third of the time of a new world, but agents that retransform a class need what it keeps.
    let names = Vec::from_iter(project.classpath.iter().filter_map(|entry| entry.file_name()?.to_str())).join(" ");
    if !["agent", "jmockit", "mockk", "verif"].iter().any(|part| names.contains(part) || given.contains(part)) {
        options.extend([
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote",
        ]);
    }
    // With its constant operation inlined, a switch that is off costs one load.
    let inlined = ["compute", "apply", "compare"].map(|name| format!("-XX:CompileCommand=inline,{SWITCH}.{name}"));
    options.into_iter().map(str::to_owned).chain(inlined).chain(supervisor.small_collector()).collect()
}
