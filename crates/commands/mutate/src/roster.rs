//! The recorded tests of one project, and which of them entered which method.

use firsthand_analysis::{Analysis, Method, MethodId, Reach};
use firsthand_mutants::TestName;
use firsthand_rundata::{Outcome, Scope, ScopeId, ScopeKind};
use firsthand_worker::{Group, Selector, Suites, containers};
use rustc_hash::{FxHashMap, FxHashSet};

const SLOW_MICROS: u64 = 500_000;

/// A position in [`Roster::tests`].
pub type TestId = u32;

/// A [`Group`] of recorded tests, which are only run together.
#[derive(Debug)]
pub struct Test {
    pub name: TestName,
    /// See [`Group::members`].
    member_names: Vec<TestName>,
    /// See [`Group::selectors`].
    pub selectors: [Selector; 2],
    pub outcome: Outcome,
    pub micros: u64,
    /// Those of the slowest in the group.
    slowest_micros: u64,
    /// Its own traces, and those of the set-up around it.
    pub traces: Vec<usize>,
}

#[derive(Debug)]
pub struct Roster<'a> {
    analysis: &'a Analysis<'a>,
    /// In the order in which they ran. Those that were skipped are not here.
    pub tests: Vec<Test>,
    /// For each trace, the tests that have it as their own or in the set-up around them.
    of_trace: Vec<Vec<TestId>>,
    /// For each trace, whether only the root scope of a JVM has it.
    is_outside: Vec<bool>,
}

impl Test {
    /// In a whole class, the name of the member at that position; else its own.
    pub fn name_of(&self, member: Option<u32>) -> &TestName {
        let member = member.filter(|_| self.name.method.is_empty());
        member.and_then(|position| self.member_names.get(position as usize)).unwrap_or(&self.name)
    }

    /// A slow test is surveyed only once, in a world of its own.
    pub fn is_slow(&self) -> bool {
        self.slowest_micros > SLOW_MICROS || self.micros > 10 * SLOW_MICROS
    }
}

impl<'a> Roster<'a> {
    pub fn new(analysis: &'a Analysis<'a>, is_ours: impl Fn(usize) -> bool, suites: &Suites) -> Self {
        let mut tests = Vec::<Test>::new();
        let mut numbers = FxHashMap::default();
        let mut scopes = analysis.traces.scopes();
        for (number, recording) in analysis.traces.recordings.iter().enumerate() {
            let run = &recording.run;
            let own: Vec<_> = scopes.by_ref().take(run.scopes.len()).map(|(_, scope, trace)| (scope, trace)).collect();
            let trace_of = |id: ScopeId| own[run.position(id)?].1;
            // Set-up without tests of its own, such as the start of a Spring context, is part of the scope around it.
            let tests_here = own.iter().filter(|(scope, _)| scope.kind == ScopeKind::Test);
            let with_tests: FxHashSet<_> =
                tests_here.flat_map(|(test, _)| containers(run, test)).map(|it| it.id).collect();
            let mut interludes = FxHashMap::<_, Vec<_>>::default();
            for (scope, trace) in
                own.iter().filter(|(it, _)| it.kind == ScopeKind::Fixture && !with_tests.contains(&it.id))
            {
                let mut around =
                    containers(run, scope).filter(|it| it.kind == ScopeKind::Test || with_tests.contains(&it.id));
                interludes.entry(around.next().map_or(ScopeId::ROOT, |it| it.id)).or_default().extend(*trace);
            }
            let groups = if is_ours(number) { suites.groups(run) } else { Vec::new() };
            for Group { selectors, name, tests: scopes, members } in groups {
                let at = *numbers.entry(selectors[0].clone()).or_insert(tests.len());
                if at == tests.len() {
                    let Selector { class, method, .. } = selectors[0].clone();
                    let name = TestName { class, method, name };
                    tests.push(Test {
                        name,
                        member_names: members.into_iter().map(name_of).collect(),
                        selectors,
                        outcome: scopes[0].outcome,
                        micros: 0,
                        slowest_micros: 0,
                        traces: Vec::new(),
                    });
                }
                let test = &mut tests[at];
                for scope in scopes {
                    // One that failed counts before one that passed, and that before one that gave up.
                    if test.outcome == Outcome::Aborted || !matches!(scope.outcome, Outcome::Passed | Outcome::Aborted)
                    {
                        test.outcome = scope.outcome;
                    }
                    test.micros += scope.micros;
                    test.slowest_micros = test.slowest_micros.max(scope.micros);
                    let around = containers(run, scope).map(|container| container.id);
                    for id in around.chain([scope.id, ScopeId::ROOT, ScopeId::SHARED]) {
                        test.traces.extend(interludes.get(&id).into_iter().flatten().copied().chain(trace_of(id)));
                    }
                }
            }
        }
        let mut of_trace = vec![Vec::new(); analysis.traces.all.len()];
        for (id, test) in (0..).zip(&mut tests) {
            test.traces.sort_unstable();
            test.traces.dedup();
            test.traces.iter().for_each(|trace| of_trace[*trace].push(id));
        }
        let is_root = |scope| analysis.traces.scope(scope).id == ScopeId::ROOT;
        let is_outside = analysis.traces.all.iter().map(|trace| trace.scopes().all(is_root)).collect();
        Self { analysis, tests, of_trace, is_outside }
    }

