//! Which test classes of one run are affected, and why.

mod direct;
mod inputs;
mod outside;
mod stale;

use std::sync::Arc;

use firsthand_rundata::{Input, Outcome};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::direct::Verdict;
pub use self::inputs::is_kept_in_context;
pub use self::outside::Portions;
pub use self::stale::Polluted;
use self::stale::Stale;
use crate::code::Facts;
use crate::compare::Comparison;
use crate::impact::{Impact, Reflection};
use crate::program::{ClassId, top_level};
use crate::runs::{IndexedRun, Owner};
use crate::state::State;
use crate::translation::Translation;
use crate::{Cause, Reason};

/// What holds for all runs.
pub struct Change<'a> {
    pub comparison: &'a Comparison<'a>,
    /// Of the old program.
    pub facts: &'a Facts<'a>,
    pub reflection: &'a Reflection<'a>,
    pub impact: &'a Impact<'a>,
    pub changed_inputs: &'a FxHashSet<&'a Input>,
    pub has_changed_apart_from_classes: &'a (dyn Fn(&Input) -> bool + Sync),
}

pub struct JudgedRun<'a> {
    pub change: &'a Change<'a>,
    pub run: &'a IndexedRun<'a>,
    pub state: State<'a>,
    pub translation: Translation<'a>,
    /// For each piece of work.
    pub verdicts: Vec<Verdict>,
    /// For each piece of work outside the test classes, by its position.
    pub portions: FxHashMap<usize, Portions<'a>>,
    /// For each unit, the test classes in it and their supertypes.
    classes_of_units: Vec<Vec<ClassId>>,
    stale: Stale,
}

impl<'a> JudgedRun<'a> {
    pub fn new(change: &'a Change<'a>, run: &'a IndexedRun<'a>) -> Self {
        let state = State::new(change.facts, run);
        let translation = Translation::new(change.comparison, run);
        let verdicts = direct::judge(change, run, &translation);
        let outside = (0..run.work.len()).into_par_iter().filter(|work| run.work[*work].owner == Owner::Outside);
        let portions = outside.map(|work| (work, Portions::new(change.facts, run, &state, work))).collect();
        let stale = Stale::new(state.builds.len());
        Self {
            change,
            run,
            state,
            translation,
            verdicts,
            portions,
            classes_of_units: classes_of_units(change, run),
            stale,
        }
    }

    /// For each unit, why it must run. The most telling reason wins.
    pub fn reasons(&self) -> Vec<Option<Reason>> {
        let Change { impact, comparison, .. } = self.change;
        let mut reasons = Reasons(vec![None; self.run.units.len()]);
        for (unit, classes) in self.classes_of_units.iter().enumerate() {
            let own =
                classes.iter().find_map(|class| impact.in_top_level.get(top_level(comparison.old[*class].name())));
            let cause = impact.module.as_ref().or(own);
            reasons.offer([unit], cause.map(|cause| Reason::Changed(cause.clone())).as_ref());
        }
        for (work, verdict) in self.run.work.iter().zip(&self.verdicts) {
            self.offer_to_owner(work.owner, verdict.direct_reason(), &mut reasons);
        }
        for (unit, classes) in self.classes_of_units.iter().enumerate() {
            let marked = classes.iter().find_map(|class| impact.marks.of_class(*class));
            reasons.offer([unit], marked.map(|mark| &*mark.reason));
            let component = impact.component.as_ref().filter(|_| !self.run.contexts[unit].is_empty());
            reasons.offer([unit], component.map(|cause| Reason::Context(cause.clone())).as_ref());
        }
        inputs::offer_kept_by_libraries(self, &mut reasons);
        outside::offer(self, &mut reasons);
        self.offer_stale(&mut reasons);
        for (work, verdict) in self.run.work.iter().zip(&self.verdicts) {
            let outcome = work.scope.and_then(|scope| match scope.outcome {
                Outcome::Failed => Some(Reason::Failed),
                Outcome::Unfinished => Some(Reason::Unfinished),
                _ => None,
            });
            let inexact = verdict
                .translated
                .inexact
                .map(|class| Reason::Coverage(Cause::Class(comparison.old[class].binary_name())));
            let reason = outcome.or(inexact);
            match work.owner {
                // Only its tests can have failed, or its classes, which have their own scopes.
                Owner::Outside if reason == Some(Reason::Failed) => {}
                Owner::Outside => reasons.offer(0..self.run.units.len(), reason.as_ref()),
                owner => reasons.offer(self.run.units_of(owner), reason.as_ref()),
            }
        }
        reasons.0
    }

    /// The units that have a class of this top-level class.
    pub fn units_with(&self, top: &str) -> Vec<usize> {
        let is_in_it = |class: &ClassId| top_level(self.change.facts.program[*class].name()) == top;
        (0..self.run.units.len()).filter(|unit| self.classes_of_units[*unit].iter().any(is_in_it)).collect()
    }

    fn offer_to_owner(&self, owner: Owner, reason: Option<&Arc<Reason>>, reasons: &mut Reasons) {
        let Some(reason) = reason else { return };
        match owner {
            Owner::Context(_) => reasons.offer(self.run.units_of(owner), Some(&reason.through_context())),
            _ => reasons.offer(self.run.units_of(owner), Some(reason)),
        }
    }
}

/// For each unit.
struct Reasons(Vec<Option<Reason>>);

impl Reasons {
    /// Gives the reason to those of the units that have none yet.
    fn offer(&mut self, units: impl IntoIterator<Item = usize>, reason: Option<&Reason>) {
        let Some(reason) = reason else { return };
        for unit in units {
            self.0[unit].get_or_insert_with(|| reason.clone());
        }
    }
}

fn classes_of_units(change: &Change<'_>, run: &IndexedRun<'_>) -> Vec<Vec<ClassId>> {
    let program = change.facts.program;
    let mut names: Vec<Vec<&str>> = run.units.iter().map(|name| vec![name.as_str()]).collect();
    for work in &run.work {
        if let (Owner::Unit(unit), Some(scope)) = (work.owner, work.scope)
            && !names[unit].contains(&scope.class.as_str())
        {
            names[unit].push(&scope.class);
        }
    }
    let with_supertypes = |names: Vec<&str>| {
        let classes = names.into_iter().filter_map(|name| program.find_binary(name));
        classes
            .flat_map(|class| &program[class].supertypes)
            .copied()
            .filter(|class| program[*class].is_test_code)
            .collect()
    };
    names.into_iter().map(with_supertypes).collect()
}
