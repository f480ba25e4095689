//! A JVM that takes jobs. It is started when one comes, and again after any that cost it its life.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use firsthand_guard::{Footprint, Refusal};
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::confinement::Confinement;
use crate::jvm::Jvm;
use crate::locks::{self, IdleJvm};
use crate::protocol::{EndingKind, Envelope, Job, Mode};
use crate::{Error, Result, Supervisor, lock};

/// The time that a JVM gets to start, and beyond a job's own to say that it is up.
const GRACE: Duration = Duration::from_secs(60);
/// A job may write this much, and ten times what its tests wrote unchanged.
const SPARE_BYTES: u64 = 32 << 20;
/// For one job. A test that makes files with random names would else ask for more without end.
const MOST_WIDENINGS: usize = 12;

/// Whose code a worker runs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Code {
    /// Calls or tests that the project's build does not run. They get the scratch copy and nothing else.
    #[default]
    MadeUp,
    /// The project's own tests, with or without a change to the code under them.
    ProjectTests,
    /// Only ours and the JDK's. It has no scratch copy, and none of the project's options.
    Ours,
}

/// How to start a [`Worker`]'s JVM.
#[derive(Debug, Clone, Default)]
pub struct WorkerSpec {
    /// The binary name of a class that implements `dev.firsthand.worker.Service`.
    pub service: &'static str,
    /// The object that its constructor is given.
    pub setup: Arc<serde_json::Value>,
    pub code: Code,
    /// Class folders and jars that come before the project's.
    pub ahead: Vec<PathBuf>,
    /// Whether the module path goes onto the class path. For [`Code::MadeUp`] it always does.
    pub is_without_modules: bool,
    /// JVM options that come before the project's, which may so override them.
    pub defaults: Vec<String>,
    /// JVM options that come after the project's.
    pub options: Vec<String>,
    /// Variables, and properties that are set after start-up, in the place of the project's.
    pub env: Vec<(String, String)>,
    pub properties: BTreeMap<String, String>,
    /// The variables that it does not inherit, beyond those that the build withholds.
    pub unset_env: Vec<String>,
    /// Another `java` than the project's.
    pub jdk: Option<PathBuf>,
    /// From 0. Workers that run at once should differ in it, as it gives their fork number.
    pub lane: usize,
    /// Folders of the supervisor that it may write to.
    pub writable: Vec<PathBuf>,
    /// Whether it gets to run its shutdown hooks.
    pub ends_normally: bool,
}

/// What a job of [`Code::ProjectTests`] may do outside the scratch copy.
#[derive(Debug, Clone, Copy)]
pub enum Permit<'p> {
    /// Only this. It waits for any job whose footprint meets it.
    Only(&'p Footprint),
    /// Anything but changing the checkout, as the tests run unchanged. It waits for all jobs that have a footprint.
    Watch,
}

#[derive(Debug)]
pub struct Reply<Output> {
    pub ending: Ending<Output>,
    pub footprint: Footprint,
}

/// A job that is not done comes with what is known of it. Our own failure is an [`Error`].
#[derive(Debug)]
pub enum Ending<Output> {
    Done(Output),
    TimedOut(Option<Output>),
    Refused(Refusal, Option<Output>),
    Died(Option<Output>),
}

impl<Output> Ending<Output> {
    pub fn map<Other>(self, change: impl FnOnce(Output) -> Other) -> Ending<Other> {
        match self {
            Self::Done(output) => Ending::Done(change(output)),
            Self::TimedOut(output) => Ending::TimedOut(output.map(change)),
            Self::Refused(refusal, output) => Ending::Refused(refusal, output.map(change)),
            Self::Died(output) => Ending::Died(output.map(change)),
        }
    }
}

#[derive(Debug)]
pub struct Worker {
    supervisor: Supervisor,
    spec: WorkerSpec,
    /// Between jobs, another worker ends it if that needs what it has open.
    idle: IdleJvm,
    held: Footprint,
    /// Of the latest JVM.
    confinement: Confinement,
    last_words: String,
}

impl Supervisor {
    /// Workers can be used on several threads at once.
    pub fn worker(&self, spec: WorkerSpec) -> Worker {
        let (idle, held, last_words) = Default::default();
        Worker { supervisor: self.clone(), spec, idle, held, confinement: Confinement::None, last_words }
    }
}

impl Worker {
    /// For a job that needs nothing outside the scratch copy. The service keeps the `time` itself.
    pub fn ask<Output: DeserializeOwned>(
        &mut self,
        request: &impl Serialize,
        time: Duration,
    ) -> Result<Ending<Output>> {
        Ok(self.ask_with(request, time, Permit::Only(&Footprint::default()), &mut |_: IgnoredAny| ())?.ending)
    }

