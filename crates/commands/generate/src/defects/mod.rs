//! The defects that a search comes across, each with the simplest sequence that shows it.

mod contracts;
mod invariants;
mod triage;

use std::collections::BTreeMap;

use firsthand_sequences::TestCase;
use firsthand_testwriter::syntax::{capitalised, simple_name};

pub use self::invariants::Invariant;
pub use self::triage::{Sort, is_deliberate, sort};
use crate::sequence::{Step, cost};
use crate::trials::{Breach, Contract, Crash, Frame};
use crate::{Defect, DefectKind};

/// The same cause is one defect, however it is reached.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Crash(String, Frame),
    Breach(String, Contract),
}

#[derive(Debug, Clone)]
pub struct Exhibit {
    pub steps: Vec<Step>,
    pub shows: Shows,
}

#[derive(Debug, Clone)]
pub enum Shows {
    /// In the last step.
    Crash(Crash, Sort),
    Breach(Breach),
}

#[derive(Debug, Default)]
pub struct Defects(pub BTreeMap<Key, Exhibit>);

impl Shows {
    /// `None` for a crash that has nothing to do with the subject.
    pub fn key(&self) -> Option<Key> {
        let of_crash = |crash: &Crash| Some(Key::Crash(crash.class.clone(), crash.own.clone()?));
        match self {
            Self::Crash(crash, _) => of_crash(crash),
            Self::Breach(Breach { crash: Some(crash), contract, .. })
                if !matches!(contract, Contract::Invariant(_)) =>
            {
                of_crash(crash)
            }
            Self::Breach(breach) => Some(Key::Breach(breach.class.clone(), breach.contract)),
        }
    }
}

impl Exhibit {
    pub fn kind(&self) -> DefectKind {
        match &self.shows {
            Shows::Crash(_, Sort::LikelyBug) => DefectKind::LikelyBug,
            Shows::Crash(..) => DefectKind::RejectedPrecondition,
            Shows::Breach(Breach { contract: Contract::Invariant(_), .. }) => DefectKind::BrokenInvariant,
            Shows::Breach(_) => DefectKind::BrokenContract,
        }
    }

    /// The least is the best.
    fn rank(&self) -> (DefectKind, bool, usize) {
        (self.kind(), self.steps.iter().any(Step::passes_null), cost(&self.steps))
    }

    /// With its failing test.
    pub fn defect(&self, invariants: &[Invariant]) -> (Defect, TestCase) {
        let mut lines = Vec::from_iter(self.steps.iter().map(Step::line));
        let follows_null = matches!(self.shows, Shows::Breach(_)) && self.steps.iter().any(Step::passes_null);
        let throws = |crash: &Crash| format!("throws {}", simple_name(&crash.class));
        let (class, method, crash, fault) = match &self.shows {
            Shows::Crash(crash, _) => {
                let called = self.steps.last().map(|it| &it.call.member);
                let (class, method) = called.map(|it| (it.owner.clone(), it.name.clone())).unwrap_or_default();
                // An object goes by its own class, rather than by the supertype that it is called through.
                let own = crash.own.clone().filter(|it| it.class.split('$').next() != class.split('$').next());
                let (class, method) = own.map_or((class, method), |it| (it.class, it.method));
                (class, method, Some(crash), throws(crash))
            }
            Shows::Breach(breach) => {
                contracts::add_checks(&mut lines, breach, invariants);
                let (method, fault) = contracts::words(breach.contract);
                let (class, method, fault) = match (breach.contract, &breach.crash) {
                    (Contract::Invariant(at), _) => {
                        (&invariants[at].member.owner, &*invariants[at].member.name, fault.to_owned())
                    }
                    (_, Some(crash)) => (&breach.class, method, throws(crash)),
                    _ => (&breach.class, method, fault.to_owned()),
                };
                let after_null = if follows_null { ", once a null was accepted" } else { "" };
                (class.clone(), method.to_owned(), breach.crash.as_ref(), fault + after_null)
            }
        };
        let (own, is_made) = (as_read(&class), method.starts_with('<'));
        let message = if is_made { format!("new {own} {fault}") } else { format!("{own}.{method} {fault}") };
        let fault = String::from_iter(fault.split(',').next().unwrap_or_default().split(' ').map(capitalised));
        let name = format!("{}{fault}", if is_made { "constructor" } else { &method });
        let place = crash.and_then(|it| it.own.clone());
        let at = place.iter().filter(|it| it.line > 0).map(|it| format!(", at line {}", it.line)).collect::<String>();
        let test_case = TestCase { name, comment: format!("{message}{at}."), statements: lines, is_raw: false };
        let defect = Defect {
            kind: self.kind(),
            message,
            follows_null,
            exception: crash.map(|it| it.class.clone()),
            line: place.as_ref().map(|it| it.line).filter(|it| *it > 0),
            class: place.as_ref().map_or(class, |it| it.class.clone()),
            method: place.map_or(method, |it| it.method),
            test: Default::default(),
        };
        (defect, test_case)
    }
}

/// Without its package. An anonymous class has only its number.
fn as_read(class: &str) -> String {
    let mut parts = class.rsplit('.').next().unwrap_or_default().split('$');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |name, part| name + if part.starts_with(char::is_numeric) { "$" } else { "." } + part)
}

impl Defects {
    /// A call that no user could make shows nothing, and neither does a stub that breaks its own contract.
    pub fn note(&mut self, steps: &[Step], shows: Shows) {
        let is_fair = |step: &Step| {
            let is_plain_lambda = step.typing.is_functional && matches!(shows, Shows::Crash(..));
            step.operation.is_public() && (!step.is_stub() || is_plain_lambda)
        };
        let Some(key) = shows.key().filter(|_| steps.iter().all(is_fair)) else { return };
        let new = Exhibit { steps: Vec::new(), shows };
        let rank = (new.kind(), steps.iter().any(Step::passes_null), cost(steps));
        if self.0.get(&key).is_none_or(|old| rank < old.rank()) {
            self.0.insert(key, Exhibit { steps: steps.to_vec(), ..new });
        }
    }
}
