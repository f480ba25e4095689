//! The tests of a report, numbered and named. Fixture and shared scopes are among them if they ran application code.

use std::ops::Range;

use firsthand_analysis::{Attempt, ScopeRef, Traces};
use firsthand_rundata::{Scope, ScopeKind};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// Tests are in the order of their classes, and within a class those with one trace are neighbours. So the tests of any
/// line are a few ranges of numbers, even if there are thousands.
#[derive(Debug)]
pub struct Roster<'r> {
    pub tests: Vec<Test<'r>>,
    /// The binary name of each test class, which is empty for work outside any, and the numbers of its tests.
    pub classes: Vec<(&'r str, Range<usize>)>,
    of_trace: Vec<Vec<Range<usize>>>,
    numbers: FxHashMap<(usize, usize), usize>,
}

#[derive(Debug)]
pub struct Test<'r> {
    pub scope: &'r Scope,
    /// The position in [`Traces::all`].
    pub trace: Option<usize>,
    pub attempt: Attempt,
    /// Its name without the class. No other test of the class has it.
    pub label: String,
    at: ScopeRef,
}

impl<'r> Roster<'r> {
    pub fn new(traces: &Traces<'r>) -> Self {
        let listed = traces
            .scopes()
            .zip(traces.places())
            .filter(|((_, it, trace), _)| it.kind == ScopeKind::Test || trace.is_some());
        let mut by_class = FxHashMap::<&str, Vec<_>>::default();
        for ((_, scope, trace), at) in listed {
            by_class.entry(&scope.class).or_default().push(Test {
                scope,
                trace,
                attempt: traces.attempt(at),
                label: String::new(),
                at,
            });
        }
        let mut by_class: Vec<_> = by_class.into_iter().collect();
        by_class.sort_unstable_by_key(|(class, _)| (class.is_empty(), *class));
        by_class.par_iter_mut().for_each(|(_, tests)| {
            name(tests);
            tests.sort_by_key(|test| test.trace);
        });

        let (mut tests, mut classes) = (Vec::new(), Vec::new());
        for (class, own) in by_class {
            classes.push((class, tests.len()..tests.len() + own.len()));
            tests.extend(own);
        }
        let (mut of_trace, mut next) = (vec![Vec::new(); traces.all.len()], 0);
        for alike in tests.chunk_by(|a, b| a.trace == b.trace) {
            alike[0].trace.into_iter().for_each(|trace| of_trace[trace].push(next..next + alike.len()));
            next += alike.len();
        }
        let numbers = tests.iter().map(|test| (test.at.recording, test.at.position)).zip(0..).collect();
        Self { tests, classes, of_trace, numbers }
    }

    /// The numbers of the tests that have these traces, as ascending ranges that do not touch.
    pub fn with_traces(&self, traces: impl IntoIterator<Item = usize>) -> Vec<Range<usize>> {
        let mut ranges: Vec<_> = traces.into_iter().flat_map(|trace| &self.of_trace[trace]).cloned().collect();
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|later, earlier| {
            let touches = later.start <= earlier.end;
            earlier.end = if touches { earlier.end.max(later.end) } else { earlier.end };
            touches
        });
        ranges
    }

    /// `None` for a container that ran no application code.
    pub fn number_of(&self, scope: ScopeRef) -> Option<usize> {
        self.numbers.get(&(scope.recording, scope.position)).copied()
    }
}

impl Test<'_> {
    /// Whether it is one of the tests that a report counts.
    pub fn counts_as_test(&self) -> bool {
        self.scope.kind == ScopeKind::Test && self.attempt != Attempt::Superseded
    }

    /// `shop.CartTest.addsAnItem`.
    pub fn full_name(&self) -> String {
        match &*self.scope.class {
            "" => self.label.clone(),
            class => format!("{class}{}{}", if self.label.starts_with(['(', '[']) { " " } else { "." }, self.label),
        }
    }
}

/// Namesakes, such as a test that was retried, are numbered in the order in which they ran.
fn name(tests: &mut [Test<'_>]) {
    let mut taken = FxHashMap::<String, u32>::default();
    for test in tests {
        test.label = label(test.scope);
        while let Some(count) = taken.get_mut(&test.label) {
            *count += 1;
            test.label = format!("{} #{count}", test.label);
        }
        taken.insert(test.label.clone(), 1);
    }
}

fn label(scope: &Scope) -> String {
    let (method, name) = (&*scope.method, &*scope.name);
    // Spock mangles its methods' names.
    let method = if method.starts_with('$') { "" } else { method };
    match scope.kind {
        ScopeKind::Shared => "(work that no one test could claim)".to_owned(),
        ScopeKind::Fixture if scope.class.is_empty() => "(work outside any test class)".to_owned(),
        ScopeKind::Fixture if method.is_empty() => "(setup)".to_owned(),
        ScopeKind::Fixture => format!("{method} (setup)"),
        ScopeKind::Test if name.is_empty() && method.is_empty() => "(unnamed)".to_owned(),
        ScopeKind::Test if name.is_empty() || name.strip_suffix("()") == Some(method) => method.to_owned(),
        ScopeKind::Test if name.starts_with(method) => name.to_owned(),
        ScopeKind::Test => format!("{method}{} {name}", if name.starts_with('[') { "" } else { ":" }),
    }
}
