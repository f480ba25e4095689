//! A sequence under construction, and how one statement is added to it.

use std::sync::Arc;

use fastrand::Rng;
use firsthand_sequences::{Call, CallTypes, Member, Signature, Type, Value};
use firsthand_testwriter::syntax::OBJECT;

use super::components::Components;
use crate::cluster::{Constraints, Operation};
use crate::sequence::{ResultKind, Sequence, Statement};

/// Nobody would read a longer test.
pub(super) const MAX_STATEMENTS: usize = 30;
/// An operation with a lower rate of success has hung, and is left alone.
const HOPELESS: f32 = 1e-4;

/// A method that adds a statement gives its position, or `None` if it could not. A `depth` says how many objects are
/// waiting for the value that is being made.
pub struct SequenceBuilder<'b> {
    pub(super) components: &'b Components<'b>,
    pub(super) rng: &'b mut Rng,
    pub sequence: Sequence,
}

impl<'b> SequenceBuilder<'b> {
    pub fn new(components: &'b Components<'b>, rng: &'b mut Rng, sequence: Sequence) -> Self {
        Self { components, rng, sequence }
    }

    pub(super) fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    /// Takes back what `add` has added if it fails, or makes the sequence too long.
    pub(super) fn all_or_nothing<T>(&mut self, add: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let length = self.sequence.len();
        let added = add(self);
        if added.is_none() || self.sequence.len() > MAX_STATEMENTS {
            self.sequence.truncate(length);
            return None;
        }
        added
    }

    /// Calls an operation of `class`, and makes up its arguments, and its receiver if none is given.
    pub(super) fn add_random_call(
        &mut self,
        class: &str,
        operation: &Arc<Operation>,
        mut receiver: Option<usize>,
        wanted_result: Option<&Type>,
        depth: usize,
    ) -> Option<usize> {
        if self.components.success_rates.of(operation) < HOPELESS {
            return None;
        }
        self.all_or_nothing(|builder| {
            if receiver.is_none() && operation.needs_receiver() {
                let receiver_type = builder.receiver_type(class, operation, wanted_result)?;
                receiver = Some(builder.object(&receiver_type, depth + 1)?);
            }
            let signature = builder.random_signature(operation, receiver, wanted_result)?;
            let mut arguments = Vec::new();
            for (position, parameter) in signature.parameters.iter().enumerate() {
                let declared = operation.parameters.get(position);
                let is_element = declared.is_some_and(|ty| ty.without_wildcard().class() == OBJECT);
                arguments.push(builder.value(parameter, is_element, depth)?);
            }
            Some(builder.push(operation, receiver, arguments, signature))
        })
    }

    /// An object's field that is not read for its value is set.
    fn random_signature(
        &mut self,
        operation: &Operation,
        receiver: Option<usize>,
        wanted_result: Option<&Type>,
    ) -> Option<Signature> {
        let prefers_numbers = self.chance(25);
        let receiver = receiver.map(|position| self.sequence[position].result_type());
        let constraints = Constraints { receiver, result: wanted_result, arguments: &[], prefers_numbers };
        let signature = self.components.cluster.instantiate(operation, constraints)?;
        if operation.member.is_field() && operation.is_command() && receiver.is_some() && wanted_result.is_none() {
            return Some(Signature { parameters: vec![signature.result], result: Type::raw("void") });
        }
        Some(signature)
    }

    /// The type of an object of this class on which the operation gives what is wanted.
    pub(super) fn receiver_type(
        &mut self,
        class: &str,
        operation: &Operation,
        wanted_result: Option<&Type>,
    ) -> Option<Type> {
        let mut wanted_receiver = None;
        if let Some(result) = wanted_result {
            // An iterator of texts comes from a list of texts.
            let count = self.components.cluster.get(class).map_or(0, |class| class.variables.len());
            if count > 0 && result.arguments().len() == count && operation.result.arguments().len() == count {
                wanted_receiver = Some(Type::Class(class.to_owned(), result.arguments().to_vec()));
            }
        }
        self.parameterize(class, wanted_receiver.as_ref())
    }

    /// The class with type arguments.
    pub(super) fn parameterize(&mut self, class: &str, wanted: Option<&Type>) -> Option<Type> {
        let constructor = Operation::synthetic(class, "<init>");
        let constraints = Constraints { result: wanted, prefers_numbers: self.chance(25), ..Constraints::default() };
        Some(self.components.cluster.instantiate(&constructor, constraints)?.result)
    }

