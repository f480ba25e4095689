//! What has been found for one candidate.

use super::variants::Variant;
use crate::adapt::observe::Difference;
use crate::adapt::{Draft, Form};
use crate::read::{Candidate, Lead};
use crate::syntax::text_of;
use crate::{Disagreement, Reason};

/// With this many drafts that agree, one is likely to stand its proof.
const ENOUGH: usize = 2;
/// Drafts that differ by fewer lines count as equally long.
const BULKY_LINES: usize = 15;
/// Further refusals mostly differ only in the name of a file.
const MAX_REFUSALS: usize = 3;

#[derive(Debug)]
pub struct Prospect<'c, 'u> {
    pub candidate: &'c Candidate,
    /// Best first, once they are ranked.
    pub drafts: Vec<Hopeful<'u>>,
    /// Why the attempt that got furthest failed.
    pub reason: Reason,
    pub refused: Vec<String>,
    /// The most telling one: the higher its rank, the likelier it is a bug.
    difference: Option<(u8, Difference, Lead, String)>,
    hangs: bool,
}

#[derive(Debug)]
pub struct Hopeful<'u> {
    pub draft: Draft<'u>,
    /// Whether it expects an exception that its twin's test does not, which more often shows a badly built receiver.
    pins_throwing: bool,
    /// Whether it runs code that asks for the time or for a random number.
    pub is_nondeterministic: bool,
}

impl<'c, 'u> Prospect<'c, 'u> {
    pub fn new(candidate: &'c Candidate, reason: Reason) -> Self {
        Self { candidate, drafts: Vec::new(), reason, refused: Vec::new(), difference: None, hangs: false }
    }

    pub fn wants_more(&self) -> bool {
        !self.hangs && self.drafts.iter().filter(|it| it.draft.form != Form::Pinned).count() < ENOUGH
    }

    /// Further variants would most likely wait as long.
    pub fn note_hang(&mut self) {
        self.hangs = true;
        self.note(Reason::Fails(None));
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

    pub fn add(&mut self, draft: Draft<'u>, pins_throwing: bool, is_nondeterministic: bool) {
        self.drafts.push(Hopeful { draft, pins_throwing, is_nondeterministic });
    }

    pub fn differs(&mut self, difference: Difference, variant: &Variant<'_>) {
        self.note(Reason::Differs);
        let rank = 2 * u8::from(variant.is_like_twin) + u8::from(difference.is_about_throwing);
        if self.difference.as_ref().is_none_or(|(best, ..)| rank > *best) {
            self.difference = Some((rank, difference, variant.draft.origin.lead.clone(), text_of(&variant.instance)));
        }
    }

    /// Otherwise they stay in the order in which they were thought of.
    pub fn rank(&mut self) {
        self.drafts.sort_by_cached_key(|Hopeful { draft, pins_throwing, is_nondeterministic }| {
            let bulk = (draft.lines_of_body() + draft.lines_of_support()) / BULKY_LINES;
            (draft.form == Form::Pinned, draft.form != Form::Subclass, *is_nondeterministic, *pins_throwing, bulk)
        });
    }

    /// Gives up the first draft, and unless `retry` all others.
    pub fn reject(&mut self, reason: Reason, retry: bool) {
        self.note_refusal(&reason);
        self.reason = reason;
        self.drafts.drain(..if retry { 1 } else { self.drafts.len() });
    }

    /// A candidate that some test of a twin fits is said to disagree only if that looks like a bug. A refusal never is.
    pub fn disagreement(&self) -> Option<Disagreement> {
        let form = self.drafts.first().map(|it| it.draft.form);
        let agrees = form.is_some_and(|form| form != Form::Pinned);
        let (rank, Difference { call, expected, actual, .. }, lead, instance) =
            self.difference.clone().filter(|it| !agrees || (it.0 == 3 && form != Some(Form::Refusal)))?;
        Some(Disagreement {
            twin: lead.twin,
            test: (lead.class, lead.method),
            instance,
            call,
            expected,
            actual,
            suspicion: rank,
        })
    }
}
