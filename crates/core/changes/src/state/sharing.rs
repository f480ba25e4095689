//! Who can get at the objects that outlive a test class, and which writes may go to one.
//!
//! Whoever uses an object that it has neither made nor reached through a root shares it through a library.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use firsthand_classfile::access;
use firsthand_rundata::ScopeId;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::aliases::Aliases;
use super::build::Build;
use super::holders::{Holders, Root, constructed, fitting, held_in};
use super::paths::{Paths, Reached, Search};
use crate::code::{Facts, Place, WriteKind};
use crate::program::{ClassId, FieldId, MethodId, Program};
use crate::runs::{IndexedRun, Owner, Work, context_of};

/// How some work may have got its objects of one class.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Access {
    pub roots: Vec<Root>,
    pub constructs: bool,
}

/// A method that changes a field of an object.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ObjectWrite {
    pub method: MethodId,
    pub field: FieldId,
}

/// All the work of a test class, or one other piece of work.
#[derive(Debug, Default)]
pub struct Group {
    pub methods: FxHashSet<MethodId>,
    /// Ascending.
    pub reads: Vec<FieldId>,
    /// Ascending.
    constructs: Vec<ClassId>,
    pub contexts: Vec<ScopeId>,
    /// Those of its writes that may go to a shared object.
    shared_writes: FxHashSet<ObjectWrite>,
    /// For the field of each, the roots of that object.
    written_roots: FxHashMap<FieldId, BTreeSet<Root>>,
}

pub struct Sharing {
    /// Those of the units come first.
    pub groups: Vec<Group>,
    /// For each piece of work.
    group_numbers: Vec<usize>,
    pub holders: Holders,
    held_by_libraries: FxHashSet<ClassId>,
}

impl Access {
    /// Whether what this one writes to its objects can be seen by the reader.
    pub fn meets(&self, reader: &Self) -> bool {
        // Only for a writer with objects of its own have the shared ones been followed from one root to another.
        let may_be_in_any_root = !self.constructs && self.roots.iter().any(|root| root.field().is_some());
        reader.is_unexplained()
            || (self.is_unexplained() && !reader.roots.is_empty())
            || (may_be_in_any_root && !reader.constructs)
            || self.roots.iter().any(|root| reader.roots.contains(root))
    }

    fn is_unexplained(&self) -> bool {
        !self.constructs && self.roots.is_empty()
    }
}

impl Sharing {
    /// `builds` are those of static state, and `writes` all of the run.
    pub fn new(facts: &Facts<'_>, run: &IndexedRun<'_>, builds: &[Build], writes: &[ObjectWrite]) -> Self {
        let mut members = vec![Vec::new(); run.units.len()];
        let mut group_numbers = Vec::new();
        for work in &run.work {
            let number = if let Owner::Unit(unit) = work.owner { unit } else { members.len() };
            members.resize(members.len().max(number + 1), Vec::new());
            members[number].push(work);
            group_numbers.push(number);
        }
        let groups = members.par_iter().map(|work| Group::new(facts, run, work)).collect();
        let holders = Holders::new(facts.program, run, builds);
        let mut sharing = Self { groups, group_numbers, holders, held_by_libraries: FxHashSet::default() };
        sharing.find_shared_writes(facts, run, writes);
        sharing.held_by_libraries = sharing.groups[..run.units.len()]
            .par_iter()
            .flat_map_iter(|group| sharing.unexplained(facts.program, group))
            .collect();
        sharing
    }

    pub fn group_of(&self, work: usize) -> &Group {
        &self.groups[self.group_numbers[work]]
    }

    pub fn is_held_by_library(&self, class: ClassId) -> bool {
        self.held_by_libraries.contains(&class)
    }

    pub fn access(&self, group: &Group, class: ClassId) -> Access {
        let roots = self.holders.of(class).iter().copied().filter(|root| group.reaches(*root)).collect();
        Access { roots, constructs: group.constructs(class) }
    }

    /// How the group may have got the objects to whose field it wrote.
    pub fn access_of_writer(&self, program: &Program<'_>, group: &Group, field: FieldId) -> Access {
        let access = self.access(group, program.owner_of(field));
        match group.written_roots.get(&field) {
            Some(roots) if access.constructs => Access { roots: roots.iter().copied().collect(), ..access },
            _ => access,
        }
    }

