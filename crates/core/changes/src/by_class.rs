//! Ekstazi's rule, to compare with: a test class runs if a class or a file that it used has changed.

use firsthand_classfile::ClassName;
use firsthand_rundata::{Dependency, Outcome};

use crate::code::Facts;
use crate::compare::Comparison;
use crate::program::{ClassId, Program};
use crate::runs::{IndexedRun, Used, Work};
use crate::select::{TestClasses, add_recorded, add_unrecorded, changed_inputs, give};
use crate::{Changes, Reason};

/// A class counts as used by those who entered it or a subclass, ran a method that reads its static fields, loaded it
/// or reflected on it. Debug data is ignored. Sorted.
pub fn select_by_class(changes: &Changes<'_>) -> Vec<ClassName> {
    let (old, new) = rayon::join(|| Program::new(&changes.old), || Program::new(&changes.new));
    let comparison = Comparison::new(&old, &new);
    let facts = Facts::new(&old);
    let changed_inputs = changed_inputs(changes);
    let has_changed = |class: &ClassId| old[*class].supertypes.iter().any(|class| comparison.has_changed(*class));
    let changed: rustc_hash::FxHashSet<_> = old.classes().filter(has_changed).collect();
    let mut classes = TestClasses::new();
    for run in changes.runs {
        let indexed = IndexedRun::new(&old, run).filter(|_| changes.everything.is_none());
        add_recorded(&mut classes, &old, run, indexed.is_none().then_some(&Reason::IncompleteRecording));
        let Some(mut run) = indexed else { continue };
        run.find_methods(&old);
        let is_affected = |work: &&Work<'_>| {
            let read =
                work.methods.iter().flat_map(|method| &facts.uses(*method).reads).map(|field| old.owner_of(*field));
            let entered = work.methods.iter().map(|method| old.class_of(*method));
            let own = work.scope.and_then(|scope| old.find_binary(&scope.class));
            entered.chain(read).chain(own).any(|class| changed.contains(&class))
                || run
                    .used_by(work)
                    .any(|used| matches!(used, Used::Class(class) | Used::Reflected(class) if changed.contains(&class)))
                || run
                    .dependencies_of(work)
                    .any(|dependency| matches!(dependency, Dependency::Input(input) if changed_inputs.contains(input)))
                || work.scope.is_some_and(|scope| matches!(scope.outcome, Outcome::Failed | Outcome::Unfinished))
        };
        for unit in run.work.iter().filter(is_affected).flat_map(|work| run.units_of(work.owner)) {
            give(&mut classes, &run.units[unit], Reason::StillDue);
        }
    }
    add_unrecorded(&mut classes, changes, &comparison);
    let due = classes.into_values().filter(|class| class.reason.is_some() || changes.due.contains(&class.name));
    due.map(|class| class.name).filter(|name| new.find_binary(name).is_some()).collect()
}
