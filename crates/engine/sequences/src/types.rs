//! Types with their arguments, as a test's source has them.

use firsthand_testwriter::syntax::{OBJECT, STRING, is_primitive};
use serde::Deserialize;

use crate::model::Member;

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
pub enum Type {
    /// A binary name or a keyword. A generic class without arguments is raw.
    Class(String, Vec<Type>),
    Array(Box<Type>),
    Variable(String),
    /// `? extends`; a plain `?` extends `Object`.
    Extends(Box<Type>),
    Super(Box<Type>),
}

/// What a type variable stands for.
#[derive(Debug, Clone)]
pub struct Binding {
    pub variable: String,
    pub ty: Type,
}

/// The types of a method at one use of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Signature {
    pub parameters: Vec<Type>,
    pub result: Type,
}

/// What the source of one call needs beyond its descriptor.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CallTypes {
    /// For a stub, the types of its answers follow those of the constructor's parameters.
    pub signature: Signature,
    /// Whether javac finds the result's type from where it goes.
    pub is_inferred: bool,
    pub is_deprecated: bool,
    pub stubbed: Vec<StubbedMethod>,
    /// Whether a lambda can stand for the stub.
    pub is_functional: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StubbedMethod {
    pub name: String,
    pub signature: Signature,
}

impl Signature {
    /// As the descriptor has it.
    pub fn erased(member: &Member) -> Self {
        let parameters = member.parameters().iter().map(|parameter| Type::raw(parameter)).collect();
        Self { parameters, result: Type::raw(&member.result()) }
    }
}

impl CallTypes {
    pub fn plain(signature: Signature) -> Self {
        Self { signature, is_inferred: false, is_deprecated: false, stubbed: Vec::new(), is_functional: false }
    }
}

const BOXES: [(&str, &str); 8] = [
    ("boolean", "java.lang.Boolean"),
    ("byte", "java.lang.Byte"),
    ("char", "java.lang.Character"),
    ("short", "java.lang.Short"),
    ("int", "java.lang.Integer"),
    ("long", "java.lang.Long"),
    ("float", "java.lang.Float"),
    ("double", "java.lang.Double"),
];

impl Type {
    /// From a name such as `a.B$C` or `int[]`.
    pub fn raw(name: &str) -> Self {
        match name.strip_suffix("[]") {
            Some(element) => Self::Array(Box::new(Self::raw(element))),
            None => Self::Class(name.to_owned(), Vec::new()),
        }
    }

    /// The box of a primitive type, or a box itself.
    pub fn box_of(name: &str) -> Option<&'static str> {
        let (_, box_class) =
            BOXES.into_iter().find(|(primitive, box_class)| name == *primitive || name == *box_class)?;
        Some(box_class)
    }

    /// The box of a primitive type, and any other type as it is.
    pub fn boxed(&self) -> Type {
        Self::box_of(self.class()).map_or_else(|| self.clone(), Self::raw)
    }

    /// The class, and `Object` for what is none.
    pub fn class(&self) -> &str {
        match self {
            Self::Class(name, _) => name,
            Self::Extends(bound) => bound.class(),
            _ => OBJECT,
        }
    }

    pub fn erased(&self) -> String {
        match self {
            Self::Array(element) => element.erased() + "[]",
            Self::Extends(bound) => bound.erased(),
            _ => self.class().to_owned(),
        }
    }

    pub fn arguments(&self) -> &[Type] {
        if let Self::Class(_, arguments) = self { arguments } else { &[] }
    }

    pub fn is_void(&self) -> bool {
        self.class() == "void"
    }

    pub fn is_primitive(&self) -> bool {
        is_primitive(self.class())
    }

    pub fn is_array(&self) -> bool {
        matches!(self, Self::Array(_))
    }

    pub fn is_variable(&self) -> bool {
        matches!(self, Self::Variable(_))
    }

    /// Whether it is a primitive type, a box or `String`.
    pub fn has_literals(&self) -> bool {
        self.class() == STRING || Self::box_of(self.class()).is_some()
    }

    /// Whether it, or any type inside it, passes the test.
    pub fn contains(&self, test: &impl Fn(&Type) -> bool) -> bool {
        test(self)
            || match self {
                Self::Class(_, arguments) => arguments.iter().any(|argument| argument.contains(test)),
                Self::Array(inner) | Self::Extends(inner) | Self::Super(inner) => inner.contains(test),
                Self::Variable(_) => false,
            }
    }

    /// What a value of this type is sure to be: itself, unless it is a wildcard.
    pub fn upper_bound(&self) -> Type {
        match self {
            Self::Extends(bound) => bound.upper_bound(),
            Self::Super(_) => Self::raw(OBJECT),
            Self::Array(element) => Self::Array(Box::new(element.upper_bound())),
            _ => self.clone(),
        }
    }

    /// A type that a wildcard admits.
    pub fn without_wildcard(&self) -> &Type {
        if let Self::Extends(bound) | Self::Super(bound) = self { bound.without_wildcard() } else { self }
    }

    /// With each variable replaced once. One without a binding stays.
    pub fn substitute(&self, bindings: &[Binding]) -> Type {
        match self {
            Self::Class(name, arguments) => {
                Self::Class(name.clone(), arguments.iter().map(|argument| argument.substitute(bindings)).collect())
            }
            Self::Array(element) => Self::Array(Box::new(element.substitute(bindings))),
            Self::Variable(name) => match bindings.iter().find(|binding| binding.variable == *name) {
                Some(binding) => binding.ty.clone(),
                None => self.clone(),
            },
            Self::Extends(bound) => Self::Extends(Box::new(bound.substitute(bindings).upper_bound())),
            Self::Super(bound) => match bound.substitute(bindings) {
                Self::Extends(_) => Self::Extends(Box::new(Self::raw(OBJECT))),
                bound => Self::Super(Box::new(bound.without_wildcard().clone())),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list_of(argument: Type) -> Type {
        Type::Class("java.util.List".to_owned(), vec![argument])
    }

    fn variable(name: &str) -> Type {
        Type::Variable(name.to_owned())
    }

    fn bind(name: &str, ty: Type) -> Binding {
        Binding { variable: name.to_owned(), ty }
    }

    #[test]
    fn each_variable_is_replaced_once() {
        let bindings = [bind("E", list_of(variable("T"))), bind("T", Type::raw(STRING))];
        assert_eq!(list_of(variable("E")).substitute(&bindings), list_of(list_of(variable("T"))));
        assert_eq!(variable("K").substitute(&bindings), variable("K"));
    }

    #[test]
    fn a_wildcard_in_a_wildcard_becomes_one() {
        let some_text = Type::Extends(Box::new(Type::raw(STRING)));
        let bindings = [bind("E", some_text.clone())];
        assert_eq!(Type::Extends(Box::new(variable("E"))).substitute(&bindings), some_text);
        assert_eq!(
            Type::Super(Box::new(variable("E"))).substitute(&bindings),
            Type::Extends(Box::new(Type::raw(OBJECT)))
        );
    }

    #[test]
    fn erasure_drops_arguments_and_keeps_dimensions() {
        assert_eq!(Type::Array(Box::new(list_of(variable("E")))).erased(), "java.util.List[]");
        assert_eq!(Type::raw("int[][]").erased(), "int[][]");
        assert_eq!(variable("E").erased(), OBJECT);
    }
}
