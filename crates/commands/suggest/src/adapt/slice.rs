//! Program slicing: which statements of a test are about the twin.

use std::collections::BTreeSet;

use firsthand_testwriter::syntax::{Kind, Node, STRING, is_primitive};

use super::checks::is_check;
use super::execution::Execution;
use super::origin::Origin;

const MAX_CALLS: usize = 10;
/// After a call, so many checks of its effect are kept.
const MAX_EFFECTS: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Width {
    Narrow,
    /// Also what checks a result only through a helper, and all of the test up to the last statement that is kept.
    Wide,
}

/// The positions of the twin's calls, of the checks of what they gave or did, and of what these depend on. `None` if
/// nothing is checked.
pub fn slice(execution: &Execution<'_>, origin: &Origin<'_>, width: Width) -> Option<BTreeSet<usize>> {
    let statements = &execution.statements;
    let slicer = Slicer { statements, origin, width };
    let mut kept = BTreeSet::new();
    for call in (0..statements.len()).filter(|at| origin.twin.is_called_in(&statements[*at])).take(MAX_CALLS) {
        kept.insert(call);
        kept.extend(slicer.checks_of(call));
    }
    if !kept.iter().any(|at| is_check(&statements[*at])) {
        return None;
    }
    if width == Width::Wide {
        kept.extend(execution.test_start..*kept.last()?);
    }
    slicer.add_dependencies(&mut kept);
    Some(kept)
}

struct Slicer<'a> {
    statements: &'a [Node],
    origin: &'a Origin<'a>,
    width: Width,
}

impl Slicer<'_> {
    /// The forward slice: the checks of what the call at this position gave or did, up to the next call.
    fn checks_of(&self, call: usize) -> Vec<usize> {
        let mut affected = self.affected_by(call);
        let mut checks = Vec::new();
        for (at, later) in self.statements.iter().enumerate().skip(call + 1) {
            if self.origin.twin.is_called_in(later) {
                break;
            }
            if self.variables_in(later).is_disjoint(&affected) {
                continue;
            }
            if let Some(variable) = later.defined_variable() {
                let is_new = affected.insert(variable);
                if !is_new {
                    break;
                }
            } else if is_check(later) && checks.len() < MAX_EFFECTS {
                checks.push(at);
            } else if !checks.is_empty() {
                break;
            }
        }
        checks
    }

    /// The variable that gets the call's result, or else those that it may change. None if it is checked on the spot.
    fn affected_by(&self, call: usize) -> BTreeSet<usize> {
        let statement = &self.statements[call];
        if let Some(result) = statement.defined_variable() {
            return BTreeSet::from([result]);
        }
        if is_check(statement) {
            return BTreeSet::new();
        }
        let mut positions = BTreeSet::from([call]);
        self.add_dependencies(&mut positions);
        positions.iter().flat_map(|at| self.changeable(&self.statements[*at])).collect()
    }

    fn variables_in(&self, statement: &Node) -> BTreeSet<usize> {
        match self.width {
            Width::Narrow => statement.all().filter_map(Node::variable).collect(),
            Width::Wide => self.origin.class.variables(statement),
        }
    }

    /// The backward slice: adds the statements that give the kept ones their variables, or may change those.
    fn add_dependencies(&self, kept: &mut BTreeSet<usize>) {
        let mut needed = BTreeSet::new();
        for at in (0..=kept.last().copied().unwrap_or(0)).rev() {
            let statement = &self.statements[at];
            let is_dependency = match statement.defined_variable() {
                Some(variable) => needed.remove(&variable),
                None => !is_check(statement) && !self.changeable(statement).is_disjoint(&needed),
            };
            if is_dependency || kept.contains(&at) {
                kept.insert(at);
                if let Some(read) = statement.read_part() {
                    needed.extend(self.origin.class.variables(read));
                }
            }
        }
    }

    /// The variables that a statement may change: those that it assigns, and the objects among all others.
    fn changeable(&self, statement: &Node) -> BTreeSet<usize> {
        let class = &self.origin.class;
        let may_assign = statement.kind != Kind::Statement
            || statement.expression().is_some_and(|expression| expression.kind != Kind::Call);
        let mut variables = class.variables(statement);
        variables.retain(|variable| {
            let Some(symbol) = class.sources.declaration(*variable).and_then(Node::target) else { return false };
            let is_constant = symbol.is("static") && symbol.is("final");
            let is_immutable = is_primitive(&symbol.ty) || symbol.ty == STRING;
            !is_constant && (!is_immutable || (may_assign && !symbol.is("final")))
        });
        variables
    }
}
