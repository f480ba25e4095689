//! Proves each candidate's best draft in the file that it is offered in, and falls back on its next.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_testwriter::prove::{self, Claim, Flaw, Lab};
use firsthand_worker::Test;

use crate::adapt::Form;
use crate::search::Prospect;
use crate::write::{Laid, lay_out};
use crate::{Reason, Result};

/// A candidate's next draft is tried only in the first rounds.
const ROUNDS_WITH_RETRIES: usize = 5;

/// Leaves each prospect with its proven draft first, or with none. The numbers in the files' tests are prospects'.
pub fn prove(lab: &Lab<'_>, prospects: &mut [Prospect<'_, '_>], is_taken: &dyn Fn(&str) -> bool) -> Result<Vec<Laid>> {
    let mut settled = BTreeSet::new();
    for round in 0.. {
        let open: Vec<usize> = (0..prospects.len()).filter(|at| !prospects[*at].drafts.is_empty()).collect();
        let drafts: Vec<_> =
            open.iter().map(|at| (prospects[*at].candidate, &prospects[*at].drafts[0].draft)).collect();
        let mut files = lay_out(&drafts, is_taken);
        files.iter_mut().flat_map(|file| &mut file.tests).for_each(|(at, _)| *at = open[*at]);
        let compiled = lab.compiler.compile(files.iter().map(|file| (&*file.class, &*file.text)))?;

        let (mut claims, mut failed) = (Vec::new(), BTreeMap::new());
        for (file, (prospect, method)) in files.iter().flat_map(|file| file.tests.iter().map(move |test| (file, test)))
        {
            let best = &prospects[*prospect].drafts[0];
            match compiled.errors.get(&file.class) {
                Some(error) => drop(failed.insert(*prospect, Reason::DoesNotCompile(error.clone()))),
                None => claims.push(Claim {
                    id: *prospect,
                    test: Test {
                        starter: best.draft.origin.starter,
                        class: file.class.clone(),
                        method: method.clone(),
                    },
                    method: prospects[*prospect].candidate.method(),
                    pins: best.draft.form == Form::Pinned,
                    is_unsteady: best.is_unsteady,
                }),
            }
        }
        let reason = |flaw| match flaw {
            Flaw::ChecksNothing => Reason::ChecksNothing,
            Flaw::NotReached => Reason::NotReached,
            Flaw::Unsteady => Reason::Unsteady,
        };
        if failed.is_empty() {
            let flawed = prove::prove(lab, &claims, &mut settled, &compiled.folder)?;
            failed.extend(flawed.into_iter().map(|(at, flaw)| (at, reason(flaw))));
        }
        if failed.is_empty() {
            return Ok(files);
        }
        for (at, reason) in failed {
            settled.remove(&at);
            prospects[at].reject(reason, round < ROUNDS_WITH_RETRIES);
        }
    }
    unreachable!("every round drops a draft")
}
