//! The tests of a report, numbered and named. Fixture and shared scopes are among them if they ran application code.

use std::ops::Range;

use firsthand_analysis::{Attempt, ScopeRef, Traces};
use firsthand_rundata::{Scope, ScopeKind};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// A test's number is its position in [`TestIndex::tests`].
///
/// Tests are in the order of their classes, and within a class those with one trace are neighbours. So the tests of any
/// line are a few ranges of numbers, even if there are thousands.
#[derive(Debug)]
pub struct TestIndex<'r> {
    pub tests: Vec<Test<'r>>,
    pub classes: Vec<TestClass<'r>>,
    /// For each trace, the numbers of the tests that have it.
    of_trace: Vec<Vec<Range<usize>>>,
    numbers: FxHashMap<ScopeRef, usize>,
}

#[derive(Debug)]
pub struct TestClass<'r> {
    /// The binary name, which is empty for work outside any test class.
    pub name: &'r str,
    /// The numbers of its tests.
    pub tests: Range<usize>,
}

#[derive(Debug)]
pub struct Test<'r> {
    pub scope: &'r Scope,
    /// The position in [`Traces::all`].
    pub trace: Option<usize>,
    pub attempt: Attempt,
    /// Its name without the class. No other test of the class has it.
    pub label: String,
    place: ScopeRef,
}

impl<'r> TestIndex<'r> {
    pub fn new(traces: &Traces<'r>) -> Self {
        let mut by_class = Vec::from_iter(tests_by_class(traces));
        by_class.sort_unstable_by_key(|(class, _)| (class.is_empty(), *class));
        by_class.par_iter_mut().for_each(|(_, tests)| {
            give_labels(tests);
            tests.sort_by_key(|test| test.trace);
        });

        let mut tests = Vec::new();
        let mut classes = Vec::new();
        for (name, tests_of_class) in by_class {
            let first = tests.len();
            tests.extend(tests_of_class);
            classes.push(TestClass { name, tests: first..tests.len() });
        }
        let of_trace = numbers_by_trace(&tests, traces.all.len());
        let numbers = tests.iter().enumerate().map(|(number, test)| (test.place, number)).collect();
        Self { tests, classes, of_trace, numbers }
    }

    /// The numbers of the tests that have these traces, as ascending ranges that do not touch.
    pub fn with_traces(&self, traces: impl IntoIterator<Item = usize>) -> Vec<Range<usize>> {
        let mut ranges: Vec<_> = traces.into_iter().flat_map(|trace| &self.of_trace[trace]).cloned().collect();
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|later, earlier| {
            let touches = later.start <= earlier.end;
            if touches {
                earlier.end = earlier.end.max(later.end);
            }
            touches
        });
        ranges
    }

    /// The numbers of the tests that have these traces, in the order of their names.
    pub(crate) fn by_name(&self, traces: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut numbers: Vec<_> = self.with_traces(traces).into_iter().flatten().collect();
        self.sort_by_name(&mut numbers);
        numbers
    }

    /// Fixtures and shared work come last.
    pub(crate) fn sort_by_name(&self, numbers: &mut [usize]) {
        numbers.sort_by_key(|number| {
            let test = &self.tests[*number];
            (test.scope.kind != ScopeKind::Test, &test.scope.class, &test.label)
        });
    }

    /// `None` for a container that ran no application code.
    pub fn number_of(&self, scope: ScopeRef) -> Option<usize> {
        self.numbers.get(&scope).copied()
    }
}

impl Test<'_> {
    /// Whether it is one of the tests that a report counts.
    pub fn counts_as_test(&self) -> bool {
        self.scope.kind == ScopeKind::Test && self.attempt != Attempt::Superseded
    }

    /// `shop.CartTest.addsAnItem`.
    pub fn full_name(&self) -> String {
        if self.scope.class.is_empty() {
            return self.label.clone();
        }
        let separator = if self.label.starts_with(['(', '[']) { " " } else { "." };
        format!("{}{separator}{}", self.scope.class, self.label)
    }
}

/// In the order in which they ran, and still without labels.
fn tests_by_class<'r>(traces: &Traces<'r>) -> FxHashMap<&'r str, Vec<Test<'r>>> {
    let mut by_class = FxHashMap::<&str, Vec<_>>::default();
    for ((_, scope, trace), place) in traces.scopes().zip(traces.places()) {
        if scope.kind == ScopeKind::Test || trace.is_some() {
            let test = Test { scope, trace, attempt: traces.attempt(place), label: String::new(), place };
            by_class.entry(&scope.class).or_default().push(test);
        }
    }
    by_class
}

fn numbers_by_trace(tests: &[Test<'_>], trace_count: usize) -> Vec<Vec<Range<usize>>> {
    let mut numbers = vec![Vec::new(); trace_count];
    let mut first = 0;
    for neighbours in tests.chunk_by(|test, next| test.trace == next.trace) {
        let end = first + neighbours.len();
        if let Some(trace) = neighbours[0].trace {
            numbers[trace].push(first..end);
        }
        first = end;
    }
    numbers
}

/// Tests of the same name, such as one that was retried, are numbered in the order in which they ran.
fn give_labels(tests: &mut [Test<'_>]) {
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
    let name = &*scope.name;
    // Spock mangles its methods' names.
    let method = if scope.method.starts_with('$') { "" } else { &*scope.method };
    match scope.kind {
        ScopeKind::Shared => "(work that no one test could claim)".to_owned(),
        ScopeKind::Fixture if scope.class.is_empty() => "(work outside any test class)".to_owned(),
        ScopeKind::Fixture if method.is_empty() => "(setup)".to_owned(),
        ScopeKind::Fixture => format!("{method} (setup)"),
        ScopeKind::Test if name.is_empty() && method.is_empty() => "(unnamed)".to_owned(),
        ScopeKind::Test if name.is_empty() || name.strip_suffix("()") == Some(method) => method.to_owned(),
        // Kotest's "method" is the path of names that leads to the test.
        ScopeKind::Test if method.strip_suffix(name).is_some_and(|path| path.ends_with('/')) => method.to_owned(),
        ScopeKind::Test if name.starts_with(method) => name.to_owned(),
        ScopeKind::Test if name.starts_with('[') => format!("{method} {name}"),
        ScopeKind::Test => format!("{method}: {name}"),
    }
}
