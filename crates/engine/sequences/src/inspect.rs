//! Small questions about class files and their code.

use firsthand_analysis::binary_name;
use firsthand_classfile::{ClassFile, Code, Insn, Member, MemberRef, Pool};
use firsthand_testwriter::read::Bytecode;

/// Class files may be stale, and form a cycle.
const MAX_SUPERCLASSES: usize = 64;

/// A class and its superclasses, as far as they are the application's.
pub fn class_chain<'b>(bytecode: &'b Bytecode<'_>, class: &str) -> impl Iterator<Item = &'b ClassFile<'b>> + use<'b> {
    let bytecode: &'b Bytecode<'b> = bytecode;
    let superclass = move |class: &&ClassFile<'_>| bytecode.get(&binary_name(class.super_name()?));
    std::iter::successors(bytecode.get(class), superclass).take(MAX_SUPERCLASSES)
}

pub fn declared_method<'c, 'f>(class: &'c ClassFile<'f>, name: &str, descriptor: &str) -> Option<&'c Member<'f>> {
    class.methods.iter().find(|method| method.name() == name && method.descriptor() == descriptor)
}

/// The field or the method that an instruction names.
pub fn referenced_member<'p>(pool: &'p Pool<'_>, insn: &Insn) -> Option<MemberRef<'p>> {
    pool.member(insn.constant()?).ok()
}

/// The positions that a jump or a switch can go to.
pub fn jump_targets(insn: &Insn) -> Vec<usize> {
    let Some(switch) = insn.switch() else { return Vec::from_iter(insn.jump_target()) };
    switch.cases.iter().map(|(_, target)| *target).chain([switch.default]).collect()
}

/// The instruction before the one at this position, unless a jump can get there too.
pub fn only_predecessor(code: &Code, position: usize) -> Option<&Insn> {
    let is_jumped_to = code.insns.iter().flat_map(jump_targets).any(|target| target == position);
    if is_jumped_to { None } else { code.insns.get(position.checked_sub(1)?) }
}
