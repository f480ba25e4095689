//! Which work of a run is carried, given the test classes that are.

use firsthand_rundata::ScopeId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Reason;
use crate::program::MethodId;
use crate::runs::{IndexedRun, Owner, Used, Work};
use crate::state::Build;
use crate::verdicts::JudgedRun;

pub struct Kept {
    /// For each unit.
    pub units: Vec<bool>,
    /// Those that a carried unit uses.
    pub contexts: FxHashSet<ScopeId>,
    /// For each piece of work.
    whole: Vec<bool>,
    /// For each piece of work outside the test classes, the methods that were for carried ones, ascending.
    outside: FxHashMap<usize, Vec<MethodId>>,
}

impl Kept {
    pub fn new(judged: &JudgedRun<'_>, units: Vec<bool>) -> Self {
        let run = judged.run;
        let contexts: FxHashSet<_> =
            (0..units.len()).filter(|unit| units[*unit]).flat_map(|unit| &run.contexts[unit]).copied().collect();
        let is_kept = |work: &Work<'_>| match work.owner {
            Owner::Unit(unit) => units[unit],
            Owner::Context(scope) => contexts.contains(&scope),
            _ => false,
        };
        let whole = run.work.iter().map(is_kept).collect();
        let mut outside = FxHashMap::default();
        for (position, portions) in &judged.portions {
            let kept = portions
                .of_classes
                .iter()
                .filter(|(class, _)| judged.units_with(class).iter().any(|unit| units[*unit]));
            let mut methods: Vec<_> = kept.flat_map(|(_, methods)| methods).chain(&portions.common).copied().collect();
            methods.sort_unstable();
            methods.dedup();
            outside.insert(*position, methods);
        }
        Self { units, contexts, whole, outside }
    }

    pub fn is_whole(&self, work: usize) -> bool {
        self.whole[work]
    }

    /// What is carried of the work, ascending.
    pub fn methods<'k>(&'k self, judged: &'k JudgedRun<'_>, work: usize) -> &'k [MethodId] {
        if self.whole[work] {
            &judged.run.work[work].methods
        } else {
            self.outside.get(&work).map_or(&[], Vec::as_slice)
        }
    }

    pub fn has_all_of(&self, judged: &JudgedRun<'_>, build: &Build) -> bool {
        let kept = self.methods(judged, build.work);
        self.whole[build.work] || build.methods.iter().all(|method| kept.binary_search(method).is_ok())
    }

    /// The carried units whose hits outside their class cannot be told from those of a class that has changed there.
    pub fn entangled(&self, judged: &JudgedRun<'_>) -> Vec<(usize, Reason)> {
        let run = judged.run;
        let mut entangled = Vec::new();
        for (position, portions) in &judged.portions {
            let work = &run.work[*position];
            for hit in &judged.verdicts[*position].hits {
                let Some(cause) = hit.mark.reason.cause().filter(|_| {
                    judged.change.impact.edited.contains_key(&hit.method)
                        || judged.change.comparison.new_method(hit.method).is_none()
                }) else {
                    continue;
                };
                let changed = portions.of_classes.values().filter(|methods| methods.binary_search(&hit.method).is_ok());
                let changed: FxHashSet<_> = changed.flatten().collect();
                let is_only_here = |probe: &&u32| {
                    !run.work
                        .iter()
                        .zip(&self.whole)
                        .any(|(other, is_kept)| *is_kept && other.probes.binary_search(probe).is_ok())
                };
                let of_changed = work
                    .probes
                    .iter()
                    .filter(|probe| run.method_of(**probe).is_some_and(|method| changed.contains(&method)));
                let doubtful: FxHashSet<_> =
                    of_changed.filter(is_only_here).filter_map(|probe| run.method_of(*probe)).collect();
                for (class, _) in portions
                    .of_classes
                    .iter()
                    .filter(|(_, methods)| methods.iter().any(|method| doubtful.contains(method)))
                {
                    entangled.extend(
                        judged.units_with(class).into_iter().map(|unit| (unit, Reason::Coverage(cause.clone()))),
                    );
                }
            }
        }
        entangled.sort_by_key(|(unit, _)| *unit);
        entangled
    }
}

/// Those of the work's probes that are in these ascending methods. A call is in its caller.
pub fn probes_in(run: &IndexedRun<'_>, work: &Work<'_>, methods: &[MethodId]) -> Vec<u32> {
    let is_in = |probe: &u32| {
        run.method_of(*probe)
            .or_else(|| run.caller_of(*probe))
            .is_none_or(|method| methods.binary_search(&method).is_ok())
    };
    work.probes.iter().copied().filter(is_in).collect()
}

/// These dependencies without the methods of test code that are not among `methods`.
pub fn dependencies_in(run: &IndexedRun<'_>, dependencies: &[u32], methods: &[MethodId]) -> Vec<u32> {
    let is_other_method = |position: u32| matches!(run.used[position as usize], Used::Method(method) if methods.binary_search(&method).is_err());
    dependencies.iter().copied().filter(|position| !is_other_method(*position)).collect()
}
