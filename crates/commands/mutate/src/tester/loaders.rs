//! Decides which tests run in the warm class loader, and which need a cold one.

use rustc_hash::FxHashSet;

use super::attempt::Attempt;
use super::cold::{self, Sequence};
use super::order::{best_first, cost_class};
use super::shared::Tester;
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
    let mut probes = state_probes(attempt, &infected.always);
    // The infection analysis has not seen what a slow test does only once. If the best is slow, there is no other to
    // show that, so it needs a cold class loader whatever the warm one says.
    if let Some(&best) = infected.always.first()
        && attempt.tester.tests.get(best).is_slow()
    {
        probes.push(best);
        return run_all_cold(attempt, infected, probes, true);
    }
    // A survivor's probes run in a cold class loader anyway, so the expensive ones run only there.
    let is_left_for_cold = |test: &TestId| probes.contains(test) && takes_longer_than_a_loader(attempt.tester, *test);
    let mut tests = infected.always.clone();
    tests.retain(|test| !is_left_for_cold(test));
    let not_run_here = attempt.profile.infected_tests.len() - tests.len();
    let expected_infections = attempt.profile.infected_in_test_body.saturating_sub(not_run_here);
    let in_warm_loader = warm::run_for_verdict(attempt, &tests, expected_infections)?;
    if let WarmResult::Detected(stop) = in_warm_loader {
        return Ok(Some(stop));
    }
    run_cold(attempt, infected, in_warm_loader, probes)
}

/// With a context, a new class loader takes far longer.
fn takes_longer_than_a_loader(tester: &Tester<'_>, test: TestId) -> bool {
    const MICROS_OF_LOADER: u64 = 200_000;
    tester.infection.tests[test].warm_micros > MICROS_OF_LOADER && !tester.tests.get(test).has_context
}

/// For a mutant in one-time work. Until it is known that the state is the same, the warm class loader can only point
/// to a test, and so gets only the cheap ones.
fn run_static(attempt: &mut Attempt<'_, '_>, infected: &Infected) -> RunResult<Option<Stop>> {
    if attempt.may_run_while_context_starts() {
        return run_in_new_contexts(attempt, infected);
    }
    let cheap_count = infected.always.partition_point(|test| cost_class(attempt.tester, *test) == 0);
    let (cheap, expensive) = infected.always.split_at(cheap_count);
    let best = infected.always.first().copied();
    // A hint is not worth waiting for.
    let in_warm_loader =
        if attempt.allows_full_timeout { WarmResult::Inconclusive } else { warm::run_for_hint(attempt, cheap, best)? };
    if !matches!(in_warm_loader, WarmResult::Passed) {
        return run_cold(attempt, infected, in_warm_loader, infected.once.clone());
    }
    let probes = best_first(attempt.tester, attempt.mutant.method, infected.once.clone());
    let stop = run_cold(attempt, infected, in_warm_loader, probes)?;
    // If the state differs, the cold class loader has run all tests.
    if stop.is_some() || attempt.changes_static_state {
        return Ok(stop);
    }
    run_expensive(attempt, expensive.to_vec(), best)
}

/// For a mutant that may run while a context starts. It stays out of the warm class loader, where a context that it had
/// started would serve other mutants. Contexts are started one at a time, the quickest first.
fn run_in_new_contexts(attempt: &mut Attempt<'_, '_>, infected: &Infected) -> RunResult<Option<Stop>> {
    let mut first = infected.once.clone();
    first.sort_by_key(|test| (attempt.tester.infection.tests[*test].max_cost.micros, *test));
    run_all_cold(attempt, infected, first, true)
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
    run_all_cold(attempt, infected, first, !matches!(in_warm_loader, WarmResult::Passed))
}

/// One [`Sequence`], and then the tests that each need a class loader of their own.
fn run_all_cold(
    attempt: &mut Attempt<'_, '_>,
    infected: &Infected,
    mut first: Vec<TestId>,
    needs_rest: bool,
) -> RunResult<Option<Stop>> {
    let mut seen = FxHashSet::default();
    first.retain(|test| seen.insert(*test));
    let mut sequences = vec![Sequence { first, rest: infected.always.clone(), needs_rest }];
    sequences.extend(infected.isolated.iter().map(|&test| Sequence::of(vec![test])));
    cold::run(attempt, sequences)
}

/// Equal state may still have been laid out by the mutant, as a hash map is, so a stop is again only a hint.
fn run_expensive(
    attempt: &mut Attempt<'_, '_>,
    mut tests: Vec<TestId>,
    control: Option<TestId>,
) -> RunResult<Option<Stop>> {
    match warm::run_for_hint(attempt, &tests, control)? {
        WarmResult::Passed => return Ok(None),
        WarmResult::Detected(stop) | WarmResult::Suspected(stop) => tests.sort_by_key(|test| *test != stop.test),
        WarmResult::Inconclusive => {}
    }
    cold::run(attempt, vec![Sequence::of(tests)])
}
