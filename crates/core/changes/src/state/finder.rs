//! Finds the state that each piece of work left behind, and the code that went into it.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::build::{Build, BuildKind, Written, is_static};
use super::call_tree::{self, Calls, Lambdas};
use super::leaks;
use super::sharing::{ObjectWrite, Sharing};
use crate::code::{Deferred, Facts, Place, Write, WriteKind};
use crate::libraries;
use crate::program::MethodId;
use crate::runs::{IndexedRun, Owner, Work};

pub struct Finder<'a> {
    facts: &'a Facts<'a>,
    run: &'a IndexedRun<'a>,
    pub lambdas: Lambdas,
    /// For each method of the run that writes, or whose result a library's object in a field keeps.
    writes: FxHashMap<MethodId, Vec<Write>>,
    /// For each `<clinit>` that the agent recorded by itself, the position of that work.
    initialisers: FxHashMap<MethodId, Vec<usize>>,
}

impl<'a> Finder<'a> {
    pub fn new(facts: &'a Facts<'a>, run: &'a IndexedRun<'a>) -> Self {
        let writers = run.entered.iter().filter(|method| !facts.writes(**method).is_empty());
        let mut finder = Self {
            facts,
            run,
            lambdas: call_tree::lambdas(facts, &run.entered),
            writes: writers.map(|method| (*method, facts.writes(*method).to_vec())).collect(),
            initialisers: FxHashMap::default(),
        };
        for deferred in run.entered.iter().flat_map(|method| facts.deferred(*method)) {
            finder.add_deferred(*deferred);
        }
        for (position, work) in run.work.iter().enumerate() {
            if let Owner::Initialiser(class) = work.owner
                && let Some(method) = facts.program[class].initialiser()
            {
                finder.initialisers.entry(method).or_default().push(position);
            }
        }
        finder
    }

    /// All the writes to fields of objects, but for those that construct one.
    pub fn object_writes(&self) -> Vec<ObjectWrite> {
        let mut found = FxHashSet::default();
        for (&method, writes) in &self.writes {
            for write in writes.iter().filter(|write| write.kind != WriteKind::Construct) {
                if let Place::Field(field) = write.place
                    && !is_static(self.facts, write.place)
                {
                    found.insert(ObjectWrite { method, field });
                }
            }
        }
        Vec::from_iter(found)
    }

    /// The methods of the static initialisers that ran within this work.
    pub fn in_initialisers(&self, work: &Work<'_>) -> Vec<MethodId> {
        let recorded = work.methods.iter().filter_map(|method| self.initialisers.get(method)).flatten();
        recorded.flat_map(|position| &self.run.work[*position].methods).copied().collect()
    }

    /// With no `sharing`, only those of static state.
    pub fn builds_of(&self, position: usize, sharing: Option<&Sharing>) -> Vec<Build> {
        let work = &self.run.work[position];
        let has_context = sharing.is_some_and(|sharing| !sharing.group_of(position).contexts.is_empty());
        let written = self.written_by(work, |Written { method, write }| match (write.place, sharing) {
            (place, _) if is_static(self.facts, place) => true,
            (Place::Field(field), Some(sharing)) => {
                // A new object that a root leads to is part of the state of whatever holds it.
                let is_change = write.kind != WriteKind::Construct;
                sharing.is_held_by_library(self.facts.program.owner_of(field))
                    || (is_change && sharing.group_of(position).shares(ObjectWrite { method, field }))
            }
            _ => has_context,
        });
        let (consulted, written): (Vec<_>, Vec<_>) =
            written.into_iter().partition(|written| written.write.kind == WriteKind::Consult);
        if let Owner::Initialiser(class) = work.owner {
            let places = self.places_of_build(self.facts.program[class].initialiser(), &written, &work.methods);
            return vec![Build {
                work: position,
                kind: BuildKind::Initialiser(class),
                methods: work.methods.clone(),
                places,
            }];
        }
        let calls = OnceCell::new();
        let calls = || calls.get_or_init(|| Calls::new(self.facts, &self.lambdas, self.run, work));
        let mut builds = Vec::new();
        for (method, kind) in self.builders(work, &written, calls) {
            let methods = calls().tree([method]);
            builds.push(Build {
                work: position,
                kind,
                places: self.places_of_build(Some(method), &written, &methods),
                methods,
            });
        }

        let mut in_libraries = places_of(&consulted, &work.methods);
        in_libraries.extend(has_context.then_some(Place::Context));
        if !in_libraries.is_empty() {
            for &method in work.methods.iter().filter(|method| self.may_be_asked_once(**method)) {
                let mut methods = calls().tree([method]);
                methods.extend(consulted.iter().map(|written| written.method));
                methods.sort_unstable();
                methods.dedup();
                builds.push(Build {
                    work: position,
                    kind: BuildKind::Cache(method),
                    methods,
                    places: in_libraries.clone(),
                });
            }
        }

        let changes: Vec<_> = written.into_iter().filter(|written| written.write.kind == WriteKind::Set).collect();
        if !changes.is_empty() {
            let mut explained: FxHashSet<_> = self.in_initialisers(work).into_iter().collect();
            explained.extend(builds.iter().flat_map(|build| &build.methods));
            builds.extend(
                leaks::Changes { facts: self.facts, calls: calls(), sharing, position, work }
                    .builds(changes, &explained),
            );
        }
        builds
    }

