//! Scenarios as named tests that are not proven yet.

use std::collections::BTreeSet;

use firsthand_sequences::{Member, TestCase};
use firsthand_testwriter::write::numbered;
use firsthand_worker::Result;

use super::merge::{MergedTest, merge};
use super::names;
use super::scenario::{Objective, Scenario};
use crate::evaluation::Evaluator;
use crate::goals::{GoalKind, Goals};

/// A test, and what it adds to the project's tests and to those before it.
#[derive(Debug, Clone, Default)]
pub struct DraftTest {
    pub test_case: TestCase,
    /// Those of which it covers more.
    pub lines: BTreeSet<u32>,
    pub probes: usize,
    pub direct_calls: Vec<Member>,
    /// By the numbers of the mutants.
    pub kills: Vec<usize>,
}

/// There are more than `max_tests` only where no more can be merged.
pub fn draft_tests(evaluator: &Evaluator<'_>, scenarios: Vec<Scenario>, max_tests: usize) -> Result<Vec<DraftTest>> {
    let mut drafts = Vec::new();
    let mut taken_names = BTreeSet::new();
    for merged in merge(evaluator, scenarios, max_tests)? {
        let mut draft = DraftTest::of(merged, evaluator.goals);
        if draft.can_fail() {
            draft.test_case.name = numbered(&draft.test_case.name, |name| taken_names.insert(name.to_owned()));
            drafts.push(draft);
        }
    }
    Ok(drafts)
}

impl DraftTest {
    fn of(merged: MergedTest, goals: &Goals) -> Self {
        let mut draft = Self::default();
        for objective in merged.scenarios.iter().flat_map(|scenario| &scenario.objectives) {
            match *objective {
                Objective::Kill(mutant) => draft.kills.push(mutant),
                Objective::Cover(goal) if goals.all[goal].kind == GoalKind::DirectCall => {
                    draft.direct_calls.push(goals.method_of(goal).clone());
                }
                Objective::Cover(goal) => {
                    draft.lines.extend(&goals.all[goal].lines);
                    draft.probes += 1;
                }
            }
        }
        draft.test_case = TestCase {
            name: names::test_name(&merged.scenarios),
            comment: names::comment(&draft.lines, draft.direct_calls.len(), draft.kills.len()),
            statements: merged.statements,
            is_raw: false,
        };
        draft
    }

    /// Whether any fault could make it fail.
    fn can_fail(&self) -> bool {
        !self.kills.is_empty() || self.test_case.statements.iter().any(|statement| statement.assertion.is_some())
    }
}
