//! Lambdas and anonymous classes, whose methods give a fixed answer or one of their arguments.

use std::sync::Arc;

use firsthand_classfile::access;
use firsthand_sequences::{Signature, StubbedMethod, Type, Value};

use super::builder::SequenceBuilder;
use crate::cluster::{Constraints, Operation};

impl SequenceBuilder<'_> {
    pub(super) fn add_stub(&mut self, wanted: &Type, depth: usize) -> Option<usize> {
        let cluster = self.components.cluster;
        let class = cluster.get(wanted.class()).filter(|class| cluster.can_name(&class.name))?;
        let constructor = self.rng.choice(self.components.stub_classes.constructors(&class, cluster))?;
        let constraints = Constraints { result: Some(wanted), ..Constraints::default() };
        let mut signature = cluster.instantiate(&constructor, constraints)?;
        let mut arguments = Vec::new();
        for parameter in &signature.parameters {
            arguments.push(self.value(parameter, false, depth)?);
        }

        // The answers follow the constructor's arguments.
        let methods = class.abstract_methods();
        let mut stubbed = Vec::new();
        for method in &methods {
            let overriding = self.overriding_signature(method, &signature.result)?;
            arguments.push(self.answer(&overriding, depth));
            signature.parameters.push(overriding.result.clone());
            stubbed.push(StubbedMethod { name: method.member.name.clone(), signature: overriding });
        }

        let object = self.push(&constructor, None, arguments, signature);
        let types = Arc::make_mut(&mut self.sequence[object].types);
        types.is_functional =
            class.is(access::INTERFACE) && matches!(&methods[..], [only] if only.variables.is_empty());
        types.stubbed = stubbed;
        Some(object)
    }

    fn overriding_signature(&self, method: &Operation, stub_type: &Type) -> Option<Signature> {
        let cluster = self.components.cluster;
        if method.variables.is_empty() {
            cluster.instantiate(method, Constraints { receiver: Some(stub_type), ..Constraints::default() })
        } else {
            // A method with variables of its own can be overridden by its erasure.
            Some(cluster.erased_signature(method))
        }
    }

    fn answer(&mut self, method: &Signature, depth: usize) -> Value {
        let cluster = self.components.cluster;
        let can_be_returned = |position: &usize| cluster.is_assignable(&method.parameters[*position], &method.result);
        let returnable: Vec<usize> = (0..method.parameters.len()).filter(can_be_returned).collect();
        let argument = self.rng.choice(returnable);
        if method.result.is_void() {
            return Value::Null;
        }
        if let Some(position) = argument
            && self.rng.bool()
        {
            return Value::Argument(position);
        }
        self.all_or_nothing(|builder| builder.value(&method.result, true, depth + 2)).unwrap_or(Value::Null)
    }
}
