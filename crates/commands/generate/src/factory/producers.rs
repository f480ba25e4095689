//! For each type, the ways to get an object of it, and how likely each is to be taken.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use firsthand_classfile::access;
use firsthand_sequences::{Member, Type, Value};
use firsthand_testwriter::syntax::{OBJECT, package_of};
use rustc_hash::FxHashMap;

use super::jdk_producers::{self, JdkProducer};
use super::type_index::TypeIndex;
use crate::cluster::{Operation, TestCluster};
use crate::jdk::is_jdk_class;
use crate::seeding::{Constants, Seeds};

/// So many of a type's subclasses, and of the classes with methods that give it, are looked at.
const MAX_CLASSES: usize = 24;

pub struct Producers<'p> {
    pub cluster: &'p TestCluster<'p>,
    /// Of the application.
    pub index: &'p TypeIndex,
    pub libraries: &'p [PathBuf],
    pub seeds: &'p Seeds,
    pub constants: &'p Constants,
    pub classes_under_test: &'p [String],
    /// By class. It starts empty.
    pub cache: RefCell<FxHashMap<String, Rc<[ProducerGroup]>>>,
}

#[derive(Debug, Clone)]
pub enum Producer {
    /// With the class that it is used through.
    Operation {
        class: String,
        operation: Arc<Operation>,
    },
    Seed(Value),
    Stub,
}

/// Producers of one origin. A group is drawn first, so that many alike do not crowd out the others.
#[derive(Debug)]
pub struct ProducerGroup {
    pub producers: Vec<Producer>,
    pub weight: f32,
}

impl Producers<'_> {
    /// No group is empty.
    pub fn of(&self, class: &str) -> Rc<[ProducerGroup]> {
        if let Some(known) = self.cache.borrow().get(class) {
            return known.clone();
        }
        let mut finder = Finder {
            sources: self,
            wanted: class,
            is_enum: self.cluster.is_enum(class),
            jdk_producers: jdk_producers::for_class(class),
            has_own_producers: false,
            groups: Vec::new(),
        };
        finder.add_all();
        let groups: Rc<[ProducerGroup]> = finder.groups.into();
        self.cache.borrow_mut().insert(class.to_owned(), groups.clone());
        groups
    }
}

/// Collects the groups of one class.
struct Finder<'f> {
    sources: &'f Producers<'f>,
    wanted: &'f str,
    is_enum: bool,
    jdk_producers: Vec<JdkProducer>,
    /// Whether the class has easy ways of its own. The others then only add variety.
    has_own_producers: bool,
    groups: Vec<ProducerGroup>,
}

