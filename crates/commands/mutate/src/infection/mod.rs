//! The infection analysis: runs the tests with no mutant active, to learn how much isolation each needs, what it costs,
//! and which mutants would change a value in it. No other test can kill a mutant.

mod data;
mod group;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use firsthand_mutants::LeftOutReason;
use firsthand_project::lock;
use firsthand_worker::{AccessKind, Footprint, Result, Stages};

pub use self::data::{InfectionData, Isolation, MutantProfile};
use crate::options::Options;
use crate::recorded_tests::{RecordedTests, TestId};
use crate::runner::{Loader, TestRunner, unless_refused};
use crate::schedule;

/// After so many groups in a row were refused, each at the cost of a JVM, the others are not tried in parallel.
const MAX_REFUSALS_IN_A_ROW: usize = 3;

/// Runs those of the `wanted` tests that passed when they were recorded.
pub fn analyse(
    runners: &mut [TestRunner<'_>],
    tests: &RecordedTests<'_>,
    mut wanted: Vec<TestId>,
    options: &Options,
    stages: Stages<'_>,
) -> Result<InfectionData> {
    let mut data = InfectionData::new(tests, runners[0].setup.mutant_count);
    wanted.retain(|test| data.tests[*test].isolation == Isolation::Unknown);
    for &test in &wanted {
        // Until a run shows that less is enough.
        data.tests[test].isolation = Isolation::Jvm;
    }
    let groups = groups_of(tests, &wanted);
    let tick = stages("Running the tests", Some(groups.len()));
    let progress = Progress { tests, options, data: Mutex::new(data), tick: &tick };
    let refused = progress.run_in_parallel(runners, &groups)?;
    for group in &refused {
        // What these use is not known yet, so nothing else runs beside them.
        runners[0].watching(|runner| progress.run_group(runner, group))?;
    }
    let mut data = progress.data.into_inner().unwrap_or_else(PoisonError::into_inner);
    if !refused.is_empty() {
        runners[0].restart();
        if let Some(second) = runners.get_mut(1) {
            compare_forks(second, &data, &refused.concat(), options)?;
        }
    }
    if !runners[0].setup.supervisor.project().module_path.is_empty() {
        compare_with_module_path(&runners[0], &mut data, wanted, options, stages)?;
    }
    Ok(data)
}

/// Each slow test alone, and the others by class. The slow ones come first, so that no worker waits for them at the end.
fn groups_of(tests: &RecordedTests<'_>, wanted: &[TestId]) -> Vec<Vec<TestId>> {
    let (slow, quick): (Vec<_>, Vec<_>) = wanted.iter().partition(|test| tests.get(**test).is_slow());
    let by_class = quick.chunk_by(|left, right| tests.entry_class(*left) == tests.entry_class(*right));
    slow.chunks(1).chain(by_class).map(<[TestId]>::to_vec).collect()
}

struct Progress<'p> {
    tests: &'p RecordedTests<'p>,
    options: &'p Options,
    data: Mutex<InfectionData>,
    tick: &'p (dyn Fn() + Sync),
}

impl Progress<'_> {
    /// Each group has only its scratch copy. Gives those that need more, in order.
    fn run_in_parallel<'g>(
        &self,
        runners: &mut [TestRunner<'_>],
        groups: &'g [Vec<TestId>],
    ) -> Result<Vec<&'g [TestId]>> {
        let groups: Vec<_> = groups.iter().map(Vec::as_slice).collect();
        let refused = Mutex::new(Vec::new());
        let refusals_in_a_row = AtomicUsize::new(0);
        let no_footprint = |_: &&[TestId], _| Footprint::default();
        schedule::distribute(runners, &groups, no_footprint, |runner, &group| {
            let is_worth_a_try = refusals_in_a_row.load(Ordering::Relaxed) < MAX_REFUSALS_IN_A_ROW;
            if is_worth_a_try && self.run_group(runner, group)? {
                refusals_in_a_row.store(0, Ordering::Relaxed);
            } else {
                refusals_in_a_row.fetch_add(1, Ordering::Relaxed);
                lock(&refused).push(group);
            }
            Ok(())
        })?;
        let mut refused = refused.into_inner().unwrap_or_else(PoisonError::into_inner);
        refused.sort_unstable();
        Ok(refused)
    }

    /// Says whether the guard has let the group run.
    fn run_group(&self, runner: &mut TestRunner<'_>, group: &[TestId]) -> Result<bool> {
        let Some(result) = unless_refused(group::run(runner, self.tests, group, self.options))? else {
            return Ok(false);
        };
        let mut data = lock(&self.data);
        for baseline in &result.baselines {
            data.add(baseline);
        }
        for test in result.flaky {
            data.tests[test].isolation = Isolation::LeftOut(LeftOutReason::Flaky);
        }
        (self.tick)();
        Ok(true)
    }
}

/// Finds out from one test whether each fork has files and ports of its own, so that such tests can run at once.
fn compare_forks(second: &mut TestRunner<'_>, data: &InfectionData, tests: &[TestId], options: &Options) -> Result<()> {
    let supervisor = second.setup.supervisor;
    let baselines = &second.setup.baselines;
    if !supervisor.uses_fork_number() || supervisor.fork_number(1) == 1 {
        return Ok(());
    }
    let shared_by = |lane: usize, test: TestId| -> Footprint {
        let footprint = baselines.footprint(lane, [test]);
        let shared =
            footprint.effects().filter(|access| !matches!(access.kind, AccessKind::Create | AccessKind::Start));
        shared.cloned().collect()
    };
    let Some(&test) = tests.iter().find(|test| !shared_by(0, **test).accesses.is_empty()) else { return Ok(()) };
    baselines.set_differs_by_fork(true);
    let timeout = data.baseline_timeout([test], options);
    unless_refused(second.watching(|runner| runner.run_baseline(Loader::NewCold, &[data.call(test)], 1, timeout)))?;
    second.restart();
    baselines.set_differs_by_fork(!shared_by(0, test).meets(&shared_by(1, test)));
    Ok(())
}

/// Our class loaders have no modules. A test that meets other mutants on the module path, as through a service that
/// only a module provides, gets JVMs that have it.
fn compare_with_module_path(
    runner: &TestRunner<'_>,
    data: &mut InfectionData,
    mut tests: Vec<TestId>,
    options: &Options,
    stages: Stages<'_>,
) -> Result<()> {
    tests.retain(|test| matches!(data.tests[*test].isolation, Isolation::SharedLoader | Isolation::OwnLoader));
    if tests.is_empty() {
        return Ok(());
    }
    let _stage = stages("Running the tests on the module path", None);
    let calls = data.calls(&tests);
    let timeout = data.baseline_timeout(tests.iter().copied(), options);
    let report =
        runner.plain_with_schemata().watching(|modular| modular.run_baseline(Loader::Warm, &calls, 1, timeout));
    if let Some(report) = unless_refused(report)?.flatten() {
        data.add_differences(calls, report);
    } else {
        for test in tests {
            data.tests[test].isolation = Isolation::Jvm;
        }
    }
    Ok(())
}
