//! Makes sequences, and changes them. It never runs one.

mod adopt;
mod entries;
mod jdk;
mod literals;
mod makers;
mod objects;
mod pool;
mod stubs;
mod vary;

use std::sync::Arc;

use fastrand::Rng;
use firsthand_sequences::{Call, CallTypes, Member, Signature, Type, Value};
use firsthand_testwriter::syntax::OBJECT;

pub use self::entries::Entries;
pub use self::jdk::is_jdks;
pub use self::literals::{Literals, number, text};
pub use self::makers::{Index, Makers};
pub use self::pool::Pool;
pub use self::stubs::Stubs;
use crate::catalog::{Catalog, Given, Operation};
use crate::sequence::{Gave, Step};

/// Nobody would read a longer test.
const MAX_STEPS: usize = 30;
/// An operation with less success than this has hung, and is left alone.
const HOPELESS: f32 = 1e-4;

/// All that sequences are made from.
pub struct Kit<'k> {
    pub catalog: &'k Catalog<'k>,
    pub makers: Makers<'k>,
    pub stubs: Stubs,
    pub entries: Entries,
    pub literals: Literals,
    pub pool: Pool,
}

pub struct Builder<'b> {
    kit: &'b Kit<'b>,
    rng: &'b mut Rng,
    pub steps: Vec<Step>,
}

impl<'b> Builder<'b> {
    pub fn new(kit: &'b Kit<'b>, rng: &'b mut Rng, steps: Vec<Step>) -> Self {
        Self { kit, rng, steps }
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    /// Undoes what it has added if it fails.
    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let length = self.steps.len();
        let done = work(self).filter(|_| self.steps.len() <= MAX_STEPS);
        if done.is_none() {
            self.steps.truncate(length);
        }
        done
    }

    /// Calls an operation through the class `through`, making up all that is not given.
    fn invoke(
        &mut self,
        through: &str,
        operation: &Arc<Operation>,
        receiver: Option<usize>,
        wanted: Option<&Type>,
        depth: usize,
    ) -> Option<usize> {
        if self.kit.pool.success(operation) < HOPELESS {
            return None;
        }
        self.attempt(|builder| {
            let receiver = match receiver {
                None if operation.needs_receiver() => {
                    let ty = builder.holder(through, operation, wanted)?;
                    Some(builder.object(&ty, depth + 1)?)
                }
                given => given,
            };
            let (ty, prefers_numbers) = (receiver.map(|at| builder.steps[at].ty().clone()), builder.chance(25));
            let given = Given { receiver: ty.as_ref(), wanted, arguments: &[], prefers_numbers };
            let mut signature = builder.kit.catalog.instantiate(operation, given)?;
            if operation.member.is_field() && operation.is_command() && receiver.is_some() && wanted.is_none() {
                signature = Signature { parameters: vec![signature.result], result: Type::raw("void") };
            }
            let declared = operation.parameters.iter().map(Some).chain([None]);
            let argument = |(ty, declared): (&Type, Option<&Type>)| {
                builder.value(ty, declared.is_some_and(|it| it.bare().class() == OBJECT), depth)
            };
            let arguments = signature.parameters.iter().zip(declared).map(argument).collect::<Option<_>>()?;
            Some(builder.push(operation, receiver, arguments, signature))
        })
    }

    /// The type of an object of this class on which the operation gives what is wanted.
    fn holder(&mut self, class: &str, operation: &Operation, wanted: Option<&Type>) -> Option<Type> {
        let catalog = self.kit.catalog;
        let made = Operation::pseudo(class, "<init>");
        // An iterator of texts comes from a list of texts.
        let alike = wanted.filter(|it| {
            let count = catalog.get(class).map_or(0, |it| it.variables.len());
            count > 0 && it.arguments().len() == count && operation.result.arguments().len() == count
        });
        let alike = alike.map(|it| Type::Class(class.to_owned(), it.arguments().to_vec()));
        let given = Given { wanted: alike.as_ref(), prefers_numbers: self.chance(25), ..Given::default() };
        Some(catalog.instantiate(&made, given)?.result)
    }

    pub fn push(
        &mut self,
        operation: &Arc<Operation>,
        receiver: Option<usize>,
        arguments: Vec<Value>,
        signature: Signature,
    ) -> usize {
        let (catalog, declared) = (self.kit.catalog, &operation.member);
        let is_inherited = !declared.is_field() && declared.owner != OBJECT;
        let owner = receiver.filter(|_| is_inherited).map_or(&*declared.owner, |at| self.steps[at].ty().class());
        // A subclass may have overridden it with another descriptor.
        let is_offered = catalog.get(owner).is_some_and(|it| it.find(&declared.name, &declared.descriptor).is_some());
        let member = Member { owner: if is_offered { owner } else { &declared.owner }.to_owned(), ..declared.clone() };
        let typing = CallTypes {
            is_inferred: !operation.variables.is_empty(),
            is_deprecated: operation.is_deprecated || catalog.get(&member.owner).is_some_and(|it| it.is_deprecated),
            ..CallTypes::plain(signature)
        };
        let call = Call { member, receiver: receiver.map(Value::Result), arguments };
        self.steps.push(Step { call, operation: operation.clone(), typing: Arc::new(typing), gave: Gave::Unknown });
        self.steps.len() - 1
    }

    /// Makes a call that is given in full, such as an observer or that of a contract.
    pub fn call(&mut self, class: &str, name: &str, receiver: Option<usize>, arguments: &[Value]) -> Option<usize> {
        let (catalog, ty) = (self.kit.catalog, receiver.map(|at| self.steps[at].ty().clone()));
        let types = Vec::from_iter(arguments.iter().map(|it| self.type_of(it)));
        let usable = catalog.usable(class);
        let named = usable.iter().filter(|it| it.member.name == name && it.parameters.len() == arguments.len());
        let mut typed = named.filter_map(|operation| {
            let given = Given { receiver: ty.as_ref(), arguments: &types, ..Given::default() };
            let signature = catalog.instantiate(operation, given).filter(|it| self.admits(it, &types))?;
            Some((operation, signature))
        });
        let (operation, signature) = typed.next()?;
        Some(self.push(operation, receiver, arguments.to_vec(), signature))
    }

    /// `None` for null.
    fn type_of(&self, value: &Value) -> Option<Type> {
        match value {
            Value::Literal(class, _) => Some(Type::raw(class)),
            Value::Class(class) => Some(Type::Class("java.lang.Class".to_owned(), vec![Type::raw(class)])),
            Value::Array(element, _) => Some(Type::raw(&format!("{element}[]"))),
            Value::Result(at) => Some(self.steps[*at].ty().clone()),
            _ => None,
        }
    }

    fn admits(&self, signature: &Signature, types: &[Option<Type>]) -> bool {
        let boxed = |ty: &Type| Type::box_of(ty.class()).map_or_else(|| ty.clone(), Type::raw);
        signature.parameters.iter().zip(types).all(|(parameter, ty)| match ty {
            Some(ty) => self.kit.catalog.fits(&boxed(ty), &boxed(parameter)),
            None => !parameter.is_primitive(),
        })
    }
}

/// One of the items, by their weights.
fn weighted<'i, T>(items: &'i [T], weight: impl Fn(&T) -> f32, rng: &mut Rng) -> Option<&'i T> {
    let mut left = rng.f32() * items.iter().map(&weight).sum::<f32>();
    items.iter().find(|item| {
        left -= weight(item);
        left < 0.0
    })
}
