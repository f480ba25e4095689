//! What the filters get to see.

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;
use std::ops::Range;

use firsthand_classfile::{
    BootstrapMethod, ClassFile, Code, Handler, Insn, InternalName, Member, MemberRef, Switch, access, op,
};
use firsthand_probes::{ClassPlan, MethodPlan};

use crate::inlined::Origins;

/// The work that the filters may do on a method, per instruction and exception table row. Some of them search, and a
/// crafted class could make that quadratic. Once the budget is spent nothing matches, and the rest counts unfiltered.
const STEPS_PER_ITEM: usize = 512;

/// How many constants each enum has.
pub type EnumSizes = HashMap<InternalName, usize>;

pub(crate) struct Class<'a> {
    pub file: &'a ClassFile<'a>,
    pub plan: &'a ClassPlan,
    /// Synthetic, or annotated as generated.
    pub is_generated: bool,
    pub is_scala: bool,
    pub is_groovy: bool,
    pub is_kotlin: bool,
    pub is_value_class: bool,
    pub has_source_file: bool,
    /// Read for records only.
    pub bootstrap_methods: Vec<BootstrapMethod>,
    pub origins: Origins,
    /// The positions among the methods of those that Lombok made, but did not mark. Its filter finds them once.
    pub injected_by_lombok: OnceCell<Vec<usize>>,
    pub enum_sizes: &'a EnumSizes,
}

pub(crate) struct Method<'a> {
    pub class: &'a Class<'a>,
    /// The position in [`ClassFile::methods`].
    pub position: usize,
    pub member: &'a Member<'a>,
    pub annotations: Vec<&'a str>,
    pub code: &'a Code,
    pub insns: &'a [Insn],
    pub lines: Vec<Option<u16>>,
    /// The positions of the conditional jumps and switches.
    pub decisions: Vec<usize>,
    marks: OnceCell<Vec<Mark>>,
    budget: Cell<usize>,
}

/// A way out of an instruction, with its number as in [`firsthand_probes::Executed`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct Exit {
    pub branch: usize,
    pub to: usize,
}

/// What points at an instruction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Mark {
    Nothing,
    Label,
    Line,
}

impl<'a> Class<'a> {
    pub fn new(file: &'a ClassFile<'a>, plan: &'a ClassPlan, enum_sizes: &'a EnumSizes) -> Self {
        // The JVM runs a class whose annotations are damaged, so it is counted as if it had none.
        let annotations = file.annotations().unwrap_or_default();
        let is_kotlin = annotations.contains(&"Lkotlin/Metadata;");
        let origins = if is_kotlin { Origins::new(file) } else { Origins::default() };
        let is_record = file.super_name() == Some("java/lang/Record");
        Self {
            file,
            plan,
            is_generated: file.is(access::SYNTHETIC) || annotations.iter().any(|name| marks_generated(name)),
            is_scala: file.attribute("Scala").or(file.attribute("ScalaSig")).is_some(),
            is_groovy: file.source_file().is_some_and(|name| name.ends_with(".groovy")),
            is_kotlin,
            is_value_class: annotations.contains(&"Lkotlin/jvm/JvmInline;"),
            has_source_file: file.source_file().is_some(),
            bootstrap_methods: if is_record { file.bootstrap_methods().unwrap_or_default() } else { Vec::new() },
            origins,
            injected_by_lombok: OnceCell::new(),
            enum_sizes,
        }
    }

    pub fn name(&self) -> &'a str {
        self.file.name()
    }

    pub fn extends(&self, name: &str) -> bool {
        self.file.super_name() == Some(name)
    }
}

impl<'a> Method<'a> {
    pub fn new(class: &'a Class<'a>, plan: &'a MethodPlan) -> Self {
        let member = &class.file.methods[plan.method];
        let code = &plan.code;
        let cases: usize = code.insns.iter().filter_map(Insn::switch).map(|switch| switch.cases.len()).sum();
        Self {
            class,
            position: plan.method,
            member,
            annotations: class.file.annotations_of(member).unwrap_or_default(),
            code,
            insns: &code.insns,
            lines: code.lines(),
            decisions: (0..code.insns.len()).filter(|at| is_decision(&code.insns[*at])).collect(),
            marks: OnceCell::new(),
            budget: Cell::new(STEPS_PER_ITEM * (code.insns.len() + code.handlers.len() + cases)),
        }
    }

    /// Takes `steps` from the budget, if that many are left.
    pub fn spend(&self, steps: usize) -> Option<()> {
        let left = self.budget.get().checked_sub(steps);
        self.budget.set(left.unwrap_or(0));
        left.map(drop)
    }

    /// The positions in `range`, for as long as the budget lasts.
    pub fn scan(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        range.take_while(|_| self.spend(1).is_some())
    }

    /// The positions before `end`, backwards, for as long as the budget lasts.
    pub fn scan_back(&self, end: usize) -> impl Iterator<Item = usize> {
        (0..end).rev().take_while(|_| self.spend(1).is_some())
    }

