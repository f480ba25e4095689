//! The calls by which instrumented code reports to `Probes.java`.

use firsthand_classfile::{Constant, Insn, MemberRef, Operand, Pool, Result, op};

pub fn call_probes(pool: &mut Pool<'_>, name: &str, descriptor: &str) -> Result<Insn> {
    let method = MemberRef { owner: "dev/firsthand/generate/Probes", name, descriptor };
    Ok(Insn::new(op::INVOKESTATIC, Operand::Pool(pool.add_member(Constant::Method, method)?)))
}
