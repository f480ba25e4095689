//! Finds the loops whose course depends on nothing but local variables. One that comes back to the same place with the
//! same values never ends, which `LoopWatch.java` looks out for.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use firsthand_classfile::{ClassFile, Code, Insn, Operand, op};

/// A loop with those inside it, or several that overlap.
#[derive(Debug)]
pub struct ClosedLoop {
    pub places: RangeInclusive<usize>,
    pub back_edges: Vec<BackEdge>,
}

#[derive(Debug)]
pub struct BackEdge {
    pub place: usize,
    /// Instructions that load the variables which the loop changes and may read from here on.
    pub loads: Vec<Insn>,
}

pub fn find(class: &ClassFile<'_>, member: usize, code: &Code) -> Vec<ClosedLoop> {
    let is_closed = |places: &RangeInclusive<usize>| {
        code.insns[places.clone()].iter().all(|insn| is_local(class, insn))
            && !code.handlers.iter().any(|handler| places.contains(&handler.handler))
            && matches!(class.top_of_stack(member, code, *places.start()), Ok(None))
    };
    let mut groups = Vec::<(RangeInclusive<usize>, Vec<usize>)>::new();
    for (place, insn) in code.insns.iter().enumerate() {
        let Some(head) = insn.jump_target().filter(|head| *head <= place && is_closed(&(*head..=place))) else {
            continue;
        };
        let mut start = head;
        let mut jumps = vec![place];
        while let Some((inner, inner_jumps)) = groups.pop_if(|(earlier, _)| *earlier.end() >= start) {
            start = start.min(*inner.start());
            jumps.extend(inner_jumps);
        }
        groups.push((start..=place, jumps));
    }
    let mut loops = Vec::new();
    for (places, jumps) in groups {
        let back_edge = |place| BackEdge { place, loads: changing_variables(code, &places, place) };
        loops.push(ClosedLoop { back_edges: jumps.into_iter().map(back_edge).collect(), places });
    }
    loops
}

/// Where a jump or switch may go.
pub fn targets(insn: &Insn) -> Vec<usize> {
    let mut targets = insn.switch().map(|switch| switch.destinations()).unwrap_or_default();
    targets.extend(insn.jump_target());
    targets
}

/// Whether it reads only what cannot change, and changes at most an `int` or `long` variable.
fn is_local(class: &ClassFile<'_>, insn: &Insn) -> bool {
    match insn.op {
        op::NOP..=op::ALOAD | op::ISTORE | op::LSTORE | op::POP..=op::GOTO | op::TABLESWITCH..=op::RETURN => true,
        op::ARRAYLENGTH | op::IFNULL | op::IFNONNULL => true,
        op::INVOKESTATIC | op::INVOKEVIRTUAL => {
            let called = insn.constant().and_then(|constant| class.pool.member(constant).ok());
            called.is_some_and(|called| match called.owner {
                "java/lang/Math" => called.name != "random",
                "java/lang/String" => ["charAt", "indexOf", "isEmpty", "length", "startsWith"].contains(&called.name),
                _ => false,
            })
        }
        _ => false,
    }
}

fn changing_variables(code: &Code, places: &RangeInclusive<usize>, from: usize) -> Vec<Insn> {
    let is_write = |insn: &&Insn| matches!(insn.op, op::ISTORE | op::LSTORE | op::IINC);
    let written: BTreeSet<_> = code.insns[places.clone()].iter().filter(is_write).filter_map(Insn::local).collect();
    let load = |slot| Some(Insn::new(next_read(code, places, from, slot)?, Operand::Local(slot)));
    written.into_iter().filter_map(load).collect()
}

/// The opcode that loads the variable, if the loop may read it before it writes it.
fn next_read(code: &Code, places: &RangeInclusive<usize>, from: usize, slot: u16) -> Option<u8> {
    let mut seen = BTreeSet::new();
    let mut waiting = vec![from];
    while let Some(place) = waiting.pop() {
        if !places.contains(&place) || !seen.insert(place) {
            continue;
        }
        let insn = &code.insns[place];
        match insn.op {
            op::ILOAD | op::IINC if insn.local() == Some(slot) => return Some(op::ILOAD),
            op::LLOAD if insn.local() == Some(slot) => return Some(op::LLOAD),
            op::ISTORE | op::LSTORE if insn.local() == Some(slot) => {}
            _ => {
                waiting.extend(targets(insn));
                waiting.extend(insn.falls_through().then_some(place + 1));
            }
        }
    }
    None
}
