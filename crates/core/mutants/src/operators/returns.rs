//! The five operators that make a method return a fixed value. Its return type decides which of them apply.

use firsthand_classfile::op;

use crate::edit::Edit;
use crate::operator::{Operator, Site};
use crate::results::UNIT;
use crate::return_value::{Literal, ReturnValue};

pub const TRUE_RETURNS: Operator = Operator {
    name: "true_returns",
    pit_mutator: "returns.BooleanTrueReturnValsMutator",
    edit: |site| boolean(returned_type(site)?, Literal::TRUE).map(Edit::Return),
    describe,
    is_often_equivalent: false,
};

pub const FALSE_RETURNS: Operator = Operator {
    name: "false_returns",
    pit_mutator: "returns.BooleanFalseReturnValsMutator",
    edit: |site| boolean(returned_type(site)?, Literal::FALSE).map(Edit::Return),
    describe,
    is_often_equivalent: false,
};

pub const PRIMITIVE_RETURNS: Operator = Operator {
    name: "primitive_returns",
    pit_mutator: "returns.PrimitiveReturnsMutator",
    edit: |site| zero(returned_type(site)?).map(Edit::Return),
    describe,
    is_often_equivalent: false,
};

pub const EMPTY_RETURNS: Operator = Operator {
    name: "empty_returns",
    pit_mutator: "returns.EmptyObjectReturnValsMutator",
    edit: |site| empty_object(returned_type(site)?).map(Edit::Return),
    describe,
    is_often_equivalent: false,
};

pub const NULL_RETURNS: Operator = Operator {
    name: "null_returns",
    pit_mutator: "returns.NullReturnValsMutator",
    edit: |site| null(returned_type(site)?).map(Edit::Return),
    describe,
    is_often_equivalent: false,
};

const COLLECTIONS: &str = "java/util/Collections";

/// The descriptor of the value that the instruction returns, if it returns one.
fn returned_type<'s>(site: &Site<'s>) -> Option<&'s str> {
    matches!(site.insn.op, op::IRETURN..=op::ARETURN).then_some(site.return_type)
}

pub fn boolean(descriptor: &str, literal: Literal) -> Option<ReturnValue> {
    match descriptor {
        "Z" => Some(ReturnValue::Primitive(literal)),
        "Ljava/lang/Boolean;" => Some(ReturnValue::Boxed { literal, wrapper: "Boolean", primitive: "Z" }),
        _ => None,
    }
}

pub fn zero(descriptor: &str) -> Option<ReturnValue> {
    let literal = match descriptor {
        "B" | "C" | "I" | "S" => Literal::INT_ZERO,
        "J" => Literal::LONG_ZERO,
        "F" => Literal::FLOAT_ZERO,
        "D" => Literal::DOUBLE_ZERO,
        _ => return None,
    };
    Some(ReturnValue::Primitive(literal))
}

pub fn empty_object(descriptor: &str) -> Option<ReturnValue> {
    let boxed = |literal, wrapper, primitive| ReturnValue::Boxed { literal, wrapper, primitive };
    let factory = |class, method, returns| ReturnValue::Factory { class, method, returns };
    Some(match descriptor {
        "Ljava/lang/Integer;" => boxed(Literal::INT_ZERO, "Integer", "I"),
        "Ljava/lang/Short;" => boxed(Literal::INT_ZERO, "Short", "S"),
        "Ljava/lang/Character;" => boxed(Literal::INT_ZERO, "Character", "C"),
        "Ljava/lang/Long;" => boxed(Literal::LONG_ZERO, "Long", "J"),
        "Ljava/lang/Float;" => boxed(Literal::FLOAT_ZERO, "Float", "F"),
        "Ljava/lang/Double;" => boxed(Literal::DOUBLE_ZERO, "Double", "D"),
        "Ljava/lang/String;" => ReturnValue::EmptyString,
        "Ljava/util/Optional;" => factory("java/util/Optional", "empty", "java/util/Optional"),
        "Ljava/util/stream/Stream;" => factory("java/util/stream/Stream", "empty", "java/util/stream/Stream"),
        "Ljava/util/List;" | "Ljava/util/Collection;" | "Ljava/lang/Iterable;" => {
            factory(COLLECTIONS, "emptyList", "java/util/List")
        }
        "Ljava/util/Set;" => factory(COLLECTIONS, "emptySet", "java/util/Set"),
        "Ljava/util/Map;" => factory(COLLECTIONS, "emptyMap", "java/util/Map"),
        _ => return None,
    })
}

/// Only for the types that the other four leave alone. Kotlin's `Unit` stands for no result.
pub fn null(descriptor: &str) -> Option<ReturnValue> {
    let is_reference = descriptor.starts_with(['L', '[']) && descriptor != UNIT;
    let has_other_value = boolean(descriptor, Literal::TRUE).is_some() || empty_object(descriptor).is_some();
    (is_reference && !has_other_value).then_some(ReturnValue::Null)
}

fn describe(edit: &Edit) -> String {
    let Edit::Return(value) = edit else { unreachable!("these operators make no other edit") };
    format!("returned {}", value.source())
}
