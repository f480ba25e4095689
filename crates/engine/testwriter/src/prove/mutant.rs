//! A class in which one method does nothing.

use firsthand_classfile::{ClassFile, Code, Insn, MethodDescriptor, op};

/// The class file, with a method that returns `0`, `false` or `null` at once.
pub fn with_default_return(class: &ClassFile<'_>, name: &str, descriptor: &str) -> Option<Vec<u8>> {
    let position =
        class.methods.iter().position(|method| (method.name(), method.descriptor()) == (name, descriptor))?;
    let signature = MethodDescriptor::parse(descriptor).ok()?;
    let value = match signature.returns {
        "V" => None,
        "J" => Some(op::LCONST_0),
        "F" => Some(op::FCONST_0),
        "D" => Some(op::DCONST_0),
        primitive if primitive.len() == 1 => Some(op::ICONST_0),
        _ => Some(op::ACONST_NULL),
    };
    let insns = value.into_iter().chain([MethodDescriptor::typed(op::IRETURN, signature.returns)]).map(Insn::simple);
    let mut mutant = class.clone();
    mutant.set_code(position, &Code::straight(2, signature.parameter_slots() as u16 + 1, insns.collect())).ok()?;
    mutant.to_bytes().ok()
}
