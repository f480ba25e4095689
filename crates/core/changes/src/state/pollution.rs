//! The shared state that new code may change, which no recording shows yet.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_classfile::MemberRef;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::aliases::Aliases;
use super::build::is_static;
use super::by_name;
use super::holders::Root;
use super::paths::Search;
use super::reach::Reach;
use super::routine::Routine;
use super::sharing::Sharing;
use crate::code::{Facts, Place, WriteKind};
use crate::compare::{Body, Comparison};
use crate::program::{ClassId, FieldId, MethodId, Program};
use crate::{Cause, reachable};

/// Fields are those of the old program.
#[derive(Debug)]
pub struct Pollution {
    pub place: Place,
    /// For a field of an object: the static field that leads to that object, or `None` if a context does.
    pub through: Option<FieldId>,
    pub cause: Cause,
}

/// What all runs know, in terms of the old program.
pub struct Recorded<'r> {
    pub entered: BTreeSet<MethodId>,
    pub sharings: Vec<&'r Sharing>,
    pub routine: &'r Routine,
    /// Whether a class is due that no run has, and that may thus enter any method.
    pub lacks_tests: bool,
}

/// A method of the new program that is new or edited. An edit can let any of its writes and calls happen in other cases.
struct NewCode {
    method: MethodId,
    cause: Cause,
}

/// The methods of the new program that may change one place that others see.
struct Writers {
    place: Place,
    through: Option<FieldId>,
    methods: Vec<MethodId>,
}

impl Recorded<'_> {
    /// What holds objects of a class of the new program.
    fn roots_of(&self, comparison: &Comparison<'_>, class: ClassId) -> impl Iterator<Item = Root> {
        let old_class = comparison.old.find(comparison.new[class].name());
        let in_runs = |class: ClassId| self.sharings.iter().flat_map(move |sharing| sharing.holders.of(class));
        old_class.into_iter().flat_map(in_runs).copied()
    }
}

/// `facts` are those of the new program.
pub fn find(comparison: &Comparison<'_>, facts: &Facts<'_>, recorded: &Recorded<'_>) -> Vec<Pollution> {
    let new_code = new_code(comparison, recorded);
    if new_code.is_empty() {
        return Vec::new();
    }
    let reach = Reach::from(facts, &Vec::from_iter(new_code.iter().map(|code| code.method)));
    let mut by_place = BTreeMap::<Place, Vec<MethodId>>::new();
    for &method in &reach.methods {
        let writes = facts.writes(method);
        let is_put_back =
            |place: Place| writes.iter().any(|write| write.place == place && facts.uses(method).cleans_up(write.at));
        for write in writes.iter().filter(|write| write.kind == WriteKind::Set && !is_put_back(write.place)) {
            by_place.entry(write.place).or_default().push(method);
        }
    }
    let same_methods = recorded.entered.iter().filter(|method| matches!(comparison.body(**method), Body::Same));
    let known: FxHashSet<_> = same_methods.filter_map(|method| comparison.new_method(*method)).collect();
    by_place.retain(|place, methods| {
        let Some(old_place) = old_place(comparison, *place) else { return false };
        methods.retain(|method| !(known.contains(method) && recorded.routine.has(old_place)));
        !methods.is_empty()
    });
    let mut shared = of_shared_objects(comparison, facts, recorded, &reach, &by_place);
    let statics = by_place.into_iter().filter(|(place, _)| is_static(facts, *place));
    shared.extend(statics.map(|(place, methods)| Writers { place, through: None, methods }));
    shared.extend(by_reflection(comparison, facts, recorded, &reach));

    let pollution = |writers: &Writers| {
        let place = old_place(comparison, writers.place)?;
        let leading = reach.leading_to(&writers.methods);
        let mut culprits = new_code.iter().filter(|code| leading.contains(&code.method));
        let culprit = culprits.find(|code| !is_restored_around(facts, code.method, writers.place))?;
        Some(Pollution { place, through: writers.through, cause: culprit.cause.clone() })
    };
    shared.par_iter().filter_map(pollution).collect()
}

/// New methods of the application run only if other new code calls them.
fn new_code(comparison: &Comparison<'_>, recorded: &Recorded<'_>) -> Vec<NewCode> {
    let Comparison { old, new, .. } = comparison;
    let mut found = Vec::new();
    let mut added: Vec<_> = comparison.added.iter().flat_map(|class| new[*class].methods()).collect();
    for class in old.classes() {
        let Some(difference) = comparison.difference(class) else { continue };
        added.extend(&difference.added_methods);
        for (method, change) in old[class].methods().zip(&difference.methods) {
            let is_edited = matches!(change.body, Body::Edited(_) | Body::Replaced);
            let may_run = old[class].is_test_code || recorded.lacks_tests || recorded.entered.contains(&method);
            if let Some(new_method) = change.new.filter(|_| is_edited && may_run) {
                found.push(NewCode { method: new_method, cause: Cause::Method(comparison.shown(method)) });
            }
        }
    }
    for method in added.into_iter().filter(|method| new.is_test_code(*method)) {
        found.push(NewCode { method, cause: Cause::MethodAdded(comparison.shown_new(method)) });
    }
    found
}

