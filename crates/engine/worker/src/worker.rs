//! A JVM that takes jobs. It is started when one comes, and again after any that cost it its life.

use std::time::Duration;

use firsthand_guard::{Footprint, Refusal};
use firsthand_project::lock;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::command::StartedJvm;
use crate::confinement::Confinement;
use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::interruption::is_interrupted;
use crate::jvm::Jvm;
use crate::locks::{self, IdleJvm};
use crate::protocol::{EndingKind, Envelope, Job, Mode};
use crate::spec::{Code, Permit, WorkerSpec};
use crate::supervisor::Supervisor;

/// The time that a JVM gets to start, and beyond a job's own to say that it is up.
const GRACE: Duration = Duration::from_secs(60);
/// A job may write this much, and ten times what its tests wrote unchanged.
const SPARE_BYTES: u64 = 32 << 20;
/// For one job. A test that makes files with random names would else ask for more without end.
const MAX_WIDENINGS: usize = 12;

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
    /// What the idle JVM has open.
    held: Footprint,
    /// Of the latest JVM.
    confinement: Confinement,
    log_tail: String,
}

impl Supervisor {
    /// Workers can be used on several threads at once.
    pub fn worker(&self, spec: WorkerSpec) -> Worker {
        Worker {
            supervisor: self.clone(),
            spec,
            idle: IdleJvm::default(),
            held: Footprint::default(),
            confinement: Confinement::None,
            log_tail: String::new(),
        }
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
        for _ in 0..MAX_WIDENINGS {
            let envelope = self.run(request, time, permit, on_event)?;
            if !self.widens_copy(permit, envelope.refusal.as_ref()) {
                return self.reply(envelope);
            }
        }
        let envelope = self.run(request, time, permit, on_event)?;
        self.reply(envelope)
    }

    /// Where unchanged tests write to a part of the checkout that is not copied yet, it is copied from now on.
    fn widens_copy(&self, permit: Permit<'_>, refusal: Option<&Refusal>) -> bool {
        let Some(refusal) = refusal else { return false };
        matches!(permit, Permit::Watch)
            && refusal.is_in_checkout
            && self.supervisor.copies.include(refusal.target.as_ref())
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
    pub fn log_tail(&self) -> &str {
        &self.log_tail
    }

    fn run<Output: DeserializeOwned, Event: DeserializeOwned>(
        &mut self,
        request: &impl Serialize,
        time: Duration,
        permit: Permit<'_>,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<Envelope<Output>> {
        let claim = locks::acquire(&self.idle, permit, &self.held);
        self.spec.deadline.check()?;
        let mut jvm = self.jvm_for(permit)?;
        let is_harmless = matches!(permit, Permit::Only(footprint) if footprint.effects().next().is_none());
        jvm.deadline = if is_harmless { self.spec.deadline } else { Deadline::default() };
        let envelope = jvm.exchange(&self.job(request, permit), time + GRACE, on_event)?;
        // On Windows, Ctrl-C also reaches the JVM, whose end is then no result.
        if is_interrupted() {
            return Err(Error::Stopped);
        }
        if envelope.ending == EndingKind::Exited {
            self.log_tail = self.supervisor.secrets().mask(&jvm.log_tail());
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
        let StartedJvm { mut jvm, start } = self.supervisor.start_jvm(&self.spec, &self.confinement)?;
        let envelope: Envelope<IgnoredAny> = jvm.exchange(&self.job(&start, permit), GRACE, &mut |_: IgnoredAny| ())?;
        match envelope.failure {
            Some(trace) => return Err(Error::Failed(self.supervisor.secrets().mask(&trace))),
            None if envelope.is_spent => {
                return Err(Error::NotStarted(self.supervisor.secrets().mask(&jvm.log_tail())));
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
            EndingKind::Failed => {
                let trace = envelope.failure.unwrap_or_default();
                return Err(Error::Failed(self.supervisor.secrets().mask(&trace)));
            }
        };
        Ok(Reply { ending, footprint: envelope.footprint })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.restart();
    }
}