    pub fn starts_line(&self, at: usize) -> bool {
        self.mark(at) == Mark::Line
    }

    /// Whether a jump, an exception range or a debug table points here. Some shapes count only in one piece.
    pub fn has_label(&self, at: usize) -> bool {
        self.mark(at) != Mark::Nothing
    }

    fn mark(&self, at: usize) -> Mark {
        let marks = self.marks.get_or_init(|| {
            let mut marks = vec![Mark::Nothing; self.insns.len() + 1];
            let labels = (self.insns.iter().filter_map(Insn::jump_target))
                .chain(self.insns.iter().filter_map(Insn::switch).flat_map(Switch::destinations))
                .chain(self.code.handlers.iter().flat_map(|row| [row.start, row.end, row.handler]))
                .chain(self.code.local_variables().flat_map(|variable| [variable.start, variable.end]));
            for at in labels {
                marks[at] = Mark::Label;
            }
            for entry in self.code.line_entries() {
                marks[entry.at] = Mark::Line;
            }
            marks
        });
        marks.get(at).copied().unwrap_or(Mark::Nothing)
    }

    pub fn name(&self) -> &'a str {
        self.member.name()
    }

    pub fn is_named(&self, name: &str, descriptor: &str) -> bool {
        self.member.name() == name && self.member.descriptor() == descriptor
    }

    pub fn is_synthetic(&self) -> bool {
        self.member.is(access::SYNTHETIC)
    }

    pub fn op(&self, at: usize) -> Option<u8> {
        self.insns.get(at).map(|insn| insn.op)
    }

    /// The instruction at `at`, if it has that opcode.
    pub fn insn(&self, at: usize, op: u8) -> Option<&'a Insn> {
        self.insns.get(at).filter(|insn| insn.op == op)
    }

    /// The variable of a load or store with that opcode.
    pub fn slot(&self, at: usize, op: u8) -> Option<u16> {
        self.insn(at, op)?.local()
    }

    /// The destination of a jump with that opcode.
    pub fn target(&self, at: usize, op: u8) -> Option<usize> {
        self.insn(at, op)?.jump_target()
    }

    /// The name of the variable that an instruction loads or stores, if the debug table has it.
    pub fn variable_name(&self, at: usize) -> Option<&'a str> {
        let slot = self.insns.get(at)?.local()?;
        let mut variables = self.code.local_variables().take_while(|_| self.spend(1).is_some());
        let variable =
            variables.find(|variable| variable.slot == slot && (variable.start..variable.end).contains(&at))?;
        self.class.file.pool.utf8(variable.name).ok()
    }

    /// Whether the instruction calls a method of this name.
    pub fn calls(&self, at: usize, name: &str) -> bool {
        self.insns.get(at).is_some_and(Insn::is_invoke) && self.reference(at).is_some_and(|call| call.name == name)
    }

    /// Whether the instruction is a conditional jump or a switch.
    pub fn decides(&self, at: usize) -> bool {
        self.insns.get(at).is_some_and(is_decision)
    }

    /// Each way out of an instruction, exceptions aside.
    pub fn exits(&self, at: usize) -> Vec<Exit> {
        let insn = &self.insns[at];
        if let Some(switch) = insn.switch() {
            return switch.destinations().into_iter().enumerate().map(|(branch, to)| Exit { branch, to }).collect();
        }
        let falls = (insn.falls_through() && at + 1 < self.insns.len()).then_some(Exit { branch: 0, to: at + 1 });
        falls.into_iter().chain(insn.jump_target().map(|to| Exit { branch: 1, to })).collect()
    }

    pub fn catches_throwable(&self, row: &Handler) -> bool {
        row.catch_type.is_some_and(|class| self.class.file.pool.class_name(class) == Ok("java/lang/Throwable"))
    }

    pub fn switch(&self, at: usize) -> Option<&'a Switch> {
        self.insns.get(at)?.switch()
    }

    /// The field or method that an instruction names.
    pub fn reference(&self, at: usize) -> Option<MemberRef<'a>> {
        let insn = self.insns.get(at).filter(|insn| (op::GETSTATIC..=op::INVOKEINTERFACE).contains(&insn.op))?;
        self.class.file.pool.member(insn.constant()?).ok()
    }

    /// The field or method that an instruction with that opcode names.
    pub fn reference_of(&self, at: usize, op: u8) -> Option<MemberRef<'a>> {
        self.insn(at, op).and_then(|_| self.reference(at))
    }
}

/// Lombok, Groovy, Immutables and others each have their own `@Generated`, so only the simple name is looked at.
pub fn marks_generated(annotation: &str) -> bool {
    annotation.rsplit(['/', '$']).next().is_some_and(|name| name.contains("Generated"))
}

fn is_decision(insn: &Insn) -> bool {
    matches!(insn.op, op::IFEQ..=op::IF_ACMPNE | op::IFNULL | op::IFNONNULL) || insn.switch().is_some()
}
