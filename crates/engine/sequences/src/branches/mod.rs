//! Probes on the conditionals that a class's methods can reach, for the [`crate::Executor`] to report.

mod condition;

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use firsthand_analysis::binary_name;
use firsthand_classfile::{ClassFile, CodeEditor, Insn, op};
use firsthand_testwriter::read::{Bytecode, named_classes};
use firsthand_worker::Supervisor;

use crate::classes::{self, call_ours};
use crate::watch::purity::targets;
use crate::{Result, class_chain};

/// The class's own lineage comes first, and then the classes that those name, and so on.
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
    pub class: String,
    pub line: Option<u16>,
    pub branches: Range<u32>,
    /// The names of the fields that it reads itself.
    pub fields: BTreeSet<String>,
}

impl Branches {
    pub fn of(supervisor: &Supervisor, bytecode: &Bytecode<'_>, class: &str) -> Result<Self> {
        let mut chosen: Vec<_> = class_chain(bytecode, class).map(|it| binary_name(it.name())).collect();
        let (mut branches, mut files, mut at) = (Self::default(), Vec::new(), 0);
        while let Some(class) = chosen.get(at).filter(|_| at < MAX_CLASSES).and_then(|name| bytecode.get(name)) {
            for named in named_classes(class) {
                if bytecode.get(&named).is_some() && !chosen.contains(&named) {
                    chosen.push(named);
                }
            }
            // A class without room for probes runs as it is.
            files.extend(classes::rewrite(class, |class| branches.probe(class, bytecode)));
            at += 1;
        }
        Ok(Self { classes: supervisor.folder_with(files)?, ..branches })
    }

    /// The position in [`Self::conditionals`].
    pub fn conditional_of(&self, branch: u32) -> usize {
        self.conditionals.partition_point(|it| it.branches.end <= branch)
    }

    fn probe(&mut self, class: &mut ClassFile<'_>, bytecode: &Bytecode<'_>) -> firsthand_classfile::Result<()> {
        let take = call_ours(&mut class.pool, "Branches", "take", "(I)V")?;
        for method in 0..class.methods.len() {
            let member = &class.methods[method];
            let Some(code) = class.code(member)?.filter(|_| member.name() != "<clinit>") else { continue };
            let (mut editor, lines) = (CodeEditor::new(&code, 1), code.lines());
            for (at, insn) in code.insns.iter().enumerate().filter(|(_, it)| !matches!(it.op, op::GOTO | op::JSR)) {
                let mut exits: Vec<_> = BTreeSet::from_iter(targets(insn)).into_iter().map(Some).collect();
                exits.extend(insn.jump_target().map(|_| None));
                let first = self.conditions.len();
                if exits.len() < 2 || i16::try_from(first + exits.len()).is_err() {
                    continue;
                }
                let mut reader = condition::Reader::new(bytecode, class, member, &code, at);
                for exit in exits {
                    let probe = [Insn::push(self.conditions.len() as i16), take.clone()];
                    match exit {
                        Some(target) => editor.on_jump(at, target, probe),
                        None => editor.on_fall_through(at + 1, probe),
                    }
                    self.conditions.push(reader.condition(exit));
                }
                let (class, branches) = (binary_name(class.name()), first as u32..self.conditions.len() as u32);
                self.conditionals.push(Conditional { class, line: lines[at], branches, fields: reader.fields });
            }
            if !editor.is_empty() {
                editor.apply(class, method)?;
            }
        }
        Ok(())
    }
}
