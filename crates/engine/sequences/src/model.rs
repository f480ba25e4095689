//! Calls, and the values that they are given. A sequence is a slice of calls.

use std::fmt::{self, Display, Formatter};

use firsthand_classfile::{ClassName, MethodDescriptor, MethodRef};
use firsthand_testwriter::syntax::{STRING, make, simple_name, type_of};
use serde::{Deserialize, Serialize};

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
    /// An instance of the recorded class, known only by its state. Replace it with a sequence that leads there.
    Instance(StateId),
    /// An object of this class, which cannot be made again.
    Opaque(String),
    /// As the answer of a stub's method: its own argument at this position.
    Argument(usize),
}

/// A hash of all that an object reaches. It is the same in every JVM.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct StateId(pub(crate) i64);

/// More elements or calls are shown as `…`.
const MAX_SHOWN: usize = 4;

impl Member {
    /// Makes an object of a new subclass. After the arguments of the constructor with this descriptor, it takes an
    /// answer for each abstract method.
    pub const STUB: &str = "<stub>";
    /// Gives its one argument, so that an array can have a name.
    pub const VALUE: &str = "<value>";

    pub fn to_method_ref(&self) -> MethodRef {
        let class = ClassName::from(self.owner.as_str()).to_internal();
        MethodRef { class, name: self.name.clone(), descriptor: self.descriptor.clone() }
    }

    pub fn new(owner: &str, name: &str, descriptor: &str) -> Self {
        Self { owner: owner.to_owned(), name: name.to_owned(), descriptor: descriptor.to_owned() }
    }

    pub fn has_signature(&self, name: &str, descriptor: &str) -> bool {
        self.name == name && self.descriptor == descriptor
    }

    pub fn is_field(&self) -> bool {
        !self.descriptor.starts_with('(')
    }

    pub fn is_constructor(&self) -> bool {
        self.name == "<init>"
    }

    pub fn is_stub(&self) -> bool {
        self.name == Self::STUB
    }

    /// Whether it is a constructor, a stub or a value.
    pub fn is_creation(&self) -> bool {
        self.name.starts_with('<')
    }

    /// None for a field.
    pub fn parameters(&self) -> Vec<String> {
        let Ok(descriptor) = MethodDescriptor::parse(&self.descriptor) else { return Vec::new() };
        descriptor.parameters.into_iter().map(type_of).collect()
    }

    /// The type of what a call gives: `void` for nothing, and for a constructor its class.
    pub fn result(&self) -> String {
        match MethodDescriptor::parse(&self.descriptor) {
            _ if self.is_field() => type_of(&self.descriptor),
            Ok(descriptor) if !self.is_creation() => type_of(descriptor.returns),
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

    /// The positions of the calls whose results it uses.
    pub fn inputs(&self) -> impl Iterator<Item = usize> {
        self.operands().flat_map(Value::results)
    }

    pub fn reads_static_field(&self) -> bool {
        self.member.is_field() && self.receiver.is_none()
    }

    /// Whether the executor can make all its operands.
    pub fn is_replayable(&self) -> bool {
        self.operands().flat_map(Value::all).all(|value| !matches!(value, Value::Instance(_) | Value::Opaque(_)))
    }

    /// Visits each value after those inside it.
    pub fn edit(&mut self, change: &mut impl FnMut(&mut Value)) {
        for operand in self.receiver.iter_mut().chain(&mut self.arguments) {
            operand.edit(change);
        }
    }
}

impl Value {
    /// `class` is `java.lang.String` or a box.
    pub fn literal(class: &str, value: impl Display) -> Self {
        Self::Literal(class.to_owned(), value.to_string())
    }

    /// Itself and all inside it.
    pub fn all(&self) -> impl Iterator<Item = &Value> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let value = waiting.pop()?;
            match value {
                Self::Array(_, elements) => waiting.extend(elements),
                Self::Built(calls) => waiting.extend(calls.iter().flat_map(Call::operands)),
                _ => {}
            }
            Some(value)
        })
    }

    /// The positions in its own sequence that it refers to. A sequence inside it has results of its own.
    pub fn results(&self) -> Vec<usize> {
        match self {
            Self::Array(_, elements) => elements.iter().flat_map(Self::results).collect(),
            Self::Result(position) => vec![*position],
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
    let mut shown: Vec<String> = items.iter().take(MAX_SHOWN).map(T::to_string).collect();
    if items.len() > MAX_SHOWN {
        shown.push("…".to_owned());
    }
    shown.join(separator)
}

/// For a reader, and shorter than Java would have it.
impl Display for Call {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let class = simple_name(&self.member.owner);
        let name = &self.member.name;
        let arguments = Vec::from_iter(self.arguments.iter().map(Value::to_string)).join(", ");
        match &self.receiver {
            None if self.member.is_field() => write!(out, "{class}.{name}"),
            None if self.member.is_creation() => write!(out, "new {class}({arguments})"),
            None if class == "Arrays" && name == "asList" => write!(out, "{arguments}"),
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
            Self::Result(position) => write!(out, "<result {position}>"),
            Self::Built(calls) => write!(out, "{}", listed(calls, ".")),
            Self::Instance(_) => write!(out, "<another>"),
            Self::Argument(position) => write!(out, "<argument {position}>"),
            Self::Opaque(class) => write!(out, "<{}>", class.rsplit('.').next().unwrap_or(class)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn call(arguments: Vec<Value>) -> Call {
        Call::on_first(Member::new("shop.Cart", "add", "([Ljava/lang/Object;)V"), arguments)
    }

    #[test]
    fn a_sequence_inside_a_value_refers_to_its_own_results() {
        let nested = Value::Built(vec![call(vec![Value::Result(7)])]);
        let array = Value::Array("java.lang.Object".to_owned(), vec![Value::Result(2), nested]);
        assert_eq!(call(vec![array]).inputs().collect::<Vec<_>>(), [0, 2]);
    }

    #[test]
    fn one_opaque_value_however_deep_keeps_a_call_from_being_replayed() {
        let inside = |value| call(vec![Value::Built(vec![call(vec![value])])]);
        assert!(inside(Value::Null).is_replayable());
        assert!(!inside(Value::Opaque("java.net.Socket".to_owned())).is_replayable());
    }

    #[test]
    fn a_member_knows_its_types_by_their_binary_names() {
        let method = Member::new("shop.Cart", "find", "([ILshop/Cart$Line;)J");
        assert_eq!(method.parameters(), ["int[]", "shop.Cart$Line"]);
        assert_eq!(method.result(), "long");
        assert_eq!(Member::new("shop.Cart", "<init>", "()V").result(), "shop.Cart");
        assert_eq!(Member::new("shop.Cart", "name", "Ljava/lang/String;").result(), STRING);
    }
}
