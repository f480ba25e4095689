//! The `tests` object: what the frameworks ran.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_analysis::{Attempt, Recording, TraceLine, Traces};
use firsthand_rundata::{self as rundata, Outcome, Scope, ScopeKind};
use schemars::JsonSchema;
use serde::Serialize;

use super::shared::Word;
use super::stream::List;
use crate::report::Report;

#[derive(Serialize, JsonSchema)]
pub(super) struct Tests<'a> {
    /// The tests that started. One that was run again after a failure counts once.
    count: u32,
    failed: u32,
    /// Those that failed, and passed when run again.
    flaky: u32,
    aborted: u32,
    unfinished: u32,
    skipped: u32,
    list: List<'a, Test<'a>>,
    /// Of the tests that were run again. They count for coverage, but not as tests.
    earlier_attempts: List<'a, Test<'a>>,
    /// Containers' own work.
    fixtures: List<'a, Test<'a>>,
    /// Work that no test could claim.
    shared: List<'a, Test<'a>>,
}

impl<'a> Tests<'a> {
    pub fn new(traces: &Traces<'a>, details: Option<&'a TestDetails<'a>>) -> Self {
        let mut tests = Vec::new();
        let mut earlier_attempts = Vec::new();
        let mut fixtures = Vec::new();
        let mut shared = Vec::new();
        for ((recording, scope, trace), place) in traces.scopes().zip(traces.places()) {
            let recorded = RecordedScope { recording, scope, trace, attempt: traces.attempt(place) };
            match scope.kind {
                ScopeKind::Test if recorded.attempt == Attempt::Superseded => earlier_attempts.push(recorded),
                ScopeKind::Test => tests.push(recorded),
                // Containers that ran no application code are of no interest.
                _ if trace.is_none() && scope.outcome != Outcome::Failed => {}
                ScopeKind::Fixture => fixtures.push(recorded),
                ScopeKind::Shared => shared.push(recorded),
            }
        }
        let list = |scopes: Vec<RecordedScope<'a>>| List::new(scopes, move |recorded| Test::new(recorded, details));
        let counts = traces.test_counts;
        Self {
            count: counts.count,
            failed: counts.failed,
            flaky: counts.flaky,
            aborted: counts.aborted,
            unfinished: counts.unfinished,
            skipped: counts.skipped,
            list: list(tests),
            earlier_attempts: list(earlier_attempts),
            fixtures: list(fixtures),
            shared: list(shared),
        }
    }
}

#[derive(Clone, Copy)]
struct RecordedScope<'a> {
    recording: &'a Recording,
    scope: &'a Scope,
    trace: Option<usize>,
    attempt: Attempt,
}

#[derive(Serialize, JsonSchema)]
struct Test<'a> {
    class: &'a str,
    method: &'a str,
    /// As its framework shows it.
    name: &'a str,
    outcome: Word<Outcome>,
    /// Present if an earlier attempt failed and this one passed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(extend("const" = true))]
    flaky: bool,
    framework: Option<Framework>,
    run: &'a str,
    /// With --per-test: line numbers by path.
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<&'a BTreeMap<&'a str, BTreeSet<u32>>>,
    /// With --per-test: the methods that it calls.
    #[serde(skip_serializing_if = "Option::is_none")]
    direct: Option<&'a [String]>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Framework {
    Junit3,
    Junit4,
    JunitPlatform,
    Testng,
}

impl<'a> Test<'a> {
    fn new(recorded: RecordedScope<'a>, details: Option<&'a TestDetails<'a>>) -> Self {
        let scope = recorded.scope;
        let detail = details.map(|details| details.of(recorded.trace));
        Self {
            class: &scope.class,
            method: &scope.method,
            name: &scope.name,
            outcome: Word(scope.outcome),
            flaky: recorded.attempt == Attempt::Flaky,
            framework: match scope.framework {
                rundata::Framework::None => None,
                rundata::Framework::JUnit3 => Some(Framework::Junit3),
                rundata::Framework::JUnit4 => Some(Framework::Junit4),
                rundata::Framework::JUnitPlatform => Some(Framework::JunitPlatform),
                rundata::Framework::TestNg => Some(Framework::Testng),
            },
            run: &recorded.recording.name,
            lines: detail.map(|detail| &detail.lines),
            direct: detail.map(|detail| &*detail.direct),
        }
    }
}

/// What `--per-test` adds.
pub(super) struct TestDetails<'a> {
    by_trace: Vec<Detail<'a>>,
    without_trace: Detail<'a>,
}

#[derive(Default, Clone)]
struct Detail<'a> {
    lines: BTreeMap<&'a str, BTreeSet<u32>>,
    direct: Vec<String>,
}

impl<'a> TestDetails<'a> {
    pub fn new(report: &Report<'a>) -> Self {
        let analysis = report.analysis;
        let mut by_trace = vec![Detail::default(); analysis.traces.all.len()];
        for id in analysis.methods() {
            let class = &analysis.classes[id.class];
            let method = &analysis[id];
            for &TraceLine { trace, line } in &method.lines_by_trace {
                by_trace[trace as usize].lines.entry(&report.paths[class.file]).or_default().insert(line);
            }
            for visit in method.visits.iter().filter(|visit| visit.is_direct()) {
                by_trace[visit.trace()].direct.push(format!("{}.{}{}", class.name, method.name(), method.descriptor()));
            }
        }
        for detail in &mut by_trace {
            detail.direct.sort_unstable();
        }
        Self { by_trace, without_trace: Detail::default() }
    }

    fn of(&self, trace: Option<usize>) -> &Detail<'a> {
        trace.map_or(&self.without_trace, |trace| &self.by_trace[trace])
    }
}
