//! The mutation operators of the search: small changes to a sequence that keep it well typed.
//!
//! Each gives `None` if it does not apply.

use firsthand_sequences::{Type, Value};
use firsthand_testwriter::syntax::OBJECT;

use super::builder::{MAX_STATEMENTS, SequenceBuilder};
use super::weighted::{choose_weighted, pick};
use crate::cluster::Operation;
use crate::execution::Fitness;
use crate::sequence::{self, Construction, ResultKind};

const MAX_ARRAY_LENGTH: usize = 8;

impl SequenceBuilder<'_> {
    /// Makes one or a few changes. `fitness` says what was compared where the sequence came closest to its goal.
    pub fn mutate(&mut self, fitness: Option<&Fitness>) {
        loop {
            for _ in 0..4 {
                if self.apply_any_operator(fitness).is_some() {
                    break;
                }
            }
            if self.chance(60) {
                break;
            }
        }
        self.remove_unused_statements();
    }

    fn apply_any_operator(&mut self, fitness: Option<&Fitness>) -> Option<()> {
        match (self.rng.u8(..100), fitness) {
            (0..20, Some(fitness)) => self.move_literal_towards(fitness),
            (0..20, None) => self.extend(),
            (20..45, _) => self.perturb_literal(),
            (45..60, _) => self.replace_argument(),
            (60..78, _) => self.insert_call(),
            (78..82, _) => self.repeat_call(),
            (82..87, _) => self.remove_statement(),
            (87..91, _) => self.replace_receiver(),
            (91..94, _) => self.compare_with_copy(),
            _ => self.extend(),
        }
    }

    fn remove_unused_statements(&mut self) {
        let is_kept = sequence::slice(&self.sequence, |position| {
            let statement = &self.sequence[position];
            let operation = &statement.operation;
            let matters = operation.may_change() || self.components.entry_points.is_under_test(operation);
            position + 1 == self.sequence.len() || (statement.receiver().is_some() && matters)
        });
        self.sequence = sequence::retain(&self.sequence, &is_kept);
    }

    /// Adds a call at the end, perhaps in the place of the last one.
    pub fn extend(&mut self) -> Option<()> {
        self.sequence.pop_if(|last| last.is_terminal());
        if self.chance(20) {
            self.sequence.pop_if(|last| last.receiver().is_some());
        }
        let added = if self.chance(75) { self.call_object_under_test() } else { self.call_entry_point() };
        added.map(drop)
    }

    fn replace_argument(&mut self) -> Option<()> {
        let position = self.choose_late_position()?;
        let statement = self.sequence[position].clone();
        let index = self.rng.choice(0..statement.call.arguments.len())?;
        let ty = &statement.types.signature.parameters[index];
        if ty.is_void() {
            return None;
        }
        let is_element = statement.operation.parameters.get(index).is_some_and(|declared| declared.class() == OBJECT);
        let old_length = self.sequence.len();
        let old_value = &statement.call.arguments[index];
        let new_value = self.insert_before(position, |builder| builder.other_value(old_value, ty, is_element))?;
        let moved_position = position + self.sequence.len() - old_length;
        self.sequence[moved_position].call.arguments[index] = new_value;
        Some(())
    }

    fn other_value(&mut self, old: &Value, ty: &Type, is_element: bool) -> Option<Value> {
        if let (Value::Array(erased, elements), Type::Array(element_type)) = (old, ty)
            && elements.len() < MAX_ARRAY_LENGTH
            && self.chance(70)
        {
            return Some(Value::Array(erased.clone(), self.edit_elements(elements, element_type)?));
        }
        if !ty.is_primitive() && self.chance(8) {
            return Some(Value::Null);
        }
        self.value(ty, is_element, 0)
    }

    /// Inserts, replaces or removes one.
    fn edit_elements(&mut self, elements: &[Value], element_type: &Type) -> Option<Vec<Value>> {
        let start = self.rng.usize(..=elements.len());
        let end = elements.len().min(start + self.rng.usize(..2));
        let mut edited = elements[..start].to_vec();
        if self.chance(75) {
            edited.push(self.value(element_type, true, 0)?);
        }
        edited.extend_from_slice(&elements[end..]);
        Some(edited)
    }

    /// Puts another object in the place of one, wherever it is used.
    fn replace_receiver(&mut self) -> Option<()> {
        let position = self.choose_late_position()?;
        let old = self.sequence[position].receiver()?;
        let ty = self.sequence[old].result_type().clone();
        let old_length = self.sequence.len();
        let new = self.insert_before(old, |builder| builder.object(&ty, 0))?;
        let moved_old = old + self.sequence.len() - old_length;
        sequence::redirect(&mut self.sequence, moved_old, new);
        Some(())
    }

    /// Calls an object before a statement uses it, or before the statement's receiver is made of it.
    fn insert_call(&mut self) -> Option<()> {
        let user = self.choose_late_position()?;
        let mut inputs: Vec<usize> = self.sequence[user].inputs().collect();
        if let Some(receiver) = self.sequence[user].receiver() {
            inputs.extend(self.sequence[receiver].inputs());
        }
        let object = self.rng.choice(inputs).filter(|input| self.sequence[*input].gives_object())?;
        let position = self.rng.usize(object + 1..=user);
        let inserted = if self.chance(80) {
            self.insert_before(position, |builder| builder.call_mutator(object))
        } else {
            self.insert_before(position, |builder| builder.call_any_method(object))
        };
        inserted.map(drop)
    }

    /// Makes a call that changes its object a few more times, with other arguments.
    fn repeat_call(&mut self) -> Option<()> {
        let position = self.choose_late_position()?;
        let statement = self.sequence[position].clone();
        let times = pick(&[1, 1, 2, 3, 5], self.rng);
        let receiver = statement.receiver()?;
        if !statement.operation.may_change() {
            return None;
        }
        self.insert_before(position, |builder| {
            for _ in 0..times {
                builder.add_random_call(&statement.call.member.owner, &statement.operation, Some(receiver), None, 1)?;
            }
            Some(())
        })
    }

    /// Any but the last.
    fn remove_statement(&mut self) -> Option<()> {
        let position = self.rng.choice(0..self.sequence.len().saturating_sub(1))?;
        let rest = sequence::remove(&self.sequence, position);
        if rest.is_empty() {
            return None;
        }
        self.sequence = rest;
        Some(())
    }

    /// Makes an object a second time, perhaps with a difference, and gives it to a method of the first.
    pub(super) fn compare_with_copy(&mut self) -> Option<()> {
        self.sequence.pop_if(|last| last.is_terminal());
        let classes_under_test = self.components.producers.classes_under_test;
        let original = self.choose_statement(|statement| match statement.result_kind {
            ResultKind::UnderTest => true,
            ResultKind::Unknown => classes_under_test.iter().any(|class| class == statement.result_type().class()),
            _ => false,
        })?;
        let mut copy = Construction::extract(&self.sequence, original);
        if self.rng.bool() {
            let mut builder = SequenceBuilder::new(self.components, self.rng, copy.statements);
            builder.perturb_literal();
            copy.statements = builder.sequence;
        }
        let class = self.sequence[original].result_type().class().to_owned();
        let usable = self.components.cluster.usable_operations(&class);
        self.all_or_nothing(|builder| {
            let copy = copy.append_to(&mut builder.sequence);
            let cluster = builder.components.cluster;
            let is_own_type = |parameter: &Type| cluster.is_subclass(&class, parameter.class());
            let method = choose_weighted(&usable, |method| weight_for_copy(method, is_own_type), builder.rng)?;
            builder.add_call(method, Some(original), vec![Value::Result(copy)]).map(drop)
        })
    }

    /// Later statements are likelier to matter.
    fn choose_late_position(&mut self) -> Option<usize> {
        let length = self.sequence.len();
        if length == 0 {
            return None;
        }
        Some(self.rng.usize(..length).max(self.rng.usize(..length)))
    }

    /// Lets `add` put statements before the one at a position.
    fn insert_before<T>(&mut self, position: usize, add: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let tail = self.sequence.split_off(position);
        let result = self.all_or_nothing(|builder| {
            let result = add(builder)?;
            let fits = builder.sequence.len() + tail.len() <= MAX_STATEMENTS;
            fits.then_some(result)
        });
        let added = self.sequence.len() - position;
        for mut statement in tail {
            statement.renumber(|old| if old < position { old } else { old + added });
            self.sequence.push(statement);
        }
        result
    }
}

/// How likely a method is to be given a copy of its receiver.
fn weight_for_copy(method: &Operation, is_own_type: impl Fn(&Type) -> bool) -> f32 {
    let [parameter] = &method.parameters[..] else { return 0.0 };
    if method.member.name == "equals" {
        return 3.0;
    }
    let takes_own_type = method.needs_receiver() && parameter.class() != OBJECT && is_own_type(parameter);
    let compares = method.member.name == "compareTo" && parameter.is_variable();
    if takes_own_type || compares { 1.0 } else { 0.0 }
}
