//! Finds the places of a class's probes in what another tool made of it.
//!
//! Most tools leave the decisions of the source alone. Quarkus adds a constructor to a bean, and Hibernate turns the
//! accesses of fields into calls. A method keeps its probes if it still has the same basic blocks, on the
//! same lines and with the same jumps between them, and each block still has all its instructions.

use std::ops::Range;

use firsthand_classfile::{ClassFile, Code, Insn, op};
use firsthand_probes::{ClassPlan, MethodPlan, Position};

use super::after_jacoco;
use super::planned::{self, JACOCO_INIT, PlannedMethod, PlannedProbe};

/// The loaded methods that need recording: with the probes of `plan` where those fit, else without any.
/// `None` if they fit nowhere.
pub fn align(original: &ClassFile<'_>, plan: &ClassPlan, loaded: &ClassFile<'_>) -> Option<Vec<PlannedMethod>> {
    let has_passed_jacoco = planned::is_instrumented_by_jacoco(loaded);
    let mut own = Vec::new();
    let mut added = Vec::new();
    for (method, member) in loaded.methods.iter().enumerate().filter(|(_, member)| member.name() != JACOCO_INIT) {
        let Some(code) = loaded.code(member).ok()? else { continue };
        let counterpart =
            plan.methods.iter().find(|candidate| planned::is_same_method(&original.methods[candidate.method], member));
        let Some(counterpart) = counterpart else {
            added.push(PlannedMethod { method, code, probes: Vec::new() });
            continue;
        };
        let probes = if has_passed_jacoco && !plan.has_subroutines {
            after_jacoco::place_probes(counterpart, &code, &loaded.pool)
        } else {
            place_probes(counterpart, &code)
        };
        own.push(PlannedMethod { method, code, probes: probes.unwrap_or_default() });
    }
    let fitting = own.iter().filter(|method| !method.probes.is_empty()).count();
    // A method that the tool removed may live on under another name, and only lines can tell.
    if fitting == 0 || own.len() < plan.methods.len() {
        return None;
    }
    if fitting < own.len() {
        // A weaver moves the bodies of the methods that it changes into new ones.
        own.append(&mut added);
    }
    Some(own)
}

fn place_probes(plan: &MethodPlan, loaded: &Code) -> Option<Vec<PlannedProbe>> {
    let moved = moved_instructions(&plan.code, loaded)?;
    let blocks = blocks(loaded);
    let place = |position| match position {
        Position::Jump { from, branch, .. } => {
            let from = moved[from];
            let insn = &loaded.insns[from];
            let to = insn.jump_target().or_else(|| insn.switch()?.destinations().get(branch).copied())?;
            Some(Position::Jump { from, branch, to })
        }
        Position::FallThrough { to } => {
            let block = &blocks[block_of(&blocks, moved[to])];
            Some(Position::FallThrough { to: block.start })
        }
        // What the tool has put before the instruction may throw as well, but a method has not returned before that.
        Position::Before(at) if plan.code.insns[at].falls_through() => {
            Some(Position::Before(blocks[block_of(&blocks, moved[at])].start))
        }
        Position::Before(at) => Some(Position::Before(moved[at])),
    };
    planned::probes_of(plan).map(|probe| Some(PlannedProbe { position: place(probe.position)?, ..probe })).collect()
}

/// Where each instruction of `original` is in `loaded`, if the two have the same flow of control.
fn moved_instructions(original: &Code, loaded: &Code) -> Option<Vec<usize>> {
    let before = blocks(original);
    let after = blocks(loaded);
    if before.len() != after.len() || handlers(original, &before) != handlers(loaded, &after) {
        return None;
    }
    let lines_before = original.lines();
    let lines_after = loaded.lines();
    let mut moved = Vec::with_capacity(original.insns.len());
    for (old, new) in before.iter().zip(&after) {
        let old_last = old.end - 1;
        let new_last = new.end - 1;
        let leads_to_same =
            successors(&original.insns[old_last], &before) == successors(&loaded.insns[new_last], &after);
        if !leads_to_same || lines_before[old_last] != lines_after[new_last] {
            return None;
        }
        let mut candidates = new.clone();
        for insn in &original.insns[old.clone()] {
            moved.push(candidates.find(|at| stands_for(&loaded.insns[*at], insn))?);
        }
    }
    Some(moved)
}

fn stands_for(loaded: &Insn, original: &Insn) -> bool {
    let accesses_field = (op::GETSTATIC..=op::PUTFIELD).contains(&original.op);
    // A private method that is opened up is called in another way.
    loaded.op == original.op || (loaded.is_invoke() && (accesses_field || original.is_invoke()))
}

/// The basic blocks, split further where a line starts.
fn blocks(code: &Code) -> Vec<Range<usize>> {
    let mut starts = vec![0, code.insns.len()];
    starts.extend(code.line_entries().map(|entry| entry.at));
    starts.extend(code.handlers.iter().flat_map(|row| [row.start, row.end, row.handler]));
    for (at, insn) in code.insns.iter().enumerate() {
        let targets = targets(insn);
        if !targets.is_empty() || !insn.falls_through() {
            starts.push(at + 1);
        }
        starts.extend(targets);
    }
    starts.sort_unstable();
    starts.dedup();
    starts.windows(2).map(|bounds| bounds[0]..bounds[1]).collect()
}

fn block_of(blocks: &[Range<usize>], at: usize) -> usize {
    blocks.partition_point(|block| block.end <= at)
}

fn targets(insn: &Insn) -> Vec<usize> {
    match (insn.switch(), insn.jump_target()) {
        (Some(switch), _) => switch.destinations(),
        (None, Some(target)) => vec![target],
        (None, None) => Vec::new(),
    }
}

/// The blocks that an instruction jumps to.
fn successors(insn: &Insn, blocks: &[Range<usize>]) -> Vec<usize> {
    targets(insn).into_iter().map(|target| block_of(blocks, target)).collect()
}

/// The exception table in terms of blocks.
fn handlers(code: &Code, blocks: &[Range<usize>]) -> Vec<[usize; 3]> {
    code.handlers.iter().map(|row| [row.start, row.end, row.handler].map(|at| block_of(blocks, at))).collect()
}
