//! Picks the test to start from, for a method or for one of its lines.

use firsthand_rundata::{Outcome, ScopeKind};

use crate::{Analysis, Class, MethodId, ScopeRef, Visit, names};

impl Analysis<'_> {
    /// Whether and how a test entered a method.
    pub fn visit_of(&self, test: ScopeRef, id: MethodId) -> Option<Visit> {
        self[id].visit_by(self.traces.trace_of(test)?)
    }

    /// The nearest of the tests that entered a method, or else its class.
    pub fn test_that_reaches(&self, id: MethodId) -> Option<ScopeRef> {
        let class = &self.classes[id.class];
        let of_class = class.methods.iter().flat_map(|method| &method.visits);
        self.nearest(class, self[id].visits.iter()).or_else(|| self.nearest(class, of_class))
    }

    /// The nearest of the tests that ran a line of a method, or, if that never ran, the last line before it that did.
    pub fn test_that_ran(&self, id: MethodId, line: Option<u32>) -> Option<ScopeRef> {
        let class = &self.classes[id.class];
        let method = &self[id];
        let up_to_line = method.lines.iter().filter(|own| Some(own.number) <= line);
        let last_run = up_to_line.rev().find(|own| method.reach_of(own).ran()).map(|own| own.number);
        let of_line = method.line_probes.iter().filter(|found| Some(found.line) == last_run);
        let probes: Vec<_> = of_line.map(|found| found.probe).collect();
        let ran_line = |visit: &&Visit| {
            let trace = &self.traces.all[visit.trace()];
            let mut loaded = class.first_probes.iter().filter(|first| first.recording == trace.recording);
            loaded.any(|first| probes.iter().any(|probe| trace.probes.binary_search(&(first.probe + probe)).is_ok()))
        };
        self.nearest(class, method.visits.iter().filter(|visit| probes.is_empty() || ran_line(visit)))
    }

    /// One that passed, then one that calls the method, one of a class that is named for the method's, and then the one
    /// that runs the least code.
    fn nearest<'v>(&self, class: &Class, visits: impl Iterator<Item = &'v Visit>) -> Option<ScopeRef> {
        let scopes = visits.flat_map(|visit| {
            let trace = &self.traces.all[visit.trace()];
            trace.scopes().map(move |scope| (scope, visit.is_direct(), trace.probes.len()))
        });
        let tests = scopes.filter(|(scope, ..)| self.traces.scope(*scope).kind == ScopeKind::Test);
        // The tests of one class mostly follow each other.
        let mut latest_class = None;
        let mut is_named_for = false;
        let nearest = tests.min_by_key(|(scope, is_direct, probes)| {
            let test = self.traces.scope(*scope);
            if latest_class.replace(&test.class) != Some(&test.class) {
                is_named_for = names::is_named_for(&test.class, &class.name);
            }
            (test.outcome != Outcome::Passed, !is_direct, !is_named_for, *probes, &test.class, &test.method)
        });
        nearest.map(|(scope, ..)| scope)
    }
}
