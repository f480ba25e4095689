//! The script of a test for a gap: the calls that lead there, the call that takes it, and checks before and after.

use firsthand_sequences::{GeneratedTest, Member, Outcome, TestCase, TestStatement};
use firsthand_testwriter::write::numbered;

use super::names;
use crate::space::{Move, Space};
use crate::{Machine, Transition};

/// A longer test is not worth reading.
const MAX_COST: usize = 70;
/// After the call, besides the machine's own observers.
const MAX_CHECKS: usize = 3;
/// Later machines mostly show the same gaps in finer grain.
const MACHINES_EXPORTED: usize = 4;

#[derive(Debug)]
pub struct Draft {
    /// The position of the move that it makes.
    pub taken: usize,
    pub test: GeneratedTest,
}

/// The gaps in which something happens come first. One test can close a gap in several machines.
pub fn for_gaps(space: &Space<'_>, machines: &[Machine], limit: usize) -> Vec<Draft> {
    let mut gaps = Vec::new();
    for machine in machines.iter().take(MACHINES_EXPORTED) {
        gaps.extend(machine.gaps().map(|gap| (machine, gap)));
    }
    gaps.sort_by_cached_key(|(machine, gap)| machine.is_idle(gap));
    let queries: Vec<usize> = (0..space.menu.len()).filter(|slot| space.is_query(*slot)).collect();

    let mut drafts: Vec<Draft> = Vec::new();
    for (machine, gap) in gaps {
        let is_closed = drafts.iter().any(|draft| gap.moves.contains(&draft.taken));
        if drafts.len() >= limit || is_closed {
            continue;
        }
        let writer = GapWriter { space, machine, gap, queries: &queries };
        if let Some(mut draft) = gap.moves.iter().find_map(|taken| writer.draft(*taken)) {
            let is_free = |name: &str| drafts.iter().all(|other| other.test.test_case.name != name);
            draft.test.test_case.name = numbered(&draft.test.test_case.name, is_free);
            drafts.push(draft);
        }
    }
    drafts
}

struct GapWriter<'a> {
    space: &'a Space<'a>,
    machine: &'a Machine,
    gap: &'a Transition,
    /// The slots of the menu whose calls only look at the object.
    queries: &'a [usize],
}

impl GapWriter<'_> {
    /// `None` unless the test would be short, and would notice if the method did nothing.
    fn draft(&self, taken: usize) -> Option<Draft> {
        let space = self.space;
        let Move { from, call, outcome, to } = space.moves[taken];
        let from = from?;
        let path = space.path_through(taken).filter(|path| space.cost(path) <= MAX_COST)?;
        if !path.iter().all(|call| space.calls[*call].is_replayable()) {
            return None;
        }
        let Member { owner, name, descriptor } = self.declaration_of(call)?.clone();

        let expects_result = self.can_pin(call, outcome);
        let outcome = &space.outcomes.items[outcome];
        let changes = to.map(|to| self.visible_changes(from, to, call)).unwrap_or_default();
        if changes.is_empty() && (!expects_result || is_default(outcome)) {
            return None;
        }

        let mut lines: Vec<TestStatement> =
            path[..path.len() - 1].iter().map(|call| TestStatement::plain(space.calls[*call].clone())).collect();
        lines.extend(self.observer_checks(from, call));
        let mut own_line = TestStatement::expecting(space.calls[call].clone(), outcome);
        own_line.stands_apart = true;
        if !expects_result {
            own_line.assertion = None;
        }
        lines.push(own_line);
        if let Some(to) = to.filter(|to| *to != from) {
            lines.extend(self.observer_checks(to, call));
            lines.extend(self.further_checks(changes, to, call));
        }
        let test_case = TestCase {
            name: names::test_name(&name, self.machine, self.gap),
            comment: names::comment(self.machine, self.gap),
            statements: lines,
            is_raw: false,
        };
        Some(Draft { taken, test: GeneratedTest { test_case, method: Some([owner, name, descriptor]) } })
    }

    /// The method of a call, under the class of the application that declares it.
    fn declaration_of(&self, call: usize) -> Option<&Member> {
        let subject = self.space.subject;
        let mut own = subject.own.iter().map(|at| &subject.methods[*at]);
        own.find(|method| subject.member(method) == self.space.calls[call].member).map(|method| &method.member)
    }

    /// The queries that can be checked, and answer otherwise after the call.
    fn visible_changes(&self, from: usize, to: usize, call: usize) -> Vec<usize> {
        let differs = |slot: usize| self.space.reading(from, slot) != self.space.reading(to, slot);
        self.queries.iter().copied().filter(|slot| differs(*slot) && self.check(to, *slot, call).is_some()).collect()
    }

    fn observer_checks(&self, state: usize, call: usize) -> Vec<TestStatement> {
        let slots = self.machine.observers.iter().filter(|slot| self.queries.contains(slot));
        slots.filter_map(|slot| self.check(state, *slot, call)).collect()
    }

    /// Of the changes that the machine's own observers do not show.
    fn further_checks(&self, mut changes: Vec<usize>, state: usize, call: usize) -> Vec<TestStatement> {
        changes.retain(|slot| !self.machine.observers.contains(slot));
        // It is the likeliest to change with the language, or for no reason.
        let is_text = |slot: &usize| self.space.calls[self.space.menu[*slot]].member.name == "toString";
        if !changes.iter().all(is_text) {
            changes.retain(|slot| !is_text(slot));
        }
        changes.iter().filter_map(|slot| self.check(state, *slot, call)).take(MAX_CHECKS).collect()
    }

    /// The assertion of what a query gives in a state, unless the query is the call that is tested.
    fn check(&self, state: usize, slot: usize, tested_call: usize) -> Option<TestStatement> {
        let query = self.space.menu[slot];
        let reading = self.space.reading(state, slot)?;
        let outcome = &self.space.outcomes.items[reading];
        let Outcome::Returned(value) = outcome else { return None };
        let is_plain = value.class.is_none() || value.plain().is_some_and(|text| !text.contains('@'));
        let is_usable = is_plain && query != tested_call && self.can_pin(query, reading);
        is_usable.then(|| TestStatement::expecting(self.space.calls[query].clone(), outcome))
    }

    /// Both are positions in the space.
    fn can_pin(&self, call: usize, outcome: usize) -> bool {
        TestStatement::can_expect(&self.space.outcomes.items[outcome])
            && !self.space.masked_outcomes.contains(&outcome)
            && !self.space.subject.gives_hash_code(&self.space.calls[call].member)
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
