//! Which branches of one instruction were taken, where a [`crate::Coverage`] only says how many.

use firsthand_probes::{Executed, MethodPlan};

use crate::filters::Edge;

#[derive(Debug)]
pub struct Decision {
    /// The position of the instruction.
    pub at: usize,
    pub line: Option<u16>,
    pub branches: Vec<Branch>,
}

#[derive(Debug, Clone, Copy)]
pub struct Branch {
    pub is_taken: bool,
    /// The position of the instruction that it leads to.
    pub destination: usize,
    /// Whether it is the jump of a conditional jump. `None` if a filter has given it another instruction's edge.
    pub is_jump: Option<bool>,
    /// Whether it is the default of a switch.
    pub is_default: bool,
}

impl Decision {
    pub(crate) fn new(
        at: usize,
        line: Option<u16>,
        branches: &[Vec<Edge>],
        plan: &MethodPlan,
        executed: &Executed,
    ) -> Self {
        let insns = &plan.code.insns;
        let own_destinations = insns[at].switch().map(|switch| switch.destinations());
        let destination = |edge: &Edge| match (insns[edge.from].switch(), &own_destinations) {
            (Some(_), Some(own)) if edge.from == at => own.get(edge.branch).copied(),
            (Some(switch), _) => switch.destinations().get(edge.branch).copied(),
            (None, _) => insns[edge.from].jump_target().filter(|_| edge.branch == 1).or(Some(edge.from + 1)),
        };
        let branch = |edges: &Vec<Edge>| Branch {
            is_taken: edges.iter().any(|edge| executed.took(edge.from, edge.branch)),
            destination: edges.first().and_then(destination).filter(|to| *to < insns.len()).unwrap_or(at),
            is_jump: edges.iter().find(|edge| edge.from == at).map(|edge| edge.branch == 1),
            is_default: edges.iter().any(|edge| edge.branch == 0 && insns[edge.from].switch().is_some()),
        };
        Self { at, line, branches: branches.iter().map(branch).collect() }
    }

    /// Whether the tests got this far.
    pub fn ran(&self) -> bool {
        self.branches.iter().any(|branch| branch.is_taken)
    }
}