    /// What is stored in a shared object is shared too, and may be written to in turn.
    fn find_shared_writes(&mut self, facts: &Facts<'_>, run: &IndexedRun<'_>, writes: &[ObjectWrite]) {
        let program = facts.program;
        // Initialisers, and the constructors of tests that ran outside any class, may have handed a shared object on.
        let outside = run.work.iter().filter(|work| work.owner == Owner::Outside).flat_map(|work| &work.methods);
        let initialisers = run.entered.iter().filter(|method| program[**method].name() == "<clinit>");
        let common: FxHashSet<_> = outside.chain(initialisers).copied().collect();
        let mut waiting: FxHashSet<_> =
            writes.iter().flat_map(|write| self.holders.of(program.owner_of(write.field))).copied().collect();
        let paths = Aliases::new(facts, &run.entered).follow(waiting.iter().map(|root| root.field()));
        while !waiting.is_empty() {
            let of_root = |root: Root| (root, self.writes_through(facts, &paths, root, writes, &common));
            let found: Vec<_> = std::mem::take(&mut waiting).into_par_iter().map(of_root).collect();
            for (root, of_groups) in found {
                let mut stored = FxHashMap::<ObjectWrite, FxHashSet<ClassId>>::default();
                for (group, writes) in self.groups.iter_mut().zip(of_groups) {
                    for write in writes {
                        group.shared_writes.insert(write);
                        group.written_roots.entry(write.field).or_default().insert(root);
                        stored.entry(write).or_default().extend(&group.constructs);
                    }
                }
                for (write, made) in stored.into_iter().filter(|_| root.field().is_some()) {
                    if self.holders.add(root, &write.stored(facts, &made)) {
                        waiting.insert(root);
                    }
                }
            }
        }
    }

    /// For each group, those of its writes that may go to an object of the root.
    fn writes_through(
        &self,
        facts: &Facts<'_>,
        paths: &Paths,
        root: Root,
        writes: &[ObjectWrite],
        common: &FxHashSet<MethodId>,
    ) -> Vec<Vec<ObjectWrite>> {
        let holds = |class: ClassId| self.holders.holds(root, class);
        let follow =
            |may_run: &dyn Fn(MethodId) -> bool| paths.search(&Search { start: root.field(), holds: &holds, may_run });
        let class_of = |write: &ObjectWrite| facts.program.owner_of(write.field);
        let writes: Vec<_> = writes.iter().copied().filter(|write| holds(class_of(write))).collect();
        // One search through all the code spares most of those through each group's.
        let by_anybody = LazyCell::new(|| follow(&|_| true));
        let of_group = |group: &Group| {
            let entered = writes.iter().copied().filter(|write| group.methods.contains(&write.method));
            let (mut doubtful, mut shared): (Vec<_>, Vec<_>) =
                entered.partition(|write| group.constructs(class_of(write)));
            let keep_reached = |writes: &mut Vec<ObjectWrite>, reached: &Reached| {
                writes.retain(|write| reached.has(facts, write.method, write.field));
            };
            if doubtful.is_empty() || (root.field().is_none() && !group.reaches(root)) {
                return shared;
            }
            keep_reached(&mut doubtful, &by_anybody);
            if !doubtful.is_empty() {
                let may_run = |method: MethodId| group.methods.contains(&method) || common.contains(&method);
                keep_reached(&mut doubtful, &follow(&may_run));
            }
            shared.extend(doubtful);
            shared
        };
        self.groups.iter().map(of_group).collect()
    }

    fn unexplained(&self, program: &Program<'_>, group: &Group) -> Vec<ClassId> {
        let of_objects = group.reads.iter().filter(|field| !program[**field].is(access::STATIC));
        let mut classes: Vec<_> = of_objects.map(|field| program.owner_of(*field)).collect();
        classes.dedup();
        classes.retain(|class| !group.constructs(*class) && self.holders.of(*class).is_empty());
        classes
    }
}

impl ObjectWrite {
    /// Those of the classes that were `made` whose objects it may store. A cache makes all that its value leads to. Any
    /// other value is followed no further, as the whole test that stored it counts as the build of that field.
    fn stored(self, facts: &Facts<'_>, made: &FxHashSet<ClassId>) -> Vec<ClassId> {
        let mut writes = facts.writes(self.method).iter().filter(|write| write.place == Place::Field(self.field));
        if writes.all(|write| write.kind == WriteKind::Set) {
            return fitting(facts.program, self.field).into_iter().filter(|class| made.contains(class)).collect();
        }
        held_in(facts.program, self.field, |class| made.contains(&class))
    }
}

impl Group {
    fn new(facts: &Facts<'_>, run: &IndexedRun<'_>, work: &[&Work<'_>]) -> Self {
        let program = facts.program;
        let methods: FxHashSet<_> = work.iter().flat_map(|work| &work.methods).copied().collect();
        let mut reads: Vec<_> = methods.iter().flat_map(|method| &facts.uses(*method).reads).copied().collect();
        reads.sort_unstable();
        reads.dedup();
        let mut constructs = constructed(program, &Vec::from_iter(methods.iter().copied()));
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
        Self { methods, reads, constructs, contexts, ..Self::default() }
    }

    /// Whether it may go to an object that a static field or a context leads to.
    pub fn shares(&self, write: ObjectWrite) -> bool {
        self.shared_writes.contains(&write)
    }

    pub fn constructs(&self, class: ClassId) -> bool {
        self.constructs.binary_search(&class).is_ok()
    }

    fn reaches(&self, root: Root) -> bool {
        match root {
            Root::Field(field) => self.reads.binary_search(&field).is_ok(),
            Root::Context(scope) => self.contexts.contains(&scope),
        }
    }
}
