//! What gets no mutant, beyond the code that coverage leaves out: the machinery of `for (x : xs)` and of Kotlin,
//! `assert` statements, logging, and changes that plainly change nothing.

use std::collections::HashSet;

use firsthand_classfile::{ClassFile, Code, Insn, Member, MemberRef, MethodDescriptor, Operand, access, op};

use crate::edit::Edit;
use crate::opcodes::on_ints;
use crate::return_value::ReturnValue;

/// A line that calls a class whose name starts like this has no mutants.
const LOGGERS: [&str; 11] = [
    "java/util/logging/",
    "java/lang/System$Logger",
    "org/slf4j/",
    "org/apache/log4j/",
    "org/apache/logging/",
    "org/apache/commons/logging/",
    "org/jboss/logging/",
    "com/google/common/flogger/",
    "io/github/oshai/kotlinlogging/",
    "mu/KLogger",
    "android/util/Log",
];

const KOTLIN_MACHINERY: [&str; 2] = ["kotlin/jvm/internal/", "kotlin/ResultKt"];

/// A value is followed back through at most so many casts and variables.
const MAX_STEPS_BACK: usize = 8;

/// The filters for one method. An instruction is given by its position, `at`.
#[derive(Debug)]
pub struct Filters<'m> {
    class: &'m ClassFile<'m>,
    code: &'m Code,
    /// By instruction, as are the next three.
    lines: &'m [Option<u16>],
    is_generated: Vec<bool>,
    is_in_assert: Vec<bool>,
    is_jump_target: Vec<bool>,
    logging_lines: HashSet<u16>,
    is_annotated_not_null: bool,
    parameter_slots: usize,
}

impl<'m> Filters<'m> {
    pub fn new(class: &'m ClassFile<'m>, member: &Member<'_>, code: &'m Code, lines: &'m [Option<u16>]) -> Self {
        let annotations = class.annotations_of(member).unwrap_or_default();
        let parameters = MethodDescriptor::parse(member.descriptor()).map_or(0, |parsed| parsed.parameter_slots());
        let mut filters = Self {
            class,
            code,
            lines,
            is_generated: vec![false; code.insns.len()],
            is_in_assert: vec![false; code.insns.len()],
            is_jump_target: vec![false; code.insns.len()],
            logging_lines: HashSet::new(),
            is_annotated_not_null: annotations.iter().any(|name| name.trim_end_matches(';').ends_with("NotNull")),
            parameter_slots: parameters + usize::from(!member.is(access::STATIC)),
        };
        for (at, insn) in code.insns.iter().enumerate() {
            if let Some(switch) = insn.switch() {
                for target in switch.destinations() {
                    filters.is_jump_target[target] = true;
                }
            }
            if insn.is_invoke() {
                filters.scan_call(at);
            }
            if let Some(target) = insn.jump_target() {
                filters.scan_jump(at, target);
            }
        }
        filters
    }

    /// Whether no line of source stands for the instruction.
    pub fn is_generated(&self, at: usize) -> bool {
        self.is_generated[at]
    }

    pub fn excludes(&self, at: usize, edit: &Edit) -> bool {
        let is_logging = self.lines[at].is_some_and(|line| self.logging_lines.contains(&line));
        self.is_in_assert[at] || is_logging || self.is_equivalent(at, edit)
    }

    fn scan_call(&mut self, at: usize) {
        let Some(called) = self.member(at) else { return };
        if LOGGERS.iter().any(|start| called.owner.starts_with(start)) {
            self.logging_lines.extend(self.lines[at]);
        }
        self.is_generated[at] |= KOTLIN_MACHINERY.iter().any(|start| called.owner.starts_with(start));
    }

    fn scan_jump(&mut self, at: usize, target: usize) {
        let insns = &self.code.insns;
        self.is_jump_target[target] = true;
        if at > 0 && self.names(at - 1, "$assertionsDisabled") {
            // The jump can lead back to a loop's head, so the statement's end is taken from its `throw`.
            let end = (at..insns.len()).find(|later| insns[*later].op == op::ATHROW).unwrap_or(at);
            self.is_in_assert[at..end].fill(true);
        } else if self.is_test_of_iterator_loop(at) {
            self.is_generated[at] = true;
        } else if let Some(index) = self.index_of_array_loop(at) {
            self.is_generated[at] = true;
            // A jump out of the loop may lead straight to the head of an outer one.
            let end = if target > at { target } else { insns.len() };
            if let Some(increment) = (at..end).find(|later| insns[*later].operand == Operand::Increment(index, 1)) {
                self.is_generated[increment] = true;
            }
        }
    }

    /// `for (x : iterable)`, unlike a loop written by hand, also fetches the element on the line of its test.
    fn is_test_of_iterator_loop(&self, jump: usize) -> bool {
        let Some(start) = jump.checked_sub(4) else { return false };
        self.names(start, "iterator")
            && self.names(jump - 1, "hasNext")
            && self.names(jump + 2, "next")
            && self.lines[start] == self.lines[jump + 2]
    }

