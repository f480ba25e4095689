//! The classes that a test in one package can use, and how their types relate.

mod class;
mod generics;

use std::cell::RefCell;
use std::sync::{Arc, Mutex};

use firsthand_classfile::access;
use firsthand_sequences::Type;
use firsthand_testwriter::prove::is_nondeterministic;
use firsthand_testwriter::read::Bytecode;
use firsthand_testwriter::syntax::{OBJECT, is_primitive, package_of};
use firsthand_worker::Symbol;
use rustc_hash::FxHashMap;

use self::class::Description;
pub use self::class::{Class, Operation, Visibility};
pub use self::generics::Given;
use crate::build::is_jdks;
use crate::code::changes_statics;
use crate::trials::Trials;
use crate::{Error, Obstacle, Result};

type MembersOf<'c> = &'c dyn Fn(&str) -> Vec<Symbol>;
type Known = FxHashMap<String, std::result::Result<Arc<Class>, Obstacle>>;

/// The descriptions that the searches of one project share.
#[derive(Debug, Default)]
pub struct Descriptions(Mutex<Known>);

pub struct Catalog<'c> {
    trials: &'c Trials,
    shared: &'c Descriptions,
    bytecode: &'c Bytecode<'c>,
    /// The JDK as the tests' language level has it, if that is older than the one that runs them.
    older: Option<MembersOf<'c>>,
    /// Of the tests.
    pub package: &'c str,
    known: RefCell<Known>,
    usable: RefCell<FxHashMap<String, Arc<[Arc<Operation>]>>>,
    /// The first that [`Self::get`] has met.
    error: RefCell<Option<Error>>,
}

/// What these do is the JVM's business, or takes threads.
const NEVER_CALLED: [&str; 8] =
    ["wait", "notify", "notifyAll", "getClass", "finalize", "parallelStream", "main", "printStackTrace"];

impl<'c> Catalog<'c> {
    pub fn new(
        trials: &'c Trials,
        shared: &'c Descriptions,
        bytecode: &'c Bytecode<'c>,
        older: Option<MembersOf<'c>>,
        package: &'c str,
    ) -> Self {
        Self {
            trials,
            shared,
            bytecode,
            older,
            package,
            known: RefCell::default(),
            usable: RefCell::default(),
            error: RefCell::default(),
        }
    }