/// Those of the writes to fields of objects that a shared object can arrive at, by way of old or new code.
fn of_shared_objects(
    comparison: &Comparison<'_>,
    facts: &Facts<'_>,
    recorded: &Recorded<'_>,
    reach: &Reach,
    by_place: &BTreeMap<Place, Vec<MethodId>>,
) -> Vec<Writers> {
    let Comparison { old, new, .. } = comparison;
    let roots_of = |class: ClassId| recorded.roots_of(comparison, class);
    let mut by_root = BTreeMap::<Option<FieldId>, BTreeSet<FieldId>>::new();
    for place in by_place.keys().filter(|place| !is_static(facts, **place)) {
        let Place::Field(field) = *place else { continue };
        for root in roots_of(new.owner_of(field)) {
            by_root.entry(root.field()).or_default().insert(field);
        }
    }
    if by_root.is_empty() {
        return Vec::new();
    }
    let around = around_new_code(comparison, recorded).into_iter().filter_map(|method| comparison.new_method(method));
    let methods: BTreeSet<_> = around.chain(reach.methods.iter().copied()).collect();
    let start_of = |through: Option<FieldId>| through.and_then(|root| same_field(old, root, new));
    let paths = Aliases::new(facts, &Vec::from_iter(methods)).follow(by_root.keys().copied().map(start_of));
    let of_root = |(through, fields): (Option<FieldId>, BTreeSet<FieldId>)| {
        let start = start_of(through);
        if start.is_some() != through.is_some() {
            return Vec::new();
        }
        let holds = |class: ClassId| roots_of(class).any(|root| root.field() == through);
        let reached = paths.search(&Search { start, holds: &holds, may_run: &|_| true });
        let writers = fields.into_iter().map(|field| {
            let place = Place::Field(field);
            let methods = by_place[&place].iter().copied().filter(|method| reached.has(facts, *method, field));
            Writers { place, through, methods: methods.collect() }
        });
        writers.filter(|writers| !writers.methods.is_empty()).collect()
    };
    by_root.into_par_iter().flat_map_iter(of_root).collect()
}

/// No code shows which object a reflective write goes to, so it may be any shared one of its class.
fn by_reflection(
    comparison: &Comparison<'_>,
    facts: &Facts<'_>,
    recorded: &Recorded<'_>,
    reach: &Reach,
) -> Vec<Writers> {
    let mut found = Vec::new();
    for &accessor in reach.methods.iter().filter(|method| facts.uses(**method).accesses_fields_by_reflection) {
        for field in by_name::fields(facts, accessor, reach.leading_to(&[accessor])) {
            let place = Place::Field(field);
            let roots = if is_static(facts, place) {
                BTreeSet::from([None])
            } else {
                recorded.roots_of(comparison, comparison.new.owner_of(field)).map(Root::field).collect()
            };
            found.extend(roots.into_iter().map(|through| Writers { place, through, methods: vec![accessor] }));
        }
    }
    found
}

/// The old methods that may hand the new code an object: those of the tests that will run it, and initialisers.
fn around_new_code(comparison: &Comparison<'_>, recorded: &Recorded<'_>) -> FxHashSet<MethodId> {
    let old = comparison.old;
    let leads_to_new_code = |method: &MethodId| {
        old.is_test_code(*method) || matches!(comparison.body(*method), Body::Edited(_) | Body::Replaced)
    };
    let changed = old.classes().filter(|class| comparison.has_changed(*class)).flat_map(|class| old[class].methods());
    let entrances: FxHashSet<_> = changed.filter(leads_to_new_code).collect();
    let groups = recorded.sharings.iter().flat_map(|sharing| &sharing.groups);
    let of_tests = groups.filter(|group| !group.methods.is_disjoint(&entrances)).flat_map(|group| &group.methods);
    let initialisers = recorded.entered.iter().filter(|method| old[**method].name() == "<clinit>");
    // A new test class inherits the set-up of its parents.
    let parents = comparison.added.iter().flat_map(|class| &comparison.new[*class].supertypes);
    let parents = parents.filter_map(|parent| old.find(comparison.new[*parent].name()));
    let inherited = parents.filter(|parent| old[*parent].is_test_code).flat_map(|parent| old[parent].methods());
    of_tests.chain(initialisers).chain(&entrances).copied().chain(inherited).collect()
}

/// Whether the method's own `finally`, or the tear-down of its class, writes the place. Only calls with a known end count.
fn is_restored_around(facts: &Facts<'_>, method: MethodId, place: Place) -> bool {
    let program = facts.program;
    let class = program.class_of(method);
    let of_class = program[class].supertypes.iter().flat_map(|class| program[*class].methods());
    let tear_downs = of_class.filter(|other| program[class].is_test_code && facts.uses(*other).cleans_up(0));
    let target = |caller: MethodId, at: usize| {
        let called = program.code_of(caller)?.insns[at].constant()?;
        program.resolve_method(program.file_of(caller).pool.member(called).ok()?)
    };
    tear_downs.chain([method]).any(|cleaner| {
        let uses = facts.uses(cleaner);
        let cleaning = uses.calls.iter().filter(|callee| uses.cleans_up(callee.at));
        let called = reachable(cleaning.filter_map(|callee| target(cleaner, callee.at)), |caller| {
            facts.uses(caller).calls.iter().filter_map(move |callee| target(caller, callee.at))
        });
        let own = facts.writes(cleaner).iter().filter(|write| uses.cleans_up(write.at));
        own.chain(called.iter().flat_map(|method| facts.writes(*method))).any(|write| write.place == place)
    })
}

fn old_place(comparison: &Comparison<'_>, place: Place) -> Option<Place> {
    let Some(field) = place.field() else { return Some(place) };
    same_field(comparison.new, field, comparison.old).map(Place::Field)
}

fn same_field(program: &Program<'_>, field: FieldId, other: &Program<'_>) -> Option<FieldId> {
    let owner = program[program.owner_of(field)].name();
    other.resolve_field(MemberRef { owner, name: program[field].name(), descriptor: program[field].descriptor() })
}
