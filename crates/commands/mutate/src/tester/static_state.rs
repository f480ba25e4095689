//! Compares the static state that tests leave with a mutant and without it.

use std::sync::Arc;

use firsthand_project::lock;

use super::attempt::Attempt;
use super::order::cost_class;
use crate::recorded_tests::TestId;
use crate::runner::{Digests, Loader, RunResult, StaticState, TestCall};

/// Of up to so many tests that can reach a changed field, the cheap ones run whether they read it or not.
const FEW_READERS: usize = 200;

/// The tests that may notice how the cold class loader differs from one in which the same `calls` ran without the
/// mutant. `None` if it does not differ.
pub fn readers_of_changes(attempt: &mut Attempt<'_, '_>, calls: &[TestCall]) -> RunResult<Option<Vec<TestId>>> {
    let tester = attempt.tester;
    let mutated = attempt.runner.static_state(Loader::SameCold, calls)?;
    let control = state_without_mutant(attempt, calls)?;
    let (Some(mutated), Some(control)) = (mutated, control) else { return Ok(Some(tester.tests.ids().collect())) };

    let changed_roots = differing_fields(&mutated.deep, &control.deep);
    if changed_roots.is_empty() {
        return Ok(None);
    }
    let mut readers = tester.field_readers.of(&changed_roots);
    let changed_fields = differing_fields(&mutated.shallow, &control.shallow);
    // A test has to read the very field that differs, unless it uses reflection.
    if !changed_fields.is_empty() && mutated.deep.values().all(Option::is_some) {
        let direct_readers = tester.field_readers.of(&changed_fields);
        let are_few = readers.len() <= FEW_READERS;
        readers.retain(|&test| {
            let is_cheap = are_few && cost_class(tester, test) == 0;
            direct_readers.binary_search(&test).is_ok() || tester.field_readers.reflects(test) || is_cheap
        });
    }
    Ok(Some(readers))
}

fn state_without_mutant(attempt: &mut Attempt<'_, '_>, calls: &[TestCall]) -> RunResult<Option<Arc<StaticState>>> {
    if let Some(Some(known)) = lock(&attempt.tester.learnt).controls.get(calls) {
        return Ok(Some(known.clone()));
    }
    if !attempt.passes_without_mutant(Loader::NewControl, calls)? {
        return Ok(None);
    }
    let state = attempt.runner.static_state(Loader::SameControl, calls)?.map(Arc::new);
    lock(&attempt.tester.learnt).controls.insert(calls.to_vec(), state.clone());
    Ok(state)
}

/// A field without a digest may differ.
fn differing_fields(mutated: &Digests, control: &Digests) -> Vec<String> {
    let mut fields = Vec::new();
    for (field, digest) in mutated {
        if digest.is_none() || control.get(field) != Some(digest) {
            fields.push(field.clone());
        }
    }
    fields.extend(control.keys().filter(|field| !mutated.contains_key(*field)).cloned());
    fields
}
