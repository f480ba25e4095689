//! What the infection analysis has found out about each test and each mutant.

use std::time::Duration;

use firsthand_mutants::LeftOutReason;

use crate::options::Options;
use crate::recorded_tests::{RecordedTest, RecordedTests, TestId};
use crate::runner::{BaselineReport, TestCall, TestReport};
use crate::schemata::MutantId;

#[derive(Debug)]
pub struct InfectionData {
    /// By test.
    pub tests: Vec<TestProfile>,
    /// By id.
    mutants: Vec<MutantProfile>,
    /// All the work that a second pass did not repeat. A test may have to do any of it in a new class loader.
    pub one_time_cost: Cost,
    pub slowest_set_up_micros: u64,
}

#[derive(Debug, Clone, Default)]
pub struct TestProfile {
    pub isolation: Isolation,
    /// Whether it is known which mutants would change a value in it.
    pub is_analysed: bool,
    /// Whether it has passed only through its outermost suite.
    pub uses_outermost_suite: bool,
    /// The most that it and the set-up around it have taken.
    pub max_cost: Cost,
    /// What it takes in the warm class loader.
    pub warm_micros: u64,
    /// Whether it did work that it did not repeat, and so may have left something in static state.
    pub does_one_time_work: bool,
    /// The same of the set-up around it.
    pub has_one_time_set_up: bool,
}

/// How much isolation a test needs.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Isolation {
    /// It passes again and again in one class loader.
    SharedLoader,
    /// It passes only as the first test of a class loader.
    OwnLoader,
    /// It needs a JVM of its own, or the tests before it.
    Jvm,
    /// It enters no method that has mutants, and so has not been run.
    #[default]
    Unknown,
    /// None is enough.
    LeftOut(LeftOutReason),
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Cost {
    pub steps: u64,
    pub micros: u64,
}

#[derive(Debug, Clone, Default)]
pub struct MutantProfile {
    pub is_reached: bool,
    /// If so, a library such as Spring may keep what it does, where no static field of the project shows it.
    pub is_reached_from_library: bool,
    /// The tests in which it would change a value every time.
    pub infected_tests: Vec<TestId>,
    /// How many of those have that in their own code, not only in their class's set-up.
    pub infected_in_test_body: usize,
    /// Whether it would change a value in any set-up, every time.
    pub infects_set_up: bool,
    /// The tests in which it would change a value in work that is done only once, such as a static initialiser.
    pub infected_once: Vec<TestId>,
}

/// What one baseline run has shown of the tests that passed in it.
#[derive(Debug)]
pub struct Baseline {
    pub calls: Vec<TestCall>,
    pub isolation: Isolation,
    pub report: BaselineReport,
}

impl Baseline {
    pub fn passed(&self) -> impl Iterator<Item = (TestCall, &TestReport)> {
        self.calls.iter().copied().zip(&self.report.tests).filter(|(_, report)| report.has_passed())
    }
}

/// For an unchanged test that has taken so long before.
pub fn baseline_timeout(usual_micros: u64, options: &Options) -> Duration {
    12 * options.timeout + Duration::from_micros(20 * usual_micros)
}

impl InfectionData {
    /// With only what the recording says.
    pub fn new(tests: &RecordedTests<'_>, mutant_count: usize) -> Self {
        let profile = |test: &RecordedTest| TestProfile {
            isolation: LeftOutReason::of(test.outcome).map_or(Isolation::Unknown, Isolation::LeftOut),
            // Until its steps are counted: at most one in a nanosecond.
            max_cost: Cost { steps: 1000 * test.micros, micros: test.micros },
            warm_micros: test.micros,
            ..TestProfile::default()
        };
        Self {
            tests: tests.tests.iter().map(profile).collect(),
            mutants: vec![MutantProfile::default(); mutant_count + 1],
            one_time_cost: Cost::default(),
            slowest_set_up_micros: 0,
        }
    }

    pub fn of_mutant(&self, mutant: MutantId) -> &MutantProfile {
        &self.mutants[mutant as usize]
    }

    fn of_mutant_mut(&mut self, mutant: MutantId) -> &mut MutantProfile {
        &mut self.mutants[mutant as usize]
    }

    /// By the selector with which it has passed.
    pub fn call(&self, test: TestId) -> TestCall {
        TestCall { test, uses_outermost_suite: self.tests[test].uses_outermost_suite }
    }

    pub fn calls(&self, tests: &[TestId]) -> Vec<TestCall> {
        tests.iter().map(|test| self.call(*test)).collect()
    }

    /// For any one of these tests, unchanged.
    pub fn baseline_timeout(&self, tests: impl IntoIterator<Item = TestId>, options: &Options) -> Duration {
        let slowest = tests.into_iter().map(|test| self.tests[test].max_cost.micros).max();
        baseline_timeout(slowest.unwrap_or_default(), options)
    }

