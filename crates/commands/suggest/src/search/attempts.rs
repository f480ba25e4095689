//! What has come of the attempts to write a test for one candidate.

use firsthand_testwriter::syntax::text_of;

use super::variants::{Likeness, Variant};
use crate::adapt::verdict::Difference;
use crate::adapt::{Draft, Form};
use crate::candidates::Candidate;
use crate::outcome::{Disagreement, Outcome, Reason};

/// With this many drafts that agree, one is likely to stand its proof.
const ENOUGH_DRAFTS: usize = 2;
/// Drafts that differ by fewer lines count as equally long.
const LENGTH_STEP: usize = 15;
/// Further refusals mostly differ only in the name of a file.
const MAX_REFUSALS: usize = 3;
const MAX_SUSPICION: u8 = 3;

#[derive(Debug)]
pub struct Attempts<'c, 'u> {
    pub candidate: &'c Candidate,
    /// Best first, once they are ranked.
    pub drafts: Vec<PassingDraft<'u>>,
    /// Then further variants would most likely wait as long.
    pub has_timed_out: bool,
    /// Why the attempt that got furthest failed.
    reason: Reason,
    refused: Vec<String>,
    /// The one that is likeliest to be a bug.
    disagreement: Option<Disagreement>,
}

/// A draft that has passed its trial, and has yet to be proved.
#[derive(Debug)]
pub struct PassingDraft<'u> {
    pub draft: Draft<'u>,
    /// Whether it expects an exception that its twin's test does not, which more often shows a badly built receiver.
    pub pins_throwing: bool,
    /// Whether it runs code that asks for the time or for a random number.
    pub is_nondeterministic: bool,
}

impl<'c> Attempts<'c, '_> {
    pub fn new(candidate: &'c Candidate, reason: Reason) -> Self {
        Self { candidate, drafts: Vec::new(), has_timed_out: false, reason, refused: Vec::new(), disagreement: None }
    }

    pub fn wants_more(&self) -> bool {
        let agreeing = self.drafts.iter().filter(|passing| passing.draft.form != Form::Pinned).count();
        !self.has_timed_out && agreeing < ENOUGH_DRAFTS
    }

    pub fn note(&mut self, reason: Reason) {
        self.note_refusal(&reason);
        if reason.progress() > self.reason.progress() {
            self.reason = reason;
        }
    }

    fn note_refusal(&mut self, reason: &Reason) {
        if let Reason::Refused(what) = reason
            && self.refused.len() < MAX_REFUSALS
            && !self.refused.contains(what)
        {
            self.refused.push(what.clone());
        }
    }

    pub fn note_difference(&mut self, difference: Difference, variant: &Variant<'_>) {
        self.note(Reason::Differs);
        let suspicion = 2 * u8::from(variant.likeness == Likeness::Same) + u8::from(difference.is_about_throwing);
        if self.disagreement.as_ref().is_none_or(|earlier| suspicion > earlier.suspicion) {
            let test = &variant.draft.origin.test;
            self.disagreement = Some(Disagreement {
                twin: test.twin,
                test: test.name.clone(),
                instance: text_of(&variant.instance),
                call: difference.call,
                expected: difference.expected,
                actual: difference.actual,
                suspicion,
            });
        }
    }

    /// Drafts that are as good stay in the order in which they were tried.
    pub fn rank(&mut self) {
        self.drafts.sort_by_cached_key(|PassingDraft { draft, pins_throwing, is_nondeterministic }| {
            let length = (draft.lines_of_body() + draft.lines_of_support()) / LENGTH_STEP;
            (draft.form == Form::Pinned, draft.form != Form::Subclass, *is_nondeterministic, *pins_throwing, length)
        });
    }

    /// Gives up the first draft, and unless `may_retry` all others.
    pub fn reject(&mut self, reason: Reason, may_retry: bool) {
        self.note_refusal(&reason);
        self.reason = reason;
        if may_retry {
            self.drafts.remove(0);
        } else {
            self.drafts.clear();
        }
    }

    pub fn outcome_without_test(&self) -> Outcome {
        Outcome {
            method: self.candidate.id,
            test: Err(self.reason.clone()),
            disagreement: self.disagreement.clone().filter(|disagreement| self.is_worth_telling(disagreement)),
            refused: self.refused.clone(),
        }
    }

    /// A candidate that some test of a twin fits is said to disagree only if that looks like a bug.
    fn is_worth_telling(&self, disagreement: &Disagreement) -> bool {
        match self.drafts.first().map(|best| best.draft.form) {
            None | Some(Form::Pinned) => true,
            Some(Form::Unsupported) => false,
            Some(Form::Adapted { .. } | Form::Subclass) => disagreement.suspicion == MAX_SUSPICION,
        }
    }
}
