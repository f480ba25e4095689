//! Writes down what later selections must know of the work that is not carried.

use std::collections::BTreeMap;

use firsthand_rundata::{Dependency, Footprints, Initialiser, Input, Retired};
use rustc_hash::FxHashSet;

use super::inheritance::Inheritance;
use super::kept::{Kept, dependencies_in, probes_in};
use super::retire::dependencies_with_contexts;
use crate::program::MethodId;
use crate::runs::{Owner, context_of};
use crate::state::{BuildKind, is_static};
use crate::verdicts::{JudgedRun, is_kept_in_context};

pub struct DroppedWork<'a> {
    pub judged: &'a JudgedRun<'a>,
    pub kept: &'a Kept,
}

impl DroppedWork<'_> {
    pub fn keep_in(&self, footprints: &mut Footprints, inheritance: &Inheritance) {
        let judged = self.judged;
        footprints.initialisers.clear();
        footprints.retired = self.known_to_libraries();
        // A leak takes all of its work, so those into the same places are kept as one.
        let mut leaks = BTreeMap::<_, Retired>::new();
        let builds: Vec<_> = inheritance.needed.iter().map(|build| &judged.state.builds[*build]).collect();
        for of_work in builds.chunk_by(|left, right| left.work == right.work) {
            let work = of_work[0].work;
            if matches!(judged.run.work[work].owner, Owner::Initialiser(_)) {
                footprints.initialisers.extend(self.initialiser(work));
            } else if let Some(leak) = of_work.iter().find(|build| build.kind == BuildKind::Leak) {
                let part = self.part_of(work, &leak.methods);
                let all = leaks.entry(&leak.places).or_default();
                merge(&mut all.probes, part.probes);
                merge(&mut all.dependencies, part.dependencies);
            } else {
                let mut methods: Vec<_> = of_work.iter().flat_map(|build| &build.methods).copied().collect();
                methods.sort_unstable();
                footprints.retired.push(self.part_of(work, &methods));
            }
        }
        footprints.retired.extend(leaks.into_values());
        footprints.retired.sort_unstable();
        footprints.retired.dedup();
    }

    fn initialiser(&self, work: usize) -> Option<Initialiser> {
        let comparison = self.judged.change.comparison;
        let Owner::Initialiser(class) = self.judged.run.work[work].owner else { return None };
        Some(Initialiser {
            class: comparison.new[comparison.new_class(class)?].name().into(),
            probes: self.judged.verdicts[work].translated.probes.clone(),
            dependencies: self.dependencies_of(work),
        })
    }

    fn part_of(&self, work: usize, methods: &[MethodId]) -> Retired {
        let run = self.judged.run;
        Retired {
            probes: self.judged.translation.translate(&probes_in(run, &run.work[work], methods)).probes,
            dependencies: dependencies_in(run, &self.dependencies_of(work), methods),
        }
    }

    /// The files that libraries have read and kept, and the classes that they know by reflection, each once. What a
    /// context keeps counts once for each, and goes with it.
    fn known_to_libraries(&self) -> Vec<Retired> {
        let run = self.judged.run;
        let dependency = |position: u32| &run.footprints.dependencies[position as usize];
        let is_known = |position: u32| {
            matches!(dependency(position), Dependency::Input(Input { library: Some(_), .. }) | Dependency::Reflected(_))
        };
        let mut seen = FxHashSet::default();
        let mut retired = Vec::new();
        for (position, work) in run.work.iter().enumerate() {
            if self.kept.is_whole(position) || work.owner == Owner::Outside {
                continue;
            }
            let contexts = &self.judged.state.sharing.group_of(position).contexts;
            let mut is_news = |at: u32| {
                let keepers = if self.is_input_of_context(position, at) { &contexts[..] } else { &[] };
                is_known(at) && seen.insert((at, keepers))
            };
            let mut dependencies = self.dependencies_of(position);
            dependencies.retain(|at| context_of(dependency(*at)).is_some() || is_news(*at));
            if dependencies.iter().any(|position| is_known(*position)) {
                retired.push(Retired { probes: Vec::new(), dependencies });
            }
        }
        retired
    }

    /// Without the inputs that have changed and the contexts that are dropped. No carried test depends on those.
    fn dependencies_of(&self, position: usize) -> Vec<u32> {
        let run = self.judged.run;
        let work = &run.work[position];
        let contexts = &self.judged.state.sharing.group_of(position).contexts;
        let has_lost_contexts = !contexts.iter().any(|context| self.kept.contexts.contains(context));
        let mut all =
            work.scope.map_or_else(|| work.dependencies.to_vec(), |scope| dependencies_with_contexts(run.run, scope));
        all.retain(|position| match &run.footprints.dependencies[*position as usize] {
            Dependency::Input(input) => !self.judged.change.changed_inputs.contains(input),
            other => context_of(other).is_none_or(|context| self.kept.contexts.contains(&context)),
        });
        if has_lost_contexts && !self.fills_static_state(position) {
            all.retain(|at| !self.is_input_of_context(position, *at));
        }
        all
    }

    fn is_input_of_context(&self, work: usize, dependency: u32) -> bool {
        let dependency = &self.judged.run.footprints.dependencies[dependency as usize];
        matches!(dependency, Dependency::Input(input) if is_kept_in_context(self.judged, work, input))
    }

    /// Whether what it read may outlive its contexts in the project's own code.
    fn fills_static_state(&self, work: usize) -> bool {
        let builds = &self.judged.state.builds;
        let first = builds.partition_point(|build| build.work < work);
        let mut places = builds[first..].iter().take_while(|build| build.work == work).flat_map(|build| &build.places);
        places.any(|place| is_static(self.judged.change.facts, *place))
    }
}

fn merge(ascending: &mut Vec<u32>, others: Vec<u32>) {
    ascending.extend(others);
    ascending.sort();
    ascending.dedup();
}
