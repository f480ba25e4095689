//! What the carried tests still need of the work that is dropped.
//!
//! A test that built some state may be run again or deleted, while those that read the state are carried. They need
//! that work for later selections, and in a full run one of them would execute it.

use firsthand_classfile::access;
use rustc_hash::FxHashSet;

use super::kept::Kept;
use crate::code::Place;
use crate::impact::Effect;
use crate::program::{ClassId, FieldId, MethodId};
use crate::runs::{Owner, Used};
use crate::state::{Build, BuildKind, is_static};
use crate::verdicts::JudgedRun;
use crate::{Cause, Reason};

/// Builds are positions in the run's.
pub struct Inheritance {
    /// The builds whose state a carried test reads.
    pub needed: Vec<usize>,
    /// Those that any such test would repeat just as they were, in whatever order the tests ran.
    repeated: Vec<usize>,
}

/// What some work has used.
#[derive(Clone, Default)]
struct InUse {
    methods: FxHashSet<MethodId>,
    fields: FxHashSet<FieldId>,
    /// Those that must have been initialised.
    classes: FxHashSet<ClassId>,
}

impl Inheritance {
    pub fn new(judged: &JudgedRun<'_>, kept: &Kept) -> Self {
        let mut in_use = InUse::default();
        for (position, work) in judged.run.work.iter().enumerate() {
            let methods = kept.methods(judged, position);
            in_use.add(judged, methods);
            // Asking for an enum's constants initialises it.
            for used in judged.run.used_by(work).filter(|_| kept.is_whole(position) && work.owner != Owner::Outside) {
                if let Used::Reflected(class) = used {
                    in_use.classes.extend(judged.change.facts.program[class].file.is(access::ENUM).then_some(class));
                }
            }
        }
        let is_dropped =
            |build: &usize| !judged.has_changed(*build) && !kept.has_all_of(judged, &judged.state.builds[*build]);
        let dropped: Vec<_> = (0..judged.state.builds.len()).filter(is_dropped).collect();
        let needed = in_use.clone().close(judged, &dropped, |in_use, build| in_use.needs(judged, kept, build));
        let repeated = in_use.close(judged, &needed, |in_use, build| in_use.repeats(judged, build));
        Self { needed, repeated }
    }

    /// The old probes that a full run would have in some carried test, ascending.
    pub fn run_once(&self, judged: &JudgedRun<'_>) -> Vec<u32> {
        let mut probes = Vec::new();
        let builds: Vec<_> = self.repeated.iter().map(|build| &judged.state.builds[*build]).collect();
        for of_work in builds.chunk_by(|left, right| left.work == right.work) {
            let position = of_work[0].work;
            let work = &judged.run.work[position];
            if matches!(work.owner, Owner::Initialiser(_)) {
                probes.extend(work.probes);
            } else {
                probes.extend(super::kept::probes_in(judged.run, work, &exclusive_methods(judged, position, of_work)));
            }
        }
        probes.sort_unstable();
        probes.dedup();
        probes
    }

    /// The carried units that must run after all, since a test that is deleted or edited was the only one to execute
    /// some code for them, and it cannot be told how much.
    pub fn heirs(&self, judged: &JudgedRun<'_>, kept: &Kept) -> Vec<(usize, Reason)> {
        let run = judged.run;
        let caches = self
            .needed
            .iter()
            .map(|build| &judged.state.builds[*build])
            .filter(|build| matches!(build.kind, BuildKind::Cache(_)));
        let orphaned: Vec<_> =
            caches.filter_map(|build| Some((build, change_in_test_code(judged, build.work)?))).collect();
        if orphaned.is_empty() {
            return Vec::new();
        }
        let mut covered: FxHashSet<u32> = self.run_once(judged).into_iter().collect();
        for (position, work) in run.work.iter().enumerate() {
            if matches!(work.owner, Owner::Unit(_) | Owner::Context(_))
                && change_in_test_code(judged, position).is_none()
            {
                covered.extend(work.probes);
            }
        }
        let mut heirs = Vec::new();
        for (build, cause) in orphaned {
            let is_lost = |probe: &u32| {
                !covered.contains(probe)
                    && run.method_of(*probe).is_some_and(|method| build.methods.binary_search(&method).is_ok())
            };
            if !run.work[build.work].probes.iter().any(is_lost) {
                continue;
            }
            let reads = |unit: &usize| {
                let reads = &judged.state.sharing.groups[*unit].reads;
                build
                    .places
                    .iter()
                    .any(|place| matches!(place, Place::Field(field) if reads.binary_search(field).is_ok()))
            };
            let readers = (0..run.units.len()).filter(|unit| kept.units[*unit]).filter(reads);
            let count = if takes_no_key(judged, build) { 1 } else { usize::MAX };
            heirs.extend(readers.take(count).map(|unit| (unit, Reason::Coverage(cause.clone()))));
        }
        heirs
    }
}

