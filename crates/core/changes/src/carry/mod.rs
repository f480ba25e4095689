//! Writes a run anew: only the unaffected tests, with today's classes, probes, lines and names.

mod compact;
mod dropped_work;
mod inheritance;
mod kept;
mod retire;

use std::collections::BTreeSet;

use firsthand_rundata::{Dependency, Footprints, Run, Scope, ScopeId, ScopeKind};
use rustc_hash::{FxHashMap, FxHashSet};

use self::dropped_work::DroppedWork;
use self::inheritance::Inheritance;
use self::kept::{Kept, dependencies_in, probes_in};
pub use self::retire::retire;
use crate::Reason;
use crate::compare::{Comparison, Declaration};
use crate::program::ClassId;
use crate::runs::{Owner, RUN_ONCE, Used};
use crate::translation::Translation;
use crate::verdicts::JudgedRun;

/// Which of the units that `is_carried` allows must run after all, for exact coverage.
pub fn not_exact(judged: &JudgedRun<'_>, is_carried: Vec<bool>) -> Vec<(usize, Reason)> {
    if !is_carried.contains(&true) || judged.change.impact.in_top_level.is_empty() {
        return Vec::new();
    }
    let kept = Kept::new(judged, is_carried);
    let mut units = kept.entangled(judged);
    units.extend(Inheritance::new(judged, &kept).heirs(judged, &kept));
    units
}

/// `None` if no unit is carried.
pub fn carry(judged: &JudgedRun<'_>, is_carried: Vec<bool>) -> Option<Run> {
    if !is_carried.contains(&true) {
        return None;
    }
    let kept = Kept::new(judged, is_carried);
    let inheritance = Inheritance::new(judged, &kept);
    let mut run = judged.run.run.clone();
    let mut footprints = run.footprints.take()?;
    replace_records(&mut run, &judged.translation);
    rename_dependencies(&mut footprints, judged.change.comparison);
    update_framework_methods(&mut run, judged.change.comparison);
    let removed = replace_hits(&mut run, &mut footprints, judged, &kept);
    DroppedWork { judged, kept: &kept }.keep_in(&mut footprints, &inheritance);
    run.footprints = Some(footprints);
    retire::remove_scopes(&mut run, &removed);
    add_run_once(&mut run, judged.translation.translate(&inheritance.run_once(judged)).probes);
    compact::compact(&mut run);
    Some(run)
}

fn replace_records(run: &mut Run, translation: &Translation<'_>) {
    let classes = std::mem::take(&mut run.classes).into_iter().enumerate();
    run.classes = classes
        .filter_map(|(position, class)| translation.classes.get(&position).cloned().unwrap_or(Some(class)))
        .collect();
    for (position, call) in &translation.calls {
        run.calls[*position] = call.clone();
    }
    for (position, line) in &translation.inlined {
        run.inlined[*position] = line.clone();
    }
    for (position, probes) in &translation.inlined_probes {
        run.inlined_probes[*position] = probes.clone();
    }
}

/// The tests that load a class with other annotations run again, and the agent then says anew what its handlers are.
fn update_framework_methods(run: &mut Run, comparison: &Comparison<'_>) {
    let old = comparison.old;
    let is_declared_anew = |class: &ClassId| {
        comparison.difference(*class).is_some_and(|difference| difference.declaration >= Declaration::Members)
    };
    run.framework_methods.retain_mut(|known| {
        let Some(method) = old.find_method(&known.method) else { return true };
        known.method = comparison.renamed_method(&known.method);
        comparison.new_method(method).is_some() && !old[old.class_of(method)].supertypes.iter().any(is_declared_anew)
    });
}

fn rename_dependencies(footprints: &mut Footprints, comparison: &Comparison<'_>) {
    for dependency in &mut footprints.dependencies {
        match dependency {
            Dependency::TestMethod(method) => *method = comparison.renamed_method(method),
            Dependency::Class(name) | Dependency::Reflected(name) => *name = comparison.renamed_class(name),
            _ => {}
        }
    }
    footprints.test_classes.retain_mut(|class| {
        let new_class = comparison.old.find_exact(&class.name, class.id).and_then(|class| comparison.new_class(class));
        let Some(new_class) = new_class.map(|class| &comparison.new[class]) else { return false };
        class.name = new_class.name().into();
        class.id = new_class.checksum;
        true
    });
}

/// Gives the scopes that are to be removed.
fn replace_hits(run: &mut Run, footprints: &mut Footprints, judged: &JudgedRun<'_>, kept: &Kept) -> BTreeSet<ScopeId> {
    let indexed = judged.run;
    let mut removed = BTreeSet::new();
    let mut parents = FxHashSet::default();
    let mut translated_sets = FxHashMap::default();
    run.hit_sets.clear();
    for (position, (scope, set)) in run.scopes.iter_mut().enumerate().rev() {
        let work = &indexed.work[position];
        let mut add_set = |probes: Vec<u32>| {
            run.hit_sets.push(probes);
            run.hit_sets.len() - 1
        };
        if kept.is_whole(position) {
            let probes = &judged.verdicts[position].translated.probes;
            *set = set.map(|old| *translated_sets.entry(old).or_insert_with(|| add_set(probes.clone())));
        } else if work.owner == Owner::Outside {
            let methods = kept.methods(judged, position);
            let probes = judged.translation.translate(&probes_in(indexed, work, methods)).probes;
            *set = (!probes.is_empty()).then(|| add_set(probes));
            let mut dependencies = dependencies_in(indexed, work.dependencies, methods);
            // A deleted class would pass for one that was looked for in vain.
            dependencies.retain(|position| match indexed.used[*position as usize] {
                Used::Class(class) | Used::Reflected(class) => judged.change.comparison.new_class(class).is_some(),
                Used::Method(_) | Used::Other => true,
            });
            footprints.of_scopes.insert(scope.id, dependencies);
            let is_empty = set.is_none() && footprints.of_scopes[&scope.id].is_empty() && !parents.contains(&scope.id);
            if is_empty && scope.id > ScopeId::SHARED {
                removed.insert(scope.id);
                continue;
            }
        } else {
            removed.insert(scope.id);
            continue;
        }
        parents.insert(scope.parent);
    }
    removed
}

fn add_run_once(run: &mut Run, probes: Vec<u32>) {
    let Some((last, _)) = run.scopes.last().filter(|_| !probes.is_empty()) else { return };
    let scope = Scope { name: RUN_ONCE.to_owned(), ..Scope::unnamed(ScopeId(last.id.0 + 1), ScopeKind::Fixture) };
    run.scopes.push((scope, Some(run.hit_sets.len())));
    run.hit_sets.push(probes);
}
