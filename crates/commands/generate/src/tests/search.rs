//! Whole searches of the simulated class.

use std::collections::BTreeSet;

use fastrand::Rng;
use firsthand_project::Secrets;
use firsthand_sequences::{Assertion, Digest};

use super::safe::{self, CODE, OPENS, SUBTRACTS, Simulator, with_owned_components};
use crate::defects::DraftDefect;
use crate::evaluation::Evaluator;
use crate::results::DefectKind;
use crate::search::{Budget, BudgetTracker, CoverageSearch, MutantSearch, Strategy};
use crate::suite::{DraftTest, draft_tests, select};

const STEPS: u64 = 6_000;

struct Found {
    /// All that the search for coverage has tried.
    sequences: Vec<String>,
    opens_safe: bool,
    defects: Vec<DraftDefect>,
    tests: Vec<DraftTest>,
}

fn search(seed: u64, is_guided: bool) -> Found {
    with_owned_components(|components, bytecode| {
        let simulator = Simulator::default();
        let goals = safe::goals();
        let secrets = Secrets::default();
        let budget = BudgetTracker::start(Budget::Steps(STEPS), STEPS);
        let strategy = Strategy { rng: Rng::with_seed(seed), budget, is_guided };
        let mut search = CoverageSearch::new(components, strategy, &simulator, &goals, bytecode, &secrets);
        search.run(&[], 0.65).unwrap();
        search.minimize_defects().unwrap();

        let evaluator = Evaluator {
            with_probes: &simulator,
            with_mutants: &simulator,
            in_altered_environment: &simulator,
            components: &search.components,
            goals: &goals,
            bytecode,
            secrets: &secrets,
        };
        let mutants = BTreeSet::from([SUBTRACTS]);
        let candidates = MutantSearch::new(&evaluator, &mut search.strategy, &mutants).run(&search.archive).unwrap();
        let scenarios = select(&evaluator, candidates, &mutants, &mutants).unwrap();
        Found {
            sequences: simulator.measured.take(),
            opens_safe: search.archive.is_covered(OPENS),
            defects: search.defects.witnesses().map(|witness| DraftDefect::of(witness, &[])).collect(),
            tests: draft_tests(&evaluator, scenarios, 25).unwrap(),
        }
    })
}

#[test]
fn the_same_seed_gives_the_same_sequences_and_another_gives_others() {
    let first = search(1, true).sequences;
    assert!(first.len() > 3_000);
    assert!(first == search(1, true).sequences);
    assert!(first != search(2, true).sequences);
}

#[test]
fn branch_distance_leads_to_a_value_that_random_search_misses() {
    for seed in 0..3 {
        assert!(search(seed, true).opens_safe, "seed {seed}");
        assert!(!search(seed, false).opens_safe, "seed {seed}");
    }
}

#[test]
fn a_covered_goal_gets_a_short_test_that_asserts_something() {
    let tests = search(0, true).tests;
    let test = tests.iter().find(|test| test.lines.contains(&7)).expect("a test covers the line");
    let statements = &test.test_case.statements;
    assert!(statements.iter().any(|statement| statement.call.to_string().ends_with(&format!("unlock({CODE})"))));
    assert!(statements.iter().any(|statement| statement.assertion.is_some()));
    assert!(statements.len() <= 5, "{statements:#?}");
}

#[test]
fn a_mutant_is_killed_by_an_assertion_on_what_it_changes() {
    let tests = search(0, true).tests;
    let killers: Vec<_> = tests.iter().filter(|test| test.kills == [SUBTRACTS]).collect();
    let [killer] = killers[..] else { panic!("{} tests answer for the mutant", killers.len()) };
    let mut assertions = killer.test_case.statements.iter().filter_map(|statement| statement.assertion.as_ref());
    // The sign of 0 would tell nothing.
    let is_nonzero = |value: &Digest| value.number().is_some_and(|number| number != 0.0);
    assert!(assertions.any(|assertion| matches!(assertion, Assertion::Observed(value) if is_nonzero(value))));
}

#[test]
fn each_cause_of_a_crash_is_one_defect_with_its_shortest_witness() {
    let defects = search(0, true).defects;
    let listed: Vec<_> = defects.iter().map(|draft| (draft.defect.kind, draft.defect.message.as_str())).collect();
    assert_eq!(
        listed,
        [
            (DefectKind::LikelyBug, "Safe.share throws ArithmeticException"),
            (DefectKind::RejectedPrecondition, "Safe.addAll throws NullPointerException"),
            (DefectKind::RejectedPrecondition, "Safe.take throws NullPointerException"),
        ]
    );
    let witness: Vec<String> =
        defects[0].test_case.statements.iter().map(|statement| statement.call.to_string()).collect();
    assert_eq!(witness, ["new Safe()", "share(0)"]);
}