impl InUse {
    fn add(&mut self, judged: &JudgedRun<'_>, methods: &[MethodId]) {
        let facts = judged.change.facts;
        let program = facts.program;
        for &method in methods.iter().filter(|method| self.methods.insert(**method)) {
            let reads = &facts.uses(method).reads;
            self.fields.extend(reads);
            let owners =
                reads.iter().filter(|field| program[**field].is(access::STATIC)).map(|field| program.owner_of(*field));
            for class in owners.chain([program.class_of(method)]) {
                if self.classes.insert(class) {
                    self.classes.extend(
                        program[class].supertypes.iter().filter(|class| !program[**class].file.is(access::INTERFACE)),
                    );
                }
            }
        }
    }

    /// Those of the builds that are wanted by what is in use, or by other such builds. Ascending.
    fn close(
        mut self,
        judged: &JudgedRun<'_>,
        builds: &[usize],
        is_wanted: impl Fn(&Self, &Build) -> bool,
    ) -> Vec<usize> {
        let mut waiting = builds.to_vec();
        let mut wanted = Vec::new();
        loop {
            let found: Vec<_> =
                waiting.extract_if(.., |build| is_wanted(&self, &judged.state.builds[*build])).collect();
            if found.is_empty() {
                wanted.sort_unstable();
                return wanted;
            }
            for build in found.iter().map(|build| &judged.state.builds[*build]) {
                self.add(judged, &build.methods);
            }
            wanted.extend(found);
        }
    }

    fn needs(&self, judged: &JudgedRun<'_>, kept: &Kept, build: &Build) -> bool {
        let is_read = |place: &Place| match place {
            Place::Field(field) => self.fields.contains(field),
            Place::Context => {
                judged.state.sharing.group_of(build.work).contexts.iter().any(|context| kept.contexts.contains(context))
            }
            Place::SystemProperties | Place::JdkDefaults => true,
        };
        match build.kind {
            BuildKind::Initialiser(class) => self.classes.contains(&class) || build.places.iter().any(is_read),
            BuildKind::Cache(_) | BuildKind::Leak => build.places.iter().any(is_read),
            // The run that its test is in now has it, and its effect reaches across runs.
            BuildKind::Restored => false,
        }
    }

    fn repeats(&self, judged: &JudgedRun<'_>, build: &Build) -> bool {
        match build.kind {
            BuildKind::Initialiser(class) => self.classes.contains(&class),
            BuildKind::Cache(method) => {
                let is_deferred = judged.change.facts.writes(method).is_empty();
                takes_no_key(judged, build) && (is_deferred || self.methods.contains(&method))
            }
            BuildKind::Leak | BuildKind::Restored => false,
        }
    }
}

/// Whether it fills static state from no argument, as the getter of a singleton does.
fn takes_no_key(judged: &JudgedRun<'_>, build: &Build) -> bool {
    let facts = judged.change.facts;
    let BuildKind::Cache(method) = build.kind else { return false };
    let member = &facts.program[method];
    let fills_static = facts.writes(method).iter().all(|write| is_static(facts, write.place));
    member.descriptor().starts_with("()") && member.is(access::STATIC) && fills_static
}

/// The methods of these builds of one work that nothing else in it has called, ascending.
fn exclusive_methods(judged: &JudgedRun<'_>, position: usize, builds: &[&Build]) -> Vec<MethodId> {
    let program = judged.change.facts.program;
    let root = |build: &&Build| match build.kind {
        BuildKind::Initialiser(class) => program[class].initialiser(),
        BuildKind::Cache(method) => Some(method),
        BuildKind::Leak | BuildKind::Restored => None,
    };
    let roots: Vec<_> = builds.iter().filter_map(root).collect();
    let mut inside: Vec<_> = builds.iter().flat_map(|build| &build.methods).copied().collect();
    inside.sort_unstable();
    inside.dedup();
    let others =
        judged.run.work[position].methods.iter().copied().filter(|method| inside.binary_search(method).is_err());
    let shared = judged.state.calls(position).tree_without(others, &roots);
    inside.retain(|method| shared.binary_search(method).is_err());
    inside
}

/// Why a test may no longer do what this work did.
fn change_in_test_code(judged: &JudgedRun<'_>, work: usize) -> Option<Cause> {
    let program = judged.change.facts.program;
    let mut hits = judged.verdicts[work].hits.iter();
    let hit = hits.find(|hit| hit.mark.effect == Effect::Code && program.is_test_code(hit.method))?;
    hit.mark.reason.cause().cloned()
}
