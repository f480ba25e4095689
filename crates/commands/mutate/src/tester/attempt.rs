//! One attempt to detect one mutant, on one worker.

use firsthand_mutants::Mutant;
use rustc_hash::FxHashSet;

use super::shared::Tester;
use crate::infection::{Isolation, MutantProfile};
use crate::recorded_tests::TestId;
use crate::runner::{Loader, MutantReport, RunResult, Stop, StopKind, TestCall, TestRunner};
use crate::schemata::{MutantId, NO_MUTANT};

#[derive(Debug)]
pub struct Attempt<'a, 's> {
    pub tester: &'a Tester<'a>,
    pub runner: &'a mut TestRunner<'s>,
    pub mutant: &'a Mutant,
    pub profile: &'a MutantProfile,
    pub id: MutantId,
    /// The tests in which the guard has stopped the mutant, and those that have to wait for the full timeout.
    pub skipped_tests: Vec<TestId>,
    /// Whether each test gets all the time that `--timeout` allows, and any number of steps.
    pub allows_full_timeout: bool,
    /// The tests that were slow with the mutant in an earlier attempt, and then passed without it.
    pub slow_tests: Vec<TestId>,
    /// The tests that should run, whether they can or not.
    pub needed_tests: FxHashSet<TestId>,
    pub tests_run: FxHashSet<TestId>,
    /// The tests that are left for a JVM of their own.
    pub tests_for_jvm: Vec<TestId>,
    /// Tests get the full timeout there in any case.
    pub has_run_in_plain_jvm: bool,
    pub changes_static_state: bool,
    /// Whether a library may hold on to what the mutant did once, or to what was done before it was active.
    pub may_be_kept_by_library: bool,
}

/// Tests by the class loader that they need.
#[derive(Debug, Default)]
pub struct ByLoader {
    pub shared: Vec<TestId>,
    pub own: Vec<TestId>,
}

impl<'a, 's> Attempt<'a, 's> {
    pub fn new(
        tester: &'a Tester<'a>,
        runner: &'a mut TestRunner<'s>,
        id: MutantId,
        mutant: &'a Mutant,
        skipped_tests: Vec<TestId>,
        allows_full_timeout: bool,
    ) -> Self {
        let profile = tester.infection.of_mutant(id);
        Self {
            tester,
            runner,
            mutant,
            profile,
            id,
            skipped_tests,
            allows_full_timeout,
            slow_tests: Vec::new(),
            needed_tests: FxHashSet::default(),
            tests_run: FxHashSet::default(),
            tests_for_jvm: Vec::new(),
            has_run_in_plain_jvm: false,
            changes_static_state: false,
            may_be_kept_by_library: tester.may_be_kept_by_library(id, mutant),
        }
    }

    /// Notes that the verdict needs these tests, and gives those that can run in a class loader. Those that need a JVM
    /// are kept for later.
    pub fn require(&mut self, tests: &[TestId]) -> ByLoader {
        self.needed_tests.extend(tests);
        let mut by_loader = ByLoader::default();
        for &test in tests.iter().filter(|test| !self.skipped_tests.contains(test)) {
            match self.tester.isolation(test) {
                Isolation::SharedLoader | Isolation::Unknown => by_loader.shared.push(test),
                Isolation::OwnLoader => by_loader.own.push(test),
                Isolation::Jvm => self.tests_for_jvm.push(test),
                Isolation::LeftOut(_) => {}
            }
        }
        by_loader
    }

    pub fn may_run_while_context_starts(&self) -> bool {
        let tester = self.tester;
        let shares_loader =
            |test: TestId| matches!(tester.isolation(test), Isolation::SharedLoader | Isolation::Unknown);
        self.profile.infected_once.iter().any(|&test| tester.tests.get(test).has_context && shares_loader(test))
    }

    /// Runs tests with the mutant for the first time.
    pub fn run(&mut self, loader: Loader, calls: &[TestCall]) -> RunResult<MutantReport> {
        // A new JVM is slow, and a test that works on a database is better not stopped for nothing.
        let may_be_short = self.runner.is_running() && !self.tester.has_outside_effects;
        let report = self.run_with_limits(loader, calls, may_be_short)?;
        self.tests_run.extend(report.started.iter().map(|call| call.test));
        Ok(report)
    }

    /// Runs tests with the mutant again, to see whether a stop was an accident.
    pub fn repeat(&mut self, loader: Loader, calls: &[TestCall], first: Stop) -> RunResult<Option<Stop>> {
        let second = self.run_with_limits(loader, calls, false)?.stop;
        if second.is_none() && first.kind == StopKind::Failed {
            self.tester.suspect_flaky(first.test);
        }
        Ok(second)
    }

    pub fn passes_without_mutant(&mut self, loader: Loader, calls: &[TestCall]) -> RunResult<bool> {
        let report = self.runner.run_mutant(loader, NO_MUTANT, calls, |test| self.tester.limit(test))?;
        Ok(report.stop.is_none())
    }

    fn run_with_limits(&mut self, loader: Loader, calls: &[TestCall], may_be_short: bool) -> RunResult<MutantReport> {
        let limit_of = |test| {
            if self.allows_full_timeout {
                self.tester.full_limit(test)
            } else if !may_be_short {
                self.tester.limit(test)
            } else if loader == Loader::Warm {
                self.tester.short_warm_limit(test)
            } else {
                self.tester.short_limit(test)
            }
        };
        self.runner.run_mutant(loader, self.id, calls, limit_of)
    }
}
