//! Types with their arguments, as a test's source has them.

use firsthand_testwriter::syntax::{OBJECT, is_primitive};
use serde::Deserialize;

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
    /// The methods of a stub, by name.
    pub stubbed: Vec<(String, Signature)>,
    /// Whether a lambda can stand for the stub.
    pub is_functional: bool,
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
        BOXES.iter().find(|(primitive, class)| [*primitive, *class].contains(&name)).map(|it| it.1)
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

    /// Whether it, or any type inside it, passes the test.
    pub fn contains(&self, test: &impl Fn(&Type) -> bool) -> bool {
        test(self)
            || match self {
                Self::Class(_, arguments) => arguments.iter().any(|it| it.contains(test)),
                Self::Array(inner) | Self::Extends(inner) | Self::Super(inner) => inner.contains(test),
                Self::Variable(_) => false,
            }
    }

    /// What a value of this type is sure to be: itself, unless it is a wildcard.
    pub fn upper(&self) -> Type {
        match self {
            Self::Extends(bound) => bound.upper(),
            Self::Super(_) => Self::raw(OBJECT),
            Self::Array(element) => Self::Array(Box::new(element.upper())),
            _ => self.clone(),
        }
    }

    /// A type that a wildcard admits.
    pub fn bare(&self) -> &Type {
        if let Self::Extends(bound) | Self::Super(bound) = self { bound.bare() } else { self }
    }

    /// With each variable replaced once. One without a binding stays.
    pub fn with(&self, bindings: &[(String, Type)]) -> Type {
        match self {
            Self::Class(name, arguments) => {
                Self::Class(name.clone(), arguments.iter().map(|it| it.with(bindings)).collect())
            }
            Self::Array(element) => Self::Array(Box::new(element.with(bindings))),
            Self::Variable(name) => bindings.iter().find(|it| it.0 == *name).map_or(self, |it| &it.1).clone(),
            Self::Extends(bound) => Self::Extends(Box::new(bound.with(bindings).upper())),
            Self::Super(bound) => match bound.with(bindings) {
                Self::Extends(_) => Self::Extends(Box::new(Self::raw(OBJECT))),
                bound => Self::Super(Box::new(bound.bare().clone())),
            },
        }
    }
}
