//! Which static fields and contexts may lead to an object of each class.
//!
//! A shared object is made by the code that fills a static field or starts a context, or is later stored in another
//! shared object, and fits the type of the field that it is in.

use firsthand_classfile::{Part, access};
use firsthand_rundata::ScopeId;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::build::Build;
use crate::code::Place;
use crate::program::{ClassId, FieldId, MethodId, Program, type_names};
use crate::runs::{IndexedRun, Owner};
use crate::{libraries, reachable};

/// What keeps objects alive.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Root {
    Field(FieldId),
    Context(ScopeId),
}

#[derive(Default)]
pub struct Holders(FxHashMap<ClassId, Vec<Root>>);

impl Root {
    pub fn field(self) -> Option<FieldId> {
        if let Self::Field(field) = self { Some(field) } else { None }
    }
}

impl Holders {
    /// Those of the objects that were shared from the start. `builds` are those of static state.
    pub fn new(program: &Program<'_>, run: &IndexedRun<'_>, builds: &[Build]) -> Self {
        let mut made_for = FxHashMap::<FieldId, FxHashSet<ClassId>>::default();
        for build in builds {
            let made = constructed(program, &build.methods);
            for place in &build.places {
                if let Place::Field(field) = place {
                    made_for.entry(*field).or_default().extend(&made);
                }
            }
        }
        let held_by = |field: FieldId, made: &FxHashSet<ClassId>| {
            if holds_anything(program, field) {
                return made.iter().copied().collect();
            }
            held_in(program, field, |class| made.contains(&class))
        };
        let held: Vec<_> = made_for.par_iter().map(|(field, made)| (*field, held_by(*field, made))).collect();
        let mut holders = Self::default();
        for (field, classes) in held {
            holders.add(Root::Field(field), &classes);
        }
        for work in &run.work {
            if let Owner::Context(scope) = work.owner {
                holders.add(Root::Context(scope), &constructed(program, &work.methods));
            }
        }
        holders
    }

    /// Ascending.
    pub fn of(&self, class: ClassId) -> &[Root] {
        self.0.get(&class).map_or(&[], Vec::as_slice)
    }

    pub fn holds(&self, root: Root, class: ClassId) -> bool {
        self.of(class).binary_search(&root).is_ok()
    }

    /// Gives whether any of them is new to the root.
    pub fn add(&mut self, root: Root, classes: &[ClassId]) -> bool {
        let mut is_new = false;
        for class in classes {
            let roots = self.0.entry(*class).or_default();
            if let Err(position) = roots.binary_search(&root) {
                roots.insert(position, root);
                is_new = true;
            }
        }
        is_new
    }
}

/// The classes of which these ascending methods make an object, ascending.
pub fn constructed(program: &Program<'_>, methods: &[MethodId]) -> Vec<ClassId> {
    let constructors = methods.iter().filter(|method| ["<init>", "clone"].contains(&program[**method].name()));
    let mut classes: Vec<_> = constructors.map(|method| program.class_of(*method)).collect();
    classes.dedup();
    classes
}

/// Of the classes that have objects at hand, those that fit the field, or a field of one that does, and so on.
pub fn held_in(program: &Program<'_>, field: FieldId, is_at_hand: impl Fn(ClassId) -> bool) -> Vec<ClassId> {
    let in_field = |field: FieldId| fitting(program, field).into_iter().filter(|class| is_at_hand(*class));
    reachable(in_field(field), |class| {
        program[class].fields().filter(|field| !program[*field].is(access::STATIC)).flat_map(&in_field)
    })
}

/// The classes whose objects a field may hold, by its type and type arguments, with their superclasses.
pub fn fitting(program: &Program<'_>, field: FieldId) -> Vec<ClassId> {
    let names = type_names(generic_type(program, field)).filter(|name| !is_universal(name));
    names.flat_map(|name| program.subtypes(name)).flat_map(|class| &program[*class].supertypes).copied().collect()
}

fn holds_anything(program: &Program<'_>, field: FieldId) -> bool {
    let generic = generic_type(program, field);
    let is_raw = |name: &str| !generic.contains('<') && program.find(name).is_none() && !libraries::is_immutable(name);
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
