//! Proves each candidate's best draft in the file that it is offered in, and falls back on its next.

use firsthand_testwriter::prove::{self, Drafts, DropReason, Harness, NewClass, Oracle, ProposedTest, Proven};
use firsthand_worker::Test;

use crate::Result;
use crate::adapt::Form;
use crate::search::Prospect;
use crate::write::{Entry, Laid, file, lay_out};

/// Leaves each prospect with its proven draft first, or with none. The id of a claim is the position of its prospect.
pub fn prove(
    harness: &Harness<'_>,
    prospects: &mut [Prospect<'_, '_>],
    is_taken: &dyn Fn(&str) -> bool,
) -> Result<Proven> {
    let check_alone =
        |proposed_tests: &[&ProposedTest], classes: &_| prove::check_methods(harness, proposed_tests, classes);
    prove::prove(harness, &mut BestDrafts { prospects, is_taken }, &check_alone)
}

/// The first draft of each prospect.
struct BestDrafts<'a, 'c, 'u> {
    prospects: &'a mut [Prospect<'c, 'u>],
    is_taken: &'a dyn Fn(&str) -> bool,
}

impl BestDrafts<'_, '_, '_> {
    fn proposed(&self, id: usize, class: &str, method: Option<String>) -> ProposedTest {
        let prospect = &self.prospects[id];
        let best = &prospect.drafts[0];
        ProposedTest {
            id,
            test: Test { starter: best.draft.origin.starter, class: class.to_owned(), method },
            method: Some(prospect.candidate.method()),
            oracle: if best.draft.form == Form::Pinned { Oracle::Regression } else { Oracle::Handwritten },
            is_nondeterministic: best.is_nondeterministic,
        }
    }
}

impl Drafts for BestDrafts<'_, '_, '_> {
    fn classes(&self) -> Vec<NewClass> {
        let (mut ids, mut drafts) = (Vec::new(), Vec::new());
        for (id, prospect) in self.prospects.iter().enumerate() {
            if let Some(best) = prospect.drafts.first() {
                ids.push(id);
                drafts.push((prospect.candidate, &best.draft));
            }
        }
        let with_claims = |Laid { class, text, tests }| {
            let proposed_tests =
                tests.into_iter().map(|(draft, method)| self.proposed(ids[draft], &class, method)).collect();
            NewClass { name: class, text, proposed_tests }
        };
        lay_out(&drafts, self.is_taken).into_iter().map(with_claims).collect()
    }

    fn alone(&self, id: usize, class: &str) -> String {
        file(class, &[Entry { draft: &self.prospects[id].drafts[0].draft, name: "testAlone" }])
    }

    fn reject(&mut self, id: usize, flaw: DropReason, may_retry: bool) {
        self.prospects[id].reject(flaw.into(), may_retry);
    }
}
