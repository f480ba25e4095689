//! What the workers of one project share while they run mutants.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use firsthand_analysis::MethodId;
use firsthand_mutants::{LeftOutReason, Mutant};
use firsthand_project::lock;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::class_graph::ClassGraph;
use crate::field_readers::FieldReaders;
use crate::infection::{InfectionData, Isolation};
use crate::options::Options;
use crate::recorded_tests::{RecordedTests, TestId};
use crate::runner::{Limit, RunnerSetup, StaticState, Stop, TestCall};
use crate::schemata::MutantId;

/// A test is likely to be in an endless loop once it has taken this many times its usual steps, and this many more.
const STEP_FACTOR: u64 = 3;
const STEP_CONSTANT: u64 = 10_000_000;
/// So many more are enough to put a test aside, where its one-time work is likely to be done.
const STEP_CONSTANT_WHEN_WARM: u64 = 100_000;

#[derive(Debug)]
pub struct Tester<'t> {
    pub options: &'t Options,
    pub setup: &'t RunnerSetup<'t>,
    pub graph: &'t ClassGraph<'t>,
    pub tests: &'t RecordedTests<'t>,
    pub field_readers: FieldReaders<'t>,
    pub infection: &'t InfectionData,
    /// Whether any test changes or reaches anything outside the scratch copy.
    pub has_outside_effects: bool,
    pub killers: Mutex<Killers>,
    pub learnt: Mutex<Learnt>,
}

/// What the runs so far have shown about the tests.
#[derive(Debug, Default)]
pub struct Learnt {
    /// For the tests that need more than the infection analysis showed.
    pub isolation: BTreeMap<TestId, Isolation>,
    /// Tests that have passed many times in a row.
    pub stable: FxHashSet<TestId>,
    /// Tests that have failed without a mutant, or failed and passed with the same one. A mutant may be to blame.
    flaky_suspects: FxHashSet<TestId>,
    /// Those that have been repeated to find out.
    checked_for_flakiness: FxHashSet<TestId>,
    /// The sequences that pass in a new class loader, and what they leave there if that has been asked.
    pub controls: FxHashMap<Vec<TestCall>, Option<Arc<StaticState>>>,
    /// For a sequence, the part that passes in a JVM of its own.
    pub jvm_controls: FxHashMap<Vec<TestCall>, Arc<JvmControl>>,
    /// The longest that a test or its set-up has taken in a JVM of its own.
    pub slowest_in_jvm: Duration,
    /// By test and fork number, how many more baselines it may get when it is refused something.
    pub baselines_left: FxHashMap<(TestId, usize), u8>,
}

/// Is locked while it is being found out.
type JvmControl = Mutex<Option<Arc<Vec<TestCall>>>>;

