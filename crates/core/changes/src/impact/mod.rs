//! Whom the differences between the class files concern, apart from those who ran an edited instruction.

mod components;
mod marks;
mod reflection;

use firsthand_classfile::access;
use rustc_hash::FxHashMap;

pub use self::marks::{Effect, Mark, Marks};
pub use self::reflection::Reflection;
use crate::code::{may_override_library, signature_key};
use crate::compare::{Body, ClassDifference, Comparison, Declaration, holds_switch_maps};
use crate::program::{ClassId, MethodId, top_level};
use crate::synthetic::is_made_by_compiler;
use crate::{Cause, Reason};

/// Private methods that serialisation looks for.
const SERIALISATION: [&str; 5] = ["readObject", "readObjectNoData", "readResolve", "writeObject", "writeReplace"];

pub struct Impact<'p> {
    comparison: &'p Comparison<'p>,
    reflection: &'p Reflection<'p>,
    pub marks: Marks,
    /// For those who enter a method and may meet its change.
    pub edited: FxHashMap<MethodId, Mark>,
    /// For the tests that reflect on the class themselves. No library cares for a private method with no annotation.
    pub with_other_private_methods: FxHashMap<ClassId, Mark>,
    /// For those who looked for a class in vain.
    pub appeared: FxHashMap<&'p str, Mark>,
    /// For each top-level class, the first change in it.
    pub in_top_level: FxHashMap<&'p str, Cause>,
    /// For all tests with a context.
    pub component: Option<Cause>,
    /// For all tests.
    pub module: Option<Cause>,
}

impl<'p> Impact<'p> {
    pub fn new(comparison: &'p Comparison<'p>, reflection: &'p Reflection<'p>) -> Self {
        let Comparison { old, new, .. } = comparison;
        let mut impact = Self {
            comparison,
            reflection,
            marks: Marks::default(),
            edited: FxHashMap::default(),
            with_other_private_methods: FxHashMap::default(),
            appeared: FxHashMap::default(),
            in_top_level: FxHashMap::default(),
            component: components::changed(comparison),
            module: None,
        };
        for class in
            old.classes().filter(|class| comparison.has_changed(*class) && !holds_switch_maps(&old[*class].file))
        {
            match comparison.difference(class) {
                Some(difference) => impact.add_difference(class, difference),
                None => impact.add_removed_class(class),
            }
        }
        for class in comparison.added.iter().map(|class| &new[*class]).filter(|class| !holds_switch_maps(&class.file)) {
            let mark = impact.note(class.name(), Cause::ClassAdded(class.binary_name()));
            // It may take the place of another of its name.
            for hidden in old.all_named(class.name()).iter().filter(|_| new.all_named(class.name()).len() > 1) {
                impact.marks.add_class(old, *hidden, &mark);
            }
            impact.appeared.insert(class.name(), mark);
        }
        impact.module = impact.in_top_level.get("module-info").cloned();
        impact
    }

    fn note(&mut self, class: &'p str, cause: Cause) -> Mark {
        self.in_top_level.entry(top_level(class)).or_insert_with(|| cause.clone());
        Mark::new(Reason::Changed(cause), Effect::Code)
    }

    fn add_removed_class(&mut self, class: ClassId) {
        let old = self.comparison.old;
        let mark = self.note(old[class].name(), Cause::ClassRemoved(old[class].binary_name()));
        self.marks.add_class(old, class, &mark);
        self.reflection.mark(class, &mark, &mut self.marks);
    }

    fn add_difference(&mut self, class: ClassId, difference: &ClassDifference) {
        let old = self.comparison.old;
        let name = old[class].name();
        for (method, change) in old[class].methods().zip(&difference.methods) {
            if change.new.is_none() && !is_made_by_compiler(&old[method]) {
                self.add_removed_method(class, method);
            } else if matches!(change.body, Body::Edited(_) | Body::Replaced) {
                let mark = self.note(name, Cause::Method(self.comparison.shown(method)));
                if old[method].is(access::BRIDGE) {
                    // One whose callee throws has no hit.
                    self.mark_instances(class, &mark);
                }
                self.edited.insert(method, mark);
            }
        }
        for added in &difference.added_methods {
            self.add_new_method(class, *added);
        }
        if difference.declaration == Declaration::Same {
            return;
        }
        let mark = self.note(name, Cause::Class(old[class].binary_name()));
        self.reflection.mark(class, &mark, &mut self.marks);
        match difference.declaration {
            Declaration::Same | Declaration::Details => {}
            Declaration::Members | Declaration::Annotations => self.marks.add_members(old, class, &mark),
            Declaration::Hierarchy => self.marks.add_class(old, class, &mark),
        }
        for field in &difference.constants {
            self.marks.add_field(*field, &mark);
        }
    }

    fn add_removed_method(&mut self, class: ClassId, method: MethodId) {
        let old = self.comparison.old;
        let mark = self.note(old[class].name(), Cause::MethodRemoved(self.comparison.shown(method)));
        self.add_other_member(class, &old[method], &mark);
        self.edited.insert(method, mark);
    }

    fn add_new_method(&mut self, class: ClassId, added: MethodId) {
        let Comparison { old, new, .. } = self.comparison;
        let method = &new[added];
        if is_made_by_compiler(method) {
            return;
        }
        let mark = self.note(old[class].name(), Cause::MethodAdded(self.comparison.shown_new(added)));
        self.add_other_member(class, method, &mark);
        if method.name() == "<clinit>" {
            self.marks.add_class(old, class, &mark);
        }
        // A subclass may have got the method from an interface so far.
        let above = old.subtypes(old[class].name()).iter().flat_map(|subtype| &old[*subtype].supertypes);
        let is_not_below = |other: &&ClassId| !old[**other].supertypes.contains(&class);
        let mut inherited = above.filter(is_not_below).filter_map(|other| old[*other].declared(method.signature()));
        let is_virtual = !method.is(access::STATIC | access::PRIVATE) && method.name() != "<init>";
        if is_virtual && (inherited.next().is_some() || may_override_library(old, class, method)) {
            self.mark_instances(class, &mark);
        }
    }

    /// What follows alike from a method that comes and one that goes.
    fn add_other_member(&mut self, class: ClassId, method: &firsthand_classfile::Member<'_>, mark: &Mark) {
        let old = self.comparison.old;
        if method.name() == "<clinit>" {
            return;
        }
        for subtype in
            old.subtypes(old[class].name()).iter().filter(|subtype| method.name() != "<init>" || **subtype == class)
        {
            self.marks.add_callee(*subtype, signature_key(method.signature()), mark);
        }
        let is_annotated = method.attributes.iter().any(|attribute| attribute.name().starts_with("RuntimeVisible"));
        let is_special = method.name() == "<init>" || SERIALISATION.contains(&method.name());
        if method.is(access::PRIVATE) && !is_annotated && !is_special {
            self.with_other_private_methods.entry(class).or_insert_with(|| mark.with(Effect::Reflection));
        } else {
            self.reflection.mark(class, mark, &mut self.marks);
        }
    }

    /// Whoever has an object of the class has made it, or has it from shared state, which then counts as changed.
    fn mark_instances(&mut self, class: ClassId, mark: &Mark) {
        let old = self.comparison.old;
        if old[class].file.is(access::INTERFACE) {
            // A lambda has no constructor.
            return self.marks.add_class(old, class, mark);
        }
        for constructor in old[class].methods().filter(|method| old[*method].name() == "<init>") {
            self.marks.add_method(constructor, mark);
        }
    }
}
