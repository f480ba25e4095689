//! Picks the existing tests that are the best templates for a sibling candidate.

use firsthand_rundata::{Call, Outcome, ScopeKind};

use crate::{Class, Family, MethodId, ScopeRef, Traces, Visit, binary_name, names};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TestToAdapt {
    pub scope: ScopeRef,
    pub twin: MethodId,
    /// Whether the test calls the twin itself.
    pub direct: bool,
    /// The binary name of the class, and the line, where it does.
    pub call_site: Option<(String, Option<u16>)>,
}

/// The paper's two promising kinds of candidate. If both hold, it is the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Promise {
    /// A test class that is named for the twin's class calls the twin.
    OwnTestClass,
    /// A test calls the twin through a variable of a supertype.
    ThroughSupertype,
}

const MAX_TESTS: usize = 3;

pub(super) fn find_tests(family: &mut Family, classes: &[Class], traces: &Traces<'_>) {
    let any_direct = family.twins.iter().any(|twin| twin.of(classes).called_directly());
    let mut best = Vec::new();
    let mut own_test_class = false;
    for &twin in &family.twins {
        let (class, method) = (&classes[twin.class], twin.of(classes));
        for &visit in method.visits.iter().filter(|visit| visit.is_direct() == any_direct) {
            let trace = &traces.all[visit.trace()];
            for scope in trace.scopes() {
                let test = traces.scope(scope);
                if test.class.is_empty() {
                    continue;
                }
                let own = names::is_named_for(&test.class, &class.name);
                own_test_class |= own && any_direct;
                let exact = own && names::subject_of(&test.class) == names::outermost(&class.name);
                let focused = mentions(&test.method, method.name());
                let usable = test.kind == ScopeKind::Test && test.outcome == Outcome::Passed;
                // The less a test runs, the more it is about this method.
                let rank = (!usable, !own, !focused, !exact, trace.probes.len(), &test.class, &test.method);
                keep_best(&mut best, (rank, scope, twin, visit), |(rank, ..)| (rank.5, rank.6));
            }
        }
    }
    let tests = best.into_iter().map(|(_, scope, twin, visit)| TestToAdapt {
        scope,
        twin,
        direct: visit.is_direct(),
        call_site: call_site(classes, traces, twin, visit),
    });
    family.tests = tests.collect();

    let through_supertype = |twin: &MethodId| {
        let is_other = |declared: &String| binary_name(declared) != classes[twin.class].name;
        // A call on a variable of a subclass names another type too, but then the receiver is of that very type.
        let above =
            |call: &Call| call.declared_type.as_ref().is_some_and(is_other) && call.declared_type != call.receiver;
        twin.of(classes).called_directly()
            && calls(classes, traces, *twin).iter().any(|(_, call)| call.receiver.is_some() && above(call))
    };
    family.promise = match own_test_class {
        true => Some(Promise::OwnTestClass),
        false => family.twins.iter().any(through_supertype).then_some(Promise::ThroughSupertype),
    };
}

/// Keeps the least few items, and only one for each key.
fn keep_best<T: Ord, K: Eq>(best: &mut Vec<T>, item: T, key: impl Fn(&T) -> K) {
    if best.len() == MAX_TESTS && best.last().is_some_and(|worst| *worst <= item) {
        return;
    }
    match best.iter_mut().find(|kept| key(kept) == key(&item)) {
        Some(kept) if item < *kept => *kept = item,
        Some(_) => {}
        None => best.push(item),
    }
    best.sort_unstable();
    best.truncate(MAX_TESTS);
}

fn mentions(test: &str, method: &str) -> bool {
    !method.is_empty() && test.as_bytes().windows(method.len()).any(|part| part.eq_ignore_ascii_case(method.as_bytes()))
}

fn calls<'t>(classes: &[Class], traces: &'t Traces<'_>, twin: MethodId) -> &'t [(usize, &'t Call)] {
    let (class, method) = (classes[twin.class].name.replace('.', "/"), twin.of(classes));
    traces.callee(&class, method.name(), method.descriptor()).map_or(&[], |callee| traces.calls_to(callee))
}

fn call_site(classes: &[Class], traces: &Traces<'_>, twin: MethodId, visit: Visit) -> Option<(String, Option<u16>)> {
    let trace = &traces.all[visit.trace()];
    let made = |(recording, call): &&(usize, &Call)| {
        *recording == trace.recording && trace.probes.binary_search(&call.probe).is_ok()
    };
    let (_, call) = calls(classes, traces, twin).iter().filter(made).min_by_key(|(_, call)| call.line)?;
    Some((binary_name(&call.caller.class), call.line))
}
