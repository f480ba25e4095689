//! Repeats the killers that have ever behaved oddly, in JVMs that no mutant has touched. Where one test is flaky, the
//! cause is often shared, so then all killers are.

use std::sync::Mutex;
use std::time::Duration;

use firsthand_mutants::LeftOutReason;
use firsthand_project::lock;
use firsthand_worker::{Result, Stages, unless_stopped};
use rustc_hash::FxHashSet;

use crate::recorded_tests::TestId;
use crate::runner::{TestRunner, unless_refused};
use crate::tester::Tester;
use crate::{flakiness, schedule};

/// The repetitions may go on for so long after the budget, since the kills that wait for them would else be lost.
const GRACE: Duration = Duration::from_secs(15);

/// Leaves out those of the `killers` that are flaky. Gives those that there was no time to repeat.
pub fn leave_out(
    tester: &Tester<'_>,
    runners: &mut [TestRunner<'_>],
    killers: &FxHashSet<TestId>,
    stages: Stages<'_>,
) -> Result<FxHashSet<TestId>> {
    let deadline = tester.setup.deadline.leaving_at_least(GRACE);
    let unproven = Mutex::new(FxHashSet::default());
    loop {
        let suspects = tester.take_flaky_suspects(killers);
        if suspects.is_empty() {
            return Ok(std::mem::take(&mut lock(&unproven)));
        }
        lock(&unproven).extend(&suspects);
        let tick = stages("Repeating tests that may be flaky", Some(suspects.len()));
        let mut fresh_runners = Vec::new();
        for runner in &mut *runners {
            runner.restart();
            fresh_runners.push(runner.until(deadline));
        }
        let footprint = |test: &TestId, lane: usize| tester.setup.baselines.footprint(lane, [*test]);
        unless_stopped(schedule::distribute(&mut fresh_runners, &suspects, footprint, |runner, &test| {
            if is_flaky(tester, runner, test)? {
                tester.leave_out(test, LeftOutReason::Flaky);
            }
            lock(&unproven).remove(&test);
            tick();
            Ok(())
        }))?;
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