    /// Calls the first static member of this name that takes these arguments.
    pub fn add_static_call(&mut self, class: &str, name: &str, arguments: &[Value]) -> Option<usize> {
        let usable = self.components.cluster.usable_operations(class);
        let mut overloads = usable
            .iter()
            .filter(|operation| operation.member.name == name && operation.parameters.len() == arguments.len());
        overloads.find_map(|operation| self.add_call(operation, None, arguments.to_vec()))
    }

    /// Adds a call whose operands are all given, if they fit.
    pub fn add_call(
        &mut self,
        operation: &Arc<Operation>,
        receiver: Option<usize>,
        arguments: Vec<Value>,
    ) -> Option<usize> {
        let argument_types: Vec<_> = arguments.iter().map(|argument| self.type_of(argument)).collect();
        let constraints = Constraints {
            receiver: receiver.map(|position| self.sequence[position].result_type()),
            arguments: &argument_types,
            ..Constraints::default()
        };
        let signature = self.components.cluster.instantiate(operation, constraints)?;
        if !self.accepts(&signature, &argument_types) {
            return None;
        }
        Some(self.push(operation, receiver, arguments, signature))
    }

    pub(super) fn push(
        &mut self,
        operation: &Arc<Operation>,
        receiver: Option<usize>,
        arguments: Vec<Value>,
        signature: Signature,
    ) -> usize {
        let member = self.as_called_on(receiver, &operation.member);
        let owner = self.components.cluster.get(&member.owner);
        let types = CallTypes {
            is_inferred: !operation.variables.is_empty(),
            is_deprecated: operation.is_deprecated || owner.is_some_and(|owner| owner.is_deprecated),
            ..CallTypes::plain(signature)
        };
        self.sequence.push(Statement {
            call: Call { member, receiver: receiver.map(Value::Result), arguments },
            operation: operation.clone(),
            types: Arc::new(types),
            result_kind: ResultKind::Unknown,
        });
        self.sequence.len() - 1
    }

    /// A method under the class of its receiver, unless that has overridden it with another descriptor.
    fn as_called_on(&self, receiver: Option<usize>, declared: &Member) -> Member {
        let Some(receiver) = receiver else { return declared.clone() };
        if declared.is_field() || declared.owner == OBJECT {
            return declared.clone();
        }
        match self.components.cluster.get(self.sequence[receiver].result_type().class()) {
            Some(class) if class.offers(declared) => Member::new(&class.name, &declared.name, &declared.descriptor),
            _ => declared.clone(),
        }
    }

    /// `None` for null.
    pub fn type_of(&self, value: &Value) -> Option<Type> {
        match value {
            Value::Literal(class, _) => Some(Type::raw(class)),
            Value::Class(class) => Some(Type::Class("java.lang.Class".to_owned(), vec![Type::raw(class)])),
            Value::Array(element, _) => Some(Type::raw(&format!("{element}[]"))),
            Value::Result(position) => Some(self.sequence[*position].result_type().clone()),
            _ => None,
        }
    }

    fn accepts(&self, signature: &Signature, arguments: &[Option<Type>]) -> bool {
        signature.parameters.iter().zip(arguments).all(|(parameter, argument)| match argument {
            Some(ty) => self.components.cluster.is_assignable(&ty.boxed(), &parameter.boxed()),
            None => !parameter.is_primitive(),
        })
    }

    /// The position of any one of the statements that pass the test.
    pub(super) fn choose_statement(&mut self, is_candidate: impl Fn(&Statement) -> bool) -> Option<usize> {
        let candidates = self.positions_where(is_candidate);
        self.rng.choice(candidates)
    }

    pub(super) fn positions_where(&self, test: impl Fn(&Statement) -> bool) -> Vec<usize> {
        (0..self.sequence.len()).filter(|position| test(&self.sequence[*position])).collect()
    }

    /// The literals among the arguments so far, in their order.
    pub(super) fn literals_used(&self) -> Vec<Value> {
        let values = self.sequence.iter().flat_map(|statement| &statement.call.arguments).flat_map(Value::all);
        values.filter(|value| matches!(value, Value::Literal(..))).cloned().collect()
    }
}
