//! Calls, and the values that they are given. A sequence is a slice of calls.

use std::fmt::{self, Display, Formatter};

use firsthand_classfile::MethodDescriptor;
use firsthand_testwriter::syntax::{STRING, make, simple_name, type_of};
use serde::{Deserialize, Serialize};

use crate::StateId;

/// A constructor, a method, a [stub](Member::STUB) or a [value](Member::VALUE). With a field's descriptor it is a field,
/// which a call reads, or with an argument sets.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Member {
    /// The binary name of a class that declares or inherits it.
    pub owner: String,
    pub name: String,
    pub descriptor: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Call {
    pub member: Member,
    /// `None` for a constructor or a static method.
    pub receiver: Option<Value>,
    pub arguments: Vec<Value>,
}

/// Types go by their binary names: `a.B$C`, `int[]`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Value {
    Null,
    /// `java.lang.String` or the box of a primitive type, and the text of the value.
    Literal(String, String),
    /// A class and its static field or enum constant.
    Constant(String, String),
    Class(String),
    /// With the type of the elements.
    Array(String, Vec<Value>),
    /// What the call at this position of the same sequence gave.
    Result(usize),
    /// What the first call of a sequence of its own gave, once all of that has run.
    Built(Vec<Call>),
    /// An instance of the watched class, known only by its state. Replace it with a sequence that leads there.
    Instance(StateId),
    /// An object of this class, which cannot be made again.
    Opaque(String),
    /// As the answer of a stub's method: its own argument at this position.
    Argument(usize),
}

/// More elements or steps are shown as `…`.
const MAX_SHOWN: usize = 4;

impl Member {
    /// Makes an object of a new subclass. After the arguments of the constructor with this descriptor, it takes an
    /// answer for each abstract method.
    pub const STUB: &str = "<stub>";
    /// Gives its one argument, so that an array can have a name.
    pub const VALUE: &str = "<value>";

    pub fn is_field(&self) -> bool {
        !self.descriptor.starts_with('(')
    }

    pub fn is_constructor(&self) -> bool {
        self.name == "<init>"
    }

    pub fn parameters(&self) -> Vec<String> {
        MethodDescriptor::parse(&self.descriptor).iter().flat_map(|it| &it.parameters).map(|it| type_of(it)).collect()
    }

    /// The type of what a call gives: `void` for nothing, and for a constructor its class.
    pub fn result(&self) -> String {
        match MethodDescriptor::parse(&self.descriptor) {
            _ if self.is_field() => type_of(&self.descriptor),
            Ok(descriptor) if !self.name.starts_with('<') => type_of(descriptor.returns),
            _ => self.owner.clone(),
        }
    }
}

impl Call {
    /// A call on what the first call of its sequence gave.
    pub fn on_first(member: Member, arguments: Vec<Value>) -> Self {
        Self { member, receiver: Some(Value::Result(0)), arguments }
    }

    pub fn operands(&self) -> impl Iterator<Item = &Value> {
        self.receiver.iter().chain(&self.arguments)
    }

    /// Whether the executor can make all its operands.
    pub fn is_replayable(&self) -> bool {
        self.operands().flat_map(Value::all).all(|value| !matches!(value, Value::Instance(_) | Value::Opaque(_)))
    }

    /// Visits each value after those inside it.
    pub fn edit(&mut self, change: &mut impl FnMut(&mut Value)) {
        self.receiver.iter_mut().chain(&mut self.arguments).for_each(|value| value.edit(change));
    }
}

impl Value {
    /// Itself and all inside it.
    pub fn all(&self) -> impl Iterator<Item = &Value> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            waiting.pop().inspect(|value| match value {
                Self::Array(_, elements) => waiting.extend(elements),
                Self::Built(calls) => waiting.extend(calls.iter().flat_map(Call::operands)),
                _ => {}
            })
        })
    }

    /// The steps of its own sequence that it uses. A sequence inside it has results of its own.
    pub fn results(&self) -> Vec<usize> {
        match self {
            Self::Array(_, elements) => elements.iter().flat_map(Self::results).collect(),
            Self::Result(step) => vec![*step],
            _ => Vec::new(),
        }
    }

    pub fn edit(&mut self, change: &mut impl FnMut(&mut Value)) {
        match self {
            Self::Array(_, elements) => elements.iter_mut().for_each(|element| element.edit(change)),
            Self::Built(calls) => calls.iter_mut().for_each(|call| call.edit(change)),
            _ => {}
        }
        change(self);
    }
}

/// A text or a character in quotes, and any other value as it is.
pub(crate) fn shown_literal(class: &str, text: &str) -> String {
    match class {
        STRING => make::quoted(text, '"'),
        "java.lang.Character" => make::quoted(text, '\''),
        _ => text.to_owned(),
    }
}

fn listed<T: Display>(items: &[T], separator: &str) -> String {
    let shown = items.iter().take(MAX_SHOWN).map(T::to_string).chain((items.len() > MAX_SHOWN).then(|| "…".into()));
    Vec::from_iter(shown).join(separator)
}

/// For a reader, and shorter than Java would have it.
impl Display for Call {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (class, name) = (simple_name(&self.member.owner), &self.member.name);
        let arguments = Vec::from_iter(self.arguments.iter().map(Value::to_string)).join(", ");
        match &self.receiver {
            None if self.member.is_field() => write!(out, "{class}.{name}"),
            None if name.starts_with('<') => write!(out, "new {class}({arguments})"),
            None if (class, &**name) == ("Arrays", "asList") => write!(out, "{arguments}"),
            None => write!(out, "{class}.{name}({arguments})"),
            Some(Value::Result(0)) => write!(out, "{name}({arguments})"),
            Some(receiver) => write!(out, "{receiver}.{name}({arguments})"),
        }
    }
}

impl Display for Value {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => write!(out, "null"),
            Self::Literal(class, text) => write!(out, "{}", shown_literal(class, text)),
            Self::Constant(class, name) => write!(out, "{}.{name}", simple_name(class)),
            Self::Class(class) => write!(out, "{}.class", simple_name(class)),
            Self::Array(_, elements) => write!(out, "[{}]", listed(elements, ", ")),
            Self::Result(0) => write!(out, "this"),
            Self::Result(step) => write!(out, "<result {step}>"),
            Self::Built(calls) => write!(out, "{}", listed(calls, ".")),
            Self::Instance(_) => write!(out, "<another>"),
            Self::Argument(at) => write!(out, "<argument {at}>"),
            Self::Opaque(class) => write!(out, "<{}>", class.rsplit('.').next().unwrap_or(class)),
        }
    }
}
