//! Which classes have objects that outlive a test class, and who can get at those.
//!
//! Probes do not tell one object from another. But a shared one is made by the code that fills a static field or starts
//! a context, fits that field's type, and is reached through it. Whoever uses an object that it has neither made nor
//! reached that way shares it through a library.

use firsthand_classfile::{Part, access};
use firsthand_rundata::ScopeId;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::build::Build;
use crate::code::{Facts, Place};
use crate::program::{ClassId, FieldId, MethodId, Program, type_names};
use crate::reachable;
use crate::runs::{IndexedRun, Owner, Work, context_of};

/// What keeps objects alive.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Root {
    Field(FieldId),
    Context(ScopeId),
}

/// How some work may have got its objects of one class.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Access {
    pub roots: Vec<Root>,
    pub constructs: bool,
}

/// All the work of a test class, or one other piece of work.
#[derive(Debug, Default)]
pub struct Group {
    /// Ascending.
    pub reads: Vec<FieldId>,
    /// Ascending.
    constructs: Vec<ClassId>,
    pub contexts: Vec<ScopeId>,
}

pub struct Sharing {
    /// Those of the units come first.
    pub groups: Vec<Group>,
    /// For each piece of work.
    group_numbers: Vec<usize>,
    holders: FxHashMap<ClassId, Vec<Root>>,
    held_by_libraries: FxHashSet<ClassId>,
}

impl Access {
    /// Whether what this one writes to its objects can be seen by the reader.
    pub fn meets(&self, reader: &Self) -> bool {
        let has_static_root = self.roots.iter().any(|root| matches!(root, Root::Field(_)));
        reader.is_unexplained()
            || (self.is_unexplained() && !reader.roots.is_empty())
            || (has_static_root && !reader.constructs)
            || self.roots.iter().any(|root| reader.roots.contains(root))
    }

    fn is_unexplained(&self) -> bool {
        !self.constructs && self.roots.is_empty()
    }
}

impl Sharing {
    /// `builds` are those of static state.
    pub fn new(facts: &Facts<'_>, run: &IndexedRun<'_>, builds: &[Build], mutable_fields: &FxHashSet<FieldId>) -> Self {
        let mut members = vec![Vec::new(); run.units.len()];
        let mut group_numbers = Vec::new();
        for work in &run.work {
            let number = if let Owner::Unit(unit) = work.owner { unit } else { members.len() };
            members.resize(members.len().max(number + 1), Vec::new());
            members[number].push(work);
            group_numbers.push(number);
        }
        let groups = members.par_iter().map(|work| Group::new(facts, run, work)).collect();
        let mut sharing =
            Self { groups, group_numbers, holders: FxHashMap::default(), held_by_libraries: FxHashSet::default() };
        sharing.find_holders(facts.program, run, builds, mutable_fields);
        sharing.held_by_libraries = sharing.groups[..run.units.len()]
            .par_iter()
            .flat_map_iter(|group| sharing.unexplained(facts.program, group))
            .collect();
        sharing
    }

    pub fn group_of(&self, work: usize) -> &Group {
        &self.groups[self.group_numbers[work]]
    }

    pub fn holders(&self, class: ClassId) -> &[Root] {
        self.holders.get(&class).map_or(&[], Vec::as_slice)
    }

    pub fn is_held_by_library(&self, class: ClassId) -> bool {
        self.held_by_libraries.contains(&class)
    }

    /// Whether others may have an object of the class that this group has.
    pub fn is_shared(&self, group: &Group, class: ClassId) -> bool {
        let holders = self.holders(class);
        self.is_held_by_library(class)
            || holders.iter().any(|root| group.reaches(*root))
            || (!holders.is_empty() && !group.constructs(class))
    }

    pub fn access(&self, group: &Group, class: ClassId) -> Access {
        let roots = self.holders(class).iter().copied().filter(|root| group.reaches(*root)).collect();
        Access { roots, constructs: group.constructs(class) }
    }

    fn find_holders(
        &mut self,
        program: &Program<'_>,
        run: &IndexedRun<'_>,
        builds: &[Build],
        mutable_fields: &FxHashSet<FieldId>,
    ) {
        let mut made_for = FxHashMap::<FieldId, FxHashSet<ClassId>>::default();
        for build in builds {
            let made = constructed(program, &build.methods);
            for place in &build.places {
                if let Place::Field(field) = place {
                    made_for.entry(*field).or_default().extend(&made);
                }
            }
        }
        let held = made_for
            .par_iter()
            .map(|(field, made)| (Root::Field(*field), held_by(program, *field, made, mutable_fields)));
        let mut held: Vec<_> = held.collect();
        for work in &run.work {
            if let Owner::Context(scope) = work.owner {
                held.push((Root::Context(scope), constructed(program, &work.methods)));
            }
        }
        for (root, classes) in held {
            for class in classes {
                self.holders.entry(class).or_default().push(root);
            }
        }
    }

