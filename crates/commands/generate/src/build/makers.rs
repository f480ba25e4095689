//! For each type, the ways to get an object of it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use firsthand_analysis::binary_name;
use firsthand_classfile::{ClassFile, access};
use firsthand_project::ClassRoots;
use firsthand_sequences::{Member, Value};
use firsthand_testwriter::read::Bytecode;
use firsthand_testwriter::syntax::{OBJECT, package_of, type_of};
use rustc_hash::FxHashMap;

use super::jdk;
use crate::catalog::{Catalog, Operation};
use crate::code::{Constants, Seeds};

/// So many of a type's subclasses, and of the classes with methods that give it, are looked at.
const MAX_CLASSES: usize = 24;

/// Who extends and who gives what, by erased types.
#[derive(Debug, Default)]
pub struct Index {
    children: BTreeMap<String, Vec<String>>,
    /// For a type, the classes with a member that gives it.
    givers: BTreeMap<String, Vec<String>>,
}

#[derive(Debug, Clone)]
pub enum Maker {
    /// With the class that it is used through.
    Operation(String, Arc<Operation>),
    Seed(Value),
    Stub,
}

/// Ways that are equally likely, and how likely the group is.
pub type Group = (Vec<Maker>, f32);

pub struct Makers<'m> {
    pub catalog: &'m Catalog<'m>,
    pub index: &'m Index,
    pub libraries: &'m [PathBuf],
    pub seeds: &'m Seeds,
    pub constants: &'m Constants,
    /// The classes under test.
    pub nest: &'m [String],
    pub known: RefCell<FxHashMap<String, Rc<[Group]>>>,
}

impl Index {
    pub fn of(bytecode: &Bytecode<'_>) -> Self {
        let mut classes = Vec::from_iter(bytecode.all());
        classes.sort_by_key(|it| it.0);
        let mut index = Self::default();
        classes.into_iter().for_each(|(_, class)| index.add(class));
        index
    }

    /// A library mostly keeps a type's subclasses and factories in its package.
    fn of_package(libraries: &[PathBuf], class: &str) -> Option<Self> {
        let (file, mut index) = (format!("{}.class", class.replace('.', "/")), Self::default());
        let folder = &file[..file.rfind('/').map_or(0, |at| at + 1)];
        let has_it = |it: &ClassRoots| !it.read_all(&class.replace('.', "/")).is_empty();
        let roots = libraries.chunks(1).flat_map(ClassRoots::open).find(has_it)?;
        let entries = roots.list().ok()?;
        let beside = entries.iter().filter(|it| it.file.strip_prefix(folder).is_some_and(|it| !it.contains('/')));
        beside.flat_map(|it| it.read()).for_each(|bytes| ClassFile::parse(&bytes).iter().for_each(|it| index.add(it)));
        Some(index)
    }

    fn add(&mut self, class: &ClassFile<'_>) {
        let name = binary_name(class.name());
        for parent in class.super_name().into_iter().chain(class.interfaces()) {
            self.children.entry(binary_name(parent)).or_default().push(name.clone());
        }
        for member in class.methods.iter().chain(&class.fields).filter(|it| !it.is(access::PRIVATE | access::SYNTHETIC))
        {
            let result = member.descriptor().rsplit(')').next().filter(|it| it.starts_with('L'));
            let Some(givers) = result.map(|it| self.givers.entry(type_of(it)).or_default()) else { continue };
            givers.extend((givers.last() != Some(&name)).then(|| name.clone()));
        }
    }

    /// The type and all below it, nearest first.
    fn below(&self, class: &str) -> Vec<String> {
        let (mut all, mut at) = (vec![class.to_owned()], 0);
        while let Some(above) = all.get(at) {
            let new =
                Vec::from_iter(self.children.get(above).into_iter().flatten().filter(|it| !all.contains(it)).cloned());
            all.extend(new);
            at += 1;
        }
        all
    }
}

