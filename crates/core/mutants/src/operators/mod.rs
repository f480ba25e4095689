//! The list of mutation operators, and their groups.

mod conditionals_boundary;
mod increments;
mod invert_negatives;
mod math;
mod method_bodies;
mod method_calls;
mod negate_conditionals;
mod remove_conditionals;
mod returns;
mod switches;

use crate::operator::Operator;

/// The mutants of one instruction come in this order.
pub const OPERATORS: &[Operator] = &[
    method_bodies::EMPTY_BODY,
    method_bodies::CONSTANT_BODY,
    negate_conditionals::OPERATOR,
    conditionals_boundary::OPERATOR,
    remove_conditionals::EQUAL_IF,
    remove_conditionals::EQUAL_ELSE,
    remove_conditionals::ORDER_IF,
    remove_conditionals::ORDER_ELSE,
    switches::OPERATOR,
    increments::OPERATOR,
    invert_negatives::OPERATOR,
    math::OPERATOR,
    method_calls::VOID_METHOD_CALLS,
    method_calls::UNUSED_RESULT_CALLS,
    returns::TRUE_RETURNS,
    returns::FALSE_RETURNS,
    returns::PRIMITIVE_RETURNS,
    returns::EMPTY_RETURNS,
    returns::NULL_RETURNS,
];

#[derive(Debug)]
pub struct Group {
    pub name: &'static str,
    /// The names of operators or of other groups.
    pub members: &'static [&'static str],
}

/// The group that is used unless the user chooses.
pub const STANDARD: &str = "STANDARD";

/// Those with PIT's names have the members that they have in PIT.
#[rustfmt::skip]
pub const GROUPS: &[Group] = &[
    Group { name: STANDARD, members: &[
        "negate_conditionals", "conditionals_boundary", "increments", "invert_negatives", "math", "void_method_calls",
        "unused_result_calls", "RETURNS",
    ] },
    Group { name: "DEFAULTS", members: &[
        "remove_conditionals_equal_else", "remove_conditionals_order_else", "conditionals_boundary", "increments",
        "invert_negatives", "math", "void_method_calls", "RETURNS",
    ] },
    Group { name: "STRONGER", members: &["DEFAULTS", "REMOVE_CONDITIONALS", "experimental_switch"] },
    Group { name: "EXTREME", members: &["empty_body", "constant_body"] },
    Group { name: "ALL", members: &[STANDARD, "STRONGER", "EXTREME"] },
    Group { name: "RETURNS", members: &[
        "true_returns", "false_returns", "primitive_returns", "empty_returns", "null_returns",
    ] },
    Group { name: "REMOVE_CONDITIONALS", members: &[
        "remove_conditionals_equal_if", "remove_conditionals_equal_else", "remove_conditionals_order_if",
        "remove_conditionals_order_else",
    ] },
    Group { name: "INVERT_NEGS", members: &["invert_negatives"] },
];