impl Tester<'_> {
    pub fn isolation(&self, test: TestId) -> Isolation {
        lock(&self.learnt).isolation.get(&test).unwrap_or(&self.infection.tests[test].isolation).clone()
    }

    pub fn is_usable(&self, test: TestId) -> bool {
        !matches!(self.isolation(test), Isolation::LeftOut(_))
    }

    pub fn leave_out(&self, test: TestId, reason: LeftOutReason) {
        lock(&self.learnt).isolation.insert(test, Isolation::LeftOut(reason));
    }

    pub fn left_out_tests(&self) -> BTreeMap<TestId, LeftOutReason> {
        let mut left_out = BTreeMap::new();
        for test in self.tests.ids() {
            if let Isolation::LeftOut(reason) = self.isolation(test) {
                left_out.insert(test, reason);
            }
        }
        left_out
    }

    pub fn is_stable(&self, test: TestId) -> bool {
        lock(&self.learnt).stable.contains(&test)
    }

    pub fn suspect_flaky(&self, test: TestId) {
        lock(&self.learnt).flaky_suspects.insert(test);
    }

    /// Those of the killers that should be repeated, and have not been: the suspects, or all if any test is flaky.
    pub fn take_flaky_suspects(&self, killers: &FxHashSet<TestId>) -> Vec<TestId> {
        let is_any_flaky = self.left_out_tests().values().any(|reason| *reason == LeftOutReason::Flaky);
        let mut tests: Vec<_> = killers.iter().copied().filter(|test| self.is_usable(*test)).collect();
        tests.sort_unstable();
        let mut learnt = lock(&self.learnt);
        tests.retain(|test| is_any_flaky || learnt.flaky_suspects.contains(test));
        tests.retain(|test| learnt.checked_for_flakiness.insert(*test));
        tests
    }

    /// A test, as often as is cheap. One that fails by chance is unlikely to pass them all.
    pub fn repetitions(&self, call: TestCall) -> Vec<TestCall> {
        const BUDGET_MICROS: u64 = 20_000;
        let micros = self.infection.tests[call.test].warm_micros.max(1);
        vec![call; (BUDGET_MICROS / micros).clamp(1, 16) as usize]
    }

    /// Whether the mutant runs in work that is done only once, of which a library such as Spring may keep the result.
    pub fn may_be_kept_by_library(&self, id: MutantId, mutant: &Mutant) -> bool {
        let profile = self.infection.of_mutant(id);
        let meets_library = profile.is_reached_from_library || self.graph.is_near_stateful_library[mutant.method.class];
        meets_library && !profile.infected_once.is_empty()
    }

    /// Only good for comparing mutants.
    pub fn expected_cost(&self, id: MutantId) -> Duration {
        const OVERHEAD_MICROS: u64 = 5_000;
        let profile = self.infection.of_mutant(id);
        let in_warm_loader = profile.infected_tests.iter().map(|test| self.infection.tests[*test].warm_micros).min();
        let in_cold_loader = profile.infected_once.iter().map(|test| self.infection.tests[*test].max_cost.micros).min();
        Duration::from_micros(OVERHEAD_MICROS + in_warm_loader.unwrap_or(0) + in_cold_loader.unwrap_or(0))
    }

    /// With any number of steps: a loop that ends only as its counter overflows may still pass the build.
    pub fn full_limit(&self, test: TestId) -> Limit {
        Limit { max_steps: i64::MAX as u64, ..self.limit(test) }
    }

    /// With all the time that `--timeout` allows.
    pub fn limit(&self, test: TestId) -> Limit {
        let usual = self.infection.tests[test].max_cost;
        let one_time = self.infection.one_time_cost;
        Limit {
            max_steps: STEP_CONSTANT + STEP_FACTOR * usual.steps + one_time.steps,
            free_time: Limit::FREE_TIME,
            timeout: self.options.timeout + Duration::from_micros(10 * self.usual_micros(test) + 2 * one_time.micros),
        }
    }

    /// For a first try, since a test that runs out of time is then tried again.
    pub fn short_limit(&self, test: TestId) -> Limit {
        let timeout = self.options.timeout / 5 + Duration::from_micros(2 * self.usual_micros(test));
        Limit { timeout, ..self.limit(test) }
    }

    /// The same for the warm class loader.
    pub fn short_warm_limit(&self, test: TestId) -> Limit {
        let limit = self.search_limit(test);
        Limit { free_time: limit.free_time.max(Duration::from_millis(30)), ..limit }
    }

    /// For one of many tests that are all likely to hang.
    pub fn search_limit(&self, test: TestId) -> Limit {
        if self.has_outside_effects {
            return self.limit(test);
        }
        // It may have to start its context, which is not tried again once that has been stopped.
        if self.tests.get(test).has_context {
            return self.short_limit(test);
        }
        let max_steps = STEP_CONSTANT_WHEN_WARM + STEP_FACTOR * self.infection.tests[test].max_cost.steps;
        Limit { max_steps, free_time: Duration::ZERO, ..self.short_limit(test) }
    }

    /// A test that found its context started in the infection analysis may have to start it now.
    fn usual_micros(&self, test: TestId) -> u64 {
        let set_up = if self.tests.get(test).has_context { self.infection.slowest_set_up_micros } else { 0 };
        self.infection.tests[test].max_cost.micros.max(set_up)
    }

    /// Whether a test that is out of memory has also taken many more steps than ever.
    pub fn was_looping(&self, stop: Stop) -> bool {
        const MARGIN: u64 = 1_000_000;
        // It may have had one-time work to do first.
        let usual = self.infection.tests[stop.test].max_cost.steps + self.infection.one_time_cost.steps;
        stop.steps > STEP_FACTOR * usual + MARGIN
    }
}

/// The tests that have detected mutants, in this run or an earlier one.
#[derive(Debug, Default)]
pub struct Killers {
    /// For each class of the application; the latest last.
    by_class: FxHashMap<usize, Vec<Kill>>,
}

#[derive(Debug, PartialEq, Eq)]
struct Kill {
    method: MethodId,
    test: TestId,
}

impl Killers {
    pub fn add(&mut self, method: MethodId, test: TestId) {
        let kill = Kill { method, test };
        let kills = self.by_class.entry(method.class).or_default();
        kills.retain(|earlier| *earlier != kill);
        kills.push(kill);
    }

    /// Those of the method, and then those of its class; the latest first.
    pub fn near(&self, method: MethodId) -> Vec<TestId> {
        const MAX_TESTS: usize = 64;
        let Some(kills) = self.by_class.get(&method.class) else { return Vec::new() };
        let in_method = kills.iter().rev().filter(|kill| kill.method == method);
        in_method.chain(kills.iter().rev()).map(|kill| kill.test).take(MAX_TESTS).collect()
    }
}
