//! Probes on the conditionals that a class's methods can reach, for the [`crate::Executor`] to report.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use firsthand_analysis::binary_name;
use firsthand_classfile::{ClassFile, ClassName, CodeEditor, Insn, MemberRef, access, op};
use firsthand_conditions::{ConditionReader, Exit};
use firsthand_testwriter::read::{Bytecode, named_classes};
use firsthand_worker::{Result, Supervisor};

use crate::classes;
use crate::emit::call_runtime;
use crate::inspect::{class_chain, jump_targets, referenced_member};

const MAX_CLASSES: usize = 200;

#[derive(Debug, Default)]
pub struct Branches {
    /// A class folder for [`crate::ExecutorOptions::ahead`].
    pub classes: PathBuf,
    /// In the order of their branches.
    pub conditionals: Vec<Conditional>,
    /// For each branch, what holds when it is taken: `size == elements.length`.
    pub conditions: Vec<String>,
}

#[derive(Debug)]
pub struct Conditional {
    pub class: ClassName,
    pub line: Option<u16>,
    pub branches: Range<u32>,
    /// The names of the fields that it reads itself.
    pub fields: BTreeSet<String>,
}

impl Branches {
    pub fn of(supervisor: &Supervisor, bytecode: &Bytecode<'_>, class: &str) -> Result<Self> {
        let mut branches = Self::default();
        let mut files = Vec::new();
        for class in reachable_classes(bytecode, class) {
            // A class without room for probes runs as it is.
            if let Ok(file) = classes::rewrite(class, |class| branches.probe_class(class, bytecode)) {
                files.push(file);
            }
        }
        branches.classes = supervisor.folder_with(files)?;
        Ok(branches)
    }

    /// The position in [`Self::conditionals`].
    pub fn conditional_of(&self, branch: u32) -> usize {
        self.conditionals.partition_point(|conditional| conditional.branches.end <= branch)
    }

    fn probe_class(&mut self, class: &mut ClassFile<'_>, bytecode: &Bytecode<'_>) -> firsthand_classfile::Result<()> {
        let report = call_runtime(&mut class.pool, "Branches", "take", "(I)V")?;
        for method in 0..class.methods.len() {
            self.probe_method(class, method, &report, bytecode)?;
        }
        Ok(())
    }

    /// `report` is the call that takes the number of a branch.
    fn probe_method(
        &mut self,
        class: &mut ClassFile<'_>,
        method_position: usize,
        report: &Insn,
        bytecode: &Bytecode<'_>,
    ) -> firsthand_classfile::Result<()> {
        let method = &class.methods[method_position];
        let Some(code) = class.code(method)? else { return Ok(()) };
        if method.name() == "<clinit>" {
            return Ok(());
        }
        let mut editor = CodeEditor::new(&code, 1);
        let lines = code.lines();
        let field_behind = |callee: MemberRef<'_>| field_behind_accessor(bytecode, callee);
        let mut reader = ConditionReader::new(class, method, &code, &field_behind);
        for (position, insn) in code.insns.iter().enumerate() {
            let exits = exits_of(insn);
            let first_branch = self.conditions.len();
            if exits.len() < 2 || i16::try_from(first_branch + exits.len()).is_err() {
                continue;
            }
            for exit in exits {
                let probe = [Insn::push(self.conditions.len() as i16), report.clone()];
                match exit {
                    Exit::Jump(target) => editor.on_jump(position, target, probe),
                    Exit::FallThrough => editor.on_fall_through(position + 1, probe),
                }
                self.conditions.push(reader.condition(position, exit));
            }
            self.conditionals.push(Conditional {
                class: ClassName::from_internal(class.name()),
                line: lines[position],
                branches: first_branch as u32..self.conditions.len() as u32,
                fields: reader.fields.clone(),
            });
        }
        if editor.is_empty() { Ok(()) } else { editor.apply(class, method_position) }
    }
}

fn field_behind_accessor(bytecode: &Bytecode<'_>, callee: MemberRef<'_>) -> Option<String> {
    let class = bytecode.get(&binary_name(callee.owner))?;
    let accessor = class.methods.iter().find(|method| method.name() == callee.name && method.is(access::SYNTHETIC))?;
    match &class.code(accessor).ok()??.insns[..] {
        [_, read, _] if read.op == op::GETFIELD => Some(referenced_member(&class.pool, read)?.name.to_owned()),
        _ => None,
    }
}

/// The class and its superclasses come first, and then the classes that those name, and so on.
fn reachable_classes<'b>(bytecode: &'b Bytecode<'b>, class: &str) -> Vec<&'b ClassFile<'b>> {
    let mut found: Vec<_> = class_chain(bytecode, class).collect();
    let mut visited = 0;
    while visited < found.len() && found.len() < MAX_CLASSES {
        for name in named_classes(found[visited]) {
            if let Some(named) = bytecode.get(&name)
                && found.iter().all(|known| known.name() != named.name())
            {
                found.push(named);
            }
        }
        visited += 1;
    }
    found.truncate(MAX_CLASSES);
    found
}

/// The distinct ways on from a conditional jump or a switch; none for any other instruction.
fn exits_of(insn: &Insn) -> Vec<Exit> {
    if matches!(insn.op, op::GOTO | op::JSR) {
        return Vec::new();
    }
    let mut exits: Vec<Exit> = BTreeSet::from_iter(jump_targets(insn)).into_iter().map(Exit::Jump).collect();
    if insn.jump_target().is_some() {
        exits.push(Exit::FallThrough);
    }
    exits
}
