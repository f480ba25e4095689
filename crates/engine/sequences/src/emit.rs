//! The runs of instructions that the rewriters share.

use firsthand_classfile::{Constant, Insn, MemberRef, MethodDescriptor, Operand, Pool, Result, op};
use firsthand_testwriter::syntax::type_of;

use crate::types::Type;

pub const OBJECT: &str = "java/lang/Object";

/// Calls a static method of one of our own Java classes, which is given by its simple name.
pub fn call_runtime(pool: &mut Pool<'_>, class: &str, name: &str, descriptor: &str) -> Result<Insn> {
    let owner = &format!("dev/firsthand/sequences/{class}");
    invoke(pool, op::INVOKESTATIC, MemberRef { owner, name, descriptor })
}

pub fn invoke(pool: &mut Pool<'_>, opcode: u8, method: MemberRef<'_>) -> Result<Insn> {
    Ok(Insn::new(opcode, Operand::Pool(pool.add_member(Constant::Method, method)?)))
}

pub fn load_string(pool: &mut Pool<'_>, text: &str) -> Result<Insn> {
    let utf8 = pool.add_utf8(text)?;
    Ok(Insn::new(op::LDC, Operand::Pool(pool.add(Constant::String(utf8))?)))
}

pub fn load_reference(slot: u16) -> Insn {
    Insn::new(op::ALOAD, Operand::Local(slot))
}

/// Calls a method or a constructor of the superclass, with `this` and the caller's own parameters.
pub fn forward_to_super(pool: &mut Pool<'_>, callee: MemberRef<'_>) -> Result<Vec<Insn>> {
    let descriptor = MethodDescriptor::parse(callee.descriptor)?;
    let mut insns = vec![load_reference(0)];
    insns.extend(load_parameters(&descriptor, 1));
    insns.push(invoke(pool, op::INVOKESPECIAL, callee)?);
    insns.push(return_of(&descriptor));
    Ok(insns)
}

pub fn return_of(method: &MethodDescriptor<'_>) -> Insn {
    Insn::simple(MethodDescriptor::typed(op::IRETURN, method.returns))
}

/// Leaves an `Object[]` of the parameters on the stack.
pub fn parameter_array(pool: &mut Pool<'_>, method: &MethodDescriptor<'_>, first_slot: u16) -> Result<Vec<Insn>> {
    let new_array = Insn::new(op::ANEWARRAY, Operand::Pool(pool.add_class(OBJECT)?));
    let mut insns = vec![Insn::push(method.parameters.len() as i16), new_array];
    for (index, load) in load_parameters(method, first_slot).into_iter().enumerate() {
        insns.extend([Insn::simple(op::DUP), Insn::push(index as i16), load]); // .., array, array, index, value
        insns.extend(boxing(pool, method.parameters[index])?);
        insns.push(Insn::simple(op::AASTORE)); // .., array
    }
    Ok(insns)
}

/// One instruction for each.
fn load_parameters(method: &MethodDescriptor<'_>, first_slot: u16) -> Vec<Insn> {
    let mut loads = Vec::new();
    let mut slot = first_slot;
    for parameter in &method.parameters {
        loads.push(Insn::new(MethodDescriptor::typed(op::ILOAD, parameter), Operand::Local(slot)));
        slot += MethodDescriptor::slots(parameter) as u16;
    }
    loads
}

/// `None` unless the descriptor is that of a primitive type.
pub fn boxing(pool: &mut Pool<'_>, descriptor: &str) -> Result<Option<Insn>> {
    let Some(owner) = &box_class(descriptor) else { return Ok(None) };
    let value_of = MemberRef { owner, name: "valueOf", descriptor: &format!("({descriptor})L{owner};") };
    Ok(Some(invoke(pool, op::INVOKESTATIC, value_of)?))
}

/// Turns the `Object` on the stack into a value with this descriptor.
pub fn cast_or_unbox(pool: &mut Pool<'_>, descriptor: &str) -> Result<Vec<Insn>> {
    let Some(owner) = &box_class(descriptor) else {
        let class = descriptor.strip_prefix('L').map_or(descriptor, |class| class.trim_end_matches(';'));
        return Ok(vec![Insn::new(op::CHECKCAST, Operand::Pool(pool.add_class(class)?))]);
    };
    let unbox =
        MemberRef { owner, name: &format!("{}Value", type_of(descriptor)), descriptor: &format!("(){descriptor}") };
    let unbox = invoke(pool, op::INVOKEVIRTUAL, unbox)?;
    Ok(vec![Insn::new(op::CHECKCAST, Operand::Pool(pool.add_class(owner)?)), unbox])
}

/// The internal name of the box of a primitive type.
fn box_class(descriptor: &str) -> Option<String> {
    if descriptor.len() > 1 {
        return None;
    }
    Some(Type::box_of(&type_of(descriptor))?.replace('.', "/"))
}