impl Makers<'_> {
    pub fn of(&self, class: &str) -> Rc<[Group]> {
        if let Some(known) = self.known.borrow().get(class) {
            return known.clone();
        }
        let groups: Rc<[Group]> = self.find(class).into_iter().filter(|group| !group.0.is_empty()).collect();
        self.known.borrow_mut().insert(class.to_owned(), groups.clone());
        groups
    }

    /// The members of `owner` that give a `wanted`.
    fn members(&self, owner: &str, wanted: &str, test: impl Fn(&Operation) -> bool) -> Vec<Maker> {
        let gives = |it: &Operation| matches!(&it.result, firsthand_sequences::Type::Class(class, _) if self.catalog.is_subclass(class, wanted));
        let usable = self.catalog.usable(owner);
        usable
            .iter()
            .filter(|it| test(it) && gives(it))
            .map(|it| Maker::Operation(owner.to_owned(), it.clone()))
            .collect()
    }

    fn find(&self, wanted: &str) -> Vec<Group> {
        let (catalog, is_jdks, mut groups) = (self.catalog, jdk::is_jdks(wanted), Vec::new());
        let is_enum = catalog.get(wanted).is_some_and(|it| it.is(access::ENUM));
        let of_class =
            |owner: &str| self.members(owner, wanted, |it| !it.needs_receiver() && (!is_enum || it.member.is_field()));
        let of_jdk = jdk::makers_of(wanted);
        for (owner, start, is_whole) in &of_jdk {
            let is_named = |it: &Operation| {
                let Member { owner, name, .. } = &it.member;
                (name == start || (!is_whole && name.starts_with(start) && !it.needs_receiver()))
                    && (!is_enum || it.member.is_field())
                    && jdk::is_usual(owner, name, &it.member.parameters())
            };
            groups.push((self.members(owner, wanted, is_named), 10.0 / of_jdk.len() as f32));
        }
        if wanted == OBJECT {
            return groups;
        }
        let is_foreign = !is_jdks && !catalog.is_application(wanted);
        let of_library = is_foreign.then(|| Index::of_package(self.libraries, wanted)).flatten();
        let index = of_library.as_ref().unwrap_or(self.index);
        let mut below = index.below(wanted).split_off(1);
        below.sort_by_key(|it| (package_of(it) != catalog.package, !self.constants.types.contains(it)));
        below.retain(|it| {
            !self.nest.contains(it) && !it.rsplit('$').next().is_some_and(|it| it.starts_with(char::is_numeric))
        });
        below.truncate(if of_jdk.is_empty() { MAX_CLASSES } else { MAX_CLASSES / 4 });

        let own = if is_jdks && !is_enum { Vec::new() } else { of_class(wanted) };
        // Where a type has easy ways of its own, the others only add variety.
        let rest = if own.is_empty() && of_jdk.is_empty() { 1.0 } else { 0.15 };
        groups.push((own, 10.0));
        groups.extend(below.iter().map(|class| (of_class(class), rest * 8.0 / below.len() as f32)));
        groups.push((self.nest.iter().filter(|it| *it != wanted).flat_map(|it| of_class(it)).collect(), 3.0));
        let mentioned = self.constants.types.iter().filter(|it| *it != wanted && catalog.is_subclass(it, wanted));
        groups.extend(mentioned.flat_map(|class| self.of(class).first().map(|it| (it.0.clone(), 1.0))));
        let fields = self.constants.fields.iter().filter(|it| !it.1.starts_with('$'));
        let read = fields.flat_map(|(owner, name)| {
            self.members(owner, wanted, |it| it.member.name == *name && it.member.is_field())
        });
        groups.push((read.collect(), 4.0));

        let types = [wanted].into_iter().filter(|_| of_jdk.is_empty()).chain(below.iter().map(String::as_str));
        let mut givers = Vec::from_iter(types.flat_map(|it| index.givers.get(it)).flatten());
        givers.sort_by_key(|it| {
            (!it.ends_with("Factory") && !it.ends_with("Builder"), package_of(it) != package_of(wanted), *it)
        });
        givers.dedup();
        givers.truncate(if rest < 1.0 { MAX_CLASSES / 3 } else { MAX_CLASSES });
        for giver in &givers {
            // An object cannot come from one of its own kind alone.
            let is_start = |it: &Operation| {
                !it.member.is_constructor() && (!it.needs_receiver() || !catalog.is_subclass(giver, wanted))
            };
            let is_factory = giver.ends_with("Factory") || giver.ends_with("Builder");
            let weight = if is_factory { 2.0 } else { rest * 6.0 / givers.len() as f32 };
            groups.push((self.members(giver, wanted, is_start), weight));
        }
        let gives = |member: &Member| member.result() == wanted || below.contains(&member.result());
        let seeds = self.seeds.0.iter().filter(|(member, _)| !is_jdks && gives(member)).flat_map(|it| it.1);
        groups.push((seeds.cloned().map(Maker::Seed).collect(), 6.0));
        let is_alone = groups.iter().all(|it| it.0.is_empty());
        if let Some(class) =
            catalog.get(wanted).filter(|it| !it.is_concrete() && !it.is(access::ENUM | access::ANNOTATION))
        {
            let weight = match class.abstract_methods().count() {
                _ if is_alone => 1.0,
                0 | 1 => 5.0,
                2..=4 => 1.0 * rest,
                _ => 0.2 * rest,
            };
            groups.push((vec![Maker::Stub], weight));
        }
        groups
    }
}
