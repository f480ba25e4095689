//! A method as a framework sees it: with the annotations that it and its class inherit.

use std::collections::HashMap;
use std::sync::Arc;

use firsthand_classfile::{Annotation, ClassFile, Member, MethodDescriptor, MethodSignature, Result, access};

use crate::types::{Type, Types, annotations_in, supertypes_of};

/// A class with all its supertypes.
pub(crate) struct Lineage<'c> {
    pub class: &'c ClassFile<'c>,
    /// The class's own come first.
    pub annotations: Vec<Annotation>,
    /// Nearest first, also those that cannot be read.
    supertypes: Vec<String>,
    readable: Vec<Arc<Type>>,
    bridges: HashMap<MethodSignature<'c>, Vec<String>>,
    types: &'c Types<'c>,
}

pub(crate) struct Declaration<'d> {
    pub lineage: &'d Lineage<'d>,
    pub member: &'d Member<'d>,
    /// Its own come first, then those of the methods that it overrides.
    pub annotations: Vec<Annotation>,
    /// How many of them are its own.
    own_annotations: usize,
    pub overrides_library: bool,
}

impl<'c> Lineage<'c> {
    pub fn of(class: &'c ClassFile<'c>, types: &'c Types<'c>) -> Result<Self> {
        let mut annotations = annotations_in(class, &class.attributes)?;
        let mut supertypes = supertypes_of(class);
        let mut readable = Vec::new();
        let mut next = 0;
        while let Some(name) = supertypes.get(next) {
            next += 1;
            let Some(supertype) = types.get(name) else { continue };
            for above in &supertype.supertypes {
                if !supertypes.contains(above) {
                    supertypes.push(above.clone());
                }
            }
            annotations.extend(supertype.annotations.iter().cloned());
            readable.push(supertype);
        }
        readable.retain(|supertype| !supertype.methods.is_empty());
        let bridges = if readable.is_empty() { HashMap::new() } else { class.bridges()? };
        Ok(Self { class, annotations: types.with_meta_annotations(annotations), supertypes, readable, bridges, types })
    }

    /// `None` for what no framework is told to call: constructors, and what the compiler made.
    pub fn declaration(&'c self, member: &'c Member<'c>) -> Result<Option<Declaration<'c>>> {
        let member = self.suspend_function_of(member).unwrap_or(member);
        if member.is(access::BRIDGE | access::SYNTHETIC) || member.name().starts_with('<') {
            return Ok(None);
        }
        let mut annotations = self.types.with_meta_annotations(annotations_in(self.class, &member.attributes)?);
        let own_annotations = annotations.len();
        let mut overrides_library = false;
        let names = [member.name(), firsthand_classfile::without_value_class_hash(member.name())];
        let bridged = self.bridges.get(&member.signature()).map_or(&[][..], Vec::as_slice);
        for supertype in self.readable.iter().filter(|_| !member.is(access::STATIC | access::PRIVATE)) {
            for above in supertype.methods.iter().filter(|above| names.contains(&above.name.as_str())) {
                if above.descriptor == member.descriptor() || bridged.contains(&above.descriptor) {
                    annotations.extend(self.types.with_meta_annotations(above.annotations.clone()));
                    overrides_library |= supertype.is_library;
                }
            }
        }
        Ok(Some(Declaration { lineage: self, member, annotations, own_annotations, overrides_library }))
    }

    /// Whether it has one of these supertypes. A name in `jakarta` also stands for that in `javax`.
    pub fn extends(&self, names: &[&str]) -> bool {
        self.supertypes.iter().any(|supertype| names.iter().any(|name| is_either_edition(supertype, name)))
    }

    /// Kotlin moves the body of an open `suspend` function into a static method, whose first parameter is `this`.
    fn suspend_function_of(&self, body: &Member<'_>) -> Option<&'c Member<'c>> {
        let name = body.name().strip_suffix("$suspendImpl")?;
        let (_this, rest) = body.descriptor().split_once(';')?;
        self.class.methods.iter().find(|method| method.name() == name && method.descriptor().get(1..) == Some(rest))
    }
}

impl Declaration<'_> {
    pub fn has_own(&self, annotation: &Annotation) -> bool {
        self.annotations[..self.own_annotations].contains(annotation)
    }

    /// The internal names of its parameters' classes; for a primitive or an array, its descriptor.
    pub fn parameters(&self) -> Vec<&str> {
        let parsed = MethodDescriptor::parse(self.member.descriptor());
        let descriptors = parsed.map(|parsed| parsed.parameters).unwrap_or_default().into_iter();
        descriptors.map(|descriptor| descriptor.trim_start_matches('L').trim_end_matches(';')).collect()
    }
}

/// The first annotation under this package with one of the simple names.
pub(crate) fn find<'a>(annotations: &'a [Annotation], package: &str, names: &[&str]) -> Option<&'a Annotation> {
    annotations.iter().find(|annotation| names.contains(&annotation.simple_name()) && is_under(annotation, package))
}

/// A package in `jakarta` also stands for that in `javax`.
fn is_under(annotation: &Annotation, package: &str) -> bool {
    match package.strip_prefix("jakarta/").zip(annotation.name.strip_prefix("javax/")) {
        Some((package, name)) => name.starts_with(package),
        None => annotation.name.starts_with(package),
    }
}

/// Whether `name` is `wanted`, or its older form in `javax`.
pub fn is_either_edition(name: &str, wanted: &str) -> bool {
    name == wanted || name.strip_prefix("javax/").is_some_and(|rest| Some(rest) == wanted.strip_prefix("jakarta/"))
}
