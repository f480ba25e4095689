//! How often each operation has returned normally, so that those which mostly fail are called less.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::cluster::Operation;
use crate::sequence::Statement;

/// What a call that costs the JVM counts, in failures.
const FAILURES_OF_A_HANG: u32 = 1 << 22;

#[derive(Debug, Default)]
pub struct SuccessRates {
    counts: FxHashMap<OperationId, Counts>,
}

#[derive(Debug, Default)]
struct Counts {
    returned: u32,
    tried: u32,
}

/// The address of an operation, which the test cluster keeps alive.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct OperationId(usize);

impl OperationId {
    fn of(operation: &Arc<Operation>) -> Self {
        Self(Arc::as_ptr(operation) as usize)
    }

    /// `None` for a stub or a named value, whose operations are not the cluster's.
    pub fn of_statement(statement: &Statement) -> Option<Self> {
        let member = &statement.call.member;
        let is_synthetic = member.is_creation() && !member.is_constructor();
        if is_synthetic { None } else { Some(Self::of(&statement.operation)) }
    }
}

impl SuccessRates {
    /// From 0 to 1. An operation starts at 1, and a first failure does not condemn it.
    pub fn of(&self, operation: &Arc<Operation>) -> f32 {
        match self.counts.get(&OperationId::of(operation)) {
            Some(counts) => (counts.returned + 2) as f32 / (counts.tried as f32 + 2.0),
            None => 1.0,
        }
    }

    /// For a statement that has just run.
    pub fn record(&mut self, statement: &Statement) {
        self.add(statement, u32::from(!statement.is_terminal()), 1);
    }

    pub fn record_hang(&mut self, statement: &Statement) {
        self.add(statement, 0, FAILURES_OF_A_HANG);
    }

    fn add(&mut self, statement: &Statement, returned: u32, tried: u32) {
        if let Some(operation) = OperationId::of_statement(statement) {
            let counts = self.counts.entry(operation).or_default();
            counts.returned += returned;
            counts.tried = counts.tried.saturating_add(tried);
        }
    }
}
