//! Which statements of a test are about the twin.

use std::collections::BTreeSet;

use super::Focus;
use super::checks::is_check;
use crate::read::Scope;
use crate::syntax::{Kind, Node, STRING, is_primitive};

const MAX_CALLS: usize = 10;
/// After a call, so many checks of its effect are kept.
const MAX_EFFECTS: usize = 6;

/// The positions of the calls, of the checks of what they gave or did, and of what these depend on. With `wide_from`,
/// also all from that position up to the last of them. `None` if nothing is checked.
pub fn slice(row: &[Node], scope: &Scope<'_>, focus: &Focus, wide_from: Option<usize>) -> Option<BTreeSet<usize>> {
    let slicer = Slicer { row, scope };
    let calls: Vec<_> = (0..row.len()).filter(|at| focus.is_in(&row[*at])).take(MAX_CALLS).collect();
    let mut kept = BTreeSet::from_iter(calls.iter().copied());
    for &at in &calls {
        kept.extend(slicer.consequences(at, focus, wide_from.is_some()));
    }
    kept.iter().find(|at| is_check(&row[**at]))?;
    kept.extend(wide_from.unwrap_or(usize::MAX)..*kept.last()?);
    slicer.add_causes(&mut kept);
    Some(kept)
}

struct Slicer<'a> {
    row: &'a [Node],
    scope: &'a Scope<'a>,
}

impl Slicer<'_> {
    fn consequences(&self, call: usize, focus: &Focus, through_helpers: bool) -> Vec<usize> {
        let statement = &self.row[call];
        let mut subjects = match statement.definition() {
            Some((result, _)) => BTreeSet::from([result]),
            None if is_check(statement) => return Vec::new(),
            None => {
                let mut causes = BTreeSet::from([call]);
                self.add_causes(&mut causes);
                causes.iter().flat_map(|at| self.changeable(&self.row[*at])).collect()
            }
        };
        let mut checks = Vec::new();
        for (at, later) in self.row.iter().enumerate().skip(call + 1).take_while(|(_, later)| !focus.is_in(later)) {
            let named = if through_helpers {
                self.scope.variables(later)
            } else {
                later.all().filter_map(Node::variable).collect()
            };
            match later.definition() {
                _ if named.is_disjoint(&subjects) => {}
                Some((variable, _)) if !subjects.contains(&variable) => drop(subjects.insert(variable)),
                None if is_check(later) && checks.len() < MAX_EFFECTS => checks.push(at),
                None if checks.is_empty() => {}
                _ => break,
            }
        }
        checks
    }

    /// Adds the statements that give the kept ones their variables, or may change those.
    fn add_causes(&self, kept: &mut BTreeSet<usize>) {
        let mut needed = BTreeSet::new();
        for at in (0..=kept.last().copied().unwrap_or(0)).rev() {
            let statement = &self.row[at];
            let is_cause = match statement.definition() {
                Some((variable, _)) => needed.remove(&variable),
                None => !is_check(statement) && !self.changeable(statement).is_disjoint(&needed),
            };
            if is_cause || kept.contains(&at) {
                kept.insert(at);
                let read = statement.definition().map_or(Some(statement), |(_, value)| value);
                needed.extend(read.into_iter().flat_map(|node| self.scope.variables(node)));
            }
        }
    }

    /// The variables that a statement may change: those that it assigns, and the objects among all others.
    fn changeable(&self, statement: &Node) -> BTreeSet<usize> {
        let assigns =
            statement.kind != Kind::Statement || statement.expression().is_some_and(|it| it.kind != Kind::Call);
        let mut variables = self.scope.variables(statement);
        variables.retain(|id| {
            self.scope.sources.declaration(*id).and_then(Node::target).is_some_and(|symbol| {
                let is_value = is_primitive(&symbol.ty) || symbol.ty == STRING;
                !(symbol.is("static") && symbol.is("final")) && (!is_value || (assigns && !symbol.is("final")))
            })
        });
        variables
    }
}
