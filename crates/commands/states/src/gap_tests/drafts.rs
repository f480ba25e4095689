//! The draft of a test for a gap: the calls that lead there, the call that takes it, and checks before and after.

use firsthand_sequences::{GeneratedTest, Member, Outcome, TestCase, TestStatement};
use firsthand_testwriter::write::numbered;

use super::names;
use crate::concrete::{ConcreteMachine, ConcreteTransition};
use crate::model::{Machine, Transition};

/// A longer test is not worth result.
const MAX_COST: usize = 70;
/// After the call, besides the machine's own observers.
const MAX_CHECKS: usize = 3;
/// Later machines mostly show the same gaps in finer grain.
const MACHINES_WITH_TESTS: usize = 4;

#[derive(Debug)]
pub struct Draft {
    /// The concrete transition that it takes.
    pub taken: usize,
    pub test: GeneratedTest,
}

/// The gaps in which something happens come first. One test can close a gap in several machines.
pub fn for_gaps(concrete: &ConcreteMachine<'_>, machines: &[Machine], limit: usize) -> Vec<Draft> {
    let mut gaps = Vec::new();
    for machine in machines.iter().take(MACHINES_WITH_TESTS) {
        gaps.extend(machine.gaps().map(|gap| (machine, gap)));
    }
    gaps.sort_by_cached_key(|(machine, gap)| machine.is_idle(gap));
    let queries: Vec<usize> = concrete.slots().filter(|slot| concrete.is_query(*slot)).collect();

    let mut drafts: Vec<Draft> = Vec::new();
    for (machine, gap) in gaps {
        let is_closed = drafts.iter().any(|draft| gap.witnesses.contains(&draft.taken));
        if drafts.len() >= limit || is_closed {
            continue;
        }
        let drafter = Drafter { concrete, machine, gap, queries: &queries };
        if let Some(mut draft) = gap.witnesses.iter().find_map(|taken| drafter.draft(*taken)) {
            let is_free = |name: &str| drafts.iter().all(|other| other.test.test_case.name != name);
            draft.test.test_case.name = numbered(&draft.test.test_case.name, is_free);
            drafts.push(draft);
        }
    }
    drafts
}

struct Drafter<'a> {
    concrete: &'a ConcreteMachine<'a>,
    machine: &'a Machine,
    gap: &'a Transition,
    /// The slots whose calls only look at the object.
    queries: &'a [usize],
}

impl Drafter<'_> {
    /// `None` unless the test would be short, and would notice if the method did nothing.
    fn draft(&self, taken: usize) -> Option<Draft> {
        let concrete = self.concrete;
        let ConcreteTransition { from, call, outcome, to } = concrete.transitions[taken];
        let from = from?;
        let path = concrete.path_through(taken).filter(|path| concrete.cost(path) <= MAX_COST)?;
        if !path.iter().all(|call| concrete.calls[*call].is_replayable()) {
            return None;
        }
        let method = self.declaration_of(call)?.to_method_ref();

        let expects_result = self.can_pin(call, outcome);
        let outcome = &concrete.outcomes.values[outcome];
        let changes = to.map(|to| self.visible_changes(from, to, call)).unwrap_or_default();
        if changes.is_empty() && (!expects_result || is_default(outcome)) {
            return None;
        }

        let mut statements: Vec<TestStatement> =
            path[..path.len() - 1].iter().map(|call| TestStatement::plain(concrete.calls[*call].clone())).collect();
        statements.extend(self.observer_checks(from, call));
        let mut tested_call = TestStatement::expecting(concrete.calls[call].clone(), outcome);
        tested_call.stands_apart = true;
        if !expects_result {
            tested_call.assertion = None;
        }
        statements.push(tested_call);
        if let Some(to) = to.filter(|to| *to != from) {
            statements.extend(self.observer_checks(to, call));
            statements.extend(self.further_checks(changes, to, call));
        }
        let test_case = TestCase {
            name: names::test_name(&method.name, self.machine, self.gap),
            comment: names::comment(self.machine, self.gap),
            statements,
            is_raw: false,
        };
        Some(Draft { taken, test: GeneratedTest { test_case, method: Some(method) } })
    }

    /// The method of a call, under the class of the application that declares it.
    fn declaration_of(&self, call: usize) -> Option<&Member> {
        let subject = self.concrete.subject;
        let called = &self.concrete.calls[call].member;
        subject.application_methods.iter().find(|method| subject.as_called(method) == *called)
    }

    /// The queries that can be checked, and answer otherwise after the call.
    fn visible_changes(&self, from: usize, to: usize, call: usize) -> Vec<usize> {
        let differs = |slot: usize| self.concrete.outcome_in(from, slot) != self.concrete.outcome_in(to, slot);
        self.queries.iter().copied().filter(|slot| differs(*slot) && self.check(to, *slot, call).is_some()).collect()
    }

    fn observer_checks(&self, state: usize, call: usize) -> Vec<TestStatement> {
        let slots = self.machine.observer_slots.iter().filter(|slot| self.queries.contains(slot));
        slots.filter_map(|slot| self.check(state, *slot, call)).collect()
    }

    /// Of the changes that the machine's own observers do not show.
    fn further_checks(&self, mut changes: Vec<usize>, state: usize, call: usize) -> Vec<TestStatement> {
        changes.retain(|slot| !self.machine.observer_slots.contains(slot));
        // It is the likeliest to change with the language, or for no reason.
        let is_text = |slot: &usize| self.concrete.call_in(*slot).member.name == "toString";
        if !changes.iter().all(is_text) {
            changes.retain(|slot| !is_text(slot));
        }
        changes.iter().filter_map(|slot| self.check(state, *slot, call)).take(MAX_CHECKS).collect()
    }

    /// The assertion of what a query gives in a state, unless the query is the call that is tested.
    fn check(&self, state: usize, slot: usize, tested_call: usize) -> Option<TestStatement> {
        let query = self.concrete.trial_calls[slot];
        let result = self.concrete.outcome_in(state, slot)?;
        let outcome = &self.concrete.outcomes.values[result];
        let Outcome::Returned(value) = outcome else { return None };
        let is_plain = value.class.is_none() || value.plain().is_some_and(|text| !text.contains('@'));
        let is_usable = is_plain && query != tested_call && self.can_pin(query, result);
        is_usable.then(|| TestStatement::expecting(self.concrete.calls[query].clone(), outcome))
    }

    /// Both are positions in the concrete machine.
    fn can_pin(&self, call: usize, outcome: usize) -> bool {
        TestStatement::can_expect(&self.concrete.outcomes.values[outcome])
            && !self.concrete.masked_outcomes.contains(&outcome)
            && !self.concrete.subject.gives_hash_code(&self.concrete.calls[call].member)
    }
}

/// What a method gives that does nothing.
fn is_default(outcome: &Outcome) -> bool {
    match outcome {
        Outcome::Returned(value) => {
            value.class.is_none() || value.truth() == Some(false) || value.number() == Some(0.0)
        }
        _ => *outcome == Outcome::Void,
    }
}
