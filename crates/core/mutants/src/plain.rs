//! A class with one mutant in it, and nothing else changed.

use firsthand_classfile::{ClassFile, CodeEditor, Error, Insn, MethodDescriptor, Operand, Result, op};

use crate::{Edit, Mutation};

pub fn class_with(class: &ClassFile<'_>, mutation: &Mutation) -> Result<Vec<u8>> {
    let mut class = class.clone();
    let code = class.code(&class.methods[mutation.member])?.ok_or(Error::Malformed("method without code"))?;
    let mut editor = CodeEditor::new(&code, 2);
    for &at in &mutation.places {
        let insn = &code.insns[at];
        match (&mutation.edit, &insn.operand) {
            (Edit::Swap { to, .. }, operand) => editor.replace(at, Insn::new(*to, operand.clone())),
            (Edit::Increment { .. }, &Operand::Increment(slot, step)) => {
                editor.replace(at, Insn::new(op::IINC, Operand::Increment(slot, -step)));
            }
            (Edit::Return(value), _) => {
                editor.before(at, [pop(value.slots())].into_iter().chain(value.push(&mut class.pool)?));
            }
            (edit, _) => {
                editor.before(at, edit.discard_operands()?);
                editor.replace(at, Insn::simple(op::NOP));
            }
        }
    }
    editor.apply(&mut class, mutation.member)?;
    class.to_bytes()
}

impl Edit {
    /// The code that stands in for a call that is left out; none for other edits.
    pub fn discard_operands(&self) -> Result<Vec<Insn>> {
        let Self::SkipCall { descriptor, is_static, .. } = self else { return Ok(Vec::new()) };
        let parameters = MethodDescriptor::parse(descriptor)?.parameters;
        let slots = parameters.into_iter().rev().map(MethodDescriptor::slots);
        Ok(slots.chain((!is_static).then_some(1)).map(pop).collect())
    }
}

fn pop(slots: usize) -> Insn {
    Insn::simple(if slots == 2 { op::POP2 } else { op::POP })
}
