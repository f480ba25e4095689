//! Constants and cases as Java writes them.

use firsthand_classfile::{Constant, Insn, Operand, Pool, PoolIndex, Switch, op};

/// Such as `1 or 2`.
pub(super) fn cases_of(switch: &Switch, destination: usize) -> String {
    if destination == switch.default {
        return "no case".to_owned();
    }
    let cases = switch.cases.iter().filter(|(_, target)| destination == *target);
    cases.map(|(key, _)| key.to_string()).collect::<Vec<_>>().join(" or ")
}

pub(crate) fn constant_text(pool: &Pool<'_>, insn: &Insn) -> Option<String> {
    Some(match (insn.op, &insn.operand) {
        (op::ICONST_M1..=op::ICONST_5, _) => (i32::from(insn.op) - i32::from(op::ICONST_0)).to_string(),
        (op::LCONST_0 | op::FCONST_0 | op::DCONST_0, _) => "0".to_owned(),
        (op::LCONST_1 | op::FCONST_1 | op::DCONST_1, _) => "1".to_owned(),
        (op::BIPUSH | op::SIPUSH, Operand::Int(value)) => value.to_string(),
        (op::FCONST_2, _) => "2".to_owned(),
        (op::LDC | op::LDC2_W, Operand::Pool(index)) => pool_text(pool, *index)?,
        _ => return None,
    })
}

pub(crate) fn pool_text(pool: &Pool<'_>, index: PoolIndex) -> Option<String> {
    Some(match pool.get(index) {
        Constant::Integer(value) => value.to_string(),
        Constant::Long(value) => value.to_string(),
        Constant::Float(bits) => f32::from_bits(*bits).to_string(),
        Constant::Double(bits) => f64::from_bits(*bits).to_string(),
        _ => format!("{:?}", pool.string(index).ok()?),
    })
}
