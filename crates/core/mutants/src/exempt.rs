//! What gets no mutant, beyond the code that coverage leaves out: the machinery of `for (x : xs)` and of Kotlin,
//! `assert` statements, logging, and changes that plainly change nothing.

use std::collections::HashSet;

use firsthand_classfile::{ClassFile, Code, Insn, Member, MemberRef, MethodDescriptor, Operand, access, op};

use crate::operator::on_ints;
use crate::{Edit, Empty};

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

#[derive(Debug)]
pub struct Exemptions<'m> {
    class: &'m ClassFile<'m>,
    code: &'m Code,
    lines: &'m [Option<u16>],
    /// By instruction.
    compilers: Vec<bool>,
    asserted: Vec<bool>,
    targeted: Vec<bool>,
    logging: HashSet<Option<u16>>,
    never_null: bool,
    parameter_slots: usize,
}

impl<'m> Exemptions<'m> {
    pub fn new(class: &'m ClassFile<'m>, member: &Member<'_>, code: &'m Code, lines: &'m [Option<u16>]) -> Self {
        let none = || vec![false; code.insns.len()];
        let annotations = class.annotations_of(member).unwrap_or_default();
        let parameters = MethodDescriptor::parse(member.descriptor()).map_or(0, |it| it.parameter_slots());
        let mut found = Self {
            class,
            code,
            lines,
            compilers: none(),
            asserted: none(),
            targeted: none(),
            logging: HashSet::new(),
            never_null: annotations.iter().any(|name| name.trim_end_matches(';').ends_with("NotNull")),
            parameter_slots: parameters + usize::from(!member.is(access::STATIC)),
        };
        code.insns.iter().enumerate().for_each(|(at, insn)| found.note(at, insn));
        found
    }

    fn note(&mut self, at: usize, insn: &Insn) {
        let switched = insn.switch().map(|switch| switch.destinations()).unwrap_or_default();
        insn.jump_target().into_iter().chain(switched).for_each(|target| self.targeted[target] = true);
        if let Some(called) = self.member(at).filter(|_| insn.is_invoke()) {
            if LOGGERS.iter().any(|start| called.owner.starts_with(start)) && self.lines[at].is_some() {
                self.logging.insert(self.lines[at]);
            }
            self.compilers[at] |= KOTLIN_MACHINERY.iter().any(|start| called.owner.starts_with(start));
        }
        let Some(target) = insn.jump_target() else { return };
        if at.checked_sub(1).and_then(|it| self.member(it)).is_some_and(|it| it.name == "$assertionsDisabled") {
            // The jump can lead back to a loop's head, so the statement's end is taken from its `throw`.
            let end = (at..self.code.insns.len()).find(|at| self.code.insns[*at].op == op::ATHROW).unwrap_or(at);
            self.asserted[at..end].fill(true);
        } else if self.iterates(at).is_some() {
            self.compilers[at] = true;
        } else if let Some(index) = self.walks_array(at) {
            self.compilers[at] = true;
            // A jump out of the loop may lead straight to the head of an outer one.
            let steps = |it: &usize| self.code.insns[*it].operand == Operand::Increment(index, 1);
            let end = if target > at { target } else { self.code.insns.len() };
            (at..end).find(steps).into_iter().for_each(|step| self.compilers[step] = true);
        }
    }

    /// Whether no line of source stands for the instruction.
    pub fn is_compilers(&self, at: usize) -> bool {
        self.compilers[at]
    }

    pub fn covers(&self, at: usize, edit: &Edit) -> bool {
        self.asserted[at] || self.logging.contains(&self.lines[at]) || self.is_equivalent(at, edit)
    }

    fn is_equivalent(&self, at: usize, edit: &Edit) -> bool {
        match *edit {
            Edit::Increment { step } => step == 0 || step == i16::MIN,
            Edit::Return(Empty::Null) if self.never_null => true,
            Edit::Return(value) => self.source(at).is_some_and(|source| self.pushes(source, value)),
            Edit::Swap { from, .. } => {
                let operand = self.before(at).map(|at| self.code.insns[at].op);
                match (on_ints(from), operand) {
                    (Some(op::IADD | op::ISUB), Some(op::ICONST_0 | op::LCONST_0)) => true,
                    (Some(op::ISHL | op::ISHR | op::IUSHR), Some(op::ICONST_0)) => true,
                    (Some(op::IMUL | op::IDIV), Some(one)) => {
                        [op::ICONST_1, op::ICONST_M1, op::LCONST_1, op::FCONST_1, op::DCONST_1].contains(&one)
                    }
                    _ => false,
                }
            }
            Edit::KeepSign | Edit::SkipCall { .. } => false,
        }
    }

