//! The probes of a class.

use std::ops::Range;

use firsthand_classfile::{ClassFile, Code, Member, Result, access, op};

use crate::flow::{self, Arrival};
use crate::throwing;

#[derive(Debug)]
pub struct ClassPlan {
    /// The methods that have a body, in the order of the class file.
    pub methods: Vec<MethodPlan>,
    /// How many probes JaCoCo gives the class. They come first.
    pub jacoco_probes: usize,
    pub total_probes: usize,
    /// JaCoCo copies `jsr` subroutines before it counts, so it numbers the probes of such a class differently.
    pub has_subroutines: bool,
}

#[derive(Debug)]
pub struct MethodPlan {
    /// The position in [`ClassFile::methods`].
    pub method: usize,
    pub code: Code,
    /// The numbers of the method's JaCoCo probes, and of our additions.
    pub jacoco_probes: Range<usize>,
    pub added_probes: Range<usize>,
    /// Those of JaCoCo's probes, then those of ours.
    positions: Vec<Position>,
    pub(crate) arrivals: Vec<Arrival>,
    pub(crate) may_throw: Vec<bool>,
}

/// Where a probe stands. Numbers are positions in [`Code::insns`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Position {
    Before(usize),
    FallThrough {
        to: usize,
    },
    /// `branch` is 1 for a jump; for a switch it counts distinct destinations, the default being 0.
    Jump {
        from: usize,
        branch: usize,
        to: usize,
    },
}

impl ClassPlan {
    pub fn new(class: &ClassFile<'_>) -> Result<Self> {
        let mut methods = Vec::with_capacity(class.methods.len());
        let mut next = 0;
        for (position, method) in class.methods.iter().enumerate() {
            if let Some(code) = class.code(method)? {
                let plan = MethodPlan::new(class, method, position, code, next);
                next = plan.jacoco_probes.end;
                methods.push(plan);
            }
        }
        let jacoco_probes = next;
        for plan in &mut methods {
            plan.added_probes = next..next + plan.positions.len() - plan.jacoco_probes.len();
            next = plan.added_probes.end;
        }
        let has_subroutines = methods.iter().any(|plan| plan.code.insns.iter().any(|insn| insn.op == op::JSR));
        Ok(Self { methods, jacoco_probes, total_probes: next, has_subroutines })
    }
}

impl MethodPlan {
    fn new(class: &ClassFile<'_>, member: &Member<'_>, method: usize, code: Code, first: usize) -> Self {
        let arrivals = flow::arrivals(&code);
        let may_throw = throwing::may_throw(class, member, &code, &arrivals);
        let mut positions = jacoco_positions(&code, &arrivals);
        let jacoco_probes = first..first + positions.len();
        // No report shows a bridge.
        if !member.is(access::BRIDGE) {
            add_positions(&code, &arrivals, &may_throw, &mut positions);
        }
        Self { method, code, jacoco_probes, added_probes: 0..0, positions, arrivals, may_throw }
    }

    /// Each probe's number within the class, and its position.
    pub fn probes(&self) -> impl Iterator<Item = (usize, Position)> {
        self.jacoco_probes.clone().chain(self.added_probes.clone()).zip(self.positions.iter().copied())
    }
}

fn leaves_method(code: &Code, at: usize) -> bool {
    code.insns[at].is_return() || matches!(code.insns[at].op, op::ATHROW | op::RET)
}

fn jacoco_positions(code: &Code, arrivals: &[Arrival]) -> Vec<Position> {
    let mut positions = Vec::new();
    for (at, insn) in code.insns.iter().enumerate() {
        if arrivals[at].probes_fall_through() {
            positions.push(Position::FallThrough { to: at });
        }
        if leaves_method(code, at) {
            positions.push(Position::Before(at));
        }
        flow::for_each_jump(insn, |branch, to| {
            if arrivals[to].is_join() {
                positions.push(Position::Jump { from: at, branch, to });
            }
        });
    }
    positions
}

/// Adds a probe before each instruction whose exception would leave an entry, a branch or a line without witness.
fn add_positions(code: &Code, arrivals: &[Arrival], may_throw: &[bool], positions: &mut Vec<Position>) {
    let lines = code.lines();
    // Something has happened that no probe so far proves.
    let mut unproven = false;
    // Since the last probe something may have thrown, so that probe says nothing about what starts now.
    let mut uncertain = false;
    for (at, arrival) in arrivals.iter().enumerate() {
        if arrival.from_outside || (!arrival.falls_in && !arrival.is_join()) {
            unproven = true;
            uncertain = false;
        } else if arrival.is_join() || arrival.probes_fall_through() {
            unproven = false;
            uncertain = false;
        } else {
            unproven |= code.insns[at - 1].jump_target().is_some() || (uncertain && lines[at] != lines[at - 1]);
        }
        if may_throw[at] && !leaves_method(code, at) {
            if unproven {
                positions.push(Position::Before(at));
            }
            unproven = false;
            uncertain = true;
        }
    }
}
