//! Finds the verdict that a fresh JVM would give one mutant, with as little isolation as that takes.
//!
//! An [`Attempt`] runs the mutant in class [`loaders`]: in the [`warm`] one if static state cannot matter, else in
//! [`cold`] ones. Last come the tests that need a [`jvm`] of their own. A test that stops counts only if it passes
//! without the mutant. A new attempt is made after each interruption, and with more time after a timeout, unless a
//! [`search`] finds a test that fails.

mod attempt;
mod cold;
mod jvm;
mod jvm_control;
mod loaders;
mod order;
mod outcome;
mod refusal;
mod search;
mod shared;
mod static_state;
mod warm;

use firsthand_mutants::Mutant;
use firsthand_project::lock;
use firsthand_worker::{Footprint, Refusal, Result};

use self::attempt::Attempt;
pub use self::jvm_control::passing_in_plain_jvm;
pub use self::outcome::Outcome;
pub use self::shared::{Killers, Tester};
use crate::recorded_tests::TestId;
use crate::runner::{Interruption, RunResult, Stop, TestRunner, unless_refused};
use crate::schemata::MutantId;

/// A mutant that is refused in so many tests is not tried in more. Each costs a JVM.
const MAX_REFUSED_TESTS: usize = 4;
const MAX_LOST_LOADERS: usize = 20;

/// What the recording says of a mutant. It says nothing if the mutant's line never ran.
#[derive(Debug, Default)]
pub struct CoveringTests {
    /// The tests that entered its method, ascending.
    pub all: Vec<TestId>,
    /// Those of them that the infection analysis cannot speak for.
    pub unanalysed: Vec<TestId>,
}

pub fn test_mutant(
    tester: &Tester<'_>,
    runner: &mut TestRunner<'_>,
    id: MutantId,
    mutant: &Mutant,
    covering: &CoveringTests,
) -> Result<Outcome> {
    runner.reads = Footprint::default();
    let mut retries = Retries::default();
    loop {
        if retries.allows_full_timeout
            && let Some(&test) = retries.postponed_tests.first()
        {
            // As a killer it is tried first.
            lock(&tester.killers).add(mutant.method, test);
        }
        let mut attempt =
            Attempt::new(tester, runner, id, mutant, retries.skipped_tests(), retries.allows_full_timeout);
        attempt.slow_tests.clone_from(&retries.postponed_tests);
        if retries.refused_tests.len() >= MAX_REFUSED_TESTS && !retries.has_postponed_tests() {
            return Ok(outcome::undetected(&attempt, &covering.all, retries.first_refusal));
        }
        match run_tests(&mut attempt, covering) {
            Ok(None) if retries.has_postponed_tests() => retries.allows_full_timeout = true,
            Ok(None) => return Ok(outcome::undetected(&attempt, &covering.all, retries.first_refusal)),
            Ok(Some(stop)) if is_merely_slow(&attempt, stop) => retries.postpone(&mut attempt, stop)?,
            Ok(Some(stop)) => return Ok(outcome::stopped(&attempt, stop)),
            Err(Interruption::Error(error)) => return Err(error),
            Err(Interruption::Refused { test: Some(test), refusal }) => {
                if !refusal::widens_baseline(tester, runner, test)? {
                    retries.refused_tests.push(test);
                    retries.first_refusal.get_or_insert(refusal);
                }
            }
            Err(_) if retries.lost_loaders < MAX_LOST_LOADERS => retries.lost_loaders += 1,
            Err(_) => {
                return Ok(outcome::unjudged(
                    &attempt,
                    "its worker was needed elsewhere again and again; try --threads 1",
                ));
            }
        }
    }
}

/// Gives the first stop that is due to the mutant.
fn run_tests(attempt: &mut Attempt<'_, '_>, covering: &CoveringTests) -> RunResult<Option<Stop>> {
    if let Some(stop) = loaders::run(attempt)? {
        return Ok(Some(stop));
    }
    if attempt.may_be_kept_by_library {
        // Libraries outlive our class loaders, and any later test may find what they keep.
        attempt.changes_static_state = true;
        return jvm::run(attempt, attempt.tester.tests.ids().collect());
    }
    jvm::run(attempt, covering.unanalysed.clone())
}

/// Whether the test has only been much slower than without the mutant, and might still end in time.
fn is_merely_slow(attempt: &Attempt<'_, '_>, stop: Stop) -> bool {
    let had_full_timeout = attempt.allows_full_timeout || attempt.has_run_in_plain_jvm;
    stop.kind.is_timeout() && !had_full_timeout
}

/// What the earlier attempts at one mutant have left for the next.
#[derive(Debug, Default)]
struct Retries {
    /// Those in which the guard has stopped the mutant.
    refused_tests: Vec<TestId>,
    first_refusal: Option<Refusal>,
    /// Those that were slow. They get the full timeout once no other test has failed.
    postponed_tests: Vec<TestId>,
    /// Those that were slow in the search, and have had no control. They wait as well.
    slow_in_search: Vec<TestId>,
    allows_full_timeout: bool,
    lost_loaders: usize,
}

impl Retries {
    /// The next attempt has the full timeout, unless another test is likely to fail.
    fn postpone(&mut self, attempt: &mut Attempt<'_, '_>, stop: Stop) -> Result<()> {
        // Where a test waits, each of the others could take as long.
        let is_looping = stop.steps > attempt.tester.search_limit(stop.test).max_steps;
        let is_worth_a_search = is_looping && self.postponed_tests.is_empty();
        self.postponed_tests.push(stop.test);
        self.allows_full_timeout = true;
        if is_worth_a_search && let Some(found) = unless_refused(search::for_failure(attempt, stop.test))?.flatten() {
            lock(&attempt.tester.killers).add(attempt.mutant.method, found.failing_test);
            self.slow_in_search = found.slow_tests;
            self.allows_full_timeout = false;
        }
        Ok(())
    }

    fn has_postponed_tests(&self) -> bool {
        !self.allows_full_timeout && !self.postponed_tests.is_empty()
    }

    fn skipped_tests(&self) -> Vec<TestId> {
        let mut skipped = self.refused_tests.clone();
        if !self.allows_full_timeout {
            skipped.extend(self.postponed_tests.iter().chain(&self.slow_in_search));
        }
        skipped
    }
}
