//! A condition always has the same outcome. Its operands are still computed.

use crate::edit::Edit;
use crate::opcodes;
use crate::operator::{Operator, Site};

pub const EQUAL_IF: Operator = Operator {
    name: "remove_conditionals_equal_if",
    pit_mutator: "RemoveConditionalMutator_EQUAL_IF",
    edit: |site| Some(Edit::FixJump { jump: test_of_equality(site)?, is_taken: false }),
    describe,
    is_often_equivalent: false,
};

pub const EQUAL_ELSE: Operator = Operator {
    name: "remove_conditionals_equal_else",
    pit_mutator: "RemoveConditionalMutator_EQUAL_ELSE",
    edit: |site| Some(Edit::FixJump { jump: test_of_equality(site)?, is_taken: true }),
    describe,
    is_often_equivalent: false,
};

pub const ORDER_IF: Operator = Operator {
    name: "remove_conditionals_order_if",
    pit_mutator: "RemoveConditionalMutator_ORDER_IF",
    edit: |site| Some(Edit::FixJump { jump: test_of_order(site)?, is_taken: false }),
    describe,
    is_often_equivalent: false,
};

pub const ORDER_ELSE: Operator = Operator {
    name: "remove_conditionals_order_else",
    pit_mutator: "RemoveConditionalMutator_ORDER_ELSE",
    edit: |site| Some(Edit::FixJump { jump: test_of_order(site)?, is_taken: true }),
    describe,
    is_often_equivalent: false,
};

fn test_of_order(site: &Site<'_>) -> Option<u8> {
    opcodes::jump_with_other_boundary(site.insn.op).and(Some(site.insn.op))
}

fn test_of_equality(site: &Site<'_>) -> Option<u8> {
    let is_conditional = opcodes::negated_jump(site.insn.op).is_some();
    (is_conditional && test_of_order(site).is_none()).then_some(site.insn.op)
}

/// The bytecode does not tell which outcome the source calls true: `a || b` skips `b` when `a` holds.
fn describe(edit: &Edit) -> String {
    let Edit::FixJump { is_taken, .. } = *edit else { unreachable!("these operators make no other edit") };
    format!("{} the code behind a condition", if is_taken { "always skipped" } else { "always ran" })
}
