//! Finds the state that each piece of work left behind, and the code that went into it.

use std::cell::OnceCell;

use firsthand_classfile::access;
use rustc_hash::FxHashMap;

use super::call_tree::{self, Calls, Lambdas};
use crate::code::{Deferred, Facts, Place, Write, WriteKind};
use crate::program::{ClassId, FieldId, MethodId};
use crate::runs::{IndexedRun, Owner, ProbeMap, Work};

/// One execution of code that leaves state behind.
#[derive(Debug)]
pub struct Build {
    /// A position in the run's work.
    pub work: usize,
    pub kind: BuildKind,
    /// All that may have had a part in it, ascending.
    pub methods: Vec<MethodId>,
    pub places: Vec<Place>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BuildKind {
    Initialiser(ClassId),
    /// This method filled a cache, or a field that is set lazily.
    Cache(MethodId),
    /// A change that stayed. All of the work may have gone into it.
    Leak,
    /// A change that was put back, so that only the code which does that matters to others.
    Restored,
}

/// A write that happened.
#[derive(Debug, Clone, Copy)]
struct Written {
    method: MethodId,
    write: Write,
}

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
            lambdas: call_tree::lambdas(facts, run),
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

    /// The fields that something other than a constructor writes.
    pub fn mutable_fields(&self) -> impl Iterator<Item = FieldId> {
        let changes = self.writes.values().flatten().filter(|write| write.kind != WriteKind::Construct);
        changes.filter_map(|write| if let Place::Field(field) = write.place { Some(field) } else { None })
    }

    /// The methods of the static initialisers that ran within this work.
    pub fn in_initialisers(&self, work: &Work<'_>) -> Vec<MethodId> {
        let recorded = work.methods.iter().filter_map(|method| self.initialisers.get(method)).flatten();
        recorded.flat_map(|position| &self.run.work[*position].methods).copied().collect()
    }

