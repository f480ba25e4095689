//! Where the values of a method come from.

use std::collections::HashSet;

use firsthand_classfile::{Code, Insn, Pool, op};

/// A value is followed back over at most so many instructions. It bounds the work on a huge method.
const MAX_VISITS: usize = 2_000;
/// And through at most so many variables.
const MAX_VARIABLES: usize = 8;

/// An instruction is given by its position, `at`.
#[derive(Debug)]
pub struct Flow<'m> {
    code: &'m Code,
    pool: &'m Pool<'m>,
    /// For each instruction, those that can run just before it, exceptions aside.
    predecessors: Vec<Vec<usize>>,
    /// For each instruction, the slots on the stack before it. `None` in dead code.
    depths: Vec<Option<usize>>,
}

/// A slot of the stack before an instruction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Slot {
    at: usize,
    from_top: usize,
}

impl<'m> Flow<'m> {
    pub fn new(code: &'m Code, pool: &'m Pool<'m>) -> Self {
        let length = code.insns.len();
        let mut flow = Self { code, pool, predecessors: vec![Vec::new(); length], depths: vec![None; length] };
        let mut waiting = vec![0];
        flow.depths[0] = Some(0);
        for row in &code.handlers {
            if flow.depths[row.handler].replace(1).is_none() {
                waiting.push(row.handler);
            }
        }
        while let Some(at) = waiting.pop() {
            let Some(depth) = flow.depth_after(at) else { continue };
            for next in successors(code, at) {
                flow.predecessors[next].push(at);
                if flow.depths[next].is_none() {
                    // A subroutine takes its return address off the stack.
                    let has_returned = code.insns[at].op == op::JSR && next == at + 1;
                    flow.depths[next] = Some(depth - usize::from(has_returned));
                    waiting.push(next);
                }
            }
        }
        flow
    }

    pub fn depth(&self, at: usize) -> Option<usize> {
        self.depths[at]
    }

    fn depth_after(&self, at: usize) -> Option<usize> {
        let insn = &self.code.insns[at];
        let depth = self.depths[at]?;
        if is_shuffle(insn) {
            let mut stack = vec![(); depth];
            insn.shuffle(&mut stack);
            return Some(stack.len());
        }
        let effect = insn.stack_effect(self.pool)?;
        Some(depth.checked_sub(effect.popped)? + effect.pushed)
    }

    /// The first instruction of the code that computes the operands of this one.
    pub fn start_of_operands(&self, at: usize) -> usize {
        let popped = self.code.insns[at].stack_effect(self.pool).map_or(0, |effect| effect.popped);
        let Some(below) = self.depths[at].and_then(|depth| depth.checked_sub(popped)) else { return at };
        let is_start = |earlier: &usize| self.depths[*earlier].is_some_and(|depth| depth <= below);
        (0..=at).rev().take(MAX_VISITS).find(is_start).unwrap_or(at)
    }

    /// The instructions that can have pushed a slot of the stack, past casts and copies. `None` if that is not known.
    pub fn producers(&self, at: usize, from_top: usize) -> Option<Vec<usize>> {
        let mut producers = Vec::new();
        let mut seen = HashSet::new();
        let mut waiting = vec![Slot { at, from_top }];
        while let Some(slot) = waiting.pop() {
            if !seen.insert(slot) {
                continue;
            }
            if seen.len() > MAX_VISITS || self.predecessors[slot.at].is_empty() {
                return None;
            }
            for &previous in &self.predecessors[slot.at] {
                let insn = &self.code.insns[previous];
                let from_top = if is_shuffle(insn) {
                    let mut stack = Vec::from_iter((0..self.depths[previous]?).rev());
                    insn.shuffle(&mut stack);
                    *stack.iter().nth_back(slot.from_top)?
                } else {
                    let effect = insn.stack_effect(self.pool)?;
                    if slot.from_top < effect.pushed && insn.op != op::CHECKCAST {
                        producers.push(previous);
                        continue;
                    }
                    slot.from_top + effect.popped - effect.pushed
                };
                waiting.push(Slot { at: previous, from_top });
            }
        }
        Some(producers)
    }

    /// The instructions that can have made the value on top of the stack, past variables too.
    pub fn origins(&self, at: usize) -> Option<Vec<usize>> {
        let mut origins = Vec::new();
        let mut waiting = self.producers(at, 0)?;
        let mut variables = 0;
        while let Some(producer) = waiting.pop() {
            if !is_load(&self.code.insns[producer]) {
                origins.push(producer);
                continue;
            }
            variables += 1;
            for store in self.stores(producer).filter(|_| variables <= MAX_VARIABLES)? {
                if self.code.insns[store].op == op::IINC {
                    return None;
                }
                waiting.extend(self.producers(store, 0)?);
            }
        }
        Some(origins)
    }

    /// The stores and increments whose value a load can find. `None` if it can be an argument.
    pub fn stores(&self, load: usize) -> Option<Vec<usize>> {
        let local = self.code.insns[load].local()?;
        let mut stores = Vec::new();
        let mut seen = HashSet::new();
        let mut waiting = vec![load];
        while let Some(at) = waiting.pop() {
            if !seen.insert(at) {
                continue;
            }
            if at == 0 || seen.len() > MAX_VISITS {
                return None;
            }
            for row in self.code.handlers.iter().filter(|row| row.handler == at) {
                waiting.extend(row.start..row.end);
            }
            for &previous in &self.predecessors[at] {
                let insn = &self.code.insns[previous];
                if insn.op >= op::ISTORE && insn.local() == Some(local) {
                    stores.push(previous);
                } else {
                    waiting.push(previous);
                }
            }
        }
        Some(stores)
    }

    /// The instruction before, unless a jump leads here too.
    pub fn previous(&self, at: usize) -> Option<usize> {
        at.checked_sub(1).filter(|previous| self.predecessors[at] == [*previous])
    }
}

pub fn is_load(insn: &Insn) -> bool {
    (op::ILOAD..=op::ALOAD).contains(&insn.op)
}

fn is_shuffle(insn: &Insn) -> bool {
    (op::DUP..=op::SWAP).contains(&insn.op)
}

fn successors(code: &Code, at: usize) -> Vec<usize> {
    let insn = &code.insns[at];
    let mut successors = insn.switch().map(|switch| switch.destinations()).unwrap_or_default();
    successors.extend(insn.jump_target());
    if insn.falls_through() && at + 1 < code.insns.len() {
        successors.push(at + 1);
    }
    successors
}
