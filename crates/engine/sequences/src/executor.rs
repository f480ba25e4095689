//! Runs sequences in a JVM of its own, in a copy of the project's folder. A call that hangs or exits costs only its
//! own outcome.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use firsthand_classfile::access;
use firsthand_worker::{Ending, Supervisor, Worker, WorkerSpec};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{Call, Error, Member, Outcome, Result, Snapshot, StateId, classes};

/// What `Executor.java` is asked.
#[derive(Debug, Serialize)]
#[serde(tag = "job", rename_all = "snake_case")]
enum Request<'r> {
    Describe {
        class: &'r str,
    },
    /// Without `endings`, those of the last request.
    Fan {
        sequence: &'r [&'r Call],
        expected: Option<StateId>,
        endings: Option<&'r [&'r Call]>,
    },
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

#[derive(Debug)]
pub struct Executor<'w> {
    supervisor: &'w Supervisor,
    worker: Worker,
    /// For each call.
    timeout: Duration,
    /// The endings that the worker was last sent.
    sent: Vec<Call>,
}

/// A constructor of a class, or a method that it declares or inherits and that is not private.
#[derive(Debug, Clone, Deserialize)]
pub struct MemberInfo {
    /// Under the class that declares it.
    pub member: Member,
    access: u16,
    /// Whether the class could override it without anything else changing, such as its `serialVersionUID`.
    pub can_be_overridden: bool,
}

/// What came of a sequence, and of each of several calls after it.
#[derive(Debug, Default, Deserialize)]
pub struct Execution {
    /// Of the sequence's calls, up to the first that did not return. They have no states.
    pub steps: Vec<Effect>,
    /// Of what its first call gave, after its last.
    pub snapshot: Option<Snapshot>,
    /// One for each ending; none if the sequence failed, or did not lead to the expected state. An ending is
    /// [`Outcome::NotMade`] once its method has hung twice, or the fan has taken five times a call's limit.
    pub effects: Vec<Effect>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Effect {
    pub outcome: Outcome,
    /// Of what the sequence's first call gave.
    pub state: Option<StateId>,
    /// Those of [`crate::Branches`] that the call took, ascending.
    pub branches: Vec<u32>,
}

impl MemberInfo {
    /// Whether it has any of these [`access`] flags.
    pub fn is(&self, flags: u16) -> bool {
        self.access & flags != 0
    }

    pub fn is_instance_method(&self) -> bool {
        !self.is(access::STATIC) && !self.member.is_constructor()
    }
}

impl<'w> Executor<'w> {
    pub fn new(supervisor: &'w Supervisor, mut setup: ExecutorOptions) -> Result<Self> {
        setup.ahead.push(classes::runtime(supervisor)?);
        let worker = supervisor.worker(WorkerSpec {
            service: "dev.firsthand.sequences.Executor",
            setup: Arc::new(json!({ "millis": setup.timeout.as_millis() })),
            ahead: setup.ahead,
            options: classes::reading(&setup.subject, &setup.ignored_fields).into(),
            ..WorkerSpec::default()
        });
        Ok(Self { supervisor, worker, timeout: setup.timeout, sent: Vec::new() })
    }

    /// Sorted. The class is loaded, but not initialised.
    pub fn describe(&mut self, class: &str) -> Result<Vec<MemberInfo>> {
        let answer: std::result::Result<Vec<MemberInfo>, String> =
            match self.worker.ask(&Request::Describe { class }, self.timeout)? {
                Ending::Done(answer) => answer,
                _ => Err(format!("its JVM ended: {}", self.worker.last_words())),
            };
        self.sent.clear();
        let mut members = answer.map_err(|cause| {
            Error::Input(format!("cannot load {class} ({cause}); check the --classpath of `firsthand prepare`"))
        })?;
        members.sort_by(|one, other| one.member.cmp(&other.member));
        Ok(members)
    }

    /// Runs `sequence`, and then each of `endings` as its last call. Each gets a copy that no other has changed.
    pub fn execute(&mut self, sequence: &[&Call], expected: Option<StateId>, endings: &[&Call]) -> Result<Execution> {
        let (mut all, mut batch) = (Execution::default(), endings.len());
        loop {
            let rest = &endings[all.effects.len()..];
            let accidents = endings
                .iter()
                .zip(&all.effects)
                .filter(|(_, it)| matches!(it.outcome, Outcome::Hung | Outcome::Exited));
            let is_given_up = rest
                .first()
                .is_some_and(|next| accidents.filter(|it| it.0.member.name == next.member.name).count() > 1);
            let answer = if is_given_up {
                Some(Execution::default())
            } else {
                self.ask(sequence, expected, &rest[..batch.min(rest.len())])?
            };
            match answer {
                Some(fan) if fan.effects.is_empty() && all.effects.is_empty() => return Ok(fan),
                Some(fan) if fan.effects.is_empty() => all.effects.push(Effect::only(Outcome::NotMade)),
                Some(mut fan) => {
                    all.effects.append(&mut fan.effects);
                    (all.steps, all.snapshot) = (fan.steps, fan.snapshot);
                }
                // The JVM is gone without a word, so find out at which call.
                None if batch > 1 => batch = 1,
                None if rest.is_empty() => return Ok(all),
                None if all.snapshot.is_none() => match self.ask(sequence, expected, &[])? {
                    Some(fan) => {
                        all = Execution { effects: [all.effects, vec![Effect::only(Outcome::Exited)]].concat(), ..fan }
                    }
                    None => return Ok(Execution::default()),
                },
                None => all.effects.push(Effect::only(Outcome::Exited)),
            }
            if all.effects.len() >= endings.len() {
                return Ok(all);
            }
        }
    }

    fn ask(&mut self, sequence: &[&Call], expected: Option<StateId>, endings: &[&Call]) -> Result<Option<Execution>> {
        let time = 2 * self.timeout * (sequence.len() + endings.len() + 1) as u32;
        let is_sent = self.worker.is_running() && !self.sent.is_empty() && self.sent.iter().eq(endings.iter().copied());
        if !is_sent {
            self.sent = endings.iter().copied().cloned().collect();
        }
        let request = Request::Fan { sequence, expected, endings: (!is_sent).then_some(endings) };
        let mut fan = match self.worker.ask::<Execution>(&request, time)? {
            Ending::Done(fan) => Some(fan),
            Ending::TimedOut(fan) => fan.map(|fan| fan.ended_by(Outcome::Hung, sequence.len())),
            Ending::Died(fan) => fan.map(|fan| fan.ended_by(Outcome::Exited, sequence.len())),
            // A thread that a call left behind, or too much writing.
            Ending::Refused(_, Some(fan)) if fan.effects.len() == endings.len() && !endings.is_empty() => Some(fan),
            Ending::Refused(refusal, fan) => {
                fan.map(|fan| fan.ended_by(Outcome::Refused(refusal.to_string()), sequence.len()))
            }
        };
        for effect in fan.iter_mut().flat_map(|fan| fan.steps.iter_mut().chain(&mut fan.effects)) {
            if let Outcome::Refused(what) = &mut effect.outcome {
                *what = self.supervisor.presentable(what);
            }
        }
        Ok(fan)
    }
}

impl Execution {
    /// Adds the call that has cost the JVM.
    fn ended_by(mut self, outcome: Outcome, length_of_sequence: usize) -> Self {
        let list = if self.steps.len() < length_of_sequence { &mut self.steps } else { &mut self.effects };
        list.push(Effect::only(outcome));
        self
    }
}

impl Effect {
    fn only(outcome: Outcome) -> Self {
        Self { outcome, state: None, branches: Vec::new() }
    }
}
