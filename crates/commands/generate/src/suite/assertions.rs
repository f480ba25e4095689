//! Assertion minimization, as in EvoSuite: of all that could be asserted, a test keeps what kills mutants.

use std::collections::BTreeSet;

use firsthand_sequences::Assertion;

use super::scenario::{Objective, Scenario};
use crate::evaluation::Candidate;

/// `killed` has the mutants that earlier scenarios kill, and gets those of this one.
pub fn with_needed_assertions(
    candidate: &Candidate,
    objectives: BTreeSet<Objective>,
    killed: &mut BTreeSet<usize>,
) -> Scenario {
    let mut selection = Selection { candidate, focus: candidate.sequence.core_length - 1, asserted: BTreeSet::new() };
    selection.assert_visible_results();

    // A scenario answers for some kills, and takes what else nothing has killed yet.
    let mut kills = Vec::new();
    for (mutant, killing_assertions) in &candidate.kills {
        let is_new = killed.insert(*mutant);
        if is_new || objectives.contains(&Objective::Kill(*mutant)) {
            kills.push(&killing_assertions[..]);
        }
    }
    selection.assert_kills(kills);
    selection.assert_something_of_focus();
    selection.into_scenario(objectives)
}

struct Selection<'s> {
    candidate: &'s Candidate,
    focus: usize,
    /// The positions of the statements that keep their assertions.
    asserted: BTreeSet<usize>,
}

impl Selection<'_> {
    /// That of the focal call, and those of the queries that would else seem to be there for nothing.
    fn assert_visible_results(&mut self) {
        let core = self.candidate.sequence.core();
        let used: BTreeSet<usize> = core.iter().flat_map(|statement| statement.inputs()).collect();
        for (position, statement) in core.iter().enumerate() {
            let is_unused_query = statement.operation.is_query() && !used.contains(&position);
            if (is_unused_query || position == self.focus) && self.is_strong(position) {
                self.asserted.insert(position);
            }
        }
    }

    /// Each kill comes with the positions of which one must be asserted. This is a greedy set cover.
    fn assert_kills(&mut self, mut kills: Vec<&[usize]>) {
        kills.retain(|positions| !positions.is_empty());
        loop {
            kills.retain(|positions| !positions.iter().any(|position| self.asserted.contains(position)));
            if kills.is_empty() {
                return;
            }
            let worth = |position: &usize| {
                let kill_count = kills.iter().filter(|positions| positions.contains(position)).count();
                (kill_count, self.is_strong(*position), *position >= self.focus)
            };
            // Of equals, the first.
            let best = (0..self.candidate.assertions.len()).rev().max_by_key(worth);
            self.asserted.extend(best);
        }
    }

    fn assert_something_of_focus(&mut self) {
        if self.asserted.last().is_some_and(|last| *last >= self.focus) {
            return;
        }
        let mut observers = self.focus + 1..self.candidate.assertions.len();
        if let Some(observer) = observers.find(|position| self.is_strong(*position)) {
            self.asserted.insert(observer);
        } else if self.candidate.assertions[self.focus].is_some() {
            self.asserted.insert(self.focus);
        }
    }

    fn is_strong(&self, position: usize) -> bool {
        !matches!(self.candidate.assertions[position], None | Some(Assertion::NotNull))
    }

    /// An observer that is not asserted goes.
    fn into_scenario(self, objectives: BTreeSet<Objective>) -> Scenario {
        let mut scenario = Scenario { sequence: Vec::new(), assertions: Vec::new(), focus: self.focus, objectives };
        for (position, statement) in self.candidate.sequence.statements.iter().enumerate() {
            let is_asserted = self.asserted.contains(&position);
            if is_asserted || position <= self.focus {
                scenario.sequence.push(statement.clone());
                scenario.assertions.push(if is_asserted { self.candidate.assertions[position].clone() } else { None });
            }
        }
        scenario
    }
}

#[cfg(test)]
mod tests {
    use firsthand_sequences::Digest;

    use super::*;
    use crate::tests::safe::with_components;
    use crate::tests::{add_calls, candidate, shown};

    /// `add(5)`, and then the observers `getTotal()` and `isOpen()`.
    fn observed_addition(kills: &[(usize, &[usize])]) -> Candidate {
        let sequence = with_components(|components| crate::evaluation::with_observers(components, &add_calls(&[5])));
        assert_eq!(shown(&sequence.statements), "new Safe(); add(5); getTotal(); isOpen()");
        let observed = |class, text| Some(Assertion::Observed(Digest::of_literal(class, text)));
        Candidate {
            sequence,
            assertions: vec![None, None, observed("java.lang.Integer", "5"), observed("java.lang.Boolean", "false")],
            kills: kills.iter().map(|(mutant, positions)| (*mutant, positions.to_vec())).collect(),
            ..candidate(Vec::new())
        }
    }

    #[test]
    fn one_assertion_that_kills_two_mutants_is_enough() {
        let candidate = observed_addition(&[(1, &[2, 3]), (2, &[3])]);
        let scenario = with_needed_assertions(&candidate, BTreeSet::new(), &mut BTreeSet::new());
        assert_eq!(shown(&scenario.sequence), "new Safe(); add(5); isOpen()");
        assert!(scenario.assertions[2].is_some());
    }

    #[test]
    fn without_a_new_kill_the_first_observer_is_asserted() {
        let candidate = observed_addition(&[(1, &[3])]);
        let scenario = with_needed_assertions(&candidate, BTreeSet::new(), &mut BTreeSet::from([1]));
        assert_eq!(shown(&scenario.sequence), "new Safe(); add(5); getTotal()");
    }
}
