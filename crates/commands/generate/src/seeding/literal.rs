//! The literals and types that single instructions name.

use firsthand_analysis::binary_name;
use firsthand_classfile::{Constant, Insn, Operand, Pool, op};
use firsthand_sequences::Value;
use firsthand_testwriter::syntax::{STRING, type_of};

const INTEGER: &str = "java.lang.Integer";
const LONG: &str = "java.lang.Long";
const FLOAT: &str = "java.lang.Float";
const DOUBLE: &str = "java.lang.Double";

/// What an instruction pushes, if it is a number or a text.
pub fn pushed_literal(pool: &Pool<'_>, insn: &Insn) -> Option<Value> {
    let offset_from = |first: u8| i32::from(insn.op) - i32::from(first);
    Some(match (insn.op, &insn.operand) {
        (op::ICONST_M1..=op::ICONST_5, _) => Value::literal(INTEGER, offset_from(op::ICONST_0)),
        (op::BIPUSH | op::SIPUSH, Operand::Int(value)) => Value::literal(INTEGER, value),
        (op::LCONST_0 | op::LCONST_1, _) => Value::literal(LONG, offset_from(op::LCONST_0)),
        (op::FCONST_0..=op::FCONST_2, _) => Value::literal(FLOAT, format!("{}.0", offset_from(op::FCONST_0))),
        (op::DCONST_0 | op::DCONST_1, _) => Value::literal(DOUBLE, format!("{}.0", offset_from(op::DCONST_0))),
        (op::LDC | op::LDC2_W, Operand::Pool(index)) => match pool.get(*index) {
            Constant::Integer(value) => Value::literal(INTEGER, value),
            Constant::Long(value) => Value::literal(LONG, value),
            Constant::Float(bits) => Value::literal(FLOAT, java_decimal(f32::from_bits(*bits))),
            Constant::Double(bits) => Value::literal(DOUBLE, java_decimal(f64::from_bits(*bits))),
            _ => Value::literal(STRING, pool.string(*index).ok()?),
        },
        _ => return None,
    })
}

/// The class or array type that an instruction names: `a.B$C`, `int[]`.
pub fn named_type(pool: &Pool<'_>, insn: &Insn) -> Option<String> {
    let name = pool.class_name(insn.constant()?).ok()?;
    Some(if name.starts_with('[') { type_of(name) } else { binary_name(name) })
}

/// A floating-point number as `Double.valueOf` reads it.
pub fn java_decimal(value: impl std::fmt::Debug) -> String {
    format!("{value:?}").replace("inf", "Infinity")
}
