//! New random sequences, and the calls into the class under test that they consist of.

use std::sync::Arc;

use super::builder::SequenceBuilder;
use super::weighted::choose_weighted;
use crate::cluster::Operation;
use crate::sequence::{ResultKind, Statement};

impl SequenceBuilder<'_> {
    /// Fills an empty sequence.
    pub fn randomize(&mut self) {
        for _ in 0..4 {
            if self.call_entry_point().is_some() {
                break;
            }
        }
        while self.chance(45) && self.call_object_under_test().is_some() {}
        if self.chance(8) {
            self.compare_with_copy();
        }
    }

    /// Calls into the class under test, on an object that may have been changed a few times.
    pub(super) fn call_entry_point(&mut self) -> Option<usize> {
        let entry_point = self.components.entry_points.choose(self.rng)?;
        let class = &entry_point.class;
        let operation = &entry_point.operation;
        if !operation.needs_receiver() {
            return self.add_random_call(class, operation, None, None, 0);
        }
        self.all_or_nothing(|builder| {
            let receiver_type = builder.parameterize(class, None)?;
            let receiver = builder.object(&receiver_type, 0)?;
            while builder.chance(30) {
                builder.call_mutator(receiver);
            }
            builder.add_random_call(class, operation, Some(receiver), None, 0)
        })
    }

    /// Calls an object that the class under test has given, such as an iterator.
    pub(super) fn call_object_under_test(&mut self) -> Option<usize> {
        let objects = self.positions_where(|statement| self.may_give_object_under_test(statement));
        let object = if self.rng.bool() { objects.last().copied() } else { self.rng.choice(objects) };
        self.call_any_method(object?)
    }

    fn may_give_object_under_test(&self, statement: &Statement) -> bool {
        if !statement.gives_object() {
            return false;
        }
        if statement.result_kind != ResultKind::Unknown {
            return statement.result_kind == ResultKind::UnderTest;
        }
        let ty = statement.result_type();
        let is_under_test = self.components.entry_points.is_under_test(&statement.operation);
        (is_under_test || statement.receiver().is_some()) && !ty.class().starts_with("java.lang.") && !ty.is_array()
    }

    pub(super) fn call_any_method(&mut self, object: usize) -> Option<usize> {
        let entry_points = &self.components.entry_points;
        self.call_by_weight(object, |operation| entry_points.weight(operation))
    }

    /// Calls a method that is likely to change the object.
    pub(super) fn call_mutator(&mut self, object: usize) -> Option<usize> {
        let success_rates = &self.components.success_rates;
        self.call_by_weight(object, |operation| {
            if operation.is_command() {
                success_rates.of(operation) * if operation.is_public() { 1.0 } else { 0.1 }
            } else if operation.is_query() {
                0.0
            } else {
                0.03
            }
        })
    }

    fn call_by_weight(&mut self, object: usize, weight: impl Fn(&Arc<Operation>) -> f32) -> Option<usize> {
        let class = self.sequence[object].result_type().class().to_owned();
        let usable = self.components.cluster.usable_operations(&class);
        let weight = |operation: &Arc<Operation>| if operation.needs_receiver() { weight(operation) } else { 0.0 };
        let operation = choose_weighted(&usable, weight, self.rng)?;
        self.add_random_call(&class, operation, Some(object), None, 0)
    }
}
