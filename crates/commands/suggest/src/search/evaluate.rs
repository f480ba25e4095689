//! What the trial of one variant means for its candidate.

use firsthand_project::Secrets;
use firsthand_testwriter::prove::{Portability, TestTrace, TrialResult, is_nondeterministic};
use firsthand_testwriter::syntax::{Kind, Node};
use firsthand_worker::{Part, Status, TestResult};

use super::attempts::{Attempts, PassingDraft};
use super::templates::Templates;
use super::variants::{Likeness, Variant};
use crate::adapt::Draft;
use crate::adapt::verdict::{Verdict, verdict};
use crate::candidates::Candidate;
use crate::outcome::Reason;

pub fn evaluate<'u>(
    attempts: &mut Attempts<'_, 'u>,
    variant: &Variant<'u>,
    result: &TrialResult,
    templates: &Templates<'_>,
    secrets: &Secrets,
) {
    let (here, portability, trace) = match result {
        TrialResult::DoesNotCompile(error) => return attempts.note(Reason::DoesNotCompile(error.clone())),
        TrialResult::Ran { here, portability, trace } => (here, *portability, trace),
    };
    if let Some(reason) = failure(here, trace, attempts.candidate) {
        attempts.has_timed_out |= here.status == Status::TimedOut;
        return attempts.note(reason);
    }
    let is_nondeterministic = trace.is_nondeterministic || asks_for_time_or_chance(&variant.draft);
    let is_portable = match portability {
        Portability::SameValues | Portability::SameChecks => true,
        // Where the twin's test has no such need, the candidate meets it only by a value that the build has today.
        Portability::NeedsValues { fails_assertion } => {
            !fails_assertion || templates.needs_values(&variant.draft.origin.test)
        }
        // Its proof will tell.
        Portability::Differs => is_nondeterministic,
    };
    let has_thrown = here.seen.iter().any(|seen| seen.part == Part::Exception);
    match verdict(&variant.draft, &here.seen, secrets) {
        Verdict::Agrees(draft) if is_portable => {
            attempts.drafts.push(PassingDraft { draft, pins_throwing: false, is_nondeterministic });
        }
        Verdict::Differs { .. } if variant.likeness == Likeness::Unrelated && has_thrown => {
            attempts.note(Reason::Fails(None));
        }
        Verdict::Differs { first, .. } if first.holds_secret => {
            attempts.note_difference(first, variant);
            attempts.note(Reason::HoldsSecret);
        }
        Verdict::Differs { first, pinned } if portability == Portability::SameValues && !is_nondeterministic => {
            attempts.note_difference(first, variant);
            if let Some(draft) = pinned {
                attempts.drafts.push(PassingDraft { draft, pins_throwing: has_thrown, is_nondeterministic });
            }
        }
        Verdict::Agrees(_) | Verdict::Differs { .. } => attempts.note(Reason::Flaky),
        Verdict::Unusable => attempts.note(Reason::Fails(None)),
    }
}

/// `None` if the trial ran to its end, and called the candidate.
fn failure(ran: &TestResult, trace: &TestTrace, candidate: &Candidate) -> Option<Reason> {
    match &ran.status {
        Status::Passed if trace.shows_call_of(&candidate.method()) => None,
        Status::Passed => Some(Reason::NotReached),
        Status::Failed(thrown) => Some(Reason::Fails(thrown.class.clone())),
        Status::Refused(what) => Some(Reason::Refused(what.clone())),
        Status::TimedOut | Status::Skipped | Status::Crashed => Some(Reason::Fails(None)),
    }
}

/// In its own source. The trace tells of the application's code.
fn asks_for_time_or_chance(draft: &Draft<'_>) -> bool {
    let asks = |node: &Node| {
        matches!(node.kind, Kind::Call | Kind::New | Kind::Lambda)
            && node
                .target()
                .is_some_and(|callee| is_nondeterministic(&callee.owner, &callee.name, callee.parameters.len()))
    };
    draft.contains(asks)
        || draft.fixture.iter().any(|member| member.contains(asks))
        || draft.support().iter().any(|member| member.contains(asks))
}