    /// The hidden variable of `for (x : array)`, given the loop's test.
    fn index_of_array_loop(&self, jump: usize) -> Option<u16> {
        use op::{ALOAD, ARRAYLENGTH, ASTORE, ICONST_0, IF_ICMPGE, ILOAD, ISTORE};
        let shape = [ASTORE, ALOAD, ARRAYLENGTH, ISTORE, ICONST_0, ISTORE, ILOAD, ILOAD, IF_ICMPGE, ALOAD, ILOAD];
        let start = jump.checked_sub(8)?;
        let insns = self.code.insns.get(start..start + shape.len())?;
        let is_loop = insns.iter().map(|insn| insn.op).eq(shape) && self.lines[start] == self.lines[jump + 2];
        if is_loop { insns[5].local() } else { None }
    }

    fn is_equivalent(&self, at: usize, edit: &Edit) -> bool {
        match *edit {
            Edit::NegateIncrement { step } => step == 0 || step == i16::MIN,
            Edit::Return(ReturnValue::Null) if self.is_annotated_not_null => true,
            Edit::Return(value) => self.producer_of_top(at).is_some_and(|producer| self.pushes(producer, value)),
            Edit::Swap { from, .. } => self.has_neutral_operand(at, from),
            Edit::RemoveNegation | Edit::RemoveCall { .. } => false,
        }
    }

    /// As in `x + 0`, `x << 0` and `x * 1`.
    fn has_neutral_operand(&self, at: usize, operation: u8) -> bool {
        let Some(previous) = self.previous(at) else { return false };
        let operand = self.code.insns[previous].op;
        match on_ints(operation) {
            Some(op::IADD | op::ISUB) => matches!(operand, op::ICONST_0 | op::LCONST_0),
            Some(op::ISHL | op::ISHR | op::IUSHR) => operand == op::ICONST_0,
            Some(op::IMUL | op::IDIV) => {
                matches!(operand, op::ICONST_1 | op::ICONST_M1 | op::LCONST_1 | op::FCONST_1 | op::DCONST_1)
            }
            _ => false,
        }
    }

    /// The only instruction that can have made the value on top of the stack, past casts and variables set once.
    fn producer_of_top(&self, mut at: usize) -> Option<usize> {
        for _ in 0..MAX_STEPS_BACK {
            at = self.previous(at)?;
            let insn = &self.code.insns[at];
            if (op::ILOAD..=op::ALOAD).contains(&insn.op) {
                at = self.only_store_to(insn.local()?)?;
            } else if insn.op != op::CHECKCAST {
                return Some(at);
            }
        }
        None
    }

    fn only_store_to(&self, local: u16) -> Option<usize> {
        if usize::from(local) < self.parameter_slots {
            return None;
        }
        let insns = &self.code.insns;
        let writes = |insn: &Insn| insn.op >= op::ISTORE && insn.local() == Some(local);
        let first = insns.iter().position(writes)?;
        let is_only_store = insns[first].op != op::IINC && !insns[first + 1..].iter().any(writes);
        is_only_store.then_some(first)
    }

    fn pushes(&self, at: usize, value: ReturnValue) -> bool {
        let insn = &self.code.insns[at];
        let member = self.member(at);
        let names_in_jdk =
            |names: &[&str]| member.is_some_and(|member| names.contains(&member.name) && is_jdks(member));
        match value {
            ReturnValue::Primitive(literal) => insn.op == literal.opcode,
            ReturnValue::Null => insn.op == op::ACONST_NULL || member.is_some_and(|field| field.owner == "kotlin/Unit"),
            ReturnValue::EmptyString => {
                insn.op == op::LDC && insn.constant().is_some_and(|index| self.class.pool.string(index) == Ok(""))
            }
            ReturnValue::Boxed { literal, .. } => {
                let constant = if literal.opcode == op::ICONST_1 { "TRUE" } else { "FALSE" };
                let follows_literal =
                    self.previous(at).is_some_and(|previous| self.code.insns[previous].op == literal.opcode);
                names_in_jdk(&[constant]) || (names_in_jdk(&["valueOf"]) && follows_literal)
            }
            ReturnValue::Factory { method, .. } => {
                let has_no_parameters = member.is_some_and(|called| called.descriptor.starts_with("()"));
                names_in_jdk(&["EMPTY_LIST", "EMPTY_SET", "EMPTY_MAP"])
                    || (names_in_jdk(&[method, "of"]) && has_no_parameters)
            }
        }
    }

    /// The instruction before, unless a jump leads here too.
    fn previous(&self, at: usize) -> Option<usize> {
        if self.is_jump_target[at] { None } else { at.checked_sub(1) }
    }

    /// Whether the instruction uses a field or method of this name.
    fn names(&self, at: usize, name: &str) -> bool {
        self.member(at).is_some_and(|member| member.name == name)
    }

    fn member(&self, at: usize) -> Option<MemberRef<'m>> {
        self.class.pool.member(self.code.insns.get(at)?.constant()?).ok()
    }
}

fn is_jdks(member: MemberRef<'_>) -> bool {
    member.owner.starts_with("java/") || member.owner.starts_with("kotlin/collections/")
}
