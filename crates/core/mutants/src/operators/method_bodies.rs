//! Extreme mutation: a whole method does nothing but return. It finds pseudo-tested methods with few mutants.

use super::returns::{boolean, empty_object, null, zero};
use crate::edit::Edit;
use crate::operator::{Operator, Site};
use crate::results::UNIT;
use crate::return_value::{Literal, ReturnValue};

pub const EMPTY_BODY: Operator = Operator {
    name: "empty_body",
    pit_mutator: "VoidMethodCallMutator",
    edit: empty,
    describe,
    is_often_equivalent: false,
};

/// So that a method is not taken for pseudo-tested just because its tests expect `false` or 0.
pub const CONSTANT_BODY: Operator = Operator {
    name: "constant_body",
    pit_mutator: "returns.PrimitiveReturnsMutator",
    edit: constant,
    describe,
    is_often_equivalent: false,
};

fn empty(site: &Site<'_>) -> Option<Edit> {
    let value = match site.is_entry.then_some(site.return_type)? {
        "V" => None,
        UNIT => Some(ReturnValue::Unit),
        other => boolean(other, Literal::FALSE).or(zero(other)).or(empty_object(other)).or(null(other)),
    };
    Some(Edit::EmptyBody(value))
}

fn constant(site: &Site<'_>) -> Option<Edit> {
    let value = match site.is_entry.then_some(site.return_type)? {
        "B" | "C" | "I" | "S" => ReturnValue::Primitive(Literal::INT_ONE),
        "J" => ReturnValue::Primitive(Literal::LONG_ONE),
        "F" => ReturnValue::Primitive(Literal::FLOAT_ONE),
        "D" => ReturnValue::Primitive(Literal::DOUBLE_ONE),
        other => boolean(other, Literal::TRUE)?,
    };
    Some(Edit::EmptyBody(Some(value)))
}

fn describe(edit: &Edit) -> String {
    match edit {
        Edit::EmptyBody(None | Some(ReturnValue::Unit)) => "emptied the method".to_owned(),
        Edit::EmptyBody(Some(value)) => format!("replaced the method's body with `return {}`", value.source()),
        _ => unreachable!("these operators make no other edit"),
    }
}
