//! The recorded tests of one project, and which of them entered which method.

use firsthand_analysis::{Analysis, Method, MethodId, Reach};
use firsthand_mutants::TestName;
use firsthand_rundata::{Outcome, Run, Scope, ScopeId, ScopeKind};
use firsthand_worker::{Group, Selector, Suites, containers};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::deleted_tests::DeletedTests;

const SLOW_MICROS: u64 = 500_000;
/// A new class loader costs such a test a new context, and its time is mostly that of its libraries' first use.
const SLOW_MICROS_WITH_CONTEXT: u64 = 20_000_000;

/// A position in [`RecordedTests::tests`].
pub type TestId = usize;

#[derive(Debug)]
pub struct RecordedTests<'a> {
    analysis: &'a Analysis<'a>,
    /// In the order in which they ran. Those that were skipped are not here.
    pub tests: Vec<RecordedTest>,
    /// Those that no longer exist, and are not among the others.
    pub deleted: Vec<TestName>,
    /// For each trace, the tests that have it as their own or in the set-up around them.
    of_trace: Vec<Vec<TestId>>,
    /// For each trace, whether only the root scope of a JVM has it.
    is_outside_tests: Vec<bool>,
}

/// A [`Group`] of recorded tests, which are only run together.
#[derive(Debug)]
pub struct RecordedTest {
    pub name: TestName,
    /// See [`Group::members`].
    member_names: Vec<TestName>,
    /// See [`Group::selector`].
    pub selector: Selector,
    /// See [`Group::outermost_selector`].
    pub outermost_selector: Selector,
    pub outcome: Outcome,
    pub micros: u64,
    /// Those of the slowest in the group.
    slowest_micros: u64,
    /// Whether it runs in a context, such as Spring's, which lasts as long as the class loader.
    pub has_context: bool,
    /// Its own traces, and those of the set-up around it.
    pub traces: Vec<usize>,
}

impl<'a> RecordedTests<'a> {
    /// `is_own` tells which of the analysis's recordings belong to the project.
    pub fn new(
        analysis: &'a Analysis<'a>,
        is_own: impl Fn(usize) -> bool,
        suites: &Suites,
        deleted_tests: &DeletedTests<'_>,
    ) -> Self {
        let mut tests = Vec::<RecordedTest>::new();
        let mut deleted = Vec::new();
        let mut ids = FxHashMap::default();
        let mut scope_traces = analysis.traces.scopes().map(|(_, _, trace)| trace);
        for (position, recording) in analysis.traces.recordings.iter().enumerate() {
            let run = &recording.run;
            let traces: Vec<_> = scope_traces.by_ref().take(run.scopes.len()).collect();
            if !is_own(position) {
                continue;
            }
            let traces = ScopeTraces::new(run, traces);
            for mut group in suites.groups(run) {
                if deleted_tests.contains(&group.selector) {
                    deleted.push(RecordedTest::new(&group).name);
                    continue;
                }
                // TestNG would run nothing at all if one of these were missing.
                for selector in [&mut group.selector, &mut group.outermost_selector] {
                    selector.companions.retain(|class| !deleted_tests.is_class_gone(class));
                }
                let id = *ids.entry(group.selector.clone()).or_insert(tests.len());
                if id == tests.len() {
                    tests.push(RecordedTest::new(&group));
                }
                for scope in group.tests {
                    tests[id].add_invocation(scope, &traces);
                }
            }
        }
        let mut of_trace = vec![Vec::new(); analysis.traces.all.len()];
        for (id, test) in tests.iter_mut().enumerate() {
            test.traces.sort_unstable();
            test.traces.dedup();
            for &trace in &test.traces {
                of_trace[trace].push(id);
            }
        }
        let is_root = |scope| analysis.traces.scope(scope).id == ScopeId::ROOT;
        let is_outside_tests = analysis.traces.all.iter().map(|trace| trace.scopes().all(is_root)).collect();
        Self { analysis, tests, deleted, of_trace, is_outside_tests }
    }

    pub fn get(&self, test: TestId) -> &RecordedTest {
        &self.tests[test]
    }

    pub fn ids(&self) -> std::ops::Range<TestId> {
        0..self.tests.len()
    }

    /// The class that the framework is given to run the test.
    pub fn entry_class(&self, test: TestId) -> &str {
        &self.tests[test].selector.entry
    }

    pub fn of_trace(&self, trace: usize) -> &[TestId] {
        &self.of_trace[trace]
    }

    /// The tests that entered any of the methods, or whose set-up did; ascending.
    pub fn entering(&self, methods: impl IntoIterator<Item = MethodId>) -> Vec<TestId> {
        self.entering_except(methods, vec![false; self.of_trace.len()])
    }

    /// The same, but the work of a whole JVM outside its tests and their containers counts for none.
    pub fn entering_themselves(&self, methods: impl IntoIterator<Item = MethodId>) -> Vec<TestId> {
        self.entering_except(methods, self.is_outside_tests.clone())
    }

