//! The selection over all runs.

use firsthand_classfile::ClassName;
use firsthand_rundata::{Dependency, Input, Outcome, Run, ScopeKind};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::code::Facts;
use crate::compare::Comparison;
use crate::impact::{Impact, Reflection};
use crate::judged_classes::{TestClass, TestClasses, give};
use crate::outputs::SharedFiles;
use crate::program::{ClassId, Program, top_level};
use crate::runs::{IndexedRun, Owner};
use crate::state::{Routine, pollution};
use crate::verdicts::{Change, JudgedRun, Polluted};
use crate::{Changes, Reason, carry, outermost_classes, test_classes};

#[derive(Debug, Default)]
pub struct Selection {
    /// By name: each outermost class that was recorded and is still there, each new or changed class that looks like a
    /// test and was not recorded, and those that were due.
    pub classes: Vec<TestClass>,
    pub deleted: Vec<ClassName>,
    /// The tests that are in no class, as Cucumber's are. They can be neither left out nor carried.
    pub classless_tests: usize,
    /// The classes with no reason, recorded against the new class files. There is one for each JVM that had such a class.
    pub carried: Vec<Run>,
}

pub fn select(changes: &Changes<'_>) -> Selection {
    let (old, new) = rayon::join(|| Program::new(&changes.old), || Program::new(&changes.new));
    let comparison = Comparison::new(&old, &new);
    let mut selection = Selection::default();
    let mut classes = TestClasses::new();
    let mut runs = Vec::new();
    for run in changes.runs {
        let indexed = IndexedRun::new(&old, run);
        let reason = changes
            .everything
            .clone()
            .map(Reason::Everything)
            .or(indexed.is_none().then_some(Reason::IncompleteRecording));
        selection.classless_tests += add_recorded(&mut classes, &old, run, reason.as_ref());
        runs.extend(indexed.filter(|_| reason.is_none()));
    }
    add_unrecorded(&mut classes, changes, &comparison);
    for name in changes.due {
        give(&mut classes, name, Reason::StillDue);
    }
    let changed_inputs = changed_inputs(changes);
    let is_untouched = comparison.added.is_empty() && old.classes().all(|class| comparison.is_untouched(class));
    selection.carried = if is_untouched && changed_inputs.is_empty() && runs.iter().all(|run| stays(run, &classes)) {
        runs.iter().map(|indexed| indexed.run.clone()).collect()
    } else {
        judge(changes, &comparison, runs, &changed_inputs, &mut classes)
    };
    let (present, deleted): (Vec<_>, Vec<_>) =
        classes.into_values().partition(|class| new.find_binary(&class.name).is_some());
    selection.classes = present;
    selection.deleted = deleted.into_iter().map(|class| class.name).collect();
    selection
}

/// Gives the number of tests that are in no class.
fn add_recorded(classes: &mut TestClasses, old: &Program<'_>, run: &Run, reason: Option<&Reason>) -> usize {
    // The old class files may not be those of a run that is of no use anyway.
    let is_test_class = |name: &str| old.find_binary(name).is_some_and(|class| old[class].is_test_code);
    let outermost = outermost_classes(run, is_test_class);
    let mut classless = 0;
    for ((scope, _), name) in run.scopes.iter().zip(&outermost) {
        let is_test = scope.kind == ScopeKind::Test;
        let Some(name) = name else {
            classless += usize::from(is_test);
            continue;
        };
        if !classes.contains_key(name) {
            classes.insert(name.clone(), TestClass { name: name.clone(), reason: None, tests: 0, micros: 0 });
        }
        let Some(class) = classes.get_mut(name) else { continue };
        class.tests += usize::from(is_test);
        let is_outermost_scope = run.position(scope.parent).is_none_or(|parent| outermost[parent].is_none());
        class.micros += if is_outermost_scope { scope.micros } else { 0 };
        class.reason = class.reason.take().or(reason.cloned());
    }
    classless
}

/// An unchanged class that has never run is one that the build leaves out.
fn add_unrecorded(classes: &mut TestClasses, changes: &Changes<'_>, comparison: &Comparison<'_>) {
    let Comparison { old, new, .. } = comparison;
    let changed = old.classes().filter(|class| comparison.has_changed(*class)).map(|class| old[class].name());
    let changed: FxHashSet<_> =
        changed.chain(comparison.added.iter().map(|class| new[*class].name())).map(top_level).collect();
    let in_suites: FxHashSet<_> =
        changes.runs.iter().flat_map(|run| &run.scopes).map(|(scope, _)| scope.class.as_str()).collect();
    for class in new.classes().filter(|class| new[*class].is_test_code) {
        let has_changed = |class: &ClassId| changed.contains(top_level(new[*class].name()));
        let is_wanted = changes.everything.is_some() || new[class].supertypes.iter().any(has_changed);
        let name = new[class].binary_name();
        if is_wanted
            && !classes.contains_key(&name)
            && !in_suites.contains(name.as_str())
            && test_classes::may_be_started(new, class)
        {
            give(classes, &name, changes.everything.clone().map_or(Reason::New, Reason::Everything));
        }
    }
}

