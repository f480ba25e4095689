//! The archive: for each goal, the best sequence so far. That is the one with the least distance, and then the least cost.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::execution::{Fitness, Threshold};
use crate::goals::{GoalKind, Goals};
use crate::sequence::{self, Sequence, Statement};

/// So many earlier sequences stay with a covered goal, in case the best one proves flaky.
const MAX_SPARES: usize = 2;
/// The longest sequence that may replace a cheaper one with the same distance.
const MAX_PLATEAU_LENGTH: usize = 14;
/// A sequence that costs more for each statement has a null, a stub or the like.
const USUAL_COST_OF_STATEMENT: usize = 22;

#[derive(Debug)]
pub struct Archive<'a> {
    goals: &'a Goals,
    /// By goal. `None` until a sequence reaches it.
    entries: Vec<Option<Entry>>,
}

#[derive(Debug)]
pub struct Entry {
    pub fitness: Fitness,
    best: Solution,
    /// The oldest first.
    spares: Vec<Rc<Sequence>>,
    /// How often it was mutated, with less weight on the times before it came closer.
    times_sampled: u32,
}

/// A sequence that ends with the statement that came closest to a goal. Several goals may share it.
#[derive(Debug, Clone)]
pub struct Solution {
    sequence: Rc<Sequence>,
    cost: usize,
}

/// What the archive has made of a solution.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Update {
    /// It is closer than any before.
    Closer,
    /// It has taken the place of one that was as close.
    Replaced,
    Rejected,
}

impl Solution {
    pub fn new(sequence: &[Statement]) -> Self {
        Self { sequence: Rc::new(sequence.to_vec()), cost: sequence::cost(sequence) }
    }
}

impl<'a> Archive<'a> {
    pub fn new(goals: &'a Goals) -> Self {
        Self { goals, entries: goals.all.iter().map(|_| None).collect() }
    }

    /// `was_targeted` says whether the sequence is a mutation of this very goal's.
    pub fn update(&mut self, fitness: &Fitness, solution: &Solution, was_targeted: bool) -> Update {
        let slot = &mut self.entries[fitness.goal];
        match slot {
            Some(entry) if fitness.distance > entry.fitness.distance => Update::Rejected,
            Some(entry) if fitness.distance == entry.fitness.distance => {
                // Where no change brings it closer, any that does no harm may lead to one that does.
                let crosses_plateau = was_targeted && solution.sequence.len() <= MAX_PLATEAU_LENGTH;
                if solution.cost >= entry.best.cost && !crosses_plateau {
                    return Update::Rejected;
                }
                entry.replace(fitness, solution);
                Update::Replaced
            }
            _ => {
                let times_sampled = slot.as_ref().map_or(0, |old| old.times_sampled / 2);
                *slot =
                    Some(Entry { fitness: fitness.clone(), best: solution.clone(), spares: Vec::new(), times_sampled });
                Update::Closer
            }
        }
    }

    /// What a sequence has to beat to be worth reporting.
    pub fn threshold(&self, goal: usize) -> Threshold {
        let Some(Entry { fitness, best, .. }) = &self.entries[goal] else {
            return Threshold { goal, distance: f64::MAX, position: 0 };
        };
        // Even a longer one is better if it has no null or stub.
        let is_costly = best.cost > USUAL_COST_OF_STATEMENT * best.sequence.len();
        Threshold { goal, distance: fitness.distance, position: fitness.position + if is_costly { 3 } else { 0 } }
    }

    /// The entry of whichever of these goals was sampled least, which this counts as once more.
    pub fn sample(&mut self, goals: &[usize]) -> Option<&Entry> {
        let goal = goals.iter().min_by_key(|goal| self.entries[**goal].as_ref().map(|entry| entry.times_sampled))?;
        let entry = self.entries[*goal].as_mut()?;
        entry.times_sampled += 1;
        Some(entry)
    }

    pub fn is_covered(&self, goal: usize) -> bool {
        self.entries[goal].as_ref().is_some_and(|entry| entry.fitness.is_covered())
    }

    pub fn covered_goals(&self) -> Vec<usize> {
        (0..self.entries.len()).filter(|goal| self.is_covered(*goal)).collect()
    }

    /// The goals that are reached but not covered, and could still add something.
    pub fn promising_goals(&self) -> Vec<usize> {
        let uncovered_methods = self.uncovered_methods();
        let mut promising = Vec::new();
        for (number, goal) in self.goals.all.iter().enumerate() {
            let could_add = goal.kind == GoalKind::Boundary || uncovered_methods.contains(&goal.method);
            if could_add && self.entries[number].is_some() && !self.is_covered(number) {
                promising.push(number);
            }
        }
        promising
    }

    /// The names of the methods that still have coverage to add.
    pub fn uncovered_method_names(&self) -> BTreeSet<String> {
        self.uncovered_methods().iter().map(|method| self.goals.methods[*method].name.clone()).collect()
    }

    fn uncovered_methods(&self) -> BTreeSet<usize> {
        let mut methods = BTreeSet::new();
        for (number, goal) in self.goals.all.iter().enumerate() {
            if goal.kind.adds_coverage() && !self.is_covered(number) {
                methods.insert(goal.method);
            }
        }
        methods
    }

    /// The best sequences of the covered goals, each once.
    pub fn solutions(&self) -> Vec<&Sequence> {
        self.distinct_sequences(|_| false)
    }

