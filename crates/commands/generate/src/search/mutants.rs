//! The search for sequences that kill mutants. It mutates those in which a mutant infects a value that nothing shows.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_worker::Result;

use super::archive::Archive;
use super::coverage::Strategy;
use crate::evaluation::{Candidate, Evaluator, with_observers};
use crate::factory::SequenceBuilder;
use crate::sequence::{self, Sequence, Statement};

const BATCH_SIZE: usize = 32;
/// A sequence with its observers and mutants takes about as long as so many plain ones.
const STEPS_OF_A_SEQUENCE: u64 = 6;
const POPULATION_SIZE: usize = 6;
const MAX_PARENT_LENGTH: usize = 16;
const TOURNAMENT_SIZE: usize = 3;

pub struct MutantSearch<'s> {
    evaluator: &'s Evaluator<'s>,
    strategy: &'s mut Strategy,
    /// By the number of each mutant that is not killed yet.
    populations: BTreeMap<usize, Population>,
}

/// The sequences in which one mutant changes a value.
#[derive(Debug, Default)]
struct Population {
    sequences: Vec<Sequence>,
    times_sampled: u32,
}

impl<'s> MutantSearch<'s> {
    pub fn new(evaluator: &'s Evaluator<'s>, strategy: &'s mut Strategy, mutants: &BTreeSet<usize>) -> Self {
        let populations = mutants.iter().map(|mutant| (*mutant, Population::default())).collect();
        Self { evaluator, strategy, populations }
    }

    /// The candidates from the archive, and those that kill more of the mutants. It uses the rest of the budget.
    pub fn run(mut self, archive: &Archive<'_>) -> Result<Vec<Candidate>> {
        let starting_points = with_slices(&archive.solutions_with_spares());
        let mut candidates = self.evaluator.evaluate(&starting_points, &self.live_mutants())?;
        for candidate in &candidates {
            self.learn(candidate);
        }
        self.strategy.budget.note_progress();

        let solutions = archive.solutions();
        while self.strategy.budget.allows_more(1.0) && !self.populations.is_empty() && !solutions.is_empty() {
            let likely_killers = self.try_batch(&solutions)?;
            for candidate in self.evaluator.evaluate(&likely_killers, &self.live_mutants())? {
                if candidate.kills.keys().any(|mutant| self.populations.contains_key(mutant)) {
                    self.strategy.budget.note_progress();
                    self.learn(&candidate);
                    candidates.push(candidate);
                }
            }
        }
        Ok(candidates)
    }

    fn live_mutants(&self) -> BTreeSet<usize> {
        self.populations.keys().copied().collect()
    }

    /// Gives the sequences in which some mutant makes a visible difference.
    fn try_batch(&mut self, solutions: &[&Sequence]) -> Result<Vec<Sequence>> {
        let mut infected = Vec::from_iter(self.live_mutants());
        infected.retain(|mutant| !self.populations[mutant].sequences.is_empty());
        let batch: Vec<Sequence> = (0..BATCH_SIZE).map(|_| self.next_sequence(&infected, solutions)).collect();
        self.strategy.budget.spend(STEPS_OF_A_SEQUENCE * BATCH_SIZE as u64);

        let observed: Vec<_> =
            batch.iter().map(|sequence| with_observers(self.evaluator.components, sequence)).collect();
        let all_infections = self.evaluator.with_mutants.run_mutants(&observed, &self.live_mutants())?;
        let mut likely_killers = Vec::new();
        for (sequence, infections) in batch.into_iter().zip(all_infections) {
            for infection in &infections {
                self.add_to_population(infection.mutant, &sequence);
            }
            if infections.iter().any(|infection| infection.fails || !infection.differences.is_empty()) {
                likely_killers.push(sequence);
            }
        }
        Ok(likely_killers)
    }

    fn next_sequence(&mut self, infected: &[usize], solutions: &[&Sequence]) -> Sequence {
        let parent = self.choose_parent(infected, solutions).unwrap_or_default();
        // What no observer shows, a later call may.
        let prefers_extension = self.strategy.rng.u8(..3) == 0;
        let mut builder = SequenceBuilder::new(self.evaluator.components, &mut self.strategy.rng, parent);
        if builder.sequence.is_empty() {
            builder.randomize();
        } else if !prefers_extension || builder.extend().is_none() {
            builder.mutate(None);
        }
        builder.sequence
    }

    /// Mostly from the population of a mutant that was seldom sampled, and else from the archive.
    fn choose_parent(&mut self, infected: &[usize], solutions: &[&Sequence]) -> Option<Sequence> {
        let rng = &mut self.strategy.rng;
        let contestants = (0..TOURNAMENT_SIZE).filter_map(|_| rng.choice(infected));
        if let Some(mutant) = contestants.min_by_key(|mutant| self.populations[mutant].times_sampled)
            && rng.u8(..10) < 7
        {
            let population = self.populations.get_mut(mutant)?;
            population.times_sampled += 1;
            return rng.choice(&population.sequences).cloned();
        }
        let solution = rng.choice(solutions)?;
        self.strategy.is_guided.then(|| solution.to_vec())
    }

    fn learn(&mut self, candidate: &Candidate) {
        self.populations.retain(|mutant, _| !candidate.kills.contains_key(mutant));
        for mutant in &candidate.infected {
            self.add_to_population(*mutant, candidate.sequence.core());
        }
    }

    /// A full population changes slowly, and keeps its first.
    fn add_to_population(&mut self, mutant: usize, sequence: &[Statement]) {
        let Some(Population { sequences, .. }) = self.populations.get_mut(&mutant) else { return };
        if !self.strategy.is_guided || sequence.len() > MAX_PARENT_LENGTH {
            return;
        }
        if sequences.len() < POPULATION_SIZE {
            sequences.push(sequence.to_vec());
        } else if self.strategy.rng.u8(..8) == 0 {
            sequences[self.strategy.rng.usize(1..POPULATION_SIZE)] = sequence.to_vec();
        }
    }
}

/// Each sequence, and before it the slice of its last statement if that is shorter.
fn with_slices(sequences: &[&Sequence]) -> Vec<Sequence> {
    let mut all = Vec::new();
    for whole in sequences {
        let slice = sequence::retain(whole, &sequence::slice_of_last(whole));
        if slice.len() < whole.len() {
            all.push(slice);
        }
        all.push(whole.to_vec());
    }
    all
}
