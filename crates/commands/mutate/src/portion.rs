//! Chooses the mutants to run next, so that the most valuable ones have verdicts when the budget ends.
//!
//! Before any mutant is judged, all tests that reach one have to run unchanged. For all mutants at once, that alone
//! could take the whole budget, in this run and in every later one.

use std::time::Duration;

use firsthand_analysis::{Analysis, MethodId};
use firsthand_mutants::Results;

use crate::recorded_tests::TestId;
use crate::suite::Suite;

/// A test runs twice unchanged, and slower than when it was recorded.
const TEST_FACTOR: u32 = 3;
const COST_OF_MUTANT: Duration = Duration::from_millis(30);

/// The mutants of one method that have no verdict.
struct Candidate {
    method: MethodId,
    positions: Vec<usize>,
    /// The highest among them.
    value: f64,
}

/// The positions, ascending, of mutants without a verdict that one worker is likely to judge in `time`. If no method is
/// that quick, those of the quickest.
pub fn next(results: &Results, analysis: &Analysis<'_>, suites: &[Suite<'_>], time: Duration) -> Vec<usize> {
    let candidates = candidates_by_value(results, analysis);
    let mut costs =
        Costs { suites, is_paid: suites.iter().map(|suite| vec![false; suite.tests.tests.len()]).collect() };
    let mut time_left = time;
    let mut chosen = Vec::new();
    for candidate in &candidates {
        if let Some(rest) = time_left.checked_sub(costs.of(candidate)) {
            time_left = rest;
            costs.pay_for_tests_of(candidate);
            chosen.extend(&candidate.positions);
        }
    }
    if chosen.is_empty()
        && let Some(quickest) = candidates.iter().min_by_key(|candidate| costs.of(candidate))
    {
        chosen.extend(&quickest.positions);
    }
    chosen.sort_unstable();
    chosen
}

fn candidates_by_value(results: &Results, analysis: &Analysis<'_>) -> Vec<Candidate> {
    let mut candidates = Vec::<Candidate>::new();
    for (position, result) in results.mutants.iter().enumerate().filter(|(_, result)| result.verdict.is_none()) {
        let method = result.mutant.method;
        let value = result.mutant.value(analysis);
        match candidates.last_mut() {
            Some(last) if last.method == method => {
                last.positions.push(position);
                last.value = last.value.max(value);
            }
            _ => candidates.push(Candidate { method, positions: vec![position], value }),
        }
    }
    candidates.sort_by(|left, right| right.value.total_cmp(&left.value));
    candidates
}

struct Costs<'c> {
    suites: &'c [Suite<'c>],
    /// For each suite and test, whether a chosen mutant needs it anyway.
    is_paid: Vec<Vec<bool>>,
}

impl Costs<'_> {
    fn of(&self, candidate: &Candidate) -> Duration {
        let mut micros = 0;
        for (suite, is_paid) in self.suites.iter().zip(&self.is_paid) {
            let unpaid = suite.tests.entering([candidate.method]).into_iter().filter(|test: &TestId| !is_paid[*test]);
            micros += unpaid.map(|test| suite.tests.get(test).micros).sum::<u64>();
        }
        TEST_FACTOR * Duration::from_micros(micros) + COST_OF_MUTANT * candidate.positions.len() as u32
    }

    fn pay_for_tests_of(&mut self, candidate: &Candidate) {
        for (suite, is_paid) in self.suites.iter().zip(&mut self.is_paid) {
            for test in suite.tests.entering([candidate.method]) {
                is_paid[test] = true;
            }
        }
    }
}
