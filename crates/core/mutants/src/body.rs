//! A method's code, with what operators and filters ask of it.

use firsthand_classfile::{ClassFile, Code, Insn, LocalVariable, Member, MemberRef, op};

use crate::flow::Flow;

/// An instruction is given by its position, `at`.
#[derive(Debug)]
pub struct Body<'m> {
    pub class: &'m ClassFile<'m>,
    pub member: &'m Member<'m>,
    pub code: &'m Code,
    /// By instruction.
    pub lines: Vec<Option<u16>>,
    pub flow: Flow<'m>,
}

impl<'m> Body<'m> {
    /// `member` is the position among the class file's methods.
    pub fn new(class: &'m ClassFile<'m>, member: usize, code: &'m Code) -> Self {
        Self { class, member: &class.methods[member], code, lines: code.lines(), flow: Flow::new(code, &class.pool) }
    }

    pub fn insns(&self) -> &'m [Insn] {
        &self.code.insns
    }

    /// Whether these instructions stand from `start` on.
    pub fn has_opcodes(&self, start: usize, opcodes: &[u8]) -> bool {
        let insns = self.insns().get(start..start + opcodes.len());
        insns.is_some_and(|insns| insns.iter().map(|insn| &insn.op).eq(opcodes))
    }

    /// The field or method that the instruction uses.
    pub fn reference(&self, at: usize) -> Option<MemberRef<'m>> {
        self.class.pool.member(self.insns().get(at)?.constant()?).ok()
    }

    /// The method that the instruction calls, unless it does so through `invokedynamic`.
    pub fn called(&self, at: usize) -> Option<MemberRef<'m>> {
        self.reference(at).filter(|_| matches!(self.insns()[at].op, op::INVOKEVIRTUAL..=op::INVOKEINTERFACE))
    }

    /// Whether the instruction uses a field or method of this name.
    pub fn names(&self, at: usize, name: &str) -> bool {
        self.reference(at).is_some_and(|member| member.name == name)
    }

    /// The variable of the source that the instruction loads or increments.
    pub fn variable(&self, at: usize) -> Option<&'m LocalVariable> {
        let slot = self.insns().get(at)?.local()?;
        self.code
            .local_variables()
            .find(|variable| variable.slot == slot && (variable.start..variable.end).contains(&at))
    }

    /// Whether the source has the method only as a lambda.
    pub fn is_lambda(&self) -> bool {
        firsthand_analysis::is_lambda(self.member.name())
    }
}