impl Finder<'_> {
    fn add_all(&mut self) {
        self.add_jdk_producers();
        if self.wanted == OBJECT {
            return;
        }
        let library_index = self.library_index();
        let index = library_index.as_ref().unwrap_or(self.sources.index);
        let subtypes = self.promising_subtypes(index);
        self.add_own_members();
        self.add_subtypes(&subtypes);
        self.add_classes_under_test();
        self.add_mentioned_types();
        self.add_mentioned_fields();
        self.add_suppliers(index, &subtypes);
        self.add_seeds(&subtypes);
        self.add_stub();
    }

    fn add(&mut self, producers: Vec<Producer>, weight: f32) {
        if !producers.is_empty() {
            self.groups.push(ProducerGroup { producers, weight });
        }
    }

    /// What the weights of the roundabout ways are multiplied by.
    fn roundabout_factor(&self) -> f32 {
        if self.has_own_producers { 0.15 } else { 1.0 }
    }

    fn add_jdk_producers(&mut self) {
        let weight = 10.0 / self.jdk_producers.len() as f32;
        for listed in self.jdk_producers.clone() {
            let is_listed = |operation: &Operation| listed.matches(operation) && self.suits_enum(operation);
            self.add(self.members_of(&listed.class, is_listed), weight);
        }
    }

    /// `None` unless the class is a library's.
    fn library_index(&self) -> Option<TypeIndex> {
        if is_jdk_class(self.wanted) || self.sources.cluster.is_application(self.wanted) {
            return None;
        }
        TypeIndex::of_library_package(self.sources.libraries, self.wanted)
    }

    /// Those in the tests' package first, and then those that the code mentions.
    fn promising_subtypes(&self, index: &TypeIndex) -> Vec<String> {
        let Producers { cluster, constants, classes_under_test, .. } = self.sources;
        let mut subtypes = index.subtypes_of(self.wanted);
        subtypes.sort_by_key(|subtype| (package_of(subtype) != cluster.package, !constants.types.contains(subtype)));
        subtypes.retain(|subtype| !classes_under_test.contains(subtype) && !is_anonymous(subtype));
        subtypes.truncate(if self.jdk_producers.is_empty() { MAX_CLASSES } else { MAX_CLASSES / 4 });
        subtypes
    }

    fn add_own_members(&mut self) {
        let is_left_to_table = is_jdk_class(self.wanted) && !self.is_enum;
        let own = if is_left_to_table { Vec::new() } else { self.static_members_of(self.wanted) };
        self.has_own_producers = !own.is_empty() || !self.jdk_producers.is_empty();
        self.add(own, 10.0);
    }

    fn add_subtypes(&mut self, subtypes: &[String]) {
        for subtype in subtypes {
            self.add(self.static_members_of(subtype), self.roundabout_factor() * 8.0 / subtypes.len() as f32);
        }
    }

    fn add_classes_under_test(&mut self) {
        let others = self.sources.classes_under_test.iter().filter(|class| *class != self.wanted);
        let producers = others.flat_map(|class| self.static_members_of(class)).collect();
        self.add(producers, 3.0);
    }

    fn add_mentioned_types(&mut self) {
        let sources = self.sources;
        for class in &sources.constants.types {
            if class != self.wanted
                && sources.cluster.is_subclass(class, self.wanted)
                && let Some(first) = sources.of(class).first()
            {
                self.add(first.producers.clone(), 1.0);
            }
        }
    }

    fn add_mentioned_fields(&mut self) {
        let mut producers = Vec::new();
        for field in &self.sources.constants.static_fields {
            let is_the_field =
                |operation: &Operation| operation.member.is_field() && operation.member.name == field.name;
            let is_synthetic = field.name.starts_with('$');
            if !is_synthetic {
                producers.extend(self.members_of(&field.class, is_the_field));
            }
        }
        self.add(producers, 4.0);
    }

    /// The methods and fields of other classes, such as factories and builders.
    fn add_suppliers(&mut self, index: &TypeIndex, subtypes: &[String]) {
        let mut suppliers: Vec<&String> = subtypes.iter().flat_map(|subtype| index.suppliers_of(subtype)).collect();
        if self.jdk_producers.is_empty() {
            suppliers.extend(index.suppliers_of(self.wanted));
        }
        let package = package_of(self.wanted);
        suppliers.sort_by_key(|supplier| (!is_factory(supplier), package_of(supplier) != package, *supplier));
        suppliers.dedup();
        suppliers.truncate(if self.has_own_producers { MAX_CLASSES / 3 } else { MAX_CLASSES });
        for supplier in &suppliers {
            // An object cannot come from one of its own kind alone.
            let is_circular = |operation: &Operation| {
                operation.needs_receiver() && self.sources.cluster.is_subclass(supplier, self.wanted)
            };
            let producers =
                self.members_of(supplier, |operation| !operation.member.is_constructor() && !is_circular(operation));
            let weight =
                if is_factory(supplier) { 2.0 } else { self.roundabout_factor() * 6.0 / suppliers.len() as f32 };
            self.add(producers, weight);
        }
    }

    fn add_seeds(&mut self, subtypes: &[String]) {
        if is_jdk_class(self.wanted) {
            return;
        }
        let gives_wanted = |member: &Member| member.result() == self.wanted || subtypes.contains(&member.result());
        let seeds = self.sources.seeds.of_members(gives_wanted).cloned().map(Producer::Seed).collect();
        self.add(seeds, 6.0);
    }

    fn add_stub(&mut self) {
        let Some(class) = self.sources.cluster.get(self.wanted) else { return };
        if class.is_concrete() || class.is(access::ENUM | access::ANNOTATION) {
            return;
        }
        let weight = match class.abstract_methods().len() {
            _ if self.groups.is_empty() => 1.0,
            0 | 1 => 5.0,
            2..=4 => self.roundabout_factor(),
            _ => 0.2 * self.roundabout_factor(),
        };
        self.add(vec![Producer::Stub], weight);
    }

    /// With the constructors.
    fn static_members_of(&self, class: &str) -> Vec<Producer> {
        self.members_of(class, |operation| !operation.needs_receiver() && self.suits_enum(operation))
    }

    /// An enum's objects come from its constants alone.
    fn suits_enum(&self, operation: &Operation) -> bool {
        !self.is_enum || operation.member.is_field()
    }

    /// The members of a class that pass the test and give what is wanted.
    fn members_of(&self, class: &str, test: impl Fn(&Operation) -> bool) -> Vec<Producer> {
        let cluster = self.sources.cluster;
        let mut producers = Vec::new();
        for operation in cluster.usable_operations(class).iter() {
            if test(operation)
                && let Type::Class(result, _) = &operation.result
                && cluster.is_subclass(result, self.wanted)
            {
                producers.push(Producer::Operation { class: class.to_owned(), operation: operation.clone() });
            }
        }
        producers
    }
}

fn is_factory(class: &str) -> bool {
    class.ends_with("Factory") || class.ends_with("Builder")
}

fn is_anonymous(class: &str) -> bool {
    class.rsplit('$').next().is_some_and(|own_name| own_name.starts_with(char::is_numeric))
}
