//! All that the sequences of one search are made from. The search adds to it as it learns.

use super::entry_points::EntryPoints;
use super::literals::LiteralPool;
use super::object_pool::ObjectPool;
use super::producers::Producers;
use super::stub_classes::StubClasses;
use super::success_rates::SuccessRates;
use crate::cluster::TestCluster;

pub struct Components<'c> {
    pub cluster: &'c TestCluster<'c>,
    pub entry_points: EntryPoints,
    pub producers: Producers<'c>,
    pub stub_classes: StubClasses,
    pub literals: LiteralPool,
    pub objects: ObjectPool,
    pub success_rates: SuccessRates,
}

impl<'c> Components<'c> {
    /// Before anything has been learned.
    pub fn new(entry_points: EntryPoints, producers: Producers<'c>, stub_classes: StubClasses) -> Self {
        Self {
            cluster: producers.cluster,
            literals: LiteralPool::new(producers.constants),
            entry_points,
            producers,
            stub_classes,
            objects: ObjectPool::default(),
            success_rates: SuccessRates::default(),
        }
    }
}