    /// The only instruction that can have made the value on top of the stack, past casts and variables set once.
    fn source(&self, mut at: usize) -> Option<usize> {
        for _ in 0..8 {
            at = self.before(at)?;
            let insn = &self.code.insns[at];
            if (op::ILOAD..=op::ALOAD).contains(&insn.op) {
                let slot = insn.local().filter(|slot| usize::from(*slot) >= self.parameter_slots)?;
                let writes = |(_, it): &(usize, &Insn)| it.op >= op::ISTORE && it.local() == Some(slot);
                let mut writes = self.code.insns.iter().enumerate().filter(writes);
                at = writes.next().filter(|(_, it)| it.op != op::IINC && writes.next().is_none())?.0;
            } else if insn.op != op::CHECKCAST {
                return Some(at);
            }
        }
        None
    }

    fn pushes(&self, at: usize, value: Empty) -> bool {
        let insn = &self.code.insns[at];
        let names = |names: &[&str]| self.member(at).is_some_and(|it| names.contains(&it.name) && is_jdks(it));
        match value {
            Empty::Primitive(constant) => insn.op == constant,
            Empty::Null => insn.op == op::ACONST_NULL || self.member(at).is_some_and(|it| it.owner == "kotlin/Unit"),
            Empty::Text => insn.op == op::LDC && insn.constant().is_some_and(|it| self.class.pool.string(it) == Ok("")),
            Empty::Boxed(constant, ..) => {
                names(&[if constant == op::ICONST_1 { "TRUE" } else { "FALSE" }])
                    || (names(&["valueOf"]) && self.before(at).is_some_and(|it| self.code.insns[it].op == constant))
            }
            Empty::Made(_, name, _) => {
                names(&["EMPTY_LIST", "EMPTY_SET", "EMPTY_MAP"])
                    || (names(&[name, "of"]) && self.member(at).is_some_and(|it| it.descriptor.starts_with("()")))
            }
        }
    }

    /// The test of `for (x : iterable)`, which unlike a loop written by hand also fetches the element on its line.
    fn iterates(&self, jump: usize) -> Option<()> {
        let calls = |at: usize, name: &str| self.member(at).is_some_and(|it| it.name == name);
        let start = jump.checked_sub(4)?;
        let fits = calls(start, "iterator") && calls(jump - 1, "hasNext") && calls(jump + 2, "next");
        (fits && self.lines[start] == self.lines[jump + 2]).then_some(())
    }

    /// The hidden index of `for (x : array)`, given the loop's test.
    fn walks_array(&self, jump: usize) -> Option<u16> {
        use op::{ALOAD, ARRAYLENGTH, ASTORE, ICONST_0, IF_ICMPGE, ILOAD, ISTORE};
        let shape = [ASTORE, ALOAD, ARRAYLENGTH, ISTORE, ICONST_0, ISTORE, ILOAD, ILOAD, IF_ICMPGE, ALOAD, ILOAD];
        let start = jump.checked_sub(8)?;
        let insns = self.code.insns.get(start..start + shape.len())?;
        let fits = insns.iter().map(|insn| insn.op).eq(shape) && self.lines[start] == self.lines[jump + 2];
        insns[5].local().filter(|_| fits)
    }

    /// The instruction before, unless a jump leads here too.
    fn before(&self, at: usize) -> Option<usize> {
        at.checked_sub(1).filter(|_| !self.targeted[at])
    }

    fn member(&self, at: usize) -> Option<MemberRef<'m>> {
        self.class.pool.member(self.code.insns.get(at)?.constant()?).ok()
    }
}

fn is_jdks(member: MemberRef<'_>) -> bool {
    member.owner.starts_with("java/") || member.owner.starts_with("kotlin/collections/")
}
