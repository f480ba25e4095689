//! Gives the seeds from the project's tests their types.

use firsthand_sequences::{Call, Value};

use super::Builder;
use crate::catalog::Given;

impl Builder<'_> {
    /// Adds the steps that a seed takes. `None` if a test in this package cannot take one.
    pub fn adopt(&mut self, seed: &Value) -> Option<Value> {
        match seed {
            Value::Built(calls) => {
                let first = self.adopt_call(calls.first()?, None)?;
                // The object is of use even without a later call on it.
                for call in &calls[1..] {
                    self.attempt(|builder| builder.adopt_call(call, Some(first)));
                }
                Some(Value::Result(first))
            }
            Value::Constant(class, name) => self.call(class, name, None, &[]).map(Value::Result),
            Value::Array(element, values) if self.kit.catalog.can_name(element) => {
                Some(Value::Array(element.clone(), values.iter().map(|it| self.adopt(it)).collect::<Option<_>>()?))
            }
            Value::Class(class) => self.kit.catalog.can_name(class).then(|| seed.clone()),
            Value::Null | Value::Literal(..) => Some(seed.clone()),
            _ => None,
        }
    }

    fn adopt_call(&mut self, Call { member, receiver, arguments }: &Call, first: Option<usize>) -> Option<usize> {
        let catalog = self.kit.catalog;
        let usable = catalog.usable(&member.owner);
        let operation =
            usable.iter().find(|it| (&it.member.name, &it.member.descriptor) == (&member.name, &member.descriptor))?;
        let receiver = match receiver {
            Some(Value::Result(0)) => Some(first?),
            Some(receiver) => Some(self.adopt(receiver)?.results().pop()?),
            None => None,
        };
        let arguments: Vec<_> = arguments.iter().map(|it| self.adopt(it)).collect::<Option<_>>()?;
        let (ty, types) = (
            receiver.map(|at| self.steps[at].ty().clone()),
            Vec::from_iter(arguments.iter().map(|it| self.type_of(it))),
        );
        let given = Given { receiver: ty.as_ref(), arguments: &types, ..Given::default() };
        let signature = catalog.instantiate(operation, given).filter(|it| self.admits(it, &types))?;
        Some(self.push(operation, receiver, arguments, signature))
    }
}