    fn unexplained(&self, program: &Program<'_>, group: &Group) -> Vec<ClassId> {
        let of_objects = group.reads.iter().filter(|field| !program[**field].is(access::STATIC));
        let mut classes: Vec<_> = of_objects.map(|field| program.owner_of(*field)).collect();
        classes.dedup();
        classes.retain(|class| !group.constructs(*class) && self.holders(*class).is_empty());
        classes
    }
}

impl Group {
    fn new(facts: &Facts<'_>, run: &IndexedRun<'_>, work: &[&Work<'_>]) -> Self {
        let program = facts.program;
        let methods: FxHashSet<_> = work.iter().flat_map(|work| &work.methods).copied().collect();
        let methods = Vec::from_iter(methods);
        let mut reads: Vec<_> = methods.iter().flat_map(|method| &facts.uses(*method).reads).copied().collect();
        reads.sort_unstable();
        reads.dedup();
        let mut constructs = constructed(program, &methods);
        // A framework may construct a test before its class has started.
        let test_classes: FxHashSet<_> = work.iter().filter_map(|work| work.scope).map(|scope| &scope.class).collect();
        let test_classes = test_classes.into_iter().filter_map(|name| program.find_binary(name));
        constructs.extend(test_classes.flat_map(|class| &program[class].supertypes));
        constructs.sort_unstable();
        let contexts = match work.first().map(|work| (work.owner, *work)) {
            Some((Owner::Unit(unit), _)) => run.contexts[unit].clone(),
            Some((Owner::Context(scope), _)) => vec![scope],
            Some((_, work)) => run.dependencies_of(work).filter_map(context_of).collect(),
            None => Vec::new(),
        };
        Self { reads, constructs, contexts }
    }

    fn constructs(&self, class: ClassId) -> bool {
        self.constructs.binary_search(&class).is_ok()
    }

    fn reaches(&self, root: Root) -> bool {
        match root {
            Root::Field(field) => self.reads.binary_search(&field).is_ok(),
            Root::Context(scope) => self.contexts.contains(&scope),
        }
    }
}

fn constructed(program: &Program<'_>, methods: &[MethodId]) -> Vec<ClassId> {
    let constructors = methods.iter().filter(|method| program[**method].name() == "<init>");
    let mut classes: Vec<_> = constructors.map(|method| program.class_of(*method)).collect();
    classes.dedup();
    classes
}

/// What a static field may lead to: of what was `made` for it, all that its type can hold, and whatever can be put later
/// into the fields of those objects.
fn held_by(
    program: &Program<'_>,
    root: FieldId,
    made: &FxHashSet<ClassId>,
    mutable_fields: &FxHashSet<FieldId>,
) -> Vec<ClassId> {
    let fields_of = |class: ClassId| program[class].fields().filter(|field| !program[*field].is(access::STATIC));
    let start: Vec<_> =
        if holds_anything(program, root) { made.iter().copied().collect() } else { fitting(program, root) };
    let built = reachable(start.into_iter().filter(|class| made.contains(class)), |class| {
        fields_of(class)
            .flat_map(|field| fitting(program, field))
            .filter(|class| made.contains(class))
            .collect::<Vec<_>>()
    });
    let changing = built.iter().flat_map(|class| fields_of(*class)).filter(|field| mutable_fields.contains(field));
    let added = reachable(changing.flat_map(|field| fitting(program, field)), |class| {
        fields_of(class).flat_map(|field| fitting(program, field)).collect::<Vec<_>>()
    });
    reachable(built.iter().chain(&added).copied(), |_| None)
}

/// The classes whose objects a field may hold, by its type and type arguments, with their superclasses.
fn fitting(program: &Program<'_>, field: FieldId) -> Vec<ClassId> {
    let names = type_names(generic_type(program, field)).filter(|name| !is_universal(name));
    names.flat_map(|name| program.subtypes(name)).flat_map(|class| &program[*class].supertypes).copied().collect()
}

fn holds_anything(program: &Program<'_>, field: FieldId) -> bool {
    let generic = generic_type(program, field);
    let is_raw = |name: &str| !generic.contains('<') && program.find(name).is_none() && name != "java/lang/String";
    generic.contains("<*")
        || generic.contains(";*")
        || type_names(generic).any(|name| is_universal(name) || is_raw(name))
}

fn is_universal(name: &str) -> bool {
    ["java/lang/Object", "java/io/Serializable", "java/lang/Comparable"].contains(&name)
}

fn generic_type<'p>(program: &'p Program<'_>, field: FieldId) -> &'p str {
    let pool = &program[program.owner_of(field)].file.pool;
    let signature = program[field].attributes.iter().find(|attribute| attribute.name() == "Signature");
    let parts = signature.and_then(|signature| signature.parts(pool).ok().flatten()).unwrap_or_default();
    match parts.concat()[..] {
        [Part::Constant(text)] => pool.utf8(text).unwrap_or_default(),
        _ => program[field].descriptor(),
    }
}