    /// `None` also for a class that cannot be loaded.
    pub fn get(&self, name: &str) -> Option<Arc<Class>> {
        if let Some(known) = self.known.borrow().get(name) {
            return known.as_ref().ok().cloned();
        }
        match self.load(name) {
            Ok(class) => class.ok(),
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

    /// The inner error says why the class cannot be loaded.
    pub fn load(&self, name: &str) -> Result<std::result::Result<Arc<Class>, Obstacle>> {
        let shared = || firsthand_project::lock(&self.shared.0);
        let known = shared().get(name).cloned();
        let class = match known {
            Some(class) => class,
            None if is_primitive(name) || name == "void" || name.ends_with("[]") => {
                Err(Obstacle::Other("it is no class".to_owned()))
            }
            None => self.trials.describe(name)?.map(|description| self.completed(name, description)),
        };
        let class = shared().entry(name.to_owned()).or_insert(class).clone();
        self.known.borrow_mut().insert(name.to_owned(), class.clone());
        Ok(class)
    }

    fn completed(&self, name: &str, description: Description) -> Arc<Class> {
        let Description { access, mut visibility, is_inner, is_deprecated, variables, supertypes, mut operations } =
            description;
        let own = Type::Class(name.to_owned(), variables.iter().map(|it| Type::Variable(it.0.clone())).collect());
        let mut ancestors = FxHashMap::from_iter([(name.to_owned(), own)]);
        for parent in &supertypes {
            for above in self.get(parent.class()).iter().flat_map(|it| it.ancestors.keys()) {
                ancestors.extend(self.view(parent, above).map(|view| (above.clone(), view)));
            }
        }
        if let Some(members_of) = self.older {
            let mut known = FxHashMap::default();
            operations.retain(|Operation { member, .. }| {
                let is_it = |it: &Symbol| it.name == member.name && it.parameters == member.parameters();
                !is_jdks(&member.owner)
                    || known.entry(member.owner.clone()).or_insert_with(|| members_of(&member.owner)).iter().any(is_it)
            });
            if is_jdks(name) && members_of(name).is_empty() {
                visibility = Visibility::Hidden;
            }
        }
        operations.sort_by(|one, other| one.member.cmp(&other.member));
        let (name, operations) = (name.to_owned(), operations.into_iter().map(Arc::new).collect());
        Arc::new(Class { name, access, visibility, is_inner, is_deprecated, variables, ancestors, operations })
    }

    pub fn is_subclass(&self, class: &str, of: &str) -> bool {
        class == of || self.get(class).is_some_and(|it| it.ancestors.contains_key(of))
    }

    pub fn is_application(&self, class: &str) -> bool {
        self.bytecode.get(class).is_some()
    }

    pub fn can_name(&self, class: &str) -> bool {
        let class = class.trim_end_matches("[]");
        let is_seen = |it: Arc<Class>| {
            it.visibility == Visibility::Public
                || (it.visibility == Visibility::Package && package_of(class) == self.package)
        };
        is_primitive(class) || class == "void" || self.get(class).is_some_and(is_seen)
    }

    /// The type itself, or the nearest that a test can write down.
    pub fn nameable(&self, ty: Type) -> Type {
        if !ty.contains(&|it| matches!(it, Type::Class(name, _) if !self.can_name(name))) {
            return ty;
        }
        let above = self.get(ty.class()).into_iter().flat_map(|it| Vec::from_iter(it.ancestors.keys().cloned()));
        let depth = |name: &String| (self.get(name).map_or(0, |it| it.ancestors.len()), name.clone());
        let nearest = above.filter(|name| self.can_name(name)).max_by_key(depth);
        let view = nearest.as_ref().and_then(|name| self.view(&ty, name));
        view.filter(|it| it.arguments().iter().all(|it| self.can_name(it.bare().class())))
            .unwrap_or_else(|| Type::raw(nearest.as_deref().unwrap_or(OBJECT)))
    }

    /// Whether a test can reach it, or with `from_subclass` a subclass in that test.
    pub fn can_reach(&self, operation: &Operation, from_subclass: bool) -> bool {
        let is_near = package_of(&operation.member.owner) == self.package;
        (is_near || operation.is_public() || (from_subclass && operation.is(access::PROTECTED)))
            && operation.parameters.iter().all(|it| self.can_name(&it.erased()))
    }

    /// All that a test may do with a class or its objects. An interface has the methods of `Object` too.
    pub fn usable(&self, name: &str) -> Arc<[Arc<Operation>]> {
        if let Some(usable) = self.usable.borrow().get(name) {
            return usable.clone();
        }
        let class = self.get(name).filter(|_| self.can_name(name));
        let of_object = class.iter().filter(|it| it.is(access::INTERFACE)).flat_map(|_| self.get(OBJECT));
        let all = class.iter().cloned().chain(of_object).flat_map(|it| it.operations.clone());
        let is_usable = |it: &Arc<Operation>| {
            let member = &it.member;
            let is_own = member.owner == name;
            let can_be_made = class.as_ref().is_some_and(|it| it.is_concrete() && !it.is_inner && !it.is(access::ENUM));
            (it.needs_receiver() || (is_own && (can_be_made || !member.is_constructor())))
                && !NEVER_CALLED.contains(&&*member.name)
                && !is_nondeterministic(&member.owner, &member.name, it.parameters.len())
                && self.can_reach(it, false)
                && !changes_statics(self.bytecode, member)
        };
        let usable: Arc<[_]> = all.filter(is_usable).collect();
        self.usable.borrow_mut().insert(name.to_owned(), usable.clone());
        usable
    }
}
