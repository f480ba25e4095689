//! The body of one test method as it grows, and how types are spelled in it.

use firsthand_testwriter::parts;
use firsthand_testwriter::read::Types;
use firsthand_testwriter::syntax::{Kind, Node, OBJECT, make, text_of};
use firsthand_testwriter::write::Style;

use super::names::VariableNames;
use crate::types::Type;

/// A method that writes an expression gives `None` if Java has none for some value in it.
pub struct Body<'a> {
    pub style: &'a Style,
    pub types: &'a Types<'a>,
    /// The language level.
    pub release: u32,
    /// Whether all types are written without their arguments.
    pub is_raw: bool,
    pub statements: Vec<Node>,
    pub throws: Throws,
    pub has_raw_types: bool,
    pub variable_names: VariableNames,
}

/// What the method has to declare. A later one includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Throws {
    Nothing,
    Exception,
    Throwable,
}

/// For each call of a sequence so far, the expression that stands for its result.
pub type Results = [Option<Node>];

impl<'a> Body<'a> {
    pub fn new(style: &'a Style, types: &'a Types<'a>, release: u32, is_raw: bool) -> Self {
        Self {
            style,
            types,
            release,
            is_raw,
            statements: Vec::new(),
            throws: Throws::Nothing,
            has_raw_types: is_raw,
            variable_names: VariableNames::default(),
        }
    }

    pub fn type_node(&mut self, ty: &Type) -> Node {
        let wildcard = |parts| make::node(Kind::Wildcard, "", parts);
        match ty {
            Type::Class(class, arguments) if !arguments.is_empty() && !self.is_raw => {
                make::generic(make::class(class), arguments.iter().map(|argument| self.type_node(argument)).collect())
            }
            Type::Array(element) => make::node(Kind::Other, &ty.erased(), parts![self.type_node(element), "[]"]),
            Type::Extends(bound) if bound.erased() == OBJECT => wildcard(parts!["?"]),
            Type::Extends(bound) => wildcard(parts!["? extends ", self.type_node(bound)]),
            Type::Super(bound) => wildcard(parts!["? super ", self.type_node(bound)]),
            _ => {
                self.has_raw_types |= self.types.is_generic(ty.class());
                make::class(ty.class())
            }
        }
    }

    /// For a class whose type arguments are not known: those that fit most uses.
    pub fn guessed_type_node(&self, class: &str) -> Node {
        if self.is_raw { make::class(class) } else { self.types.declared(class, None) }
    }
}

impl Throws {
    pub fn clause(self) -> &'static str {
        match self {
            Self::Nothing => "",
            Self::Exception => " throws Exception",
            Self::Throwable => " throws Throwable",
        }
    }
}

pub fn cast(ty: Node, value: Node) -> Node {
    // `(Integer) -1` would be a subtraction.
    let is_negative = value.kind == Kind::Literal && text_of(&value).starts_with('-');
    let operand = if is_negative { parts!["(", value, ")"] } else { parts![value] };
    let result_type = ty.ty.clone();
    make::node(Kind::Cast, &result_type, [parts!["(", ty, ") "], operand].concat())
}
