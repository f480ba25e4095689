//! Finds out whether what the guard has refused a mutant is something that the test also needs unchanged.

use firsthand_project::lock;
use firsthand_worker::{AccessKind, Result};

use super::shared::Tester;
use crate::infection::Isolation;
use crate::recorded_tests::TestId;
use crate::runner::{Loader, TestRunner, unless_refused};

/// Of one test, besides that of the infection analysis.
const MAX_BASELINES: u8 = 3;

/// Runs a test unchanged in a new JVM, where it also has to do what others had done before it in the infection
/// analysis. Says whether it then needs more than was known, so that the mutant is worth another attempt.
pub fn widens_baseline(tester: &Tester<'_>, runner: &TestRunner<'_>, test: TestId) -> Result<bool> {
    let baselines = &tester.setup.baselines;
    let test_and_fork = (test, tester.setup.supervisor.fork_number(runner.lane));
    let baselines_left = lock(&tester.learnt).baselines_left.get(&test_and_fork).copied().unwrap_or(MAX_BASELINES);
    if baselines_left == 0 {
        return Ok(false);
    }
    let before = baselines.footprint(runner.lane, [test]);
    let needs_jvm = tester.isolation(test) == Isolation::Jvm;
    // It may need the others of its class, and they are likely to need the same as it does.
    let tests = if needs_jvm || !before.reaches_outside() { usable_tests_of_class(tester, test) } else { vec![test] };
    let mut watched = if needs_jvm { runner.plain(Vec::new()) } else { TestRunner::new(runner.setup, runner.lane) };
    watched.is_watching = true;
    let timeout = tester.infection.baseline_timeout(tests.iter().copied(), tester.options);
    unless_refused(watched.run_baseline(Loader::Warm, &tester.infection.calls(&tests), 1, timeout))?;

    let after = baselines.footprint(runner.lane, [test]);
    // A new name in a folder where it makes files does not count.
    let has_new_access =
        after.effects().any(|access| !before.accesses.contains(access) && access.kind != AccessKind::Own);
    let writes_more = after.bytes > 2 * before.bytes;
    let may_need_more_alone = tests.len() > 1 && !needs_jvm && after.reaches_outside();
    let is_wider = has_new_access || writes_more || may_need_more_alone;
    lock(&tester.learnt).baselines_left.insert(test_and_fork, if is_wider { baselines_left - 1 } else { 0 });
    Ok(is_wider)
}

fn usable_tests_of_class(tester: &Tester<'_>, test: TestId) -> Vec<TestId> {
    let class = tester.tests.entry_class(test);
    tester.tests.ids().filter(|other| tester.tests.entry_class(*other) == class && tester.is_usable(*other)).collect()
}
