//! Runs mutants against the tests of one project, on several workers.

use std::collections::BTreeMap;
use std::sync::Mutex;

use firsthand_analysis::{MethodId, Reach};
use firsthand_mutants::{LeftOutReason, Mutant};
use firsthand_project::lock;
use firsthand_worker::{Code, Context, Footprint, Result, Supervisor};
use rustc_hash::FxHashSet;

use crate::field_readers::FieldReaders;
use crate::infection::{self, Isolation};
use crate::options::Options;
use crate::recorded_tests::TestId;
use crate::runner::{LoadedClass, RunnerSetup, TestRunner, unless_refused};
use crate::schemata::MutantId;
use crate::suite::Suite;
use crate::tester::{self, CoveringTests, Killers, Outcome, Tester};
use crate::{flakiness, schedule};

/// So many mutants of a method go to one worker, which then knows the tests that kill them.
const BATCH_SIZE: usize = 16;
/// Fewer are not worth the start of another JVM.
const MUTANTS_PER_WORKER: usize = 20;

#[derive(Debug)]
pub struct MutationTestUnit<'u> {
    pub context: Context<'u>,
    pub options: &'u Options,
    /// Whether the tests are the project's own.
    pub code: Code,
    pub suite: &'u Suite<'u>,
    /// By method.
    pub mutants: &'u [&'u Mutant],
}

pub trait Listener: Sync {
    /// With the mutant's position. A second outcome replaces the first.
    fn on_outcome(&self, position: usize, outcome: Outcome) -> Result<()>;

    /// A test cannot be used. The mutants that it had detected are then run again.
    fn on_left_out(&self, test: TestId, reason: LeftOutReason) -> Result<()>;
}