    /// The methods at which initialisers and caches start.
    fn builders<'c>(
        &self,
        work: &Work<'_>,
        written: &[Written],
        calls: impl Fn() -> &'c Calls<'c>,
    ) -> BTreeMap<MethodId, BuildKind> {
        let program = self.facts.program;
        let mut builders = BTreeMap::new();
        for Written { method, write } in written.iter().filter(|written| written.write.kind != WriteKind::Set) {
            builders.insert(*method, BuildKind::Cache(*method));
            // The arguments go into an object too.
            if write.kind == WriteKind::Construct && program[*method].name() == "<init>" {
                let callers = calls().callers(*method).filter(|caller| !program.is_test_code(*caller));
                builders.extend(callers.map(|caller| (caller, BuildKind::Cache(caller))));
            }
        }
        for &method in work.methods.iter().filter(|method| program[**method].name() == "<clinit>") {
            // What a thread does after the initialiser that started it is not in the agent's record of that.
            let starts_thread = |position: &usize| {
                self.run.work[*position].methods.iter().any(|method| self.facts.uses(*method).may_start_thread)
            };
            if self.initialisers.get(&method).is_none_or(|recorded| recorded.iter().any(starts_thread)) {
                builders.insert(method, BuildKind::Initialiser(program.class_of(method)));
            } else {
                builders.remove(&method);
            }
        }
        builders
    }

    /// The caches and initialisers that a build sets off are builds of their own, and do not depend on it. The objects
    /// that it makes are reached through the place in which it leaves them.
    fn places_of_build(&self, root: Option<MethodId>, written: &[Written], methods: &[MethodId]) -> Vec<Place> {
        let program = self.facts.program;
        let is_of_new_object = |place: Place| {
            let Place::Field(field) = place else { return false };
            let is_constructed =
                |method: MethodId| program[method].name() == "<init>" && methods.binary_search(&method).is_ok();
            !is_static(self.facts, place) && program[program.owner_of(field)].methods().any(is_constructed)
        };
        let is_own = |written: &&Written| match written.write.kind {
            _ if Some(written.method) == root => true,
            WriteKind::Set => !is_of_new_object(written.write.place),
            WriteKind::Construct => self.calls_constructor(root, written.method),
            WriteKind::Cache | WriteKind::Consult => false,
        };
        places_of(&written.iter().filter(is_own).copied().collect::<Vec<_>>(), methods)
    }

    fn calls_constructor(&self, caller: Option<MethodId>, constructor: MethodId) -> bool {
        let signature = self.facts.uses(constructor).signature;
        let class = Some(self.facts.program.class_of(constructor));
        let mut calls = caller.into_iter().flat_map(|caller| &self.facts.uses(caller).calls);
        calls.any(|callee| callee.signature == signature && callee.owner == class)
    }

    /// Whether a library may call it only once, as it does a factory or a naming strategy, and keep the answer.
    fn may_be_asked_once(&self, method: MethodId) -> bool {
        let program = self.facts.program;
        self.facts.uses(method).is_callback
            && !libraries::is_called_each_time(program[method].name())
            && program.library_supertypes(program.class_of(method)).any(|name| !libraries::is_harmless(name))
    }

    fn add_deferred(&mut self, deferred: Deferred) {
        let program = self.facts.program;
        let (class, field) = match deferred {
            Deferred::Lambda { body, field } => (body.owner, field),
            Deferred::Object { class, field } => (Some(class), field),
        };
        for method in class.into_iter().flat_map(|class| program[class].methods()) {
            let is_called = match deferred {
                Deferred::Lambda { body, .. } => self.facts.uses(method).signature == body.signature,
                Deferred::Object { .. } => self.facts.uses(method).is_callback,
            };
            if is_called {
                let write = Write { at: 0, place: Place::Field(field), kind: WriteKind::Cache, is_conditional: false };
                self.writes.entry(method).or_default().push(write);
            }
        }
    }

    fn written_by(&self, work: &Work<'_>, matters: impl Fn(Written) -> bool) -> Vec<Written> {
        let program = self.facts.program;
        let mut written = Vec::new();
        for &method in &work.methods {
            let Some(writes) = self.writes.get(&method) else { continue };
            let ran = OnceCell::new();
            let what_ran = || self.run.may_have_run(program, work, method);
            for &write in writes.iter().filter(|write| matters(Written { method, write: **write })) {
                // The compiler has made one copy of a `finally` for exceptions, and others that run in its place.
                let is_certain = !write.is_conditional || self.facts.uses(method).cleans_up(write.at);
                if is_certain || ran.get_or_init(what_ran).as_ref().is_none_or(|ran| ran[write.at]) {
                    written.push(Written { method, write });
                }
            }
        }
        written
    }
}

fn places_of(written: &[Written], methods: &[MethodId]) -> Vec<Place> {
    let own = written.iter().filter(|written| methods.binary_search(&written.method).is_ok());
    let mut places: Vec<_> = own.map(|written| written.write.place).collect();
    places.sort_unstable();
    places.dedup();
    places
}
