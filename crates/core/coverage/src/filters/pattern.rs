//! Instruction patterns. A filter reads the variables and jump targets it needs, then spells out what it expects.

use firsthand_classfile::{MemberRef, op};

use super::method::Method;

/// What one instruction has to be.
#[derive(Debug, Clone, Copy)]
pub(super) enum Step<'p> {
    Any,
    Op(u8),
    /// `aload` and `astore` of a variable.
    Load(u16),
    Store(u16),
    /// A jump with an opcode and a destination.
    Jump(u8, usize),
    /// `new`, `checkcast` or `instanceof` of a class.
    Type(u8, &'p str),
    /// A call or field access: opcode, owner, name and descriptor.
    Member(u8, &'p str, &'p str, &'p str),
    /// An `ldc` of a string that starts like this.
    Text(&'p str),
}

impl Method<'_> {
    /// If the instructions from `start` on fit `steps`, the position after them.
    pub(super) fn fit(&self, start: usize, steps: &[Step<'_>]) -> Option<usize> {
        for (at, step) in (start..).zip(steps) {
            self.spend(1)?;
            if !self.fits_step(at, *step) {
                return None;
            }
        }
        Some(start + steps.len())
    }

    pub(super) fn fits(&self, start: usize, steps: &[Step<'_>]) -> bool {
        self.fit(start, steps).is_some()
    }

    /// The position after `steps` if they fit, else `start`.
    pub(super) fn skip(&self, start: usize, steps: &[Step<'_>]) -> usize {
        self.fit(start, steps).unwrap_or(start)
    }

    fn fits_step(&self, at: usize, step: Step<'_>) -> bool {
        let pool = &self.class.file.pool;
        let constant = |op| self.insn(at, op)?.constant();
        match step {
            Step::Any => at < self.insns.len(),
            Step::Op(op) => self.op(at) == Some(op),
            Step::Load(slot) => self.slot(at, op::ALOAD) == Some(slot),
            Step::Store(slot) => self.slot(at, op::ASTORE) == Some(slot),
            Step::Jump(op, to) => self.target(at, op) == Some(to),
            Step::Type(op, name) => constant(op).is_some_and(|index| pool.class_name(index) == Ok(name)),
            Step::Member(op, owner, name, descriptor) => {
                self.reference_of(at, op) == Some(MemberRef { owner, name, descriptor })
            }
            Step::Text(start) => {
                constant(op::LDC).is_some_and(|index| pool.string(index).is_ok_and(|text| text.starts_with(start)))
            }
        }
    }
}

pub(super) const THROWABLE: &str = "java/lang/Throwable";
pub(super) const STRING_HASH_CODE: Step<'_> = Step::Member(op::INVOKEVIRTUAL, "java/lang/String", "hashCode", "()I");

/// The call of a constructor.
pub(super) const fn construct<'p>(class: &'p str, descriptor: &'p str) -> Step<'p> {
    Step::Member(op::INVOKESPECIAL, class, "<init>", descriptor)
}

/// `throw new class()`.
pub(super) const fn throw_new(class: &str) -> [Step<'_>; 4] {
    [Step::Type(op::NEW, class), Step::Op(op::DUP), construct(class, "()V"), Step::Op(op::ATHROW)]
}

/// `throw new class("message…")`.
pub(super) const fn throw_with_message<'p>(class: &'p str, message: &'p str) -> [Step<'p>; 5] {
    let construct = construct(class, "(Ljava/lang/String;)V");
    [Step::Type(op::NEW, class), Step::Op(op::DUP), Step::Text(message), construct, Step::Op(op::ATHROW)]
}
