//! Chooses the abstraction functions of a class. Each says which concrete states are alike, and in what words.

mod branches;
mod function;
mod values;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use firsthand_sequences::{Branches, Member};
use rustc_hash::FxHashSet;

pub use self::function::{AbstractionFunction, Basis, Dimension, Partition, values_of_state};
use crate::concrete::ConcreteMachine;
use crate::member_names::{has_result, is_named};
use crate::model::Abstraction;
use crate::options::{MachineOptions, all_names};

/// Their results say which object it is, and not which state it is in.
const IDENTITY_METHODS: [&str; 4] = ["hashCode", "toString", "clone", "equals"];
/// Flags are added to their joint machine while it has no more normal states than this.
const MAX_FLAG_STATES: usize = 7;

/// The user's, or else the paper's defaults and the joint one of the flags.
pub fn functions(
    concrete: &ConcreteMachine<'_>,
    branches: &Branches,
    options: &MachineOptions,
) -> Vec<AbstractionFunction> {
    let builder = Builder { concrete, branches, options };
    let chosen = builder.chosen();
    if chosen.is_empty() { builder.defaults() } else { chosen }
}

/// A note for each method or field that the user has chosen, and that cannot be read.
pub fn notes_on_unreadable(concrete: &ConcreteMachine<'_>, options: &MachineOptions) -> Vec<String> {
    let mut notes = Vec::new();
    for name in options.observed_methods() {
        let is_tried =
            name.contains('#') || concrete.slots().any(|slot| is_named(&concrete.call_in(slot).member, name));
        if !is_tried {
            notes
                .push(format!("{name} tells no states apart: no test calls it with arguments that can be made again."));
        }
    }
    let fields = field_names(concrete);
    for name in all_names(&options.fields) {
        if !concrete.states.is_empty() && !fields.contains(&name) {
            notes.push(format!("{name} tells no states apart: it is ignored, or no field of the class."));
        }
    }
    notes
}

/// All states have the same fields, in the same order.
fn field_names<'c>(concrete: &'c ConcreteMachine<'_>) -> Vec<&'c String> {
    let Some(state) = concrete.states.first() else { return Vec::new() };
    state.snapshot.fields.iter().map(|(name, _)| name).collect()
}

struct Builder<'a> {
    concrete: &'a ConcreteMachine<'a>,
    branches: &'a Branches,
    options: &'a MachineOptions,
}

