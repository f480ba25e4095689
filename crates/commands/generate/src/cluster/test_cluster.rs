//! Looks classes up as they are needed, and says what a test in one package may do with them.

use std::cell::RefCell;
use std::sync::{Arc, Mutex};

use firsthand_classfile::access;
use firsthand_project::lock;
use firsthand_sequences::Type;
use firsthand_testwriter::prove::is_nondeterministic;
use firsthand_testwriter::read::Bytecode;
use firsthand_testwriter::syntax::{OBJECT, is_primitive, package_of};
use firsthand_worker::{Error, Result, Symbol};
use rustc_hash::FxHashMap;

use super::class::{Class, ClassDescription, Operation, Visibility};
use super::static_setters::is_static_setter;
use crate::jdk::is_jdk_class;
use crate::results::Obstacle;

/// What these do is the JVM's business, or takes threads.
const NEVER_CALLED: [&str; 8] =
    ["wait", "notify", "notifyAll", "getClass", "finalize", "parallelStream", "main", "printStackTrace"];

pub struct TestCluster<'c> {
    source: &'c dyn ClassSource,
    shared_classes: &'c ClassCache,
    bytecode: &'c Bytecode<'c>,
    /// The members of a JDK class at the tests' language level, if that is older than the JDK that runs them.
    older_jdk: Option<MembersOf<'c>>,
    /// Of the tests.
    pub package: &'c str,
    /// A copy of part of the shared classes, which needs no lock.
    classes: RefCell<ClassesByName>,
    usable_operations: RefCell<FxHashMap<String, Arc<[Arc<Operation>]>>>,
    /// The first that [`Self::get`] has met.
    error: RefCell<Option<Error>>,
}

/// Where descriptions of classes come from.
pub trait ClassSource {
    fn describe(&self, class: &str) -> Result<Loaded<ClassDescription>>;
}

/// The error says why the class cannot be loaded.
pub type Loaded<T> = std::result::Result<T, Obstacle>;

/// The classes that the searches of one project share.
#[derive(Debug, Default)]
pub struct ClassCache(Mutex<ClassesByName>);

type ClassesByName = FxHashMap<String, Loaded<Arc<Class>>>;
type MembersOf<'c> = &'c dyn Fn(&str) -> Vec<Symbol>;

impl<'c> TestCluster<'c> {
    pub fn new(
        source: &'c dyn ClassSource,
        shared_classes: &'c ClassCache,
        bytecode: &'c Bytecode<'c>,
        older_jdk: Option<MembersOf<'c>>,
        package: &'c str,
    ) -> Self {
        Self {
            source,
            shared_classes,
            bytecode,
            older_jdk,
            package,
            classes: RefCell::default(),
            usable_operations: RefCell::default(),
            error: RefCell::default(),
        }
    }

    /// `None` also for a class that cannot be loaded.
    pub fn get(&self, name: &str) -> Option<Arc<Class>> {
        if let Some(known) = self.classes.borrow().get(name) {
            return known.as_ref().ok().cloned();
        }
        match self.load(name) {
            Ok(loaded) => loaded.ok(),
            Err(error) => {
                self.error.borrow_mut().get_or_insert(error);
                None
            }
        }
    }

    /// Fails if a class was taken to be missing only because its worker failed.
    pub fn check(&self) -> Result<()> {
        self.error.take().map_or(Ok(()), Err)
    }

    pub fn load(&self, name: &str) -> Result<Loaded<Arc<Class>>> {
        let ClassCache(shared) = self.shared_classes;
        let known = lock(shared).get(name).cloned();
        let loaded = match known {
            Some(loaded) => loaded,
            None if is_primitive(name) || name == "void" || name.ends_with("[]") => {
                Err(Obstacle::Other("it is no class".to_owned()))
            }
            None => self.source.describe(name)?.map(|description| self.resolve(name, description)),
        };
        // Another search may have been quicker.
        let loaded = lock(shared).entry(name.to_owned()).or_insert(loaded).clone();
        self.classes.borrow_mut().insert(name.to_owned(), loaded.clone());
        Ok(loaded)
    }

    fn resolve(&self, name: &str, mut description: ClassDescription) -> Arc<Class> {
        let ancestors = self.ancestors(name, &description);
        if let Some(members_of) = self.older_jdk {
            hide_newer_api(name, &mut description, members_of);
        }
        description.operations.sort_by(|left, right| left.member.cmp(&right.member));
        Arc::new(Class {
            name: name.to_owned(),
            access: description.access,
            visibility: description.visibility,
            is_inner: description.is_inner,
            is_deprecated: description.is_deprecated,
            variables: description.variables,
            ancestors,
            operations: description.operations.into_iter().map(Arc::new).collect(),
        })
    }

    fn ancestors(&self, name: &str, description: &ClassDescription) -> FxHashMap<String, Type> {
        let variables = description.variables.iter().map(|variable| Type::Variable(variable.name.clone()));
        let mut ancestors = FxHashMap::default();
        ancestors.insert(name.to_owned(), Type::Class(name.to_owned(), variables.collect()));
        for supertype in &description.supertypes {
            let Some(superclass) = self.get(supertype.class()) else { continue };
            for ancestor in superclass.ancestors.keys() {
                if let Some(ty) = self.as_supertype(supertype, ancestor) {
                    ancestors.insert(ancestor.clone(), ty);
                }
            }
        }
        ancestors
    }

