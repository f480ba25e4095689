//! Tells the methods whose result is a hash code. No contract fixes its value, so no test may pin it.

use firsthand_classfile::{ClassFile, Insn, op};

use crate::read::Bytecode;

const NAMES: [&str; 3] = ["hashCode", "deepHashCode", "identityHashCode"];

/// Whether a method is named as one that gives a hash code, or returns a number that it has just worked out from one.
/// `class` is a binary name.
pub fn gives_hash_code(bytecode: &Bytecode<'_>, class: &str, name: &str, descriptor: &str) -> bool {
    if !descriptor.ends_with(")I") && !descriptor.ends_with(")J") {
        return false;
    }
    if NAMES.contains(&name) {
        return true;
    }
    let Some(class) = bytecode.get(class) else { return false };
    let method = class.methods.iter().find(|method| method.name() == name && method.descriptor() == descriptor);
    let Some(code) = method.and_then(|method| class.code(method).ok().flatten()) else { return false };

    let mut has_hash_code = false;
    for insn in &code.insns {
        match insn.op {
            op::IRETURN | op::LRETURN if has_hash_code => return true,
            // A hash code that only picks a branch or a bucket is not the result.
            op::IFEQ..=op::LOOKUPSWITCH | op::IFNULL | op::IFNONNULL | op::IALOAD..=op::SALOAD => has_hash_code = false,
            _ => has_hash_code |= asks_for_hash_code(class, insn),
        }
    }
    false
}

fn asks_for_hash_code(class: &ClassFile<'_>, insn: &Insn) -> bool {
    let callee = insn.constant().filter(|_| insn.is_invoke()).and_then(|index| class.pool.member(index).ok());
    callee.is_some_and(|callee| {
        NAMES.contains(&callee.name) || (callee.owner, callee.name) == ("java/util/Objects", "hash")
    })
}
