//! `-x` becomes `x`.

use firsthand_classfile::op;

use crate::edit::Edit;
use crate::operator::{Operator, Site};

pub const OPERATOR: Operator = Operator {
    name: "invert_negatives",
    pit_mutator: "InvertNegsMutator",
    edit,
    describe: |_| "removed a minus sign".to_owned(),
    is_often_equivalent: false,
};

fn edit(site: &Site<'_>) -> Option<Edit> {
    matches!(site.insn.op, op::INEG..=op::DNEG).then_some(Edit::RemoveNegation)
}
