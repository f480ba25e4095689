//! Runs mutants against the tests of one project, on several workers.

use std::collections::BTreeMap;
use std::sync::Mutex;

use firsthand_analysis::{MethodId, Reach};
use firsthand_mutants::{LeftOutReason, Mutant};
use firsthand_project::lock;
use firsthand_worker::{Code, Context, Deadline, Footprint, Result, Supervisor, unless_stopped};
use rustc_hash::FxHashSet;

use crate::batches::{self, Batch, Scheduled};
use crate::field_readers::FieldReaders;
use crate::infection::{self, Isolation};
use crate::options::Options;
use crate::progress::Progress;
use crate::recorded_tests::TestId;
use crate::runner::{LoadedClass, RunnerSetup, TestRunner};
use crate::schemata::mutant_id;
use crate::suite::Suite;
use crate::tester::{self, CoveringTests, Killers, Outcome, Tester};
use crate::{flaky_killers, schedule};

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
    pub deadline: Deadline,
    pub progress: &'u Progress,
}

pub trait Listener: Sync {
    /// With the mutant's position.
    fn on_outcome(&self, position: usize, outcome: Outcome) -> Result<()>;

    /// The test that detected this mutant cannot be trusted. It is run again if there is time.
    fn on_withdrawn(&self, position: usize) -> Result<()>;

    /// A test cannot be used.
    fn on_left_out(&self, test: TestId, reason: LeftOutReason) -> Result<()>;
}

impl MutationTestUnit<'_> {
    /// If the deadline passes, some mutants get no outcome.
    pub fn run(&self, earlier_killers: Killers, listener: &impl Listener) -> Result<()> {
        unless_stopped(self.run_until_stopped(earlier_killers, listener))?;
        Ok(())
    }

    fn run_until_stopped(&self, earlier_killers: Killers, listener: &impl Listener) -> Result<()> {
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
        RunnerSetup::new(supervisor, &classes, self.mutants.len(), selectors, self.code, self.deadline)
    }

    fn run_until_killers_are_sound(
        &self,
        tester: &Tester<'_>,
        runners: &mut [TestRunner<'_>],
        listener: &impl Listener,
    ) -> Result<()> {
        let killer_by_mutant = Mutex::new(BTreeMap::new());
        let mut left_out = FxHashSet::default();
        let mut pending: Vec<_> = (0..self.mutants.len()).collect();
        while !pending.is_empty() && !self.deadline.has_passed() {
            unless_stopped(self.run_mutants(tester, runners, &pending, &killer_by_mutant, listener))?;
            let mut killer_by_mutant = lock(&killer_by_mutant);
            let killers = killer_by_mutant.values().copied().collect();
            let unproven = flaky_killers::leave_out(tester, runners, &killers, self.context.stages)?;
            for (test, reason) in tester.left_out_tests() {
                if left_out.insert(test) {
                    listener.on_left_out(test, reason)?;
                }
            }
            let is_lost = |killer: &TestId| left_out.contains(killer) || unproven.contains(killer);
            pending =
                killer_by_mutant.extract_if(.., |_, killer| is_lost(killer)).map(|(position, _)| position).collect();
            for &position in &pending {
                listener.on_withdrawn(position)?;
            }
        }
        Ok(())
    }

    /// Takes the mutants' positions, and adds the killers by them.
    fn run_mutants(
        &self,
        tester: &Tester<'_>,
        runners: &mut [TestRunner<'_>],
        positions: &[usize],
        killers: &Mutex<BTreeMap<usize, TestId>>,
        listener: &impl Listener,
    ) -> Result<()> {
        let tick = (self.context.stages)("Trying mutants", None);
        let is_reached = |position: &usize| tester.infection.of_mutant(mutant_id(*position)).is_reached;
        let reached = (0..self.mutants.len()).filter(is_reached);
        let reached_methods = reached.map(|position| self.mutants[position].method).collect();

        let batches = batches::in_order(tester, self.context.analysis, self.mutants, positions);
        let costs = batches.iter().flat_map(|batch| &batch.mutants).map(|mutant| mutant.expected_cost);
        self.progress.start_work(positions.len(), costs.sum());
        let footprint = |batch: &Batch, lane: usize| {
            if !tester.has_outside_effects {
                return Footprint::default();
            }
            tester.setup.baselines.footprint(lane, self.suite.tests.entering([batch.method]))
        };
        schedule::distribute(runners, &batches, footprint, |runner, batch| {
            for &Scheduled { position, expected_cost, .. } in &batch.mutants {
                let covering = self.covering_tests(tester, position, &reached_methods);
                let outcome =
                    tester::test_mutant(tester, runner, mutant_id(position), self.mutants[position], &covering)?;
                if let Some(test) = outcome.detected_by {
                    lock(killers).insert(position, test);
                }
                tick();
                self.progress.note_work(expected_cost);
                listener.on_outcome(position, outcome)?;
            }
            Ok(())
        })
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
}
