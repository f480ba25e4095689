//! Why a method is reached only through other code.
//!
//! *Overloading*: tests call `add(Item)`, which calls `add(Item, int)`. *Inheritance*: tests call a subclass's `width()`,
//! which calls the one that it overrides, or the other way round.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::hierarchy::Hierarchy;
use crate::model::call_graph::CallGraph;
use crate::through::Reached;
use crate::{Cause, CauseKind, Class, Method, MethodId, Reach, Traces};

/// A cause names at most this many methods.
const MAX_INSTEAD: usize = 10;

pub(crate) fn assign(classes: &mut [Class], hierarchy: &Hierarchy, graph: &CallGraph, traces: &Traces<'_>) {
    let reached = Reached { classes, graph, traces };
    let by_name = MethodsByName::new(reached.classes);
    let overrides = called_overrides(reached.classes, hierarchy, &by_name);
    let cause_of = |id: &MethodId| {
        let overloads = called_overloads(reached.classes, *id, &by_name);
        match overrides.get(id) {
            _ if !overloads.is_empty() => called_instead(CauseKind::Overloading, &overloads),
            Some(overrides) => called_instead(CauseKind::Inheritance, overrides),
            None => reached.cause_of(*id),
        }
    };
    let methods: Vec<_> = MethodId::all(classes).filter(|id| needs_cause(id.of(classes))).collect();
    let causes: Vec<_> = methods.par_iter().map(cause_of).collect();
    for (id, cause) in methods.into_iter().zip(causes) {
        classes[id.class].methods[id.method].cause = Some(cause);
    }
}

fn called_instead(kind: CauseKind, methods: &[MethodId]) -> Cause {
    Cause { kind, instead: methods.iter().copied().take(MAX_INSTEAD).collect(), through: None, caller: None }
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
