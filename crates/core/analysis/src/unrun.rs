//! The parts of a method that never ran although the method did, each with the branch or `catch` that leads there.

use firsthand_classfile::{ClassFile, MemberRef, op};
use firsthand_conditions::{ConditionReader, Jump};
use firsthand_coverage::{Decision, MethodModel};
use firsthand_probes::{Executed, MethodPlan};

use crate::effects::Effects;
use crate::shape;

/// In instructions. Many branches may lead to one part, and each follows it no further than this.
const MAX_PART_LENGTH: usize = 2000;

#[derive(Debug, Default)]
pub(crate) struct UnrunCode {
    /// All conditional jumps that count, in the order of the code.
    pub jumps: Vec<Jump>,
    pub parts: Vec<UnrunPart>,
    /// Whether it may also have run as a copy of inline code. The compiler drops the jumps of a copy whose outcome it
    /// knows, as in a `finally`, so a condition may have had a value that no probe saw.
    pub has_copies: bool,
}

#[derive(Debug)]
pub(crate) struct UnrunPart {
    pub entry: PartEntry,
    /// That of the decision or the `catch`.
    pub line: Option<u32>,
    /// That of the first instruction behind the entry.
    pub first_line: Option<u32>,
    /// Those of its instructions, ascending. None if the branch leads to code that ran.
    pub lines: Vec<u32>,
    pub decisions: u32,
    pub effects: Effects,
    pub only_returns_null: bool,
    /// The names and descriptors of the methods of its own class that it uses.
    pub uses: Vec<[String; 2]>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum PartEntry {
    /// With the position in [`UnrunCode::jumps`].
    Jump {
        jump: usize,
        is_jump: bool,
    },
    /// One of all the cases of its switch.
    Case {
        case: usize,
        cases: Vec<CaseStart>,
    },
    /// With the simple name of the first class that it catches.
    Catch {
        class: String,
    },
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct CaseStart {
    pub line: Option<u32>,
    pub is_default: bool,
}

struct Finder<'a> {
    class: &'a ClassFile<'a>,
    plan: &'a MethodPlan,
    model: &'a MethodModel,
    executed: &'a Executed,
    lines: Vec<Option<u16>>,
}

impl UnrunCode {
    pub fn of(
        class: &ClassFile<'_>,
        is_kotlin: bool,
        plan: &MethodPlan,
        model: &MethodModel,
        executed: &Executed,
    ) -> Self {
        let finder = Finder { class, plan, model, executed, lines: plan.code.lines() };
        let mut reader = ConditionReader::new(class, &class.methods[plan.method], &plan.code, &|_| None);
        let mut unrun = Self::default();
        let mut repeats = Vec::new();
        for decision in model.decisions(plan, executed) {
            let jump = jump_of(&decision, &mut reader, is_kotlin);
            let position = jump.is_some().then_some(unrun.jumps.len());
            unrun.jumps.extend(jump);
            for (case, branch) in decision.branches.iter().enumerate() {
                if branch.is_taken || !decision.ran() || repeats.contains(&[decision.at, branch.destination]) {
                    continue;
                }
                let entry = match (position, is_jump(&decision, case)) {
                    (Some(jump), Some(is_jump)) => PartEntry::Jump { jump, is_jump },
                    _ if plan.code.insns[decision.at].jump_target().is_some() => PartEntry::Other,
                    _ => PartEntry::Case { case, cases: finder.cases_of(&decision) },
                };
                let mut start = branch.destination;
                while let Some([jump, destination]) = finder.repeated_test(start) {
                    repeats.push([jump, destination]);
                    start = destination;
                }
                unrun.parts.push(finder.part(entry, decision.line, start));
            }
        }
        unrun.parts.extend(finder.catches());
        unrun
    }
}

fn jump_of(decision: &Decision, reader: &mut ConditionReader<'_>, is_kotlin: bool) -> Option<Jump> {
    let comparison = reader.comparison(decision.at, is_kotlin)?;
    let jump = usize::from(is_jump(decision, 1)?);
    Some(Jump {
        line: decision.line?.into(),
        comparison,
        has_jumped: decision.branches[jump].is_taken,
        has_fallen_through: decision.branches[1 - jump].is_taken,
    })
}

/// Whether one of the two branches of a conditional jump is the jump itself.
fn is_jump(decision: &Decision, branch: usize) -> Option<bool> {
    let [first, second] = decision.branches[..] else { return None };
    let is_second = second.is_jump.or(first.is_jump.map(|is_first| !is_first))?;
    Some(is_second == (branch == 1))
}

impl Finder<'_> {
    fn line(&self, at: usize) -> Option<u32> {
        self.lines[at].map(u32::from)
    }

    fn cases_of(&self, switch: &Decision) -> Vec<CaseStart> {
        let starts = switch.branches.iter();
        starts.map(|branch| CaseStart { line: self.line(branch.destination), is_default: branch.is_default }).collect()
    }

