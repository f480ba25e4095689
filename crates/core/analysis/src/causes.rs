//! Why a method is reached only through other code.
//!
//! *Overloading*: tests call `add(Item)`, which calls `add(Item, int)`. *Inheritance*: tests call a subclass's `width()`,
//! which calls the one that it overrides, or the other way round.

use rustc_hash::FxHashMap;

use crate::hierarchy::Hierarchy;
use crate::{Cause, CauseKind, Class, Method, MethodId, Reach};

/// A cause names at most this many methods.
const MAX_INSTEAD: usize = 10;

pub(crate) fn assign(classes: &mut [Class], hierarchy: &Hierarchy) {
    let by_name = MethodsByName::new(classes);
    let mut overrides = called_overrides(classes, hierarchy, &by_name);
    let mut causes = Vec::new();
    for id in MethodId::all(classes).filter(|id| needs_cause(id.of(classes))) {
        let overloads = called_overloads(classes, id, &by_name);
        let mut cause = match overrides.remove(&id) {
            _ if !overloads.is_empty() => Cause { kind: CauseKind::Overloading, instead: overloads },
            Some(overrides) => Cause { kind: CauseKind::Inheritance, instead: overrides },
            None => Cause { kind: CauseKind::Other, instead: Vec::new() },
        };
        cause.instead.truncate(MAX_INSTEAD);
        causes.push((id, cause));
    }
    for (id, cause) in causes {
        classes[id.class].methods[id.method].cause = Some(cause);
    }
}

fn needs_cause(method: &Method) -> bool {
    method.reach() == Reach::Indirect || method.is_partly_indirect()
}

/// The methods of a class that need a cause, or can be one.
fn relevant_methods(classes: &[Class], class: usize) -> impl Iterator<Item = MethodId> {
    MethodId::in_class(classes, class).filter(|id| id.of(classes).called_directly() || needs_cause(id.of(classes)))
}

/// The [`relevant_methods`] by their class and name.
struct MethodsByName<'c>(FxHashMap<(usize, &'c str), Vec<MethodId>>);

impl<'c> MethodsByName<'c> {
    fn new(classes: &'c [Class]) -> Self {
        let mut methods = FxHashMap::<_, Vec<_>>::default();
        for id in (0..classes.len()).flat_map(|class| relevant_methods(classes, class)) {
            methods.entry((id.class, id.of(classes).name())).or_default().push(id);
        }
        Self(methods)
    }

    fn get(&self, class: usize, name: &'c str) -> &[MethodId] {
        self.0.get(&(class, name)).map_or(&[], Vec::as_slice)
    }
}

/// Those that call the method come first.
fn called_overloads<'c>(classes: &'c [Class], id: MethodId, by_name: &MethodsByName<'c>) -> Vec<MethodId> {
    let mut overloads = by_name.get(id.class, id.of(classes).name()).to_vec();
    overloads.retain(|overload| *overload != id && overload.of(classes).called_directly());
    overloads.sort_by_key(|overload| !overload.of(classes).body.uses.contains(&id.method));
    overloads
}

/// For each method that needs a cause, the directly called methods that override it or that it overrides.
///
/// Looking up from each class finds both directions, at a cost that a base with thousands of subclasses can bear.
fn called_overrides<'c>(
    classes: &'c [Class],
    hierarchy: &Hierarchy,
    by_name: &MethodsByName<'c>,
) -> FxHashMap<MethodId, Vec<MethodId>> {
    let mut overrides = FxHashMap::<_, Vec<_>>::default();
    for class in 0..classes.len() {
        let ancestors = hierarchy.ancestors(class);
        for below in relevant_methods(classes, class) {
            let name = below.of(classes).name();
            for &above in ancestors.iter().flat_map(|ancestor| by_name.get(*ancestor, name)) {
                for (method, called) in [(above, below), (below, above)] {
                    if explains(called.of(classes), method.of(classes)) {
                        overrides.entry(method).or_default().push(called);
                    }
                }
            }
        }
    }
    overrides
}

/// For two methods of one name, in a class and its supertype.
fn explains(called: &Method, method: &Method) -> bool {
    needs_cause(method)
        && called.called_directly()
        && method.declaration.is_virtual()
        && called.declaration.is_virtual()
        && method.declaration.matches(&called.declaration)
}