    /// `is_shared` says whether others can see what this work writes to a place that is not static.
    pub fn builds_of(&self, position: usize, is_shared: impl Fn(Write) -> bool) -> Vec<Build> {
        let work = &self.run.work[position];
        let written = self.written_by(work, |write| is_static(self.facts, write.place) || is_shared(write));
        if let Owner::Initialiser(class) = work.owner {
            let places = places_of(&written, &work.methods);
            return vec![Build {
                work: position,
                kind: BuildKind::Initialiser(class),
                methods: work.methods.clone(),
                places,
            }];
        }
        let program = self.facts.program;
        let calls = OnceCell::new();
        let calls = || calls.get_or_init(|| Calls::new(self.facts, &self.lambdas, self.run, work));
        let mut builds = Vec::new();
        for &method in &work.methods {
            let is_cache = |written: &Written| written.method == method && written.write.kind != WriteKind::Set;
            let kind = match program[method].name() {
                "<clinit>" if self.initialisers.contains_key(&method) => continue,
                "<clinit>" => BuildKind::Initialiser(program.class_of(method)),
                _ if written.iter().any(is_cache) => BuildKind::Cache(method),
                _ => continue,
            };
            let methods = calls().tree([method]);
            builds.push(Build { work: position, kind, places: places_of(&written, &methods), methods });
        }
        let mut changes: Vec<_> = written.into_iter().filter(|written| written.write.kind == WriteKind::Set).collect();
        if !changes.is_empty() {
            let mut explained = self.in_initialisers(work);
            explained.extend(builds.iter().flat_map(|build| &build.methods));
            changes.retain(|change| !self.is_part_of_building(calls(), *change, &explained));
            builds.extend(self.changes(position, calls(), &changes));
        }
        builds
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

    fn written_by(&self, work: &Work<'_>, matters: impl Fn(Write) -> bool) -> Vec<Written> {
        let program = self.facts.program;
        let mut written = Vec::new();
        for &method in &work.methods {
            let Some(writes) = self.writes.get(&method) else { continue };
            let ran = OnceCell::new();
            let what_ran = || {
                let fired = |probe: usize| self.run.has_fired(work, program.class_of(method), probe);
                // Test code has no such probes.
                let plan = program.plan_of(method).filter(|plan| plan.probes().any(|(probe, _)| fired(probe)))?;
                Some(ProbeMap::may_have_run(plan, fired))
            };
            for &write in writes.iter().filter(|write| matters(**write)) {
                // The compiler has made one copy of a `finally` for exceptions, and others that run in its place.
                let is_certain = !write.is_conditional || self.facts.uses(method).cleans_up(write.at);
                if is_certain || ran.get_or_init(what_ran).as_ref().is_none_or(|ran| ran[write.at]) {
                    written.push(Written { method, write });
                }
            }
        }
        written
    }

    /// Whether a change only served a cache, an initialiser or a constructor.
    fn is_part_of_building(&self, calls: &Calls<'_>, change: Written, explained: &[MethodId]) -> bool {
        let program = self.facts.program;
        let callers: Vec<_> = calls.callers(change.method).collect();
        let constructs_own_class = |caller: &MethodId| {
            ["<init>", "readObject"].contains(&program[*caller].name())
                && program[program.class_of(*caller)].supertypes.contains(&program.class_of(change.method))
        };
        let is_of_new_object = !is_static(self.facts, change.write.place)
            && !callers.is_empty()
            && callers.iter().all(constructs_own_class);
        let is_called_by_test =
            || callers.iter().any(|caller| program.is_test_code(*caller) && !explained.contains(caller));
        is_of_new_object || (explained.contains(&change.method) && !is_called_by_test())
    }

    fn changes(&self, position: usize, calls: &Calls<'_>, changes: &[Written]) -> Vec<Build> {
        let work = &self.run.work[position];
        let mut places: Vec<_> = changes.iter().map(|change| change.write.place).collect();
        places.sort_unstable();
        places.dedup();
        let clean_ups = if places.is_empty() { Vec::new() } else { self.clean_ups(work, calls) };
        let mut builds = Vec::new();
        let mut leaked = Vec::new();
        for place in places {
            let of_place = || changes.iter().filter(|change| change.write.place == place);
            let restores = |(cleaner, tree): &&(MethodId, Vec<MethodId>)| {
                let is_own = |change: &Written| {
                    change.method == *cleaner && self.facts.uses(*cleaner).cleans_up(change.write.at)
                };
                of_place().any(|change| is_own(change) || tree.binary_search(&change.method).is_ok())
            };
            let restoring = clean_ups.iter().filter(restores);
            let mut methods: Vec<_> =
                restoring.flat_map(|(cleaner, tree)| tree.iter().chain([cleaner])).copied().collect();
            match place {
                Place::Context if work.methods.iter().any(|method| rolls_back(self.facts, *method)) => continue,
                Place::Context | Place::Field(_) if methods.is_empty() => leaked.push(place),
                // Nearly all code reads the JDK's state, so a test that leaks it would tie all others to all that it runs.
                _ => {
                    methods.extend(of_place().map(|change| change.method));
                    methods.sort_unstable();
                    methods.dedup();
                    builds.push(Build { work: position, kind: BuildKind::Restored, methods, places: vec![place] });
                }
            }
        }
        if !leaked.is_empty() {
            builds.push(Build { work: position, kind: BuildKind::Leak, methods: work.methods.clone(), places: leaked });
        }
        builds
    }

    /// Each method that cleans up, with all that it calls for that.
    fn clean_ups(&self, work: &Work<'_>, calls: &Calls<'_>) -> Vec<(MethodId, Vec<MethodId>)> {
        let cleaners = work.methods.iter().filter(|method| self.facts.uses(**method).has_clean_up());
        let with_tree = |method: &MethodId| {
            let uses = self.facts.uses(*method);
            let cleaning = uses.calls.iter().filter(|callee| uses.cleans_up(callee.at));
            (*method, calls.tree(cleaning.flat_map(|callee| calls.targets(*callee))))
        };
        cleaners.map(with_tree).collect()
    }
}

/// Whether the JVM has only one of it.
pub fn is_static(facts: &Facts<'_>, place: Place) -> bool {
    match place {
        Place::Field(field) => facts.program[field].is(access::STATIC),
        Place::SystemProperties | Place::JdkDefaults => true,
        Place::Context => false,
    }
}

fn places_of(written: &[Written], methods: &[MethodId]) -> Vec<Place> {
    let own = written.iter().filter(|written| methods.binary_search(&written.method).is_ok());
    let mut places: Vec<_> = own.map(|written| written.write.place).collect();
    places.sort_unstable();
    places.dedup();
    places
}

/// Whether it is of a test whose changes to the database Spring or Quarkus takes back.
fn rolls_back(facts: &Facts<'_>, method: MethodId) -> bool {
    const ENDINGS: [&str; 5] = ["/Transactional;", "/TestTransaction;", "/DataJpaTest;", "JdbcTest;", "/JooqTest;"];
    let program = facts.program;
    if !program.is_test_code(method) {
        return false;
    }
    let mut annotations = program.annotations_of(method);
    annotations.extend(program[program.class_of(method)].annotations());
    let commits =
        annotations.iter().any(|annotation| annotation.ends_with("/Commit;") || annotation.ends_with("/Rollback;"));
    !commits && annotations.iter().any(|annotation| ENDINGS.iter().any(|ending| annotation.ends_with(ending)))
}