fn changed_inputs<'a>(changes: &Changes<'a>) -> FxHashSet<&'a Input> {
    let dependencies =
        changes.runs.iter().filter_map(|run| run.footprints.as_ref()).flat_map(|footprints| &footprints.dependencies);
    let inputs = dependencies
        .filter_map(|dependency| if let Dependency::Input(input) = dependency { Some(input) } else { None });
    let has_changed = changes.has_changed;
    inputs.collect::<FxHashSet<_>>().into_par_iter().filter(|input| has_changed(input)).collect()
}

/// Whether all of a run is carried when nothing has changed.
fn stays(run: &IndexedRun<'_>, classes: &TestClasses) -> bool {
    let is_beyond_judging = |dependency: &Dependency| {
        matches!(dependency, Dependency::Program(_) | Dependency::Socket(_) | Dependency::Native(_))
    };
    !run.units.is_empty()
        && run.units.iter().all(|name| classes[name].reason.is_none())
        && run.work.iter().all(|work| work.owner != Owner::Classless)
        && run.run.scopes.iter().all(|(scope, _)| !matches!(scope.outcome, Outcome::Failed | Outcome::Unfinished))
        && !run.footprints.dependencies.iter().any(is_beyond_judging)
}

/// Gives the classes their reasons, and carries the others.
fn judge(
    changes: &Changes<'_>,
    comparison: &Comparison<'_>,
    mut runs: Vec<IndexedRun<'_>>,
    changed_inputs: &FxHashSet<&Input>,
    classes: &mut TestClasses,
) -> Vec<Run> {
    let Comparison { old, new, .. } = comparison;
    runs.par_iter_mut().for_each(|run| run.find_methods(old));
    let facts = Facts::new(old);
    let reflection = Reflection::new(old, &runs);
    let impact = Impact::new(comparison, &reflection);
    let change = Change {
        comparison,
        facts: &facts,
        reflection: &reflection,
        impact: &impact,
        changed_inputs,
        has_changed_apart_from_classes: changes.has_changed_apart_from_classes,
    };
    let mut judged: Vec<_> = runs.par_iter().map(|run| JudgedRun::new(&change, run)).collect();

    let routine = Routine::of(&Vec::from_iter(judged.iter().map(|run| &run.state)));
    let is_unrecorded_start = |class: &TestClass| {
        let is_startable = |found: ClassId| test_classes::may_be_started(old, found);
        changes.due.contains(&class.name) && old.find_binary(&class.name).is_some_and(is_startable)
    };
    let recorded = pollution::Recorded {
        routine: &routine,
        lacks_tests: classes.values().any(|class| class.tests == 0 && is_unrecorded_start(class)),
        entered: runs.iter().flat_map(|run| &run.entered).copied().collect(),
        sharings: judged.iter().map(|run| &run.state.sharing).collect(),
    };
    for pollution in pollution::find(comparison, &Facts::new(new), &recorded) {
        judged.iter_mut().for_each(|run| run.add_pollution(&pollution));
    }
    spread(&mut judged, &routine);
    for run in &judged {
        for (name, reason) in run.run.units.iter().zip(run.reasons()) {
            reason.into_iter().for_each(|reason| give(classes, name, reason));
        }
    }
    let carried_of = |run: &JudgedRun<'_>, classes: &TestClasses| {
        run.run.units.iter().map(|name| classes[name].reason.is_none()).collect()
    };
    let shared_files = SharedFiles::find(&runs);
    shared_files.spread(classes);
    loop {
        for run in &judged {
            for (unit, reason) in carry::not_exact(run, carried_of(run, classes)) {
                give(classes, &run.run.units[unit], reason);
            }
        }
        if !shared_files.spread(classes) {
            break;
        }
    }
    judged.par_iter().filter_map(|run| carry::carry(run, carried_of(run, classes))).collect()
}

/// Lets changed state reach its readers, in each run and from one to another.
fn spread(judged: &mut [JudgedRun<'_>], routine: &Routine) {
    let mut polluted = Polluted::new();
    loop {
        let of_runs: Vec<_> = judged.par_iter_mut().map(|run| run.spread(&polluted, routine)).collect();
        let known = polluted.len();
        for (place, reason) in of_runs.into_iter().flatten() {
            polluted.entry(place).or_insert(reason);
        }
        if polluted.len() == known {
            return;
        }
    }
}
