//! Decides which tests run in the warm class loader, and which need a cold one.

use rustc_hash::FxHashSet;

use super::attempt::Attempt;
use super::cold::{self, Sequence};
use super::order::{best_first, cost_class};
use super::warm::{self, WarmResult};
use crate::recorded_tests::TestId;
use crate::runner::{RunResult, Stop};

/// So many of the tests that do one-time work show whether a survivor changes static state.
const MAX_STATE_PROBES: usize = 3;
/// Where the warm class loader has said nothing, a cold one starts with so many of the best tests.
const FIRST_COLD_TESTS: usize = 4;

/// The tests in which the mutant changes a value.
struct Infected {
    /// Every time; the best first.
    always: Vec<TestId>,
    /// In work that is done only once.
    once: Vec<TestId>,
    /// Those of either kind that each need a class loader of their own.
    isolated: Vec<TestId>,
}

/// Gives the first stop that is due to the mutant.
pub fn run(attempt: &mut Attempt<'_, '_>) -> RunResult<Option<Stop>> {
    let profile = attempt.profile;
    let always = attempt.require(&profile.infected_tests);
    let once = attempt.require(&profile.infected_once);
    let infected = Infected {
        always: best_first(attempt.tester, attempt.mutant.method, always.shared),
        once: once.shared,
        isolated: [always.own, once.own].concat(),
    };
    if infected.once.is_empty() { run_ordinary(attempt, &infected) } else { run_static(attempt, &infected) }
}

/// For a mutant that is not known to touch static state. The warm class loader can kill it.
fn run_ordinary(attempt: &mut Attempt<'_, '_>, infected: &Infected) -> RunResult<Option<Stop>> {
    let not_run_here = attempt.profile.infected_tests.len() - infected.always.len();
    let expected_infections = attempt.profile.infected_in_test_body.saturating_sub(not_run_here);
    let in_warm_loader = warm::run_for_verdict(attempt, &infected.always, expected_infections)?;
    if let WarmResult::Detected(stop) = in_warm_loader {
        return Ok(Some(stop));
    }
    let probes = state_probes(attempt, &infected.always);
    run_cold(attempt, infected, in_warm_loader, probes)
}

/// For a mutant in one-time work. Until it is known that the state is the same, the warm class loader can only point
/// to a test, and so gets only the cheap ones.
fn run_static(attempt: &mut Attempt<'_, '_>, infected: &Infected) -> RunResult<Option<Stop>> {
    if infected.once.iter().any(|test| attempt.tester.tests.get(*test).has_context) {
        return run_in_new_contexts(attempt, infected);
    }
    let cheap_count = infected.always.partition_point(|test| cost_class(attempt.tester, *test) == 0);
    let (cheap, expensive) = infected.always.split_at(cheap_count);
    // A hint is not worth waiting for.
    let in_warm_loader =
        if attempt.allows_full_timeout { WarmResult::Inconclusive } else { warm::run_for_hint(attempt, cheap)? };
    if !matches!(in_warm_loader, WarmResult::Passed) {
        return run_cold(attempt, infected, in_warm_loader, infected.once.clone());
    }
    let probes = best_first(attempt.tester, attempt.mutant.method, infected.once.clone());
    let stop = run_cold(attempt, infected, in_warm_loader, probes)?;
    // If the state differs, the cold class loader has run all tests.
    if stop.is_some() || attempt.changes_static_state {
        return Ok(stop);
    }
    run_expensive(attempt, expensive.to_vec())
}

/// For a mutant that may run while a context starts. It stays out of the warm class loader, where a context that it had
/// started would serve other mutants. Contexts are started one at a time, the quickest first.
fn run_in_new_contexts(attempt: &mut Attempt<'_, '_>, infected: &Infected) -> RunResult<Option<Stop>> {
    let mut first = infected.once.clone();
    first.sort_by_key(|test| (attempt.tester.infection.tests[*test].max_cost.micros, *test));
    first.dedup();
    let mut sequences = vec![Sequence { first, rest: infected.always.clone(), needs_rest: true }];
    sequences.extend(infected.isolated.iter().map(|&test| Sequence::of(vec![test])));
    cold::run(attempt, sequences)
}

/// What the mutant computes every time may be kept only the first time. These tests would show that.
fn state_probes(attempt: &Attempt<'_, '_>, tests: &[TestId]) -> Vec<TestId> {
    let tester = attempt.tester;
    let may_keep_value = |test: &TestId| {
        let profile = &tester.infection.tests[*test];
        // The start of a context cannot keep what the mutant computes only after it.
        let meets_set_up = attempt.profile.infects_set_up || !tester.tests.get(*test).has_context;
        profile.does_one_time_work || (profile.has_one_time_set_up && meets_set_up)
    };
    let mut probes: Vec<_> = tests.iter().copied().filter(may_keep_value).collect();
    probes.sort_by_key(|test| (cost_class(tester, *test), *test));
    probes.truncate(MAX_STATE_PROBES);
    // The infection analysis has not seen what a slow test does only once. If the best is slow, there is no other.
    if let Some(&best) = tests.first()
        && tester.tests.get(best).is_slow()
    {
        probes.push(best);
    }
    probes
}

/// The `probes` bring about the static state. All tests follow them unless they have passed in the warm class loader.
fn run_cold(
    attempt: &mut Attempt<'_, '_>,
    infected: &Infected,
    in_warm_loader: WarmResult,
    probes: Vec<TestId>,
) -> RunResult<Option<Stop>> {
    let mut first = match in_warm_loader {
        WarmResult::Passed => Vec::new(),
        WarmResult::Detected(stop) | WarmResult::Suspected(stop) => vec![stop.test],
        WarmResult::Inconclusive => infected.always.iter().copied().take(FIRST_COLD_TESTS).collect(),
    };
    first.extend(probes);
    let mut seen = FxHashSet::default();
    first.retain(|test| seen.insert(*test));

    let needs_rest = !matches!(in_warm_loader, WarmResult::Passed);
    let mut sequences = vec![Sequence { first, rest: infected.always.clone(), needs_rest }];
    sequences.extend(infected.isolated.iter().map(|&test| Sequence::of(vec![test])));
    cold::run(attempt, sequences)
}

/// Equal state may still have been laid out by the mutant, as a hash map is, so a stop is again only a hint.
fn run_expensive(attempt: &mut Attempt<'_, '_>, mut tests: Vec<TestId>) -> RunResult<Option<Stop>> {
    match warm::run_for_hint(attempt, &tests)? {
        WarmResult::Passed => return Ok(None),
        WarmResult::Detected(stop) | WarmResult::Suspected(stop) => tests.sort_by_key(|test| *test != stop.test),
        WarmResult::Inconclusive => {}
    }
    cold::run(attempt, vec![Sequence::of(tests)])
}
