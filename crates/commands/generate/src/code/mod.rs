//! What is read from the class files, and what is put into them.

mod constants;
mod goals;
mod seeds;
mod statics;
mod tamed;

use firsthand_classfile::{Constant, Insn, MemberRef, Operand, Pool, Result, op};

pub use self::constants::Constants;
pub use self::goals::{GoalKind, Goals};
pub use self::seeds::Seeds;
pub use self::statics::changes_statics;
pub use self::tamed::{tamed, with_mutants};

fn feedback(pool: &mut Pool<'_>, name: &str, descriptor: &str) -> Result<Insn> {
    let member = MemberRef { owner: "dev/firsthand/generate/Feedback", name, descriptor };
    Ok(Insn::new(op::INVOKESTATIC, Operand::Pool(pool.add_member(Constant::Method, member)?)))
}

/// What an instruction pushes, if it is a number or a text: the class of its box, and the value.
fn pushed(pool: &Pool<'_>, insn: &Insn) -> Option<(&'static str, String)> {
    let step = |first: u8| i32::from(insn.op) - i32::from(first);
    Some(match (insn.op, &insn.operand) {
        (op::ICONST_M1..=op::ICONST_5, _) => ("java.lang.Integer", step(op::ICONST_0).to_string()),
        (op::BIPUSH | op::SIPUSH, Operand::Int(value)) => ("java.lang.Integer", value.to_string()),
        (op::LCONST_0 | op::LCONST_1, _) => ("java.lang.Long", step(op::LCONST_0).to_string()),
        (op::FCONST_0..=op::FCONST_2, _) => ("java.lang.Float", format!("{}.0", step(op::FCONST_0))),
        (op::DCONST_0 | op::DCONST_1, _) => ("java.lang.Double", format!("{}.0", step(op::DCONST_0))),
        (op::LDC | op::LDC2_W, Operand::Pool(index)) => match pool.get(*index) {
            Constant::Integer(value) => ("java.lang.Integer", value.to_string()),
            Constant::Long(value) => ("java.lang.Long", value.to_string()),
            Constant::Float(bits) => ("java.lang.Float", fraction(f32::from_bits(*bits))),
            Constant::Double(bits) => ("java.lang.Double", fraction(f64::from_bits(*bits))),
            _ => ("java.lang.String", pool.string(*index).ok()?.to_owned()),
        },
        _ => return None,
    })
}

/// As Java reads it.
pub fn fraction(value: impl std::fmt::Debug) -> String {
    format!("{value:?}").replace("inf", "Infinity")
}
