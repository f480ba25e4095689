//! How the JVM's jumps and arithmetic instructions relate to each other.

use firsthand_classfile::op;

/// The jump that is taken exactly when this one is not. `None` for anything but a conditional jump.
pub fn negated_jump(opcode: u8) -> Option<u8> {
    match opcode {
        // Each of these stands next to its negation.
        op::IFEQ..=op::IF_ACMPNE => Some(op::IFEQ + ((opcode - op::IFEQ) ^ 1)),
        op::IFNULL => Some(op::IFNONNULL),
        op::IFNONNULL => Some(op::IFNULL),
        _ => None,
    }
}

/// The jump that differs from this one only where the operands are equal.
pub fn jump_with_other_boundary(opcode: u8) -> Option<u8> {
    match opcode {
        op::IFLT => Some(op::IFLE),
        op::IFLE => Some(op::IFLT),
        op::IFGT => Some(op::IFGE),
        op::IFGE => Some(op::IFGT),
        op::IF_ICMPLT => Some(op::IF_ICMPLE),
        op::IF_ICMPLE => Some(op::IF_ICMPLT),
        op::IF_ICMPGT => Some(op::IF_ICMPGE),
        op::IF_ICMPGE => Some(op::IF_ICMPGT),
        _ => None,
    }
}

/// The same binary operation on `int`. Those on `long`, `float` and `double` follow it in that order.
pub fn on_ints(opcode: u8) -> Option<u8> {
    match opcode {
        op::IADD..=op::DREM => Some(opcode - (opcode - op::IADD) % 4),
        op::ISHL..=op::LXOR => Some(opcode - (opcode - op::ISHL) % 2),
        _ => None,
    }
}

/// Java's symbol for a binary operation; empty for any other instruction.
pub fn symbol(opcode: u8) -> &'static str {
    match on_ints(opcode) {
        Some(op::IADD) => "+",
        Some(op::ISUB) => "-",
        Some(op::IMUL) => "*",
        Some(op::IDIV) => "/",
        Some(op::IREM) => "%",
        Some(op::ISHL) => "<<",
        Some(op::ISHR) => ">>",
        Some(op::IUSHR) => ">>>",
        Some(op::IAND) => "&",
        Some(op::IOR) => "|",
        Some(op::IXOR) => "^",
        _ => "",
    }
}