    pub fn get(&self, test: TestId) -> &Test {
        &self.tests[test as usize]
    }

    pub fn of_trace(&self, trace: usize) -> &[TestId] {
        &self.of_trace[trace]
    }

    /// The tests that entered any of the methods, or whose set-up did; ascending.
    pub fn entering(&self, methods: impl IntoIterator<Item = MethodId>) -> Vec<TestId> {
        self.of_visits(methods, vec![false; self.of_trace.len()])
    }

    /// The same, but the work of a whole JVM outside its tests and their containers counts for none.
    pub fn entering_themselves(&self, methods: impl IntoIterator<Item = MethodId>) -> Vec<TestId> {
        self.of_visits(methods, self.is_outside.clone())
    }

    fn of_visits(&self, methods: impl IntoIterator<Item = MethodId>, mut traces: Vec<bool>) -> Vec<TestId> {
        let mut tests = vec![false; self.tests.len()];
        let methods: Vec<_> = methods.into_iter().map(|id| &self.analysis[id]).collect();
        tests.fill(methods.iter().any(|method| is_unrecorded(method)));
        for visit in methods.into_iter().flat_map(|method| &method.visits) {
            if !std::mem::replace(&mut traces[visit.trace()], true) {
                self.of_trace[visit.trace()].iter().for_each(|test| tests[*test as usize] = true);
            }
        }
        (0..).zip(tests).filter_map(|(id, is_in)| is_in.then_some(id)).collect()
    }

    pub fn is_entered(&self, method: MethodId) -> bool {
        let method = &self.analysis[method];
        is_unrecorded(method) || method.visits.iter().any(|visit| !self.of_trace[visit.trace()].is_empty())
    }

    /// Whether it ran outside all tests and their containers.
    pub fn is_entered_outside(&self, method: MethodId) -> bool {
        self.analysis[method].visits.iter().any(|visit| self.is_outside[visit.trace()])
    }

    pub fn calls_directly(&self, test: TestId, method: MethodId) -> bool {
        let mut visits = self.get(test).traces.iter().filter_map(|trace| self.analysis[method].visit_by(*trace));
        visits.any(|visit| visit.is_direct())
    }
}

fn name_of(test: &Scope) -> TestName {
    TestName { class: test.class.clone(), method: test.method.clone(), name: test.name.clone() }
}

/// Any test may have entered such a method.
pub fn is_unrecorded(method: &Method) -> bool {
    method.reach() == Reach::Unknown
}
