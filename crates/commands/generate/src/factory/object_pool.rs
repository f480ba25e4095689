//! Short sequences that have given an object, for later sequences to build on, as in Randoop.

use std::cell::RefCell;

use fastrand::Rng;
use firsthand_sequences::Type;
use rustc_hash::FxHashMap;

use super::success_rates::OperationId;
use crate::cluster::TestCluster;
use crate::sequence::{self, Construction, Statement};

const MAX_STATEMENTS: usize = 9;
const BUCKET_SIZE: usize = 8;
const TOURNAMENT_SIZE: usize = 3;

#[derive(Debug, Default)]
pub struct ObjectPool {
    /// One for each type and operation, so that no easy way crowds out the others.
    buckets: Vec<Bucket>,
    bucket_positions: FxHashMap<BucketKey, usize>,
    /// By wanted type.
    matches: RefCell<FxHashMap<Type, Matches>>,
}

#[derive(Debug)]
struct Bucket {
    ty: Type,
    constructions: Vec<Construction>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct BucketKey {
    ty: Type,
    producer: Option<OperationId>,
}

/// The buckets whose objects are assignable to a type.
#[derive(Debug, Default)]
struct Matches {
    buckets: Vec<usize>,
    /// How many buckets have been looked at.
    checked: usize,
}

impl ObjectPool {
    /// Keeps the result at position `object` of a sequence whose statements have all returned.
    pub fn add(&mut self, sequence: &[Statement], object: usize, rng: &mut Rng) {
        let construction = Construction::extract(sequence, object);
        if construction.statements.len() > MAX_STATEMENTS || sequence::passes_null(&construction.statements) {
            return;
        }
        let constructions = &mut self.bucket_for(&sequence[object]).constructions;
        if constructions.len() < BUCKET_SIZE {
            constructions.push(construction);
        } else {
            constructions[rng.usize(..BUCKET_SIZE)] = construction;
        }
    }

    fn bucket_for(&mut self, statement: &Statement) -> &mut Bucket {
        let ty = statement.result_type();
        let key = BucketKey { ty: ty.clone(), producer: OperationId::of_statement(statement) };
        let position = *self.bucket_positions.entry(key).or_insert(self.buckets.len());
        if position == self.buckets.len() {
            self.buckets.push(Bucket { ty: ty.clone(), constructions: Vec::new() });
        }
        &mut self.buckets[position]
    }

    /// The shortest of a few.
    pub fn draw(&self, wanted: &Type, cluster: &TestCluster<'_>, rng: &mut Rng) -> Option<&Construction> {
        let mut matches_by_type = self.matches.borrow_mut();
        let matches = matches_by_type.entry(wanted.clone()).or_default();
        for position in matches.checked..self.buckets.len() {
            if cluster.is_assignable(&self.buckets[position].ty, wanted) {
                matches.buckets.push(position);
            }
        }
        matches.checked = self.buckets.len();

        let mut drawn = Vec::new();
        for _ in 0..TOURNAMENT_SIZE {
            let bucket = &self.buckets[*rng.choice(&matches.buckets)?];
            drawn.extend(rng.choice(&bucket.constructions));
        }
        drawn.into_iter().min_by_key(|construction| construction.statements.len())
    }
}
