//! `a == b` becomes `a != b`, `a < b` becomes `a >= b`, and so on.

use crate::edit::Edit;
use crate::opcodes;
use crate::operator::{Operator, Site};

pub const OPERATOR: Operator = Operator {
    name: "negate_conditionals",
    pit_mutator: "NegateConditionalsMutator",
    edit,
    describe: |_| "negated a condition".to_owned(),
    is_often_equivalent: false,
};

fn edit(site: &Site<'_>) -> Option<Edit> {
    let from = site.insn.op;
    Some(Edit::Swap { from, to: opcodes::negated_jump(from)? })
}