    /// Likewise, with the spares of the goals that add coverage.
    pub fn solutions_with_spares(&self) -> Vec<&Sequence> {
        self.distinct_sequences(|goal| self.goals.adds_coverage(goal))
    }

    fn distinct_sequences(&self, wants_spares: impl Fn(usize) -> bool) -> Vec<&Sequence> {
        let mut sequences = Vec::new();
        for entry in self.entries.iter().flatten().filter(|entry| entry.fitness.is_covered()) {
            sequences.push(&entry.best.sequence);
            if wants_spares(entry.fitness.goal) {
                sequences.extend(entry.spares.iter().rev());
            }
        }
        let mut seen = FxHashSet::default();
        sequences.retain(|sequence| seen.insert(Rc::as_ptr(sequence)));
        sequences.into_iter().map(Rc::as_ref).collect()
    }
}

impl Entry {
    pub fn sequence(&self) -> &Sequence {
        &self.best.sequence
    }

    fn replace(&mut self, fitness: &Fitness, solution: &Solution) {
        let old = std::mem::replace(&mut self.best, solution.clone());
        self.fitness = fitness.clone();
        if fitness.is_covered() {
            self.spares.push(old.sequence);
            if self.spares.len() > MAX_SPARES {
                self.spares.remove(0);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::safe::{self, CODE_MATCHES, OPENS};
    use crate::tests::{add_calls, shown};

    fn fitness(goal: usize, distance: f64) -> Fitness {
        Fitness { goal, distance, position: 0, left: 0.0, right: 0.0, texts: None }
    }

    fn solution(amounts: &[i32]) -> Solution {
        Solution::new(&add_calls(amounts))
    }

    fn all_shown(sequences: Vec<&Sequence>) -> Vec<String> {
        sequences.into_iter().map(|sequence| shown(sequence)).collect()
    }

    #[test]
    fn the_shortest_sequence_is_kept_for_a_goal() {
        let goals = safe::goals();
        let mut archive = Archive::new(&goals);
        let covered = fitness(OPENS, 0.0);
        assert_eq!(archive.update(&covered, &solution(&[1, 2, 3]), false), Update::Closer);
        assert_eq!(archive.update(&covered, &solution(&[4]), false), Update::Replaced);
        assert_eq!(archive.update(&covered, &solution(&[5, 6]), false), Update::Rejected);
        assert_eq!(all_shown(archive.solutions()), ["new Safe(); add(4)"]);
    }

    #[test]
    fn a_smaller_branch_distance_wins_over_a_shorter_sequence() {
        let goals = safe::goals();
        let mut archive = Archive::new(&goals);
        archive.update(&fitness(CODE_MATCHES, 9.0), &solution(&[1]), false);
        assert_eq!(archive.update(&fitness(CODE_MATCHES, 2.0), &solution(&[1, 2, 3]), false), Update::Closer);
        assert_eq!(archive.update(&fitness(CODE_MATCHES, 3.0), &solution(&[]), true), Update::Rejected);
        assert_eq!(archive.threshold(CODE_MATCHES).distance, 2.0);
        assert_eq!(archive.promising_goals(), [CODE_MATCHES]);
        assert!(archive.solutions().is_empty());
    }

    #[test]
    fn only_a_mutation_for_the_goal_may_move_along_a_plateau() {
        let goals = safe::goals();
        let mut archive = Archive::new(&goals);
        let near = fitness(CODE_MATCHES, 5.0);
        archive.update(&near, &solution(&[1]), false);
        assert_eq!(archive.update(&near, &solution(&[1, 2]), false), Update::Rejected);
        assert_eq!(archive.update(&near, &solution(&[1, 2]), true), Update::Replaced);
        assert_eq!(archive.update(&near, &solution(&[1; MAX_PLATEAU_LENGTH]), true), Update::Rejected);
    }

    #[test]
    fn the_two_latest_replaced_sequences_stay_as_spares() {
        let goals = safe::goals();
        let mut archive = Archive::new(&goals);
        for length in [4, 3, 2, 1] {
            archive.update(&fitness(OPENS, 0.0), &solution(&vec![7; length]), false);
        }
        let lengths: Vec<usize> = archive.solutions_with_spares().iter().map(|sequence| sequence.len() - 1).collect();
        assert_eq!(lengths, [1, 2, 3]);
    }

    #[test]
    fn a_sequence_that_covers_two_goals_is_listed_once() {
        let goals = safe::goals();
        let mut archive = Archive::new(&goals);
        let shared = solution(&[1]);
        archive.update(&fitness(CODE_MATCHES, 0.0), &shared, false);
        archive.update(&fitness(OPENS, 0.0), &shared, false);
        assert_eq!(archive.covered_goals(), [CODE_MATCHES, OPENS]);
        assert_eq!(archive.solutions().len(), 1);
    }

    #[test]
    fn goals_take_turns_at_being_sampled() {
        let goals = safe::goals();
        let mut archive = Archive::new(&goals);
        archive.update(&fitness(CODE_MATCHES, 1.0), &solution(&[1]), false);
        archive.update(&fitness(OPENS, 1.0), &solution(&[2]), false);
        let sampled = [(); 4].map(|()| archive.sample(&[CODE_MATCHES, OPENS]).unwrap().fitness.goal);
        assert_eq!(sampled, [CODE_MATCHES, OPENS, CODE_MATCHES, OPENS]);
    }
}
