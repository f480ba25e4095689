//! The calls through which a test gets into the class under test, and new sequences that make them.

use std::collections::BTreeSet;
use std::sync::Arc;

use firsthand_analysis::binary_name;
use firsthand_testwriter::read::Bytecode;
use firsthand_testwriter::syntax::{OBJECT, package_of};

use super::{Builder, is_jdks, weighted};
use crate::catalog::{Catalog, Operation, Visibility};
use crate::sequence::Gave;

/// Of the classes that use one which is hard to get at.
const MAX_USERS: usize = 10;

#[derive(Debug)]
pub struct Entries {
    /// Each with the class that it is called through, and its weight.
    all: Vec<(String, Arc<Operation>, f32)>,
    nest: Vec<String>,
    /// The names of the methods with goals that are still open.
    pub open: BTreeSet<String>,
}

impl Entries {
    pub fn new(catalog: &Catalog<'_>, bytecode: &Bytecode<'_>, nest: &[String]) -> Self {
        let mut entries = Self { all: Vec::new(), nest: nest.to_vec(), open: BTreeSet::new() };
        for class in nest {
            let usable = catalog.usable(class);
            let calls = usable.iter().filter(|it| !it.member.is_field() && it.member.owner != OBJECT);
            let weighed = Vec::from_iter(calls.map(|it| (class.clone(), it.clone(), entries.weight(it))));
            entries.all.extend(weighed);
        }
        let is_hidden = catalog.get(&nest[0]).is_none_or(|it| it.visibility != Visibility::Public);
        if is_hidden || entries.all.iter().all(|it| it.1.needs_receiver()) {
            let mut users =
                Vec::from_iter(nest.iter().flat_map(|it| bytecode.users_of(it)).filter(|it| !nest.contains(it)));
            users.sort_by_key(|it| (package_of(it) != catalog.package, *it));
            users.dedup();
            users.into_iter().take(MAX_USERS).for_each(|user| entries.add_user(user, catalog, bytecode));
        }
        entries
    }

    fn add_user(&mut self, user: &str, catalog: &Catalog<'_>, bytecode: &Bytecode<'_>) {
        let Some(class) = bytecode.get(user) else { return };
        let uses_nest = |operation: &Operation| {
            let is_it = |it: &&firsthand_classfile::Member<'_>| {
                (it.name(), it.descriptor()) == (&operation.member.name, &operation.member.descriptor)
            };
            let code = class.methods.iter().find(is_it).and_then(|it| class.code(it).ok()?);
            let mut used = code.iter().flat_map(|it| &it.insns).filter_map(|it| class.pool.member(it.constant()?).ok());
            used.any(|it| self.nest.contains(&binary_name(it.owner)))
        };
        let weigh = |it: &Arc<Operation>| (user.to_owned(), it.clone(), if uses_nest(it) { 2.0 } else { 0.1 });
        let own = Vec::from_iter(catalog.usable(user).iter().filter(|it| it.member.owner == user).map(weigh));
        self.all.extend(own);
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn is_own(&self, operation: &Operation) -> bool {
        self.nest.contains(&operation.member.owner)
    }

    fn weight(&self, operation: &Operation) -> f32 {
        let origin = match () {
            _ if self.is_own(operation) => 4.0,
            _ if is_jdks(&operation.member.owner) => 0.5,
            _ => 1.0,
        };
        if operation.is_public() { origin } else { origin / 3.0 }
    }

    fn urge(&self, operation: &Operation) -> f32 {
        if self.open.contains(&operation.member.name) { 8.0 } else { 1.0 }
    }
}

impl Builder<'_> {
    /// Adds a call into the subject, on an object that has had some history.
    pub fn enter(&mut self) -> Option<usize> {
        let entries = &self.kit.entries;
        let (class, operation, _) = weighted(&entries.all, |it| it.2 * entries.urge(&it.1), self.rng)?;
        if !operation.needs_receiver() {
            return self.invoke(class, operation, None, None, 0);
        }
        self.attempt(|builder| {
            let ty = builder.holder(class, operation, None)?;
            let receiver = builder.object(&ty, 0)?;
            while builder.chance(30) {
                builder.call_on(receiver, true);
            }
            builder.invoke(class, operation, Some(receiver), None, 0)
        })
    }

    /// Adds a call on an object of the subject's, such as an iterator that it has given.
    pub fn follow(&mut self) -> Option<usize> {
        let is_ours = |at: &usize| {
            let step = &self.steps[*at];
            let may_be = step.gave == Gave::Unknown && !step.ty().class().starts_with("java.lang.") && {
                let is_from_ours = self.kit.entries.is_own(&step.operation) || step.receiver().is_some();
                is_from_ours && !matches!(step.ty(), firsthand_sequences::Type::Array(_))
            };
            step.is_object() && (step.gave == Gave::Subject || may_be)
        };
        let objects = Vec::from_iter((0..self.steps.len()).filter(is_ours));
        let object = if self.rng.bool() { objects.last().copied() } else { self.rng.choice(objects) };
        self.call_on(object?, false)
    }

    /// Adds any call on an object, or one that is likely to change it.
    pub(super) fn call_on(&mut self, object: usize, to_change: bool) -> Option<usize> {
        let (kit, class) = (self.kit, self.steps[object].ty().class().to_owned());
        let weight = |it: &Arc<Operation>| match to_change {
            _ if !it.needs_receiver() => 0.0,
            true if it.is_command() => kit.pool.success(it) * if it.is_public() { 1.0 } else { 0.1 },
            true => 0.03 * f32::from(u8::from(!it.is_query())),
            false => kit.entries.weight(it) * kit.entries.urge(it),
        };
        let usable = kit.catalog.usable(&class);
        let operation = weighted(&usable, weight, self.rng)?;
        self.invoke(&class, operation, Some(object), None, 0)
    }
}
