//! Why a method is reached only through other code.
//!
//! *Overloading*: tests call `add(Item)`, which calls `add(Item, int)`. *Inheritance*: tests call a subclass's `width()`,
//! which calls the one that it overrides, or the other way round.

use rustc_hash::FxHashMap;

use crate::hierarchy::Hierarchy;
use crate::{Class, Method, MethodId, Reach};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cause {
    pub kind: CauseKind,
    /// The overloads or overrides that tests do call. Overloads that call this method come first.
    pub instead: Vec<MethodId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CauseKind {
    Overloading,
    Inheritance,
    Other,
}

/// A cause names at most this many methods.
const MAX_INSTEAD: usize = 10;

pub(crate) fn assign(classes: &mut [Class], hierarchy: &Hierarchy) {
    let needs_cause = |method: &Method| method.reach() == Reach::Indirect || method.is_partly_indirect();
    let mut by_name = FxHashMap::<(usize, &str), Vec<MethodId>>::default();
    let relevant = |id: &MethodId| id.of(classes).called_directly() || needs_cause(id.of(classes));
    for id in (0..classes.len()).flat_map(|class| MethodId::in_class(classes, class)).filter(relevant) {
        by_name.entry((id.class, id.of(classes).name())).or_default().push(id);
    }
    let named = |class, id: MethodId| by_name.get(&(class, id.of(classes).name())).into_iter().flatten().copied();

    // Looking up from each class finds both directions, at a cost that a base with thousands of subclasses can bear.
    let mut overrides = FxHashMap::<MethodId, Vec<MethodId>>::default();
    for class in 0..classes.len() {
        let ancestors = hierarchy.ancestors(class);
        for below in MethodId::in_class(classes, class).filter(relevant) {
            for above in ancestors.iter().flat_map(|ancestor| named(*ancestor, below)) {
                let [a, b] = [above, below].map(|id| &id.of(classes).declaration);
                for (one, other) in [(above, below), (below, above)] {
                    let explains = needs_cause(one.of(classes)) && other.of(classes).called_directly();
                    if explains && a.is_virtual() && b.is_virtual() && a.matches(b) {
                        overrides.entry(one).or_default().push(other);
                    }
                }
            }
        }
    }

    let causes = MethodId::all(classes).filter(|id| needs_cause(id.of(classes))).map(|id| {
        let mut overloads: Vec<_> =
            named(id.class, id).filter(|it| *it != id && it.of(classes).called_directly()).collect();
        overloads.sort_by_key(|overload| !overload.of(classes).body.uses.contains(&id.method));
        let (kind, mut instead) = match overrides.remove(&id) {
            _ if !overloads.is_empty() => (CauseKind::Overloading, overloads),
            Some(overrides) => (CauseKind::Inheritance, overrides),
            None => (CauseKind::Other, Vec::new()),
        };
        instead.truncate(MAX_INSTEAD);
        (id, Cause { kind, instead })
    });
    for (id, cause) in causes.collect::<Vec<_>>() {
        classes[id.class].methods[id.method].cause = Some(cause);
    }
}
