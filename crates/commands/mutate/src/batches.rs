//! The order in which one project's mutants are handed to the workers.

use std::time::Duration;

use firsthand_analysis::{Analysis, MethodId};
use firsthand_mutants::Mutant;

use crate::schemata::mutant_id;
use crate::tester::Tester;

/// So many mutants of a method go to one worker, which then knows the tests that kill them.
const BATCH_SIZE: usize = 16;

/// Mutants of one method.
#[derive(Debug)]
pub struct Batch {
    pub method: MethodId,
    pub mutants: Vec<Scheduled>,
}

#[derive(Debug, Clone, Copy)]
pub struct Scheduled {
    /// Among the project's mutants.
    pub position: usize,
    pub expected_cost: Duration,
    value: f64,
    is_late: bool,
}

/// The most valuable first. Last come the mutants in what a library keeps, such as a Spring context: each takes a new
/// one, and may spoil those that the others share.
pub fn in_order(tester: &Tester<'_>, analysis: &Analysis<'_>, mutants: &[&Mutant], positions: &[usize]) -> Vec<Batch> {
    let schedule = |&position: &usize| Scheduled {
        position,
        expected_cost: tester.expected_cost(mutant_id(position)),
        value: mutants[position].value(analysis),
        is_late: tester.may_be_kept_by_library(mutant_id(position), mutants[position]),
    };
    let mut batches = Vec::new();
    for of_method in positions.chunk_by(|left, right| mutants[*left].method == mutants[*right].method) {
        let method = mutants[of_method[0]].method;
        let mut scheduled: Vec<_> = of_method.iter().map(schedule).collect();
        scheduled.sort_by(Scheduled::by_urgency);
        for alike in scheduled.chunk_by(|left, right| left.is_late == right.is_late) {
            // A late one may take a JVM and all tests, and no other should wait for that while a worker is idle.
            let size = if alike[0].is_late { 1 } else { BATCH_SIZE };
            batches.extend(alike.chunks(size).map(|batch| Batch { method, mutants: batch.to_vec() }));
        }
    }
    batches.sort_by(|left, right| left.mutants[0].by_urgency(&right.mutants[0]));
    batches
}

impl Scheduled {
    fn by_urgency(&self, other: &Self) -> std::cmp::Ordering {
        self.is_late.cmp(&other.is_late).then(other.value.total_cmp(&self.value))
    }
}
