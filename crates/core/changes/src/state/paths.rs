//! The ways that shared objects can take through all code, which are searched for each root and test class.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::Facts;
use crate::program::{ClassId, FieldId, MethodId};

#[derive(Default)]
pub struct Paths {
    pub steps: Vec<Step>,
    /// The positions of the first steps from each static field, and under `None` from the contexts.
    pub starts: FxHashMap<Option<FieldId>, Vec<usize>>,
}

/// Which objects to follow, and where.
pub struct Search<'s> {
    /// The static field that leads to them; `None` for those of a context.
    pub start: Option<FieldId>,
    /// Whether an object of the class may be among them.
    pub holds: &'s dyn Fn(ClassId) -> bool,
    pub may_run: &'s dyn Fn(MethodId) -> bool,
}

pub struct Step {
    /// Where it is taken; `None` for one between methods.
    pub method: Option<MethodId>,
    /// Only an object of this class takes it.
    pub class: Option<ClassId>,
    /// The field of the object that the method gets at here.
    pub field: Option<FieldId>,
    /// Positions of steps.
    pub next: Vec<usize>,
}

/// The fields of shared objects that are got at, each with the methods that do it.
#[derive(Default)]
pub struct Reached(FxHashMap<FieldId, FxHashSet<MethodId>>);

impl Paths {
    /// The search must start at one of the roots that these were made for.
    pub fn search(&self, search: &Search<'_>) -> Reached {
        let mut reached = Reached::default();
        let mut is_seen = vec![false; self.steps.len()];
        let mut waiting = self.starts[&search.start].clone();
        while let Some(position) = waiting.pop() {
            let step = &self.steps[position];
            let is_possible = || step.method.is_none_or(search.may_run) && step.class.is_none_or(search.holds);
            if std::mem::replace(&mut is_seen[position], true) || !is_possible() {
                continue;
            }
            if let Some((field, method)) = step.field.zip(step.method) {
                reached.0.entry(field).or_default().insert(method);
            }
            waiting.extend(&step.next);
        }
        reached
    }
}

impl Reached {
    /// Whether the object whose field this method writes may be a shared one.
    pub fn has(&self, facts: &Facts<'_>, method: MethodId, field: FieldId) -> bool {
        let methods = self.0.get(&field);
        methods.is_some_and(|methods| methods.contains(&method) || !facts.flows(method).has_owner_of(field))
    }
}
