//! Who depends on a changed file, resource or variable, besides the work that read it.

use firsthand_classfile::Constant;
use firsthand_rundata::{AccessKind, Dependency, Input};
use rustc_hash::FxHashSet;

use super::{Change, JudgedRun, Reasons};
use crate::code::WriteKind;
use crate::program::ClassId;
use crate::runs::Owner;
use crate::state::is_static;
use crate::{Cause, Reason, libraries};

/// A context and the search for tests go through class files and their folders. What they find there is judged by the
/// rules for components and for new tests.
pub fn has_changed_for(change: &Change<'_>, owner: Owner, input: &Input) -> bool {
    let is_scan = matches!(owner, Owner::Context(_) | Owner::Outside | Owner::Retired);
    change.changed_inputs.contains(input) && !(is_scan && is_about_classes(change, input))
}

/// Whether it is a class file, or a folder in which only class files have come or gone.
fn is_about_classes(change: &Change<'_>, input: &Input) -> bool {
    input.target.ends_with(".class")
        || (input.kind == AccessKind::List && !(change.has_changed_apart_from_classes)(input))
}

/// A library reads a file once and keeps it, so the agent sees only the first test that needs it.
pub fn offer_kept_by_libraries(judged: &JudgedRun<'_>, reasons: &mut Reasons) {
    let JudgedRun { change, run, .. } = judged;
    let mut done = FxHashSet::default();
    for (position, work) in run.work.iter().enumerate() {
        let contexts = &judged.state.sharing.group_of(position).contexts;
        for dependency in run.dependencies_of(work).filter(|_| !change.changed_inputs.is_empty()) {
            let Dependency::Input(input @ Input { library: Some(library), .. }) = dependency else { continue };
            if !change.changed_inputs.contains(input) {
                continue;
            }
            let is_about_classes = is_about_classes(change, input);
            let is_scan = is_about_classes && (!contexts.is_empty() || work.owner == Owner::Outside);
            if is_scan {
                continue;
            }
            let reason = Reason::Changed(Cause::Input(input.clone()));
            if is_kept_in_context(judged, position, input) {
                let sharers = contexts.iter().flat_map(|context| run.units_of(Owner::Context(*context)));
                reasons.offer(sharers, Some(&reason));
                continue;
            }
            if !done.insert((library, is_about_classes, contexts.is_empty())) {
                continue;
            }
            let units = 0..run.units.len();
            reasons.offer(users_of(judged, library), Some(&reason));
            if !contexts.is_empty() {
                reasons.offer(units.filter(|unit| !run.contexts[*unit].is_empty()), Some(&reason));
            } else if !is_about_classes {
                reasons.offer(units, Some(&reason));
            }
        }
    }
}

/// Whether what a library read for this work goes with its context, so that each other context reads it anew. It may not
/// if the project keeps a library's object in a static field.
pub fn is_kept_in_context(judged: &JudgedRun<'_>, work: usize, input: &Input) -> bool {
    let facts = judged.change.facts;
    let mut writes = judged.run.work[work].methods.iter().flat_map(|method| facts.writes(*method));
    !judged.state.sharing.group_of(work).contexts.is_empty()
        && input.library.as_ref().is_some_and(|library| libraries::keeps_in_context(library, &input.target))
        && !writes.any(|write| write.kind == WriteKind::Consult && is_static(facts, write.place))
}

/// The units that ran a class which names the library's package.
fn users_of(judged: &JudgedRun<'_>, library: &str) -> Vec<usize> {
    let program = judged.change.facts.program;
    let names_library = |class: &ClassId| {
        let mut constants = program[*class].file.pool.constants().iter();
        constants.any(|constant| matches!(constant, Constant::Utf8(text) if text.contains(library)))
    };
    let naming: FxHashSet<_> = program.classes().filter(names_library).collect();
    let using = judged
        .run
        .work
        .iter()
        .filter(|work| work.methods.iter().any(|method| naming.contains(&program.class_of(*method))));
    using.flat_map(|work| judged.run.units_of(work.owner)).collect()
}
