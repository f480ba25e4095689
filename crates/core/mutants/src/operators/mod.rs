//! The list of mutation operators. They are PIT's defaults.

mod conditionals_boundary;
mod increments;
mod invert_negatives;
mod math;
mod negate_conditionals;
mod returns;
mod void_method_calls;

use crate::operator::Operator;

/// The mutants of one instruction come in this order.
pub const OPERATORS: &[Operator] = &[
    negate_conditionals::OPERATOR,
    conditionals_boundary::OPERATOR,
    increments::OPERATOR,
    invert_negatives::OPERATOR,
    math::OPERATOR,
    void_method_calls::OPERATOR,
    returns::TRUE_RETURNS,
    returns::FALSE_RETURNS,
    returns::PRIMITIVE_RETURNS,
    returns::EMPTY_RETURNS,
    returns::NULL_RETURNS,
];
