//! Values as expressions that mean the same among overloads.

use firsthand_testwriter::parts;
use firsthand_testwriter::syntax::{Kind, Node, Role, STRING, SymbolKind, is_primitive, make};
use firsthand_testwriter::write::literal;

use super::TestStatement;
use super::body::{Body, Results};
use super::inline::Form;
use crate::{Type, Value};

/// The parameter that a value is for.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub erased: &'a str,
    pub exact: Option<&'a Type>,
    /// What overloads take in its place.
    pub rivals: &'a [&'a str],
}

impl<'a> Wanted<'a> {
    pub fn plain(erased: &'a str) -> Self {
        Self { erased, exact: None, rivals: &[] }
    }
}

impl Body<'_> {
    pub fn value(&mut self, value: &Value, wanted: Wanted<'_>, results: &Results) -> Option<Node> {
        let field = |class: &str, name: &str, ty: &str| {
            make::using(&make::symbol(SymbolKind::Field, name, class, ty, &[]), None, Vec::new(), false)
        };
        let Wanted { erased, rivals, .. } = wanted;
        let node = match value {
            Value::Null => {
                let is_unclear = rivals.iter().any(|it| !is_primitive(it)) || erased.ends_with("[]");
                let null = make::literal(erased, "null");
                return Some(if is_unclear { cast(self.parameter(wanted), null) } else { null });
            }
            Value::Literal(class, text) => {
                let is_boxed = !is_primitive(erased) && rivals.iter().any(|it| is_primitive(it));
                let node =
                    literal(&seen(&Some(class.clone()), &Some(text.clone())), if is_boxed { erased } else { "int" });
                let node = node.or_else(|| (class == STRING).then(|| make::string(text)))?;
                Node { ty: if is_primitive(erased) { erased } else { class }.into(), ..node }
            }
            Value::Constant(class, name) => field(class, name, class),
            Value::Class(class) => field(class, "class", "java.lang.Class"),
            Value::Array(element, values) => {
                let values = values.iter().map(|it| self.value(it, Wanted::plain(element), results));
                let (values, ty) = (values.collect::<Option<_>>()?, format!("{element}[]"));
                self.has_raw_types |= self.writer.types.is_generic(element);
                let parts = [parts!["new ", make::class(&ty), " {"], make::separated(values, Role::Other), parts!["}"]];
                make::node(Kind::NewArray, &ty, parts.concat())
            }
            Value::Result(step) => results.get(*step)?.clone()?,
            Value::Built(calls) => match &Vec::from_iter(calls.iter().cloned().map(TestStatement::plain))[..] {
                [only] => self.call(only, Form::Inline, &Vec::new())?,
                lines => self.sequence(lines, true)?.swap_remove(0)?,
            },
            Value::Instance(_) | Value::Opaque(_) | Value::Argument(_) => return None,
        };
        let types = self.writer.types;
        // A rival that is wider than the parameter loses to it anyway.
        let wins = |rival: &&str| types.is_subtype(&node.ty, rival) && !types.is_subtype(erased, rival);
        Some(if rivals.iter().any(wins) { cast(self.parameter(wanted), node) } else { node })
    }

    fn parameter(&mut self, wanted: Wanted<'_>) -> Node {
        match wanted.exact {
            Some(ty) => self.written(ty.bare()),
            None => self.assumed(wanted.erased),
        }
    }
}

pub fn cast(ty: Node, value: Node) -> Node {
    let is_signed = value.kind == Kind::Literal && firsthand_testwriter::syntax::text_of(&value).starts_with('-');
    let value = if is_signed { parts!["(", value, ")"] } else { parts![value] };
    make::node(Kind::Cast, &ty.ty.clone(), [parts!["(", ty, ") "], value].concat())
}

pub fn seen(class: &Option<String>, text: &Option<String>) -> firsthand_worker::Value {
    firsthand_worker::Value { class: class.clone(), text: text.clone() }
}
