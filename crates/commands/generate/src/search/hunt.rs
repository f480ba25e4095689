//! The search for sequences that kill mutants. It varies those in which a mutant changes a value that nothing shows.

use std::collections::{BTreeMap, BTreeSet};

use super::{Search, Sequence};
use crate::Result;
use crate::build::Builder;
use crate::finish::{Case, Examiner, observed};
use crate::sequence::{Step, focused, only};

const BATCH: usize = 32;
/// A sequence with its observers and mutants takes about as long as so many plain ones.
const STEPS_EACH: u64 = 6;
const LEADS: usize = 6;

#[derive(Debug, Default)]
struct Trail {
    leads: Vec<Vec<Step>>,
    tries: u32,
}

impl Search<'_> {
    /// The cases of the archive, and those that kill more of the mutants.
    pub fn hunt(&mut self, examiner: &Examiner<'_>, mutants: &BTreeSet<usize>) -> Result<Vec<Case>> {
        let archive = self.archive(false);
        let mut all = Vec::new();
        for steps in self.archive(true) {
            let plain = only(&steps, &focused(&steps));
            all.extend((plain.len() < steps.len()).then_some(plain).into_iter().chain([steps.to_vec()]));
        }
        let mut cases = Vec::from_iter(examiner.examine(&self.kit, &all, mutants, true)?.into_iter().flatten());
        let mut trails = BTreeMap::from_iter(mutants.iter().map(|it| (*it, Trail::default())));
        cases.iter().for_each(|case| self.follow(&mut trails, case));
        self.meter.advance();
        while self.meter.goes_on(1.0) && !trails.is_empty() && !archive.is_empty() {
            let warm = Vec::from_iter(trails.iter().filter(|it| !it.1.leads.is_empty()).map(|it| *it.0));
            let batch = Vec::from_iter((0..BATCH).map(|_| self.lead(&mut trails, &warm, &archive)));
            self.meter.steps += STEPS_EACH * BATCH as u64;
            let watched = Vec::from_iter(batch.iter().map(|steps| observed(&self.kit, steps)));
            let asked = Vec::from_iter(watched.iter().zip(&batch).map(|(all, core)| (&all[..], core.len())));
            let live = BTreeSet::from_iter(trails.keys().copied());
            let mut killers = Vec::new();
            for (steps, infections) in batch.iter().zip(examiner.mutated.hunt(&asked, &live)?) {
                let infections = infections.unwrap_or_default();
                if infections.iter().any(|it| it.fails || !it.steps.is_empty()) {
                    killers.push(steps.clone());
                }
                infections.iter().for_each(|it| self.add_lead(&mut trails, it.mutant, steps));
            }
            for case in examiner.examine(&self.kit, &killers, &live, true)?.into_iter().flatten() {
                if case.kills.keys().any(|mutant| trails.contains_key(mutant)) {
                    self.meter.advance();
                    self.follow(&mut trails, &case);
                    cases.push(case);
                }
            }
        }
        Ok(cases)
    }

    fn follow(&mut self, trails: &mut BTreeMap<usize, Trail>, case: &Case) {
        trails.retain(|mutant, _| !case.kills.contains_key(mutant));
        case.infected.iter().for_each(|mutant| self.add_lead(trails, *mutant, case.core()));
    }

    fn add_lead(&mut self, trails: &mut BTreeMap<usize, Trail>, mutant: usize, steps: &[Step]) {
        let Some(Trail { leads, .. }) = trails.get_mut(&mutant).filter(|_| self.is_guided && steps.len() <= 16) else {
            return;
        };
        match leads.len() {
            LEADS if self.rng.u8(..8) == 0 => leads[self.rng.usize(1..LEADS)] = steps.to_vec(),
            LEADS => {}
            _ => leads.push(steps.to_vec()),
        }
    }

    fn lead(&mut self, trails: &mut BTreeMap<usize, Trail>, warm: &[usize], archive: &[Sequence]) -> Vec<Step> {
        let draws = Vec::from_iter((0..3).filter_map(|_| self.rng.choice(warm)));
        let mutant = draws.into_iter().min_by_key(|it| trails[it].tries).filter(|_| self.rng.u8(..10) < 7);
        let start = match mutant.and_then(|it| trails.get_mut(it)) {
            Some(trail) => {
                trail.tries += 1;
                self.rng.choice(&trail.leads).cloned()
            }
            None => self.rng.choice(archive).filter(|_| self.is_guided).map(|it| it.to_vec()),
        };
        let goes_on = self.rng.u8(..3) == 0;
        let mut builder = Builder::new(&self.kit, &mut self.rng, start.unwrap_or_default());
        match builder.steps.is_empty() {
            true => builder.fresh(),
            // What no observer shows, a later call may.
            false if goes_on && builder.extend().is_some() => {}
            false => builder.vary(None),
        }
        builder.steps
    }
}