    pub fn is_subclass(&self, class: &str, ancestor: &str) -> bool {
        class == ancestor || self.get(class).is_some_and(|class| class.ancestors.contains_key(ancestor))
    }

    pub fn is_application(&self, class: &str) -> bool {
        self.bytecode.get(class).is_some()
    }

    pub fn is_enum(&self, class: &str) -> bool {
        self.get(class).is_some_and(|class| class.is(access::ENUM))
    }

    /// Whether a test's source may have the name.
    pub fn can_name(&self, name: &str) -> bool {
        let name = name.trim_end_matches("[]");
        if is_primitive(name) || name == "void" {
            return true;
        }
        match self.get(name).map(|class| class.visibility) {
            Some(Visibility::Public) => true,
            Some(Visibility::Package) => package_of(name) == self.package,
            Some(Visibility::Hidden) | None => false,
        }
    }

    /// The type itself, or its nearest supertype that a test can write down.
    pub fn nameable(&self, ty: Type) -> Type {
        let has_hidden_part = ty.contains(&|part| matches!(part, Type::Class(name, _) if !self.can_name(name)));
        if !has_hidden_part {
            return ty;
        }
        let Some(nearest) = self.nearest_nameable_ancestor(ty.class()) else { return Type::raw(OBJECT) };
        let can_name = |argument: &Type| self.can_name(argument.without_wildcard().class());
        match self.as_supertype(&ty, &nearest) {
            Some(supertype) if supertype.arguments().iter().all(can_name) => supertype,
            _ => Type::raw(&nearest),
        }
    }

    fn nearest_nameable_ancestor(&self, class: &str) -> Option<String> {
        let class = self.get(class)?;
        let depth = |name: &str| self.get(name).map_or(0, |ancestor| ancestor.ancestors.len());
        let nameable = class.ancestors.keys().filter(|name| self.can_name(name));
        nameable.max_by_key(|name| (depth(name), *name)).cloned()
    }

    /// Whether a test can call it.
    fn is_accessible(&self, operation: &Operation) -> bool {
        self.is_accessible_with(operation, access::PUBLIC)
    }

    /// Whether a subclass in a test can call or override it.
    pub fn is_accessible_to_subclass(&self, operation: &Operation) -> bool {
        self.is_accessible_with(operation, access::PUBLIC | access::PROTECTED)
    }

    fn is_accessible_with(&self, operation: &Operation, sufficient_flags: u16) -> bool {
        let is_in_package = package_of(&operation.member.owner) == self.package;
        (is_in_package || operation.is(sufficient_flags))
            && operation.parameters.iter().all(|parameter| self.can_name(&parameter.erased()))
    }

    /// All that a test may do with a class or its objects. An interface has the methods of `Object` too.
    pub fn usable_operations(&self, class: &str) -> Arc<[Arc<Operation>]> {
        if let Some(usable) = self.usable_operations.borrow().get(class) {
            return usable.clone();
        }
        let usable: Arc<[_]> = self.find_usable_operations(class).into();
        self.usable_operations.borrow_mut().insert(class.to_owned(), usable.clone());
        usable
    }

    fn find_usable_operations(&self, name: &str) -> Vec<Arc<Operation>> {
        let Some(class) = self.get(name) else { return Vec::new() };
        if !self.can_name(name) {
            return Vec::new();
        }
        let mut operations = class.operations.clone();
        if class.is(access::INTERFACE)
            && let Some(object) = self.get(OBJECT)
        {
            operations.extend(object.operations.iter().cloned());
        }
        operations.retain(|operation| self.is_usable(&class, operation));
        operations
    }

    fn is_usable(&self, class: &Class, operation: &Operation) -> bool {
        let member = &operation.member;
        let can_be_instantiated = class.is_concrete() && !class.is_inner && !class.is(access::ENUM);
        let is_own_static = member.owner == class.name && (can_be_instantiated || !member.is_constructor());
        (operation.needs_receiver() || is_own_static)
            && !NEVER_CALLED.contains(&member.name.as_str())
            && !is_nondeterministic(&member.owner, &member.name, operation.parameters.len())
            && self.is_accessible(operation)
            && !is_static_setter(self.bytecode, member)
    }
}

/// Takes out what the running JDK has, but the tests' language level has not.
fn hide_newer_api(name: &str, description: &mut ClassDescription, members_of: MembersOf<'_>) {
    let mut symbols_by_class = FxHashMap::default();
    description.operations.retain(|Operation { member, .. }| {
        if !is_jdk_class(&member.owner) {
            return true;
        }
        let symbols = symbols_by_class.entry(member.owner.clone()).or_insert_with(|| members_of(&member.owner));
        symbols.iter().any(|symbol| symbol.name == member.name && symbol.parameters == member.parameters())
    });
    if is_jdk_class(name) && members_of(name).is_empty() {
        description.visibility = Visibility::Hidden;
    }
}
