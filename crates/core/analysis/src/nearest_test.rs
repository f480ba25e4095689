//! Picks the test to start from, for a method or for one of its lines.

use firsthand_rundata::{Outcome, ScopeKind};

use crate::{Analysis, Class, MethodId, ScopeRef, Visit, names};

/// How far a test is from a method. Earlier fields weigh more, and the names only settle ties.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Distance<'t> {
    has_failed: bool,
    is_indirect: bool,
    /// Whether the test's class is not named for the method's.
    is_of_other_class: bool,
    /// How much code the test runs.
    probes: usize,
    class: &'t str,
    method: &'t str,
}

impl Analysis<'_> {
    /// Whether and how a test entered a method.
    pub fn visit_of(&self, test: ScopeRef, id: MethodId) -> Option<Visit> {
        self[id].visit_by(self.traces.trace_of(test)?)
    }

    /// The nearest of the tests that entered a method, or else its class.
    pub fn test_that_reaches(&self, id: MethodId) -> Option<ScopeRef> {
        let class = &self.classes[id.class];
        let of_class = class.methods.iter().flat_map(|method| &method.visits);
        self.nearest(class, self[id].visits.iter(), |_| true).or_else(|| self.nearest(class, of_class, |_| true))
    }

    /// The nearest of the tests that ran a line of a method, or, if that never ran, the last line before it that did.
    pub fn test_that_ran(&self, id: MethodId, line: Option<u32>) -> Option<ScopeRef> {
        let class = &self.classes[id.class];
        let method = &self[id];
        let up_to_line = method.lines.iter().filter(|own| Some(own.number) <= line);
        let last_run = up_to_line.rev().find(|own| method.reach_of(own).ran()).map(|own| own.number);
        let of_line = method.line_probes.iter().filter(|found| Some(found.line) == last_run);
        let probes: Vec<_> = of_line.map(|found| found.probe).collect();
        let ran_line = |visit: Visit| {
            let trace = &self.traces.all[visit.trace()];
            let mut loaded = class.first_probes.iter().filter(|first| first.recording == trace.recording);
            loaded.any(|first| probes.iter().any(|probe| trace.probes.binary_search(&(first.probe + probe)).is_ok()))
        };
        self.nearest(class, method.visits.iter(), |visit| probes.is_empty() || ran_line(visit))
    }

    fn nearest<'v>(
        &self,
        class: &Class,
        visits: impl Iterator<Item = &'v Visit>,
        is_wanted: impl Fn(Visit) -> bool,
    ) -> Option<ScopeRef> {
        // The tests of one class mostly follow each other.
        let mut latest_class = None;
        let mut is_named_for = false;
        let mut is_other = |test_class| {
            if latest_class.replace(test_class) != Some(test_class) {
                is_named_for = names::is_named_for(test_class, &class.name);
            }
            !is_named_for
        };
        let mut least_distance = None;
        let mut nearest = None;
        for &visit in visits {
            let trace = &self.traces.all[visit.trace()];
            // The trace alone rules out most visits, without a look at their tests.
            let at_best = Distance {
                has_failed: false,
                is_indirect: !visit.is_direct(),
                is_of_other_class: trace.only_class.is_some_and(&mut is_other),
                probes: trace.probes.len(),
                class: "",
                method: "",
            };
            if least_distance.is_some_and(|least| at_best >= least) {
                continue;
            }
            for scope in trace.scopes() {
                let test = self.traces.scope(scope);
                let distance = Distance {
                    has_failed: test.outcome != Outcome::Passed,
                    is_of_other_class: is_other(test.class.as_str()),
                    class: &test.class,
                    method: &test.method,
                    ..at_best
                };
                // Asking whether a visit is wanted takes longest, so it comes last.
                let is_nearer = least_distance.is_none_or(|least| distance < least);
                if test.kind == ScopeKind::Test && is_nearer && is_wanted(visit) {
                    least_distance = Some(distance);
                    nearest = Some(scope);
                }
            }
        }
        nearest
    }
}
