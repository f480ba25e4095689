//! The classes, methods and fields whose users are affected.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::Reason;
use crate::code::Facts;
use crate::program::{ClassId, FieldId, MethodId, Program};

#[derive(Debug, Clone)]
pub struct Mark {
    pub reason: Arc<Reason>,
    pub effect: Effect,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// Code does what it did, unless it uses reflection.
    Reflection,
    /// The same code may get other values from a shared object, if new code takes a way that is open to it.
    Pollution,
    /// The same code may get other values from shared state.
    Values,
    /// Other code may run.
    Code,
}

#[derive(Debug, Default)]
pub struct Marks {
    /// For those who enter it.
    methods: FxHashMap<MethodId, Mark>,
    /// For those who enter one of its methods or one that names it, or who load it or reflect on it.
    classes: FxHashMap<ClassId, Mark>,
    /// The same, but for an `instanceof`, which sees nothing of a class's members or annotations.
    members: FxHashMap<ClassId, Mark>,
    /// For those who enter a method that reads it.
    fields: FxHashMap<FieldId, Mark>,
    /// For those who enter a method with a call of this signature that names the class.
    callees: FxHashMap<(ClassId, u64), Mark>,
}

impl Mark {
    pub fn new(reason: Reason, effect: Effect) -> Self {
        Self { reason: Arc::new(reason), effect }
    }

    pub fn with(&self, effect: Effect) -> Self {
        Self { reason: Arc::clone(&self.reason), effect }
    }
}

impl Marks {
    pub fn add_method(&mut self, method: MethodId, mark: &Mark) {
        add(&mut self.methods, method, mark);
    }

    /// Its subtypes are marked too.
    pub fn add_class(&mut self, program: &Program<'_>, class: ClassId, mark: &Mark) {
        for subtype in program.subtypes(program[class].name()) {
            add(&mut self.classes, *subtype, mark);
        }
    }

    /// Its subtypes inherit them.
    pub fn add_members(&mut self, program: &Program<'_>, class: ClassId, mark: &Mark) {
        for subtype in program.subtypes(program[class].name()) {
            add(&mut self.members, *subtype, &mark.with(Effect::Reflection));
        }
    }

    pub fn add_field(&mut self, field: FieldId, mark: &Mark) {
        add(&mut self.fields, field, mark);
    }

    pub fn add_callee(&mut self, class: ClassId, signature: u64, mark: &Mark) {
        add(&mut self.callees, (class, signature), mark);
    }

    pub fn of_class(&self, class: ClassId) -> Option<&Mark> {
        self.classes.get(&class).or(self.members.get(&class))
    }

    /// The strongest that concerns whoever enters the method.
    pub fn of_method(&self, facts: &Facts<'_>, method: MethodId) -> Option<&Mark> {
        let own = self.methods.get(&method).into_iter().chain(self.of_class(facts.program.class_of(method)));
        let uses = facts.uses(method);
        let of_named = |class: &ClassId| {
            if uses.only_tested.contains(class) { self.classes.get(class) } else { self.of_class(*class) }
        };
        let named = uses.named.iter().filter_map(of_named);
        let read = uses.reads.iter().filter_map(|field| self.fields.get(field));
        let called = uses.calls.iter().filter_map(|callee| self.callees.get(&(callee.owner?, callee.signature)));
        own.chain(read)
            .chain(called)
            .chain(named)
            .reduce(|first, other| if other.effect > first.effect { other } else { first })
    }
}

fn add<Key: Eq + Hash>(marks: &mut FxHashMap<Key, Mark>, key: Key, mark: &Mark) {
    let known = marks.entry(key).or_insert_with(|| mark.clone());
    if known.effect < mark.effect {
        *known = mark.clone();
    }
}
