//! The changes that an operator can make to an instruction.

use firsthand_classfile::{Insn, InternalName, MethodDescriptor, Operand, Pool, Result, op};

use crate::return_value::ReturnValue;

/// The schemata writer and the reports know these, and no operator.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Edit {
    /// Another opcode with the same operand and the same effect on the stack. A compiler mostly jumps when the source's
    /// condition is false, so `if (a < b)` is `IF_ICMPGE`.
    Swap {
        from: u8,
        to: u8,
    },
    /// The step of an `iinc` changes its sign.
    NegateIncrement {
        step: i16,
    },
    RemoveNegation,
    /// Of a `void` method.
    RemoveCall {
        owner: InternalName,
        name: String,
        descriptor: String,
        is_static: bool,
    },
    /// The value is computed, and this is returned instead.
    Return(ReturnValue),
}

impl Edit {
    /// The code that takes the place of the instruction. It is never empty.
    pub fn replacement(&self, original: &Insn, pool: &mut Pool<'_>) -> Result<Vec<Insn>> {
        let mut code = Vec::new();
        match self {
            Self::Swap { to, .. } => code.push(Insn::new(*to, original.operand.clone())),
            Self::NegateIncrement { step } => {
                let local = original.local().expect("an `iinc` names its variable");
                code.push(Insn::new(op::IINC, Operand::Increment(local, -step)));
            }
            Self::RemoveNegation => code.push(Insn::simple(op::NOP)),
            Self::RemoveCall { descriptor, is_static, .. } => {
                for parameter in MethodDescriptor::parse(descriptor)?.parameters.into_iter().rev() {
                    code.push(pop(MethodDescriptor::slots(parameter)));
                }
                if !is_static {
                    code.push(pop(1));
                }
                code.push(Insn::simple(op::NOP));
            }
            Self::Return(value) => {
                code.push(pop(value.slots()));
                code.extend(value.push(pool)?);
                code.push(original.clone());
            }
        }
        Ok(code)
    }
}

fn pop(slots: usize) -> Insn {
    Insn::simple(if slots == 2 { op::POP2 } else { op::POP })
}
