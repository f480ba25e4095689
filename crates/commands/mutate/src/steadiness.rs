//! Tells a test that fails by chance from one that needs more isolation. No mutant may have run in the JVM.

use std::time::{Duration, Instant};

use crate::host::{Attempt, Call, Host, Surveyed, World};

/// A test that fails one time in five is missed one time in a thousand.
const MOST_RUNS: usize = 32;
const LEAST_RUNS: usize = 4;
/// After which it is run no more than the least.
const TIME: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub enum Steadiness {
    /// In each new world, with what the last showed.
    Passes(Box<Surveyed>),
    /// From some run on it always fails, as where a library remembers the first.
    Fails,
    /// It passes again after it has failed.
    Flaky,
}

/// Runs a test in one new world after another.
pub fn in_new_worlds(host: &mut Host<'_>, call: Call, time: Duration) -> Attempt<Steadiness> {
    let start = Instant::now();
    let mut runs = 0;
    let mut failures = 0;
    loop {
        let Some(surveyed) = host.survey(World::Cold, &[call], 1, time)? else { return Ok(Steadiness::Fails) };
        runs += 1;
        if !surveyed.tests[0].passes[0].passed {
            failures += 1;
            if failures >= LEAST_RUNS || (failures > 1 && start.elapsed() > TIME) {
                return Ok(Steadiness::Fails);
            }
        } else if failures > 0 {
            return Ok(Steadiness::Flaky);
        } else if runs >= MOST_RUNS || (runs >= LEAST_RUNS && start.elapsed() > TIME) {
            return Ok(Steadiness::Passes(Box::new(surveyed)));
        }
    }
}

/// Whether a test fails by chance. It is first repeated in one world, which is much quicker.
pub fn is_flaky(host: &mut Host<'_>, call: Call, time: Duration) -> Attempt<bool> {
    let start = Instant::now();
    for run in 0..MOST_RUNS {
        let surveyed = host.survey(if run == 0 { World::Renewed } else { World::Warm }, &[call], 1, time)?;
        if !surveyed.is_some_and(|surveyed| surveyed.tests[0].passes[0].passed) {
            return Ok(matches!(in_new_worlds(host, call, time)?, Steadiness::Flaky));
        }
        if run >= LEAST_RUNS && start.elapsed() > TIME {
            break;
        }
    }
    Ok(false)
}
