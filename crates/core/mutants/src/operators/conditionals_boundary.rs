//! `a < b` becomes `a <= b`, `a > b` becomes `a >= b`, and the other way round.

use crate::edit::Edit;
use crate::opcodes;
use crate::operator::{Operator, Site};

pub const OPERATOR: Operator = Operator {
    name: "conditionals_boundary",
    pit_mutator: "ConditionalsBoundaryMutator",
    edit,
    describe: |_| "moved the boundary of a comparison".to_owned(),
    is_often_equivalent: true,
};

fn edit(site: &Site<'_>) -> Option<Edit> {
    let from = site.insn.op;
    Some(Edit::Swap { from, to: opcodes::jump_with_other_boundary(from)? })
}
