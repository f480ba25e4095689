//! Turns the seeds from the project's tests into statements, which gives them their types.

use firsthand_sequences::{Call, Value};

use super::builder::SequenceBuilder;

impl SequenceBuilder<'_> {
    /// Adds the statements that a seed takes, and gives its value. `None` if a test in this package cannot have one.
    pub fn add_seed(&mut self, seed: &Value) -> Option<Value> {
        let cluster = self.components.cluster;
        match seed {
            Value::Built(calls) => {
                let (creation, later_calls) = calls.split_first()?;
                let object = self.add_seed_call(creation, None)?;
                for call in later_calls {
                    // The object is of use even without this call.
                    self.all_or_nothing(|builder| builder.add_seed_call(call, Some(object)));
                }
                Some(Value::Result(object))
            }
            Value::Constant(class, name) => self.add_static_call(class, name, &[]).map(Value::Result),
            Value::Array(element_type, elements) if cluster.can_name(element_type) => {
                Some(Value::Array(element_type.clone(), self.add_seeds(elements)?))
            }
            Value::Class(class) if cluster.can_name(class) => Some(seed.clone()),
            Value::Null | Value::Literal(..) => Some(seed.clone()),
            _ => None,
        }
    }

    fn add_seeds(&mut self, seeds: &[Value]) -> Option<Vec<Value>> {
        seeds.iter().map(|seed| self.add_seed(seed)).collect()
    }

    /// `object` is the position of what the first call of the seed gave.
    fn add_seed_call(&mut self, call: &Call, object: Option<usize>) -> Option<usize> {
        let member = &call.member;
        let usable = self.components.cluster.usable_operations(&member.owner);
        let operation = usable.iter().find(|usable| usable.member.has_signature(&member.name, &member.descriptor))?;
        let receiver = match &call.receiver {
            Some(Value::Result(0)) => Some(object?),
            Some(receiver) => Some(self.add_seed(receiver)?.results().pop()?),
            None => None,
        };
        let arguments = self.add_seeds(&call.arguments)?;
        self.add_call(operation, receiver, arguments)
    }
}