    /// Kotlin often makes a boolean of a condition, and tests that again. If `start` pushes such a boolean, this gives
    /// the second jump and where it would have led.
    fn repeated_test(&self, start: usize) -> Option<[usize; 2]> {
        let insns = &self.plan.code.insns;
        let is_true = [op::ICONST_0, op::ICONST_1].iter().position(|push| *push == insns[start].op)? == 1;
        let next = insns.get(start + 1)?;
        let mut jump = next.jump_target().filter(|_| next.op == op::GOTO).unwrap_or(start + 1);
        while insns.get(jump)?.op == op::NOP {
            jump += 1;
        }
        // The argument of an inline function passes through a variable.
        if let [store, load, ..] = &insns[jump..]
            && (store.op, load.op, store.local()) == (op::ISTORE, op::ILOAD, load.local())
            && self.lines.get(jump + 2) == self.lines.get(jump)
        {
            jump += 2;
        }
        let target = insns.get(jump)?.jump_target().filter(|_| matches!(insns[jump].op, op::IFEQ | op::IFNE))?;
        let jumps = is_true == (insns[jump].op == op::IFNE);
        let destination = if jumps { target } else { jump + 1 };
        let is_missed = self.executed.ran(jump) && !self.executed.took(jump, usize::from(jumps));
        (is_missed && (start + 1..insns.len()).contains(&destination)).then_some([jump, destination])
    }

    /// Those whose `try` ran.
    fn catches(&self) -> Vec<UnrunPart> {
        let mut seen = Vec::new();
        let mut parts = Vec::new();
        for row in &self.plan.code.handlers {
            let Some(class) = row.catch_type.and_then(|index| self.class.pool.class_name(index).ok()) else { continue };
            let is_tried = (row.start..row.end).any(|at| self.executed.ran(at));
            if is_tried
                && !self.executed.ran(row.handler)
                && self.model.counts(row.handler)
                && !seen.contains(&row.handler)
            {
                seen.push(row.handler);
                let class = class.rsplit(['/', '$']).next().unwrap_or(class).to_owned();
                parts.push(self.part(PartEntry::Catch { class }, self.lines[row.handler], row.handler));
            }
        }
        parts
    }

    fn part(&self, entry: PartEntry, line: Option<u16>, start: usize) -> UnrunPart {
        let positions = self.unrun_from(start);
        let insns = || positions.iter().map(|at| &self.plan.code.insns[*at]);
        let mut lines: Vec<_> = positions.iter().filter_map(|at| self.line(*at)).collect();
        lines.sort_unstable();
        lines.dedup();
        let bootstraps = match insns().any(|insn| insn.op == op::INVOKEDYNAMIC) {
            true => self.class.bootstrap_methods().unwrap_or_default(),
            false => Vec::new(),
        };
        let callees = insns().filter_map(|insn| shape::callee(self.class, insn, &bootstraps));
        let signature = |callee: MemberRef<'_>| [callee.name.to_owned(), callee.descriptor.to_owned()];
        let moves_null = |opcode: u8| matches!(opcode, op::ACONST_NULL | op::ARETURN | op::GOTO | op::POP | op::NOP);
        UnrunPart {
            only_returns_null: insns().all(|insn| moves_null(insn.op))
                && insns().any(|insn| insn.op == op::ACONST_NULL),
            entry,
            line: line.map(u32::from),
            first_line: self.line(start),
            lines,
            decisions: positions.iter().filter(|at| self.plan.branches(**at) > 1 && self.model.counts(**at)).count()
                as u32,
            effects: Effects::of(self.class, insns()),
            uses: callees.filter(|callee| callee.owner == self.class.name()).map(signature).collect(),
        }
    }

    /// The instructions that never ran, and that `start` leads to without any that did.
    fn unrun_from(&self, start: usize) -> Vec<usize> {
        let code = &self.plan.code;
        let mut is_found = vec![false; code.insns.len()];
        let mut found = Vec::new();
        let mut pending = vec![start];
        while let Some(at) = pending.pop().filter(|_| found.len() < MAX_PART_LENGTH) {
            if at >= is_found.len() || self.executed.ran(at) || std::mem::replace(&mut is_found[at], true) {
                continue;
            }
            found.push(at);
            let insn = &code.insns[at];
            pending.extend(insn.switch().map(|switch| switch.destinations()).unwrap_or_default());
            pending.extend(insn.jump_target());
            pending.extend(insn.falls_through().then_some(at + 1));
            let is_wholly_unrun = |handler: usize| {
                let mut rows = code.handlers.iter().filter(|row| row.handler == handler);
                rows.all(|row| !self.executed.ran(row.start))
            };
            let tried_here = code.handlers.iter().filter(|row| row.start == at && is_wholly_unrun(row.handler));
            pending.extend(tried_here.map(|row| row.handler));
        }
        found
    }
}
