//! How control reaches and leaves each instruction.

use firsthand_classfile::{Code, Insn, Operand};

/// The ways into an instruction, counted as JaCoCo counts them.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Arrival {
    /// Jumps, switches, the method's start, and exception ranges that start or are handled here.
    targeted: u8,
    pub falls_in: bool,
    /// Reached without passing any edge: the method's start, or a handler.
    pub from_outside: bool,
    starts_line_with_call: bool,
}

impl Arrival {
    /// Whether several ways lead here, so that every edge into it needs a probe.
    pub fn is_join(self) -> bool {
        self.targeted + u8::from(self.falls_in) > 1
    }

    pub fn probes_fall_through(self) -> bool {
        self.falls_in && (self.is_join() || self.starts_line_with_call)
    }

    fn target(&mut self) {
        self.targeted = (self.targeted + 1).min(2);
    }
}

pub(crate) fn arrivals(code: &Code) -> Vec<Arrival> {
    let mut arrivals = vec![Arrival::default(); code.insns.len()];
    let mut starts_line = vec![false; code.insns.len()];
    for entry in code.line_entries().filter(|entry| entry.line != 0) {
        starts_line[entry.at] = true;
    }
    arrivals[0].target();
    arrivals[0].from_outside = true;
    for row in &code.handlers {
        arrivals[row.start].target();
        arrivals[row.handler].target();
        arrivals[row.handler].from_outside = true;
    }
    let mut line_start = None;
    for (at, insn) in code.insns.iter().enumerate() {
        if starts_line[at] {
            line_start = Some(at);
        }
        if let Some(start) = line_start.filter(|_| insn.is_invoke()) {
            arrivals[start].starts_line_with_call = true;
        }
        for_each_jump(insn, |_, to| arrivals[to].target());
        if let Some(next) = arrivals.get_mut(at + 1) {
            next.falls_in = insn.falls_through();
        }
    }
    arrivals
}

/// Calls `visit` with the branch number and the destination of each jump edge out of the instruction.
pub(crate) fn for_each_jump(insn: &Insn, mut visit: impl FnMut(usize, usize)) {
    match &insn.operand {
        Operand::Jump(to) => visit(1, *to),
        Operand::Switch(switch) => {
            for (branch, to) in switch.destinations().into_iter().enumerate() {
                visit(branch, to);
            }
        }
        _ => {}
    }
}