impl Builder<'_> {
    fn chosen(&self) -> Vec<AbstractionFunction> {
        let options = self.options;
        let mut functions = Vec::new();
        for list in &options.observers {
            let without_class = |name: &String| name.rsplit('#').next().unwrap_or(name).to_owned();
            let by = list.names.iter().map(without_class).collect();
            functions.push(self.by_observers(by, self.slots_named(&list.names, has_result), Basis::Chosen));
        }
        for list in &options.branches {
            let slots = self.slots_named(&list.names, |_| true);
            functions.push(self.by_branches(list.names.clone(), &slots, Basis::Chosen));
        }
        if options.branches.is_empty() && !options.branch_fields.is_empty() {
            let all_slots: Vec<usize> = self.concrete.slots().collect();
            functions.push(self.by_branches(Vec::new(), &all_slots, Basis::Chosen));
        }
        let fields = field_names(self.concrete);
        for list in &options.fields {
            let position = |name: &String| fields.iter().rposition(|field| *field == name);
            let positions: Vec<usize> = list.names.iter().filter_map(position).collect();
            functions.push(self.by_fields(list.names.clone(), &positions, Basis::Chosen));
        }
        functions
    }

    /// The slots of the external observers with these names, and of such methods of the class as fit.
    fn slots_named(&self, names: &[String], fits: fn(&Member) -> bool) -> Vec<usize> {
        let mut slots = Vec::new();
        for name in names {
            let external = self.concrete.subject.external_observers.iter().find(|observer| observer.name == *name);
            slots.extend(self.concrete.slots().filter(|slot| {
                let member = &self.concrete.call_in(*slot).member;
                match external {
                    Some(observer) => observer.call.member == *member,
                    None => is_named(member, name) && fits(member),
                }
            }));
        }
        slots
    }

    /// One for each observer, for each field, and for the branches of each method and of all.
    fn defaults(&self) -> Vec<AbstractionFunction> {
        let slots_by_method = self.slots_by_method();
        let mut functions = Vec::new();
        for (label, slots) in &slots_by_method {
            if !has_result(&self.concrete.call_in(slots[0]).member) {
                continue;
            }
            let mut function = self.by_observers(vec![label.clone()], slots.clone(), Basis::Other);
            if self.concrete.is_query(slots[0]) {
                function.basis = if function.dimensions[0].is_flag { Basis::Flag } else { Basis::Query };
            }
            functions.push(function);
        }
        functions.extend(self.by_all_flags(&functions));

        for (position, name) in field_names(self.concrete).into_iter().enumerate() {
            let mut function = self.by_fields(vec![name.clone()], &[position], Basis::Field);
            if function.dimensions[0].is_flag {
                function.basis = Basis::FlagField;
            }
            functions.push(function);
        }

        let of_each_method: Vec<_> = slots_by_method
            .into_iter()
            .map(|(label, slots)| self.by_branches(vec![label], &slots, Basis::Other))
            .collect();
        functions.push(self.by_branches_of_all(&of_each_method));
        functions.extend(of_each_method);
        functions
    }

    fn slots_by_method(&self) -> BTreeMap<String, Vec<usize>> {
        let mut by_method = BTreeMap::<String, Vec<usize>>::new();
        for slot in self.concrete.slots() {
            let member = &self.concrete.call_in(slot).member;
            if !IDENTITY_METHODS.contains(&member.name.as_str()) {
                by_method.entry(self.concrete.subject.label(member)).or_default().push(slot);
            }
        }
        by_method
    }

    fn by_observers(&self, by: Vec<String>, slots: Vec<usize>, basis: Basis) -> AbstractionFunction {
        let dimensions = slots.iter().map(|slot| Arc::new(values::of_observer(self.concrete, *slot))).collect();
        AbstractionFunction { abstraction: Abstraction::Observers, by, dimensions, observer_slots: slots, basis }
    }

    fn by_fields(&self, by: Vec<String>, fields: &[usize], basis: Basis) -> AbstractionFunction {
        let dimension = |field: &usize| Arc::new(values::of_field(self.concrete, *field, self.options.keep_values));
        let dimensions = fields.iter().map(dimension).collect();
        AbstractionFunction { abstraction: Abstraction::Fields, by, dimensions, observer_slots: Vec::new(), basis }
    }

    fn by_branches(&self, by: Vec<String>, slots: &[usize], basis: Basis) -> AbstractionFunction {
        let fields: Vec<&String> = all_names(&self.options.branch_fields).collect();
        let dimension = |slot: &usize| Arc::new(branches::of_call(self.concrete, self.branches, *slot, &fields));
        let dimensions = slots.iter().map(dimension).collect();
        AbstractionFunction { abstraction: Abstraction::Branches, by, dimensions, observer_slots: Vec::new(), basis }
    }

    /// Without the methods that were given up, which would make every later state unknown.
    fn by_branches_of_all(&self, of_each_method: &[AbstractionFunction]) -> AbstractionFunction {
        let mut joint = self.by_branches(Vec::new(), &[], Basis::Other);
        for dimension in of_each_method.iter().flat_map(|function| &function.dimensions) {
            let mut values = dimension.exact.value_of_state.iter().zip(&self.concrete.states);
            if values.all(|(value, state)| value.is_some() || !state.is_replayed()) {
                joint.dimensions.push(Arc::clone(dimension));
            }
        }
        joint
    }

    /// Joins the flags among the single observers, those that change most first. `None` unless two are worth it.
    fn by_all_flags(&self, observers: &[AbstractionFunction]) -> Option<AbstractionFunction> {
        let mut flags: Vec<_> = observers.iter().filter(|observer| observer.basis == Basis::Flag).collect();
        // Flags that are fixed when the object is made would only split the machine into copies of itself.
        flags.retain(|flag| self.change_count(flag) > 0);
        flags.sort_by_cached_key(|flag| Reverse(self.change_count(flag)));

        let mut joint = self.by_observers(Vec::new(), Vec::new(), Basis::AllFlags);
        for flag in flags {
            let with_flag = [joint.dimensions.as_slice(), &flag.dimensions].concat();
            let state_count = self.state_count(&with_flag);
            if state_count > self.state_count(&joint.dimensions) && state_count <= MAX_FLAG_STATES {
                joint.dimensions = with_flag;
                joint.by.extend_from_slice(&flag.by);
                joint.observer_slots.extend(&flag.observer_slots);
            }
        }
        (joint.by.len() > 1).then_some(joint)
    }

    /// How many concrete transitions change a flag.
    fn change_count(&self, flag: &AbstractionFunction) -> usize {
        let value = |state: Option<usize>| flag.dimensions[0].exact.value_of_state[state?];
        let mut changes = 0;
        for transition in &self.concrete.transitions {
            if let Some(before) = value(transition.from)
                && let Some(after) = value(transition.to)
                && before != after
            {
                changes += 1;
            }
        }
        changes
    }

    /// How many abstract states these dimensions give.
    fn state_count(&self, dimensions: &[Arc<Dimension>]) -> usize {
        let partitions: Vec<&Partition> = dimensions.iter().map(|dimension| &dimension.exact).collect();
        let abstract_states = (0..self.concrete.states.len()).filter_map(|state| values_of_state(&partitions, state));
        abstract_states.collect::<FxHashSet<_>>().len()
    }
}
