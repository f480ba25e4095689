//! Which instructions can end in an exception.

use firsthand_classfile::{ClassFile, Code, Member, Operand, access, op};

use crate::flow::Arrival;

/// For each instruction, whether it may throw. Linkage errors and exhausted memory outside calls are not considered.
pub(crate) fn may_throw(class: &ClassFile<'_>, method: &Member<'_>, code: &Code, arrivals: &[Arrival]) -> Vec<bool> {
    let insns = &code.insns;
    let overwrites_this =
        insns.iter().any(|insn| (op::ISTORE..=op::ASTORE).contains(&insn.op) && insn.local() == Some(0));
    let has_this = !method.is(access::STATIC) && !overwrites_this;
    // Whether `this` was pushed `distance` instructions earlier, with no other way to get here.
    let after_this = |at: usize, distance: usize| {
        has_this
            && at >= distance
            && (insns[at - distance].op, &insns[at - distance].operand) == (op::ALOAD, &Operand::Local(0))
            && arrivals[at + 1 - distance..=at].iter().all(|arrival| !arrival.is_join())
    };
    let owner =
        |at: usize| insns[at].constant().and_then(|index| class.pool.member(index).ok()).map(|member| member.owner);
    let classify = |at: usize| match insns[at].op {
        op::GETFIELD => !(after_this(at, 1) || (after_this(at, 2) && insns[at - 1].op == op::DUP)),
        op::PUTFIELD => !(after_this(at, 2) && (op::ACONST_NULL..=op::ALOAD).contains(&insns[at - 1].op)),
        // Another class may fail to initialise.
        op::GETSTATIC | op::PUTSTATIC => owner(at) != Some(class.name()),
        op::INVOKESPECIAL => owner(at) != Some("java/lang/Object") || method.name() != "<init>",
        op::IALOAD..=op::SALOAD | op::IASTORE..=op::SASTORE | op::IDIV | op::LDIV | op::IREM | op::LREM => true,
        op::INVOKEVIRTUAL..=op::CHECKCAST | op::MONITORENTER | op::MULTIANEWARRAY => true,
        _ => false,
    };
    (0..insns.len()).map(classify).collect()
}
