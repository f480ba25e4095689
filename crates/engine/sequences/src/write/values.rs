//! Values as expressions that select the right overload.

use firsthand_testwriter::parts;
use firsthand_testwriter::syntax::{Kind, Node, Role, STRING, SymbolKind, is_primitive, make};
use firsthand_testwriter::write::literal;

use super::body::{Body, Results, cast};
use super::inline::Form;
use super::test_case::TestStatement;
use crate::model::{Call, Value};
use crate::types::Type;

/// What a value is passed for.
#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub erased: &'a str,
    pub exact: Option<&'a Type>,
    /// The types that other overloads have in its place.
    pub competing: &'a [&'a str],
}

impl<'a> Parameter<'a> {
    pub fn plain(erased: &'a str) -> Self {
        Self { erased, exact: None, competing: &[] }
    }
}

impl Body<'_> {
    pub fn value(&mut self, value: &Value, parameter: Parameter<'_>, results: &Results) -> Option<Node> {
        let expression = match value {
            Value::Null => return Some(self.null(parameter)),
            Value::Literal(class, text) => literal_for(parameter, class, text)?,
            Value::Constant(class, name) => static_field(class, name, class),
            Value::Class(class) => static_field(class, "class", "java.lang.Class"),
            Value::Array(element_type, elements) => self.array(element_type, elements, results)?,
            Value::Result(position) => results.get(*position)?.clone()?,
            Value::Built(calls) => self.nested_sequence(calls)?,
            Value::Instance(_) | Value::Opaque(_) | Value::Argument(_) => return None,
        };
        // An overload that is wider than the parameter loses to it anyway.
        let would_win = |other: &&str| {
            self.types.is_subtype(&expression.ty, other) && !self.types.is_subtype(parameter.erased, other)
        };
        let is_ambiguous = parameter.competing.iter().any(would_win);
        Some(if is_ambiguous { self.cast_to(parameter, expression) } else { expression })
    }

    pub fn elements(&mut self, elements: &[Value], element_type: &str, results: &Results) -> Option<Vec<Node>> {
        elements.iter().map(|element| self.value(element, Parameter::plain(element_type), results)).collect()
    }

    fn null(&mut self, parameter: Parameter<'_>) -> Node {
        let null = make::literal(parameter.erased, "null");
        let may_be_varargs = parameter.erased.ends_with("[]");
        let is_ambiguous = may_be_varargs || parameter.competing.iter().any(|other| !is_primitive(other));
        if is_ambiguous { self.cast_to(parameter, null) } else { null }
    }

    fn array(&mut self, element_type: &str, elements: &[Value], results: &Results) -> Option<Node> {
        let elements = make::separated(self.elements(elements, element_type, results)?, Role::Other);
        self.has_raw_types |= self.types.is_generic(element_type);
        let ty = format!("{element_type}[]");
        Some(make::node(Kind::NewArray, &ty, [parts!["new ", make::class(&ty), " {"], elements, parts!["}"]].concat()))
    }

    /// What its first call gives. More calls than that come before the statement that needs it.
    fn nested_sequence(&mut self, calls: &[Call]) -> Option<Node> {
        let statements: Vec<TestStatement> = calls.iter().cloned().map(TestStatement::plain).collect();
        match &statements[..] {
            [only] => self.call(only, Form::Inline, &[]),
            _ => self.add_sequence(&statements, true)?.swap_remove(0),
        }
    }

    fn cast_to(&mut self, parameter: Parameter<'_>, expression: Node) -> Node {
        let ty = match parameter.exact {
            Some(ty) => self.type_node(ty.without_wildcard()),
            None => self.guessed_type_node(parameter.erased),
        };
        cast(ty, expression)
    }
}

fn literal_for(parameter: Parameter<'_>, class: &str, text: &str) -> Option<Node> {
    let Parameter { erased, competing, .. } = parameter;
    let must_be_boxed = !is_primitive(erased) && competing.iter().any(|other| is_primitive(other));
    let value = firsthand_worker::Value { class: Some(class.to_owned()), text: Some(text.to_owned()) };
    let node = match literal(&value, if must_be_boxed { erased } else { "int" }) {
        Some(node) => node,
        None if class == STRING => make::string(text),
        None => return None,
    };
    let ty = if is_primitive(erased) { erased } else { class };
    Some(Node { ty: ty.into(), ..node })
}

fn static_field(class: &str, name: &str, ty: &str) -> Node {
    make::using(&make::symbol(SymbolKind::Field, name, class, ty, &[]), None, Vec::new(), false)
}
