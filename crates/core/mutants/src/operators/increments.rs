//! On a local variable, `i++` becomes `i--`, and `i += 2` becomes `i -= 2`.

use firsthand_classfile::Operand;

use crate::edit::Edit;
use crate::operator::{Operator, Site};

pub const OPERATOR: Operator =
    Operator { name: "increments", pit_mutator: "IncrementsMutator", edit, describe, is_often_equivalent: false };

fn edit(site: &Site<'_>) -> Option<Edit> {
    let Operand::Increment(_, step) = site.insn.operand else { return None };
    Some(Edit::NegateIncrement { step })
}

fn describe(edit: &Edit) -> String {
    let Edit::NegateIncrement { step } = *edit else { unreachable!("this operator makes no other edit") };
    format!("changed a step of {step} to {}", -i32::from(step))
}
