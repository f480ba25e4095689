//! Suite minimization: keeps the few candidates that reach all the objectives, and minimizes each of them.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_worker::Result;

use super::assertions::with_needed_assertions;
use super::scenario::{Objective, Scenario};
use crate::evaluation::{Candidate, Evaluator};
use crate::minimization::simplifications;
use crate::sequence::cost;

const MAX_ROUNDS: usize = 10;
/// Of one candidate in one round.
const MAX_SIMPLIFICATIONS: usize = 24;
/// What any test costs, beside its statements.
const BASE_COST: f32 = 25.0;

/// Only the kill of a live mutant is a reason to keep a candidate, but that of any is one to keep an assertion.
pub fn select(
    evaluator: &Evaluator<'_>,
    candidates: Vec<Candidate>,
    live_mutants: &BTreeSet<usize>,
    all_mutants: &BTreeSet<usize>,
) -> Result<Vec<Scenario>> {
    let mut minimized = Vec::new();
    for selected in set_cover(candidates, live_mutants) {
        minimized.push(minimize(evaluator, selected, live_mutants, all_mutants)?);
    }
    let mut killed = BTreeSet::new();
    let mut scenarios = Vec::new();
    for Selected { candidate, objectives } in set_cover(minimized, live_mutants) {
        scenarios.push(with_needed_assertions(&candidate, objectives, &mut killed));
    }
    Ok(scenarios)
}

struct Selected {
    candidate: Candidate,
    /// Those that it answers for.
    objectives: BTreeSet<Objective>,
}

fn objectives_of(candidate: &Candidate, live_mutants: &BTreeSet<usize>) -> BTreeSet<Objective> {
    let goals = candidate.goals.iter().copied().map(Objective::Cover);
    let kills = candidate.kills.keys().copied().filter(|mutant| live_mutants.contains(mutant));
    goals.chain(kills.map(Objective::Kill)).collect()
}

/// The simplest form that still reaches its objectives.
fn minimize(
    evaluator: &Evaluator<'_>,
    selected: Selected,
    live_mutants: &BTreeSet<usize>,
    all_mutants: &BTreeSet<usize>,
) -> Result<Candidate> {
    let is_enough = |candidate: &Candidate| objectives_of(candidate, live_mutants).is_superset(&selected.objectives);
    let mut own_mutants = live_mutants.clone();
    own_mutants.retain(|mutant| selected.objectives.contains(&Objective::Kill(*mutant)));

    let mut forms = vec![selected.candidate.sequence.core().to_vec()];
    for _ in 0..MAX_ROUNDS {
        let mut simpler = simplifications(&forms[forms.len() - 1]);
        simpler.truncate(MAX_SIMPLIFICATIONS);
        let Some(better) = evaluator.evaluate_quickly(&simpler, &own_mutants)?.into_iter().find(is_enough) else {
            break;
        };
        forms.push(better.sequence.core().to_vec());
    }
    // The simplest may prove flaky, and then an earlier form has to do.
    let simplest_stable = evaluator.evaluate(&forms, all_mutants)?.into_iter().rfind(is_enough);
    Ok(simplest_stable.unwrap_or(selected.candidate))
}

/// Few candidates that together reach all that any does. Each objective goes to the first that reaches it.
fn set_cover(candidates: Vec<Candidate>, live_mutants: &BTreeSet<usize>) -> Vec<Selected> {
    let mut all = Vec::new();
    for candidate in candidates {
        all.push(Selected { objectives: objectives_of(&candidate, live_mutants), candidate });
    }
    let mut chosen = choose_greedily(all);
    remove_redundant(&mut chosen);
    let mut taken = BTreeSet::new();
    for selected in &mut chosen {
        selected.objectives.retain(|objective| taken.insert(*objective));
    }
    chosen
}

/// Again and again, the one that adds most for its cost.
fn choose_greedily(all: Vec<Selected>) -> Vec<Selected> {
    struct Contender {
        selected: Selected,
        cost: f32,
        still_adds: BTreeSet<Objective>,
    }
    let mut contenders = Vec::new();
    for selected in all {
        let cost = BASE_COST + cost(selected.candidate.sequence.core()) as f32;
        contenders.push(Contender { cost, still_adds: selected.objectives.clone(), selected });
    }
    let mut chosen = Vec::new();
    loop {
        contenders.retain(|contender| !contender.still_adds.is_empty());
        let worth = |position: usize| contenders[position].still_adds.len() as f32 / contenders[position].cost;
        // Of equals, the first.
        let best = (0..contenders.len()).min_by(|left, right| worth(*right).total_cmp(&worth(*left)));
        let Some(best) = best else { return chosen };
        let winner = contenders.remove(best);
        for contender in &mut contenders {
            contender.still_adds.retain(|objective| !winner.still_adds.contains(objective));
        }
        chosen.push(winner.selected);
    }
}

/// Later choices can have made an earlier one needless.
fn remove_redundant(chosen: &mut Vec<Selected>) {
    let mut times_reached = BTreeMap::<Objective, usize>::new();
    for objective in chosen.iter().flat_map(|selected| &selected.objectives) {
        *times_reached.entry(*objective).or_default() += 1;
    }
    chosen.retain(|selected| {
        let is_needed = selected.objectives.iter().any(|objective| times_reached[objective] == 1);
        if !is_needed {
            for objective in &selected.objectives {
                *times_reached.entry(*objective).or_default() -= 1;
            }
        }
        is_needed
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::{add_calls, candidate, shown};

    fn covering(amounts: &[i32], goals: &[usize]) -> Candidate {
        Candidate { goals: goals.iter().copied().collect(), ..candidate(add_calls(amounts)) }
    }

    fn chosen(candidates: Vec<Candidate>, live_mutants: &[usize]) -> Vec<String> {
        let cover = set_cover(candidates, &live_mutants.iter().copied().collect());
        cover.iter().map(|selected| shown(selected.candidate.sequence.core())).collect()
    }

    #[test]
    fn of_two_candidates_for_the_same_goals_the_shorter_is_chosen() {
        assert_eq!(chosen(vec![covering(&[1, 2], &[0, 1]), covering(&[3], &[0, 1])], &[]), ["new Safe(); add(3)"]);
    }

    #[test]
    fn a_first_choice_goes_once_later_ones_cover_its_goals() {
        let candidates = vec![covering(&[1], &[0, 1, 2, 3]), covering(&[2], &[0, 1, 4]), covering(&[3], &[2, 3, 5])];
        assert_eq!(chosen(candidates, &[]), ["new Safe(); add(2)", "new Safe(); add(3)"]);
    }

    #[test]
    fn only_the_kill_of_a_live_mutant_keeps_a_candidate() {
        let killing = |amount, mutant| Candidate { kills: [(mutant, Vec::new())].into(), ..covering(&[amount], &[]) };
        assert_eq!(chosen(vec![killing(1, 7), killing(2, 8)], &[8]), ["new Safe(); add(2)"]);
    }
}
