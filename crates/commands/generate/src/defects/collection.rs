//! Keeps one witness for each cause of a defect: the simplest sequence that shows it.

use std::collections::BTreeMap;

use super::exceptions::ExceptionKind;
use crate::execution::{Contract, Crash, Frame, Violation};
use crate::results::DefectKind;
use crate::sequence::{self, Sequence, Statement};

#[derive(Debug, Default)]
pub struct Defects {
    witnesses: BTreeMap<Cause, Witness>,
}

/// The same cause is one defect, however it is reached.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    Crash { exception: String, frame: Frame },
    Violation { class: String, contract: Contract },
}

#[derive(Debug, Clone)]
pub struct Witness {
    pub sequence: Sequence,
    pub symptom: Symptom,
}

#[derive(Debug, Clone)]
pub enum Symptom {
    /// In the last statement.
    Crash(Crash, ExceptionKind),
    Violation(Violation),
}

impl Defects {
    pub fn note(&mut self, sequence: &[Statement], symptom: Symptom) {
        if !sequence.iter().all(|statement| is_fair(statement, &symptom)) {
            return;
        }
        let Some(cause) = symptom.cause() else { return };
        let known = self.witnesses.get(&cause);
        if known.is_none_or(|known| rank(sequence, &symptom) < rank(&known.sequence, &known.symptom)) {
            self.witnesses.insert(cause, Witness { sequence: sequence.to_vec(), symptom });
        }
    }

    pub fn witnesses(&self) -> impl Iterator<Item = &Witness> {
        self.witnesses.values()
    }

    pub fn sequences(&self) -> impl Iterator<Item = &[Statement]> {
        self.witnesses().map(|witness| &witness.sequence[..])
    }

    pub fn total_cost(&self) -> usize {
        self.sequences().map(sequence::cost).sum()
    }
}

/// A call that no user could make shows nothing, and neither does a stub that breaks its own contract.
fn is_fair(statement: &Statement, symptom: &Symptom) -> bool {
    let is_harmless_lambda = statement.types.is_functional && matches!(symptom, Symptom::Crash(..));
    statement.operation.is_public() && (!statement.is_stub() || is_harmless_lambda)
}

/// The least is the best witness.
fn rank(sequence: &[Statement], symptom: &Symptom) -> (DefectKind, bool, usize) {
    (symptom.defect_kind(), sequence::passes_null(sequence), sequence::cost(sequence))
}

impl Symptom {
    pub fn defect_kind(&self) -> DefectKind {
        match self {
            Self::Crash(_, ExceptionKind::LikelyBug) => DefectKind::LikelyBug,
            Self::Crash(..) => DefectKind::RejectedPrecondition,
            Self::Violation(violation) if violation.contract.is_invariant() => DefectKind::BrokenInvariant,
            Self::Violation(_) => DefectKind::BrokenContract,
        }
    }

    pub fn crash(&self) -> Option<&Crash> {
        match self {
            Self::Crash(crash, _) => Some(crash),
            Self::Violation(violation) => violation.crash.as_ref(),
        }
    }

    /// `None` for a crash that has nothing to do with the class under test.
    fn cause(&self) -> Option<Cause> {
        if let Self::Violation(Violation { class, contract, crash, .. }) = self
            && (crash.is_none() || contract.is_invariant())
        {
            return Some(Cause::Violation { class: class.clone(), contract: *contract });
        }
        let crash = self.crash()?;
        Some(Cause::Crash { exception: crash.exception.clone(), frame: crash.frame_under_test.clone()? })
    }
}
