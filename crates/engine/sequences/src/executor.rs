//! Runs sequences in a JVM of its own, in a copy of the project's folder. A call that hangs or exits costs only its
//! own outcome.

use std::path::PathBuf;
use std::time::Duration;

use firsthand_classfile::access;
use firsthand_worker::{Launch, Session, Supervisor};
use serde::Deserialize;

use crate::classes::{self, PACKAGE};
use crate::{Call, Error, Member, Outcome, Result, Snapshot, StateId, wire};

/// For a JVM to start and answer.
const GRACE: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, Default)]
pub struct Setup {
    /// Class folders that come before the project's, such as [`crate::Branches::classes`].
    pub ahead: Vec<PathBuf>,
    /// The class whose states are wanted. It is read even if it is a thread or the like.
    pub subject: String,
    /// As in [`crate::Watched`].
    pub ignored_fields: Vec<String>,
    /// For each call.
    pub timeout: Duration,
}

#[derive(Debug)]
pub struct Executor<'w> {
    supervisor: &'w Supervisor,
    setup: Setup,
    /// Started when it is needed, with the endings that it was last sent.
    jvm: Option<(Session, Vec<Call>)>,
}

/// A constructor of a class, or a method that it declares or inherits and that is not private.
#[derive(Debug, Clone, Deserialize)]
pub struct Offered {
    /// Under the class that declares it.
    pub member: Member,
    access: u16,
    /// Whether the class could override it without anything else changing, such as its `serialVersionUID`.
    pub can_be_overridden: bool,
}

/// What came of a sequence, and of each of several calls after it.
#[derive(Debug, Default)]
pub struct Fan {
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

impl Offered {
    /// Whether it has any of these [`access`] flags.
    pub fn is(&self, flags: u16) -> bool {
        self.access & flags != 0
    }

    pub fn is_instance_method(&self) -> bool {
        !self.is(access::STATIC) && !self.member.is_constructor()
    }
}

impl<'w> Executor<'w> {
    pub fn new(supervisor: &'w Supervisor, mut setup: Setup) -> Result<Self> {
        setup.ahead.push(classes::runtime(supervisor)?);
        Ok(Self { supervisor, setup, jvm: None })
    }

    /// Sorted. The class is loaded, but not initialised.
    pub fn describe(&mut self, class: &str) -> Result<Vec<Offered>> {
        let (session, _) = self.jvm()?;
        session.send(&["describe", class]);
        let answer = session.answer::<std::result::Result<Vec<Offered>, String>>(GRACE);
        let answer = answer.map_err(|_| firsthand_worker::Error::NotStarted(session.last_words()))?;
        let mut members = answer.map_err(|cause| Error::NoClass { class: class.to_owned(), cause })?;
        members.sort_by(|one, other| one.member.cmp(&other.member));
        Ok(members)
    }

    /// Runs `sequence`, and then each of `endings` as its last call. Each gets a copy that no other has changed.
    pub fn fan(&mut self, sequence: &[&Call], expected: Option<StateId>, endings: &[&Call]) -> Result<Fan> {
        let (mut all, mut batch) = (Fan::default(), endings.len());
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
                Some(Fan::default())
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
                        all = Fan { effects: [all.effects, vec![Effect::only(Outcome::Exited)]].concat(), ..fan }
                    }
                    None => return Ok(Fan::default()),
                },
                None => all.effects.push(Effect::only(Outcome::Exited)),
            }
            if all.effects.len() >= endings.len() {
                return Ok(all);
            }
        }
    }

    fn ask(&mut self, sequence: &[&Call], expected: Option<StateId>, endings: &[&Call]) -> Result<Option<Fan>> {
        let patience = GRACE + 2 * self.setup.timeout * (endings.len() as u32 + 1);
        let (session, sent) = self.jvm()?;
        let mut words = vec!["fan".to_owned(), expected.map(|id| id.0.to_string()).unwrap_or_default()];
        wire::write_calls(sequence.iter().copied(), &mut words);
        if !sent.iter().eq(endings.iter().copied()) {
            wire::write_calls(endings.iter().copied(), &mut words);
            *sent = endings.iter().copied().cloned().collect();
        }
        session.send(&words);
        let answer: Option<(_, _, _, bool)> = session.answer(patience).ok();
        if answer.as_ref().is_none_or(|(.., has_ended)| *has_ended) {
            self.jvm = None;
        }
        Ok(answer.map(|(steps, snapshot, effects, _)| Fan { steps, snapshot, effects }))
    }

    fn jvm(&mut self) -> Result<&mut (Session, Vec<Call>)> {
        let jvm = match self.jvm.take() {
            Some(jvm) => jvm,
            None => {
                let (main, options) = (
                    &format!("{PACKAGE}.Executor"),
                    &classes::reading(&self.setup.subject, &self.setup.ignored_fields),
                );
                let mut session =
                    self.supervisor.session(Launch { main, ahead: &self.setup.ahead, defaults: &[], options })?;
                session.send(&[self.setup.timeout.as_millis().to_string()]);
                (session, Vec::new())
            }
        };
        Ok(self.jvm.insert(jvm))
    }
}

impl Effect {
    fn only(outcome: Outcome) -> Self {
        Self { outcome, state: None, branches: Vec::new() }
    }
}
