//! Groups the classes by their direct supertypes, and finds the methods that a group's classes share.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use firsthand_classfile::{MethodSignature, access};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::hierarchy::Hierarchy;
use crate::{Class, MethodId, Via};

const NO_FAMILY: [&str; 3] = ["java.lang.Object", "java.lang.Enum", "java.lang.Record"];

/// The concrete classes directly below one type.
pub(super) struct Group<'c> {
    pub supertype: &'c str,
    pub via: Via,
    pub members: Vec<usize>,
    /// The position of the supertype, if that is an interface.
    interface: Option<usize>,
}

/// A class that declares a method.
pub(super) struct Declarer {
    class: usize,
    /// The position of the method, if it counts.
    method: Option<usize>,
}

/// Superclasses come first, so that they have the first claim on a method.
pub(super) fn groups<'c>(classes: &'c [Class], hierarchy: &Hierarchy) -> impl Iterator<Item = Group<'c>> + use<'c> {
    let mut groups = BTreeMap::new();
    let mut add = |member: usize, via: Via, supertype: &'c str, interface: Option<usize>| {
        let empty = Group { supertype, via, members: Vec::new(), interface };
        groups.entry((via, supertype)).or_insert(empty).members.push(member);
    };
    for (position, class) in classes.iter().enumerate() {
        if !class.is_concrete() || class.is_lambda() || class.is(access::SYNTHETIC) {
            continue;
        }
        if let Some(superclass) = class.outline.superclass.as_deref().filter(|name| !NO_FAMILY.contains(name)) {
            add(position, Via::Superclass, superclass, None);
        }
        for &parent in hierarchy.parents(position) {
            if classes[parent].is(access::INTERFACE) {
                add(position, Via::Interface, &classes[parent].name, Some(parent));
            }
        }
    }
    groups.into_values().filter(|group| group.members.len() > 1)
}

impl Group<'_> {
    /// For each signature that can make a family, who declares it, itself or through a bridge. The most widely declared
    /// come first, so that a generic or covariant override falls in with all its siblings.
    pub fn shared_methods(&self, classes: &[Class], hierarchy: &Hierarchy) -> Vec<Vec<Declarer>> {
        let mut by_signature = FxHashMap::<_, Vec<_>>::default();
        for &class in &self.members {
            for (method, declaration) in classes[class].virtual_methods() {
                for signature in declaration.signatures() {
                    by_signature.entry(signature).or_default().push(Declarer { class, method });
                }
            }
        }
        let mut shared: Vec<_> = by_signature.into_iter().filter(|(_, declarers)| declarers.len() > 1).collect();
        if let Some(interface) = self.interface {
            let of_interface = signatures(classes, hierarchy, interface);
            shared.retain(|(signature, _)| of_interface.contains(signature));
        }
        shared.sort_unstable_by_key(|(signature, declarers)| (Reverse(declarers.len()), *signature));
        shared.into_iter().map(|(_, declarers)| declarers).collect()
    }
}

impl Declarer {
    pub fn method_id(&self) -> Option<MethodId> {
        Some(MethodId { class: self.class, method: self.method? })
    }
}

/// The methods of an interface, with those that it inherits from the application's other interfaces.
fn signatures<'c>(classes: &'c [Class], hierarchy: &Hierarchy, interface: usize) -> FxHashSet<MethodSignature<'c>> {
    let types = hierarchy.ancestors(interface).into_iter().chain([interface]);
    let methods = types.flat_map(|class| classes[class].virtual_methods());
    methods.flat_map(|(_, method)| method.signatures()).collect()
}
