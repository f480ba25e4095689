//! Proves each candidate's best draft in the file that it is offered in, and falls back on its next.

use firsthand_testwriter::prove::{self, Drafts, DropReason, Harness, NewClass, Oracle, ProposedTest, Proven};
use firsthand_worker::{Result, Test};

use crate::adapt::Form;
use crate::search::Attempts;
use crate::write::{Chosen, lay_out, single_test_source};

/// Leaves each candidate with its proven draft first, or with none. The id of a test is the position of its candidate.
pub fn prove(
    harness: &Harness<'_>,
    attempts: &mut [Attempts<'_, '_>],
    is_taken: &dyn Fn(&str) -> bool,
) -> Result<Proven> {
    let check_alone = |tests: &[&ProposedTest], classes: &_| prove::check_methods(harness, tests, classes);
    prove::prove(harness, &mut BestDrafts { attempts, is_taken }, &check_alone)
}

/// The first draft of each candidate.
struct BestDrafts<'a, 'c, 'u> {
    attempts: &'a mut [Attempts<'c, 'u>],
    is_taken: &'a dyn Fn(&str) -> bool,
}

impl BestDrafts<'_, '_, '_> {
    fn proposed(&self, id: usize, class: &str, method: Option<String>) -> ProposedTest {
        let attempts = &self.attempts[id];
        let best = &attempts.drafts[0];
        ProposedTest {
            id,
            test: Test { starter: best.draft.origin.starter, class: class.into(), method },
            method: Some(attempts.candidate.method()),
            oracle: if best.draft.form == Form::Pinned { Oracle::Regression } else { Oracle::Handwritten },
            is_nondeterministic: best.is_nondeterministic,
        }
    }
}

impl Drafts for BestDrafts<'_, '_, '_> {
    fn classes(&self) -> Vec<NewClass> {
        let mut chosen = Vec::new();
        for (id, attempts) in self.attempts.iter().enumerate() {
            if let Some(best) = attempts.drafts.first() {
                chosen.push(Chosen { id, candidate: attempts.candidate, draft: &best.draft });
            }
        }
        let mut classes = Vec::new();
        for class in lay_out(&chosen, self.is_taken) {
            let tests = class.tests.into_iter().map(|test| self.proposed(test.id, &class.name, test.method));
            classes.push(NewClass { proposed_tests: tests.collect(), name: class.name, text: class.text });
        }
        classes
    }

    fn alone(&self, id: usize, class: &str) -> String {
        single_test_source(class, &self.attempts[id].drafts[0].draft, "testAlone")
    }

    fn reject(&mut self, id: usize, reason: DropReason, may_retry: bool) {
        self.attempts[id].reject(reason.into(), may_retry);
    }
}