    fn entering_except(&self, methods: impl IntoIterator<Item = MethodId>, mut skips_trace: Vec<bool>) -> Vec<TestId> {
        let mut has_entered = vec![false; self.tests.len()];
        for method in methods {
            let method = &self.analysis[method];
            if is_unrecorded(method) {
                return self.ids().collect();
            }
            for visit in &method.visits {
                if !std::mem::replace(&mut skips_trace[visit.trace()], true) {
                    for &test in &self.of_trace[visit.trace()] {
                        has_entered[test] = true;
                    }
                }
            }
        }
        self.ids().filter(|test| has_entered[*test]).collect()
    }

    pub fn is_entered(&self, method: MethodId) -> bool {
        let method = &self.analysis[method];
        is_unrecorded(method) || method.visits.iter().any(|visit| !self.of_trace[visit.trace()].is_empty())
    }

    /// Whether it ran outside all tests and their containers.
    pub fn is_entered_outside(&self, method: MethodId) -> bool {
        self.analysis[method].visits.iter().any(|visit| self.is_outside_tests[visit.trace()])
    }

    pub fn calls_directly(&self, test: TestId, method: MethodId) -> bool {
        let mut visits = self.get(test).traces.iter().filter_map(|trace| self.analysis[method].visit_by(*trace));
        visits.any(|visit| visit.is_direct())
    }
}

impl RecordedTest {
    fn new(group: &Group<'_>) -> Self {
        let Selector { class, method, .. } = group.selector.clone();
        let member_name = |member: &&Scope| TestName {
            class: member.class.clone(),
            method: member.method.clone(),
            name: member.name.clone(),
        };
        Self {
            name: TestName { class, method, name: group.name.clone() },
            member_names: group.members.iter().map(member_name).collect(),
            selector: group.selector.clone(),
            outermost_selector: group.outermost_selector.clone(),
            outcome: group.tests[0].outcome,
            micros: 0,
            slowest_micros: 0,
            has_context: false,
            traces: Vec::new(),
        }
    }

    fn add_invocation(&mut self, scope: &Scope, traces: &ScopeTraces<'_>) {
        // One that failed counts before one that passed, and that before one that gave up.
        if self.outcome == Outcome::Aborted || !matches!(scope.outcome, Outcome::Passed | Outcome::Aborted) {
            self.outcome = scope.outcome;
        }
        self.micros += scope.micros;
        self.slowest_micros = self.slowest_micros.max(scope.micros);
        let around = containers(traces.run, scope).map(|container| container.id);
        for id in around.chain([scope.id, ScopeId::ROOT, ScopeId::SHARED]) {
            self.traces.extend(traces.by_scope.get(&id).into_iter().flatten());
        }
    }

    /// In a whole class, the name of the member at that position; else its own.
    pub fn name_of(&self, member: Option<usize>) -> &TestName {
        match member {
            Some(position) if self.name.method.is_empty() => self.member_names.get(position).unwrap_or(&self.name),
            _ => &self.name,
        }
    }

    /// The infection analysis runs a slow test only once, in a class loader of its own.
    pub fn is_slow(&self) -> bool {
        let slow_micros = if self.has_context { SLOW_MICROS_WITH_CONTEXT } else { SLOW_MICROS };
        self.slowest_micros > slow_micros || self.micros > 10 * slow_micros
    }
}

/// The traces of one run's scopes.
struct ScopeTraces<'r> {
    run: &'r Run,
    by_scope: FxHashMap<ScopeId, Vec<usize>>,
}

impl<'r> ScopeTraces<'r> {
    /// `traces` has an entry for each of the run's scopes.
    fn new(run: &'r Run, traces: Vec<Option<usize>>) -> Self {
        let scopes = || run.scopes.iter().map(|(scope, _)| scope);
        let mut with_tests = FxHashSet::default();
        for test in scopes().filter(|scope| scope.kind == ScopeKind::Test) {
            with_tests.extend(containers(run, test).map(|container| container.id));
        }
        let mut by_scope = FxHashMap::<_, Vec<_>>::default();
        for (scope, trace) in scopes().zip(traces) {
            by_scope.entry(scope.id).or_default().extend(trace);
            // Set-up without tests of its own, such as the start of a Spring context, is part of the scope around it.
            if scope.kind == ScopeKind::Fixture && !with_tests.contains(&scope.id) {
                let owner = containers(run, scope)
                    .find(|container| container.kind == ScopeKind::Test || with_tests.contains(&container.id));
                by_scope.entry(owner.map_or(ScopeId::ROOT, |owner| owner.id)).or_default().extend(trace);
            }
        }
        Self { run, by_scope }
    }
}

/// Any test may have entered such a method.
pub fn is_unrecorded(method: &Method) -> bool {
    method.reach() == Reach::Unknown
}