    /// Each event gives the job its `time` anew.
    pub fn ask_with<Output: DeserializeOwned, Event: DeserializeOwned>(
        &mut self,
        request: &impl Serialize,
        time: Duration,
        permit: Permit<'_>,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<Reply<Output>> {
        let none = Footprint::default();
        let permit = if self.spec.code == Code::ProjectTests { permit } else { Permit::Only(&none) };
        let mut widenings = 0;
        loop {
            let envelope = self.run(request, time, permit, on_event)?;
            widenings += 1;
            let is_watched = matches!(permit, Permit::Watch);
            let in_checkout = envelope
                .refusal
                .as_ref()
                .filter(|refusal| is_watched && refusal.is_in_checkout && widenings <= MOST_WIDENINGS);
            // Unchanged tests write to a part of the checkout that is not copied yet.
            if !in_checkout.is_some_and(|refusal| self.supervisor.copies.include(refusal.target.as_ref())) {
                return self.reply(envelope);
            }
        }
    }

    /// Also undoes what was done to the scratch copy.
    pub fn restart(&mut self) {
        locks::end(&self.idle);
    }

    /// Whether the next job may find what the last one left.
    pub fn is_running(&self) -> bool {
        lock(&self.idle).is_some()
    }

    /// The end of what the last JVM to die has printed.
    pub fn last_words(&self) -> &str {
        &self.last_words
    }

    fn run<Output: DeserializeOwned, Event: DeserializeOwned>(
        &mut self,
        request: &impl Serialize,
        time: Duration,
        permit: Permit<'_>,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<Envelope<Output>> {
        let claim = locks::acquire(&self.idle, permit, &self.held);
        let mut jvm = self.jvm_for(permit)?;
        let envelope = jvm.exchange(&self.job(request, permit), time + GRACE, on_event)?;
        if envelope.ending == EndingKind::Exited {
            self.last_words = self.supervisor.secrets.mask(&jvm.last_words());
        }
        // Code that has caught a refusal may have left a state that no real run has.
        if envelope.is_spent || envelope.ending != EndingKind::Done {
            jvm.ends_normally &= !envelope.is_spent;
            self.held = Footprint::default();
        } else {
            self.held = envelope.held.clone();
            claim.keep_for(jvm, &self.held);
        }
        Ok(envelope)
    }

    fn jvm_for(&mut self, permit: Permit<'_>) -> Result<Jvm> {
        let needed = self.supervisor.confinement(self.spec.code, permit);
        let idle = lock(&self.idle).take();
        if let Some(mut jvm) = idle {
            let has_old_copy = jvm.copy.as_ref().is_some_and(|copy| copy.is_outdated());
            if self.confinement.serves(&needed) && !has_old_copy && !jvm.has_ended() {
                return Ok(jvm);
            }
        }
        self.confinement = needed.widened_by(&self.confinement);
        let (mut jvm, start) = self.supervisor.start_jvm(&self.spec, &self.confinement)?;
        let envelope: Envelope<IgnoredAny> = jvm.exchange(&self.job(&start, permit), GRACE, &mut |_: IgnoredAny| ())?;
        match envelope.failure {
            Some(trace) => return Err(Error::Failed(self.supervisor.secrets.mask(&trace))),
            None if envelope.is_spent => {
                return Err(Error::NotStarted(self.supervisor.secrets.mask(&jvm.last_words())));
            }
            None => {}
        }
        // Tests clear up after themselves in shutdown hooks.
        jvm.ends_normally = self.spec.ends_normally || matches!(permit, Permit::Watch);
        Ok(jvm)
    }

    fn job<'j, Request>(&self, request: &'j Request, permit: Permit<'j>) -> Job<'j, Request> {
        match permit {
            Permit::Watch => Job { request, mode: Mode::Watch, allowed: Vec::new(), allowed_bytes: i64::MAX as u64 },
            Permit::Only(footprint) => Job {
                request,
                mode: if self.spec.code == Code::ProjectTests { Mode::Enforce } else { Mode::MadeUp },
                allowed: footprint.effects().collect(),
                allowed_bytes: SPARE_BYTES + 10 * footprint.bytes,
            },
        }
    }

    fn reply<Output: DeserializeOwned>(&self, envelope: Envelope<Output>) -> Result<Reply<Output>> {
        let secrets = &self.supervisor.secrets;
        let missing = |field: &str| Error::Garbled(format!("it lacks its {field}"));
        let ending = match envelope.ending {
            EndingKind::Done => {
                // A result may rightly be null.
                let result = envelope.result.or_else(|| serde_json::from_str("null").ok());
                Ending::Done(result.ok_or_else(|| missing("result"))?)
            }
            EndingKind::TimedOut => Ending::TimedOut(envelope.result),
            EndingKind::Exited => Ending::Died(envelope.result),
            EndingKind::Refused => {
                let refusal = envelope.refusal.ok_or_else(|| missing("refusal"))?;
                Ending::Refused(self.supervisor.shown(refusal), envelope.result)
            }
            EndingKind::Failed => return Err(Error::Failed(secrets.mask(&envelope.failure.unwrap_or_default()))),
        };
        Ok(Reply { ending, footprint: envelope.footprint })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.restart();
    }
}
