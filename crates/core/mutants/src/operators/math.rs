//! An arithmetic or bitwise operation becomes another: `a + b` becomes `a - b`.

use firsthand_classfile::op;

use crate::edit::Edit;
use crate::opcodes::{self, symbol};
use crate::operator::{Operator, Site};

pub const OPERATOR: Operator =
    Operator { name: "math", pit_mutator: "MathMutator", edit, describe, is_often_equivalent: false };

fn edit(site: &Site<'_>) -> Option<Edit> {
    let from = site.insn.op;
    let on_ints = opcodes::on_ints(from)?;
    let replacement_on_ints = match on_ints {
        op::IADD => op::ISUB,
        op::ISUB => op::IADD,
        op::IMUL => op::IDIV,
        op::IDIV | op::IREM => op::IMUL,
        op::ISHL => op::ISHR,
        op::ISHR | op::IUSHR => op::ISHL,
        op::IAND => op::IOR,
        _ => op::IAND,
    };
    let type_offset = from - on_ints;
    Some(Edit::Swap { from, to: replacement_on_ints + type_offset })
}

fn describe(edit: &Edit) -> String {
    let Edit::Swap { from, to } = *edit else { unreachable!("this operator makes no other edit") };
    format!("changed {} to {}", symbol(from), symbol(to))
}
