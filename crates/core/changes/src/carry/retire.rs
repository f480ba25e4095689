//! Takes scopes out of a run without knowing any class file.

use std::collections::BTreeSet;

use firsthand_rundata::{Retired, Run, Scope, ScopeId};

use super::compact::compact;
use crate::reachable;
use crate::runs::context_of;

/// Takes out the scopes whose tests have run again. Their hits no longer count, but are kept apart, since they may have
/// built state for the others. The next selection drops those that did not.
pub fn retire(run: &mut Run, is_replaced: impl Fn(&Scope) -> bool) {
    let replaced =
        run.scopes.iter().map(|(scope, _)| scope).filter(|scope| scope.id > ScopeId::SHARED && is_replaced(scope));
    let mut replaced: BTreeSet<_> = replaced.map(|scope| scope.id).collect();
    if let Some(footprints) = &run.footprints {
        let staying = run.scopes.iter().map(|(scope, _)| scope.id).filter(|id| !replaced.contains(id));
        for needed in reachable(staying, |scope| footprints.of(scope).filter_map(context_of)) {
            replaced.remove(&needed);
        }
    }
    let mut retired = Vec::new();
    for (scope, set) in run.scopes.iter().filter(|(scope, _)| replaced.contains(&scope.id)) {
        let probes = set.map(|set| run.hit_sets[set].clone()).unwrap_or_default();
        retired.push(Retired { probes, dependencies: dependencies_with_contexts(run, scope) });
    }
    if let Some(footprints) = &mut run.footprints {
        footprints.retired.append(&mut retired);
    }
    remove_scopes(run, &replaced);
    compact(run);
}

/// The scope's own dependencies, and the contexts of the containers around it.
pub fn dependencies_with_contexts(run: &Run, scope: &Scope) -> Vec<u32> {
    let Some(footprints) = &run.footprints else { return Vec::new() };
    let positions = |scope: ScopeId| footprints.of_scopes.get(&scope).into_iter().flatten().copied();
    let parent = |scope: ScopeId| run.position(scope).map(|position| run.scopes[position].0.parent);
    let is_context = |position: &u32| context_of(&footprints.dependencies[*position as usize]).is_some();
    let inherited = reachable([scope.parent], parent).into_iter().flat_map(positions).filter(is_context);
    let all: BTreeSet<_> = positions(scope.id).chain(inherited).collect();
    all.into_iter().collect()
}

/// A scope that loses its parent, as a context's start can, then belongs to no class.
pub fn remove_scopes(run: &mut Run, removed: &BTreeSet<ScopeId>) {
    run.scopes.retain(|(scope, _)| !removed.contains(&scope.id));
    for (scope, _) in run.scopes.iter_mut().filter(|(scope, _)| removed.contains(&scope.parent)) {
        scope.parent = ScopeId::ROOT;
        if scope.framework == firsthand_rundata::Framework::None {
            scope.class = Default::default();
        }
    }
    run.retried.retain(|scope| !removed.contains(scope));
    if let Some(footprints) = &mut run.footprints {
        footprints.of_scopes.retain(|scope, _| !removed.contains(scope));
    }
}
