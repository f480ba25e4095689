//! Test classes, and the tests of one.

use firsthand_analysis::{Attempt, DirectCalls};
use firsthand_report::{Keyword, Test, TestClass};
use firsthand_rundata::{Outcome, ScopeKind};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::arrays::serialize_as_array;
use crate::context::{ClassPart, Context};

#[derive(Serialize)]
pub(super) struct SuiteRow<'a> {
    name: &'a str,
    tests: usize,
    failed: usize,
    micros: u64,
    /// How many methods its tests call.
    calls: usize,
}

pub(super) fn all<'a>(context: &Context<'a>, calls: &DirectCalls<'_>) -> Vec<SuiteRow<'a>> {
    context.index.classes.iter().map(|class| suite_row(context, calls, class)).collect()
}

fn suite_row<'a>(context: &Context<'_>, calls: &DirectCalls<'_>, class: &TestClass<'a>) -> SuiteRow<'a> {
    let all = &context.index.tests[class.tests.clone()];
    let mut traces: Vec<_> = all.iter().filter_map(|test| test.trace).collect();
    traces.dedup();
    let called: FxHashSet<_> = traces.into_iter().flat_map(|trace| calls.methods_of(trace)).collect();
    let tests: Vec<_> = all.iter().filter(|test| test.counts_as_test()).map(|test| test.scope).collect();
    SuiteRow {
        name: class.name,
        tests: tests.iter().filter(|test| test.outcome != Outcome::Skipped).count(),
        failed: tests.iter().filter(|test| test.outcome == Outcome::Failed).count(),
        micros: tests.iter().map(|test| test.micros).sum(),
        calls: called.len(),
    }
}

#[derive(Serialize)]
pub(super) struct Suite<'a> {
    /// How many the class has.
    parts: usize,
    tests: Vec<TestRow<'a>>,
}

struct TestRow<'a> {
    label: &'a str,
    /// The outcome, or that it is no test.
    state: &'static str,
    micros: u64,
    /// How many methods it calls.
    calls: usize,
}
serialize_as_array!(TestRow<'_>: label, state, micros, calls);

pub(super) fn suite<'a>(context: &'a Context<'_>, calls: &DirectCalls<'_>, part: ClassPart) -> Suite<'a> {
    let rows = context.index.tests[context.tests_in(part)].iter().map(|test| TestRow {
        label: &test.label,
        state: state(test),
        micros: test.scope.micros,
        calls: test.trace.map_or(0, |trace| calls.methods_of(trace).len()),
    });
    Suite { parts: context.parts_of(part.class), tests: rows.collect() }
}

fn state(test: &Test<'_>) -> &'static str {
    if test.scope.kind != ScopeKind::Test {
        return test.scope.kind.keyword();
    }
    match test.attempt {
        Attempt::Decisive => test.scope.outcome.keyword(),
        Attempt::Flaky => "flaky",
        Attempt::Superseded => "retried",
    }
}
