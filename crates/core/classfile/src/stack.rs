//! What an instruction does to the operand stack, in slots: a long or a double takes two.

use crate::{Insn, MethodDescriptor, Operand, Pool, op};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct StackEffect {
    pub popped: usize,
    pub pushed: usize,
}

/// The slots of int, long, float, double and a reference, which is the order of opcodes that differ only in type.
const SLOTS: [usize; 5] = [1, 2, 1, 2, 1];

impl Insn {
    /// `None` for those that [`Insn::shuffle`] is for, and if the instruction names a damaged constant.
    pub fn stack_effect(&self, pool: &Pool<'_>) -> Option<StackEffect> {
        let slots = |first: u8, kinds: u8| SLOTS[usize::from((self.op - first) % kinds)];
        let (popped, pushed) = match self.op {
            op::DUP..=op::SWAP => return None,
            op::LCONST_0 | op::LCONST_1 | op::DCONST_0 | op::DCONST_1 | op::LDC2_W => (0, 2),
            op::ACONST_NULL..=op::LDC | op::NEW | op::JSR => (0, 1),
            op::ILOAD..=op::ALOAD => (0, slots(op::ILOAD, 5)),
            op::LALOAD | op::DALOAD => (2, 2),
            op::IALOAD..=op::SALOAD | op::FCMPL | op::FCMPG => (2, 1),
            op::ISTORE..=op::ASTORE => (slots(op::ISTORE, 5), 0),
            op::LASTORE | op::DASTORE => (4, 0),
            op::IASTORE..=op::SASTORE => (3, 0),
            op::POP | op::IFEQ..=op::IFLE | op::IFNULL | op::IFNONNULL | op::TABLESWITCH | op::LOOKUPSWITCH => (1, 0),
            op::ATHROW | op::MONITORENTER | op::MONITOREXIT => (1, 0),
            op::POP2 | op::IF_ICMPEQ..=op::IF_ACMPNE => (2, 0),
            op::IADD..=op::DREM => (2 * slots(op::IADD, 4), slots(op::IADD, 4)),
            op::INEG..=op::DNEG => (slots(op::INEG, 4), slots(op::INEG, 4)),
            op::ISHL..=op::LUSHR => (slots(op::ISHL, 2) + 1, slots(op::ISHL, 2)),
            op::IAND..=op::LXOR => (2 * slots(op::IAND, 2), slots(op::IAND, 2)),
            op::I2L..=op::D2F => {
                let from = usize::from(self.op - op::I2L) / 3;
                let to = usize::from(self.op - op::I2L) % 3;
                (SLOTS[from], SLOTS[to + usize::from(to >= from)])
            }
            op::I2B..=op::I2S | op::NEWARRAY..=op::ARRAYLENGTH | op::CHECKCAST | op::INSTANCEOF => (1, 1),
            op::LCMP | op::DCMPL | op::DCMPG => (4, 1),
            op::IRETURN..=op::ARETURN => (slots(op::IRETURN, 5), 0),
            op::GETSTATIC..=op::INVOKEDYNAMIC => return self.effect_of_member(pool),
            op::MULTIANEWARRAY => match self.operand {
                Operand::PoolAndCount(_, dimensions) => (dimensions.into(), 1),
                _ => return None,
            },
            _ => (0, 0),
        };
        Some(StackEffect { popped, pushed })
    }

    fn effect_of_member(&self, pool: &Pool<'_>) -> Option<StackEffect> {
        let descriptor = match self.op {
            op::INVOKEDYNAMIC => pool.call_site(self.constant()?).ok()?.descriptor,
            _ => pool.member(self.constant()?).ok()?.descriptor,
        };
        let receiver =
            usize::from(!matches!(self.op, op::GETSTATIC | op::PUTSTATIC | op::INVOKESTATIC | op::INVOKEDYNAMIC));
        Some(match self.op {
            op::GETSTATIC | op::GETFIELD => {
                StackEffect { popped: receiver, pushed: MethodDescriptor::slots(descriptor) }
            }
            op::PUTSTATIC | op::PUTFIELD => {
                StackEffect { popped: receiver + MethodDescriptor::slots(descriptor), pushed: 0 }
            }
            _ => {
                let parsed = MethodDescriptor::parse(descriptor).ok()?;
                StackEffect {
                    popped: receiver + parsed.parameter_slots(),
                    pushed: MethodDescriptor::slots(parsed.returns),
                }
            }
        })
    }

    /// Does to a stack of slots what this `dup` or `swap` does. One that is too short stays as it is.
    pub fn shuffle<Slot: Clone>(&self, stack: &mut Vec<Slot>) {
        let form = usize::from(self.op - op::DUP);
        let is_swap = self.op == op::SWAP;
        let copied = if is_swap { 1 } else { 1 + form / 3 };
        let skipped = if is_swap { 1 } else { form % 3 };
        let Some(below) = stack.len().checked_sub(copied + skipped) else { return };
        let copy = stack[below + skipped..].to_vec();
        stack.splice(below..below, copy);
        if is_swap {
            stack.pop();
        }
    }
}
