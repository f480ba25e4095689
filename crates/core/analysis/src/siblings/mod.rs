//! Sibling candidates (Liang and Lam): methods that never ran, while the same method of a sibling class did.
//!
//! If `CreditCard.refund` is tested and `GiftCard.refund` is not, the first one's test is a template for the second.

mod adapt;
mod grid;

use std::collections::BTreeMap;

use firsthand_classfile::{ClassName, access};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::adapt::{Promise, TestToAdapt};
pub use self::grid::Grid;
use crate::hierarchy::Hierarchy;
use crate::{Class, MethodId, Reach, Traces};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sibling {
    pub method: MethodId,
    /// The position in [`crate::Analysis::families`].
    pub family: usize,
    /// Best first. Empty if only JaCoCo saw the twins run.
    pub tests: Vec<TestToAdapt>,
}

/// The declarations of one method in the concrete classes directly below one type.
#[derive(Debug)]
pub struct Family {
    pub supertype: ClassName,
    pub via: Via,
    /// Whether every one of those classes declares the method.
    pub complete: bool,
    /// The declarations that ran.
    pub twins: Vec<MethodId>,
    pub promise: Option<Promise>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Via {
    Superclass,
    Interface,
}

const NO_FAMILY: [&str; 3] = ["java.lang.Object", "java.lang.Enum", "java.lang.Record"];

pub(crate) fn find(classes: &[Class], hierarchy: &Hierarchy, traces: &Traces<'_>) -> (Vec<Family>, Vec<Sibling>) {
    let (mut families, mut candidates_of, mut claimed) = (Vec::new(), Vec::new(), FxHashSet::default());
    for group in groups(classes, hierarchy) {
        for declarers in group.shared_methods(classes, hierarchy) {
            let counted = || declarers.iter().filter_map(|&(class, method)| Some(MethodId { class, method: method? }));
            let twins: Vec<_> = counted().filter(|id| id.of(classes).reach().ran()).collect();
            let unclaimed = |id: &MethodId| id.of(classes).reach() == Reach::Missed && !claimed.contains(id);
            let candidates: Vec<_> = counted().filter(unclaimed).filter(|id| !classes[id.class].excluded).collect();
            if !twins.is_empty() && !candidates.is_empty() {
                claimed.extend(candidates.iter().copied());
                candidates_of.push(candidates);
                let (supertype, complete) = (group.supertype.into(), declarers.len() == group.members.len());
                families.push(Family { supertype, via: group.via, complete, twins, promise: None });
            }
        }
    }
    let siblings =
        families.par_iter_mut().zip(candidates_of).enumerate().flat_map_iter(|(at, (family, candidates))| {
            let templates = adapt::Templates::new(&family.twins, classes, traces);
            family.promise = templates.promise;
            let sibling = move |method: MethodId| Sibling {
                method,
                family: at,
                tests: templates.for_class(&classes[method.class]),
            };
            candidates.into_iter().map(sibling)
        });
    let mut siblings: Vec<_> = siblings.collect();
    siblings.sort_unstable_by_key(|sibling| sibling.method);
    (families, siblings)
}

/// The concrete classes directly below one type.
struct Group<'c> {
    supertype: &'c str,
    via: Via,
    interface: Option<usize>,
    members: Vec<usize>,
}

/// Superclasses come first, so that they have the first claim on a method.
fn groups<'c>(classes: &'c [Class], hierarchy: &Hierarchy) -> impl Iterator<Item = Group<'c>> + use<'c> {
    let mut groups = BTreeMap::<(Via, &str), (Option<usize>, Vec<usize>)>::new();
    let concrete =
        |class: &Class| class.is_concrete() && !class.is_lambda() && class.outline.access & access::SYNTHETIC == 0;
    for (at, class) in classes.iter().enumerate().filter(|(_, class)| concrete(class)) {
        if let Some(superclass) = class.outline.superclass.as_deref().filter(|name| !NO_FAMILY.contains(name)) {
            groups.entry((Via::Superclass, superclass)).or_default().1.push(at);
        }
        for &parent in hierarchy.parents(at).iter().filter(|it| classes[**it].outline.access & access::INTERFACE != 0) {
            groups.entry((Via::Interface, &classes[parent].name)).or_insert((Some(parent), Vec::new())).1.push(at);
        }
    }
    let group = |((via, supertype), (interface, members))| Group { supertype, via, interface, members };
    groups.into_iter().map(group).filter(|group| group.members.len() > 1)
}

impl Group<'_> {
    /// For each signature that can make a family, who declares it.
    fn shared_methods(&self, classes: &[Class], hierarchy: &Hierarchy) -> Vec<Vec<Declarer>> {
        let allowed = self.interface.map(|interface| signatures(classes, hierarchy, interface));
        let shared = declarers(classes, &self.members).into_iter();
        let shared = shared.filter(|(signature, _)| allowed.as_ref().is_none_or(|allowed| allowed.contains(signature)));
        shared.map(|(_, declarers)| declarers).collect()
    }
}

type Signature<'c> = (&'c str, &'c str);
/// A class, and the position of its method if that counts.
type Declarer = (usize, Option<usize>);

/// Who declares each signature, itself or through a bridge. The most widely declared come first, so that a generic or
/// covariant override falls in with all its siblings.
fn declarers<'c>(classes: &'c [Class], members: &[usize]) -> Vec<(Signature<'c>, Vec<Declarer>)> {
    let mut declarers = FxHashMap::<_, Vec<_>>::default();
    for &class in members {
        for (position, method) in classes[class].virtual_methods() {
            for descriptor in method.descriptors() {
                declarers.entry((&*method.name, descriptor)).or_default().push((class, position));
            }
        }
    }
    let mut shared: Vec<_> = declarers.into_iter().filter(|(_, declarers)| declarers.len() > 1).collect();
    shared.sort_unstable_by_key(|(signature, declarers)| (std::cmp::Reverse(declarers.len()), *signature));
    shared
}

/// The methods of an interface, with those that it inherits from the application's other interfaces.
fn signatures<'c>(classes: &'c [Class], hierarchy: &Hierarchy, interface: usize) -> FxHashSet<Signature<'c>> {
    let types = hierarchy.ancestors(interface).into_iter().chain([interface]);
    let methods = types.flat_map(|class| classes[class].virtual_methods());
    methods.flat_map(|(_, method)| method.descriptors().map(|descriptor| (&*method.name, descriptor))).collect()
}