impl MutationTestUnit<'_> {
    pub fn run(&self, earlier_killers: Killers, listener: &impl Listener) -> Result<()> {
        let Suite { project, graph, tests, .. } = self.suite;
        let supervisor = Supervisor::open(project)?;
        let setup = self.runner_setup(&supervisor)?;
        let workers =
            firsthand_worker::thread_count(self.options.threads).min(self.mutants.len().div_ceil(MUTANTS_PER_WORKER));
        let mut runners: Vec<_> = (0..workers).map(|lane| TestRunner::new(&setup, lane)).collect();

        let covering = tests.entering(self.mutants.iter().map(|mutant| mutant.method));
        let infection = infection::analyse(&mut runners, tests, covering, self.options, self.context.stages)?;
        let tester = Tester {
            options: self.options,
            setup: &setup,
            graph,
            tests,
            field_readers: FieldReaders::new(self.context.analysis, graph, tests),
            infection: &infection,
            has_outside_effects: setup.baselines.has_outside_effects(),
            killers: Mutex::new(earlier_killers),
            learnt: Mutex::default(),
        };
        let needing_jvm: Vec<_> =
            tests.ids().filter(|test| infection.tests[*test].isolation == Isolation::Jvm).collect();
        if !needing_jvm.is_empty() {
            let _stage = (self.context.stages)("Running the other tests in JVMs of their own", None);
            tester::passing_in_plain_jvm(&tester, &runners[0], &needing_jvm)?;
        }
        self.run_until_killers_are_sound(&tester, &mut runners, listener)
    }

    fn runner_setup<'w>(&self, supervisor: &'w Supervisor) -> Result<RunnerSetup<'w>> {
        let Suite { graph, tests, files, own_classes, .. } = self.suite;
        let mut by_class = vec![Vec::new(); graph.classes.len()];
        for (position, mutant) in self.mutants.iter().enumerate() {
            by_class[mutant.method.class].push((mutant_id(position), &mutant.mutation));
        }
        let mut classes = Vec::new();
        for &class in own_classes {
            classes.push(LoadedClass {
                class: graph.classes[class],
                bytes: files[class],
                is_test: graph.is_test_class(class),
                mutants: std::mem::take(&mut by_class[class]),
            });
        }
        let selectors = tests.tests.iter().map(|test| [&test.selector, &test.outermost_selector]);
        RunnerSetup::new(supervisor, &classes, self.mutants.len(), selectors, self.code)
    }

    fn run_until_killers_are_sound(
        &self,
        tester: &Tester<'_>,
        runners: &mut [TestRunner<'_>],
        listener: &impl Listener,
    ) -> Result<()> {
        let mut killer_by_mutant = BTreeMap::new();
        let mut left_out = FxHashSet::default();
        let mut pending: Vec<_> = (0..self.mutants.len()).collect();
        while !pending.is_empty() {
            killer_by_mutant.extend(self.run_mutants(tester, runners, &pending, listener)?);
            self.find_flaky_tests(tester, runners, &killer_by_mutant.values().copied().collect())?;
            for (test, reason) in tester.left_out_tests() {
                if left_out.insert(test) {
                    listener.on_left_out(test, reason)?;
                }
            }
            let with_lost_killer = killer_by_mutant.extract_if(.., |_, killer| left_out.contains(killer));
            pending = with_lost_killer.map(|(position, _)| position).collect();
        }
        Ok(())
    }

    /// Takes the mutants' positions, and gives the killers by them.
    fn run_mutants(
        &self,
        tester: &Tester<'_>,
        runners: &mut [TestRunner<'_>],
        positions: &[usize],
        listener: &impl Listener,
    ) -> Result<BTreeMap<usize, TestId>> {
        let tick = (self.context.stages)("Trying mutants", Some(positions.len()));
        let method_of = |position: usize| self.mutants[position].method;
        let is_reached = |position: &usize| tester.infection.of_mutant(mutant_id(*position)).is_reached;
        let reached_methods = (0..self.mutants.len()).filter(is_reached).map(method_of).collect();

        let by_method = positions.chunk_by(|left, right| method_of(*left) == method_of(*right));
        let batches: Vec<_> = by_method.flat_map(|of_method| of_method.chunks(BATCH_SIZE)).collect();
        let footprint = |batch: &&[usize], lane: usize| {
            if !tester.has_outside_effects {
                return Footprint::default();
            }
            tester.setup.baselines.footprint(lane, self.suite.tests.entering([method_of(batch[0])]))
        };
        let killers = Mutex::new(BTreeMap::new());
        schedule::distribute(runners, &batches, footprint, |runner, batch| {
            for &position in *batch {
                let covering = self.covering_tests(tester, position, &reached_methods);
                let outcome =
                    tester::test_mutant(tester, runner, mutant_id(position), self.mutants[position], &covering)?;
                if let Some(test) = outcome.detected_by {
                    lock(&killers).insert(position, test);
                }
                tick();
                listener.on_outcome(position, outcome)?;
            }
            Ok(())
        })?;
        Ok(std::mem::take(&mut lock(&killers)))
    }

    /// `reached_methods` are those in which the infection analysis has met any mutant.
    fn covering_tests(
        &self,
        tester: &Tester<'_>,
        position: usize,
        reached_methods: &FxHashSet<MethodId>,
    ) -> CoveringTests {
        let mutant = self.mutants[position];
        let method = &self.context.analysis[mutant.method];
        let line = method.lines.iter().find(|line| Some(line.number) == mutant.mutation.line);
        if line.is_some_and(|line| method.reach_of(line) == Reach::Missed) {
            return CoveringTests::default();
        }
        let all = self.suite.tests.entering([mutant.method]);
        // The infection analysis misses code that runs only while a whole suite is put together.
        let is_missed = !reached_methods.contains(&mutant.method)
            && self.suite.tests.entering_themselves([mutant.method]).is_empty();
        let mut unanalysed = all.clone();
        if !is_missed && !tester.setup.without_switch.contains(&mutant_id(position)) {
            unanalysed.retain(|test| {
                let profile = &tester.infection.tests[*test];
                profile.isolation == Isolation::Jvm && !profile.is_analysed
            });
        }
        CoveringTests { all, unanalysed }
    }

    /// Repeats the killers that have ever behaved oddly, in JVMs that no mutant has touched. Where one test is flaky,
    /// the cause is often shared, so then all killers are.
    fn find_flaky_tests(
        &self,
        tester: &Tester<'_>,
        runners: &mut [TestRunner<'_>],
        killers: &FxHashSet<TestId>,
    ) -> Result<()> {
        loop {
            let suspects = tester.take_flaky_suspects(killers);
            if suspects.is_empty() {
                return Ok(());
            }
            let tick = (self.context.stages)("Repeating tests that may be flaky", Some(suspects.len()));
            for runner in &mut *runners {
                runner.restart();
            }
            let footprint = |test: &TestId, lane: usize| tester.setup.baselines.footprint(lane, [*test]);
            schedule::distribute(runners, &suspects, footprint, |runner, &test| {
                if is_flaky(tester, runner, test)? {
                    tester.leave_out(test, LeftOutReason::Flaky);
                }
                tick();
                Ok(())
            })?;
        }
    }
}

fn is_flaky(tester: &Tester<'_>, runner: &mut TestRunner<'_>, test: TestId) -> Result<bool> {
    let timeout = tester.infection.baseline_timeout([test], tester.options);
    let call = tester.infection.call(test);
    if let Some(is_flaky) = unless_refused(flakiness::is_flaky(runner, call, timeout))? {
        return Ok(is_flaky);
    }
    let when_watched = runner.watching(|runner| flakiness::is_flaky(runner, call, timeout));
    Ok(unless_refused(when_watched)?.unwrap_or(false))
}

fn mutant_id(position: usize) -> MutantId {
    position as MutantId + 1
}