    pub fn add(&mut self, baseline: &Baseline) {
        let set_up = &baseline.report.set_up;
        self.add_one_time_cost(set_up);
        self.slowest_set_up_micros = self.slowest_set_up_micros.max(max_cost(set_up).micros);
        // Any one test brings the set-up of its class about.
        if let Some((call, report)) = baseline.passed().next() {
            self.add_infections_of_set_up(call.test, report, baseline);
            for &mutant in &set_up.infecting {
                self.of_mutant_mut(mutant).infects_set_up = true;
            }
            for &mutant in &baseline.report.reached {
                self.of_mutant_mut(mutant).is_reached = true;
            }
            for &mutant in &baseline.report.reached_from_library {
                self.of_mutant_mut(mutant).is_reached_from_library = true;
            }
        }
        for (call, report) in baseline.passed() {
            self.add_one_time_cost(report);
            self.update_test(call, report, baseline);
            self.add_infections(call.test, report, set_up);
        }
    }

    /// Takes a run in a plain JVM. The tests that meet mutants there which they did not meet in our class loaders need
    /// such JVMs.
    pub fn add_differences(&mut self, calls: Vec<TestCall>, mut report: BaselineReport) {
        let is_new_to = |test: TestId, mutant: MutantId| {
            let profile = self.of_mutant(mutant);
            profile.infected_once.is_empty() && !profile.infected_tests.contains(&test)
        };
        let is_new_to_all = |mutant: &MutantId| {
            let profile = self.of_mutant(*mutant);
            profile.infected_once.is_empty() && profile.infected_tests.is_empty()
        };
        let set_up_differs = report.set_up.infecting.iter().any(is_new_to_all);
        for (call, test_report) in calls.iter().zip(&mut report.tests) {
            let differs = set_up_differs || test_report.infecting.iter().any(|mutant| is_new_to(call.test, *mutant));
            // Only those that count as passed are taken over.
            test_report.passes[0].passed &= differs;
        }
        self.add(&Baseline { calls, isolation: Isolation::Jvm, report });
    }

    fn add_one_time_cost(&mut self, report: &TestReport) {
        let first = &report.passes[0];
        let last = &report.passes[report.passes.len() - 1];
        // Less than that is as likely the noise of threads or random numbers.
        if first.steps > 2 * last.steps {
            self.one_time_cost.steps += first.steps - last.steps;
            self.one_time_cost.micros = self.one_time_cost.micros.max(first.micros.saturating_sub(last.micros));
        }
    }

    fn update_test(&mut self, call: TestCall, report: &TestReport, baseline: &Baseline) {
        let set_up = &baseline.report.set_up;
        let own_cost = max_cost(report);
        let set_up_cost = max_cost(set_up);
        let profile = &mut self.tests[call.test];
        *profile = TestProfile {
            isolation: baseline.isolation.clone(),
            is_analysed: true,
            uses_outermost_suite: call.uses_outermost_suite,
            max_cost: Cost {
                steps: own_cost.steps + set_up_cost.steps,
                micros: profile.max_cost.micros.max(own_cost.micros + set_up_cost.micros),
            },
            warm_micros: report.passes.last().map_or(0, |pass| pass.micros),
            does_one_time_work: passes_differ(report),
            has_one_time_set_up: passes_differ(set_up),
        };
    }

    fn add_infections(&mut self, test: TestId, report: &TestReport, set_up: &TestReport) {
        let only_in_set_up = set_up.infecting.iter().filter(|mutant| report.infecting.binary_search(mutant).is_err());
        for &mutant in report.infecting.iter().chain(only_in_set_up) {
            self.of_mutant_mut(mutant).infected_tests.push(test);
        }
        if report.passes.len() > 1 {
            for &mutant in &report.infecting {
                self.of_mutant_mut(mutant).infected_in_test_body += 1;
            }
            for &mutant in &report.infecting_once {
                self.of_mutant_mut(mutant).infected_once.push(test);
            }
        }
    }

    /// Counts the one-time work of the set-up as that of one test.
    fn add_infections_of_set_up(&mut self, test: TestId, report: &TestReport, baseline: &Baseline) {
        let BaselineReport { set_up, reached_from_library, .. } = &baseline.report;
        if report.passes.len() > 1 {
            for &mutant in set_up.infecting_once.iter().filter(|mutant| !report.infecting_once.contains(mutant)) {
                self.of_mutant_mut(mutant).infected_once.push(test);
            }
        } else if baseline.isolation == Isolation::SharedLoader {
            // One pass cannot tell whether the set-up is done again, and a library's often is not.
            for &mutant in set_up.infecting.iter().filter(|mutant| reached_from_library.contains(mutant)) {
                self.of_mutant_mut(mutant).infected_once.push(test);
            }
        }
    }
}

fn max_cost(report: &TestReport) -> Cost {
    let passes = || report.passes.iter();
    Cost {
        steps: passes().map(|pass| pass.steps).max().unwrap_or_default(),
        micros: passes().map(|pass| pass.micros).max().unwrap_or_default(),
    }
}

fn passes_differ(report: &TestReport) -> bool {
    report.passes.iter().any(|pass| pass.steps != report.passes[0].steps)
}
