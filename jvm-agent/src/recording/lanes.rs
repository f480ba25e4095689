//! Which scope each lane belongs to, once there is a lane per scope.

use std::collections::VecDeque;

use firsthand_rundata::ScopeId;
use rustc_hash::FxHashMap;

use crate::vm::Lane;

/// How many lanes of ended scopes are kept for the threads that may still write to them.
const LINGERING: usize = 32;

#[derive(Debug, Default)]
pub struct Lanes {
    of_scope: FxHashMap<ScopeId, Lane>,
    /// Ended scopes that keep their lane, the one asked for longest ago first.
    lingering: VecDeque<ScopeId>,
    free: Vec<Lane>,
}

impl Lanes {
    pub fn get(&self, scope: ScopeId) -> Option<Lane> {
        self.of_scope.get(&scope).copied()
    }

    /// The scope's lane; it gets a free one if it has none.
    pub fn assign(&mut self, scope: ScopeId) -> Option<Lane> {
        self.get(scope).or_else(|| Some(*self.of_scope.entry(scope).or_insert(self.free.pop()?)))
    }

    pub fn add(&mut self, lane: Lane) {
        self.free.push(lane);
    }

    pub fn release(&mut self, scope: ScopeId) {
        self.free.extend(self.of_scope.remove(&scope));
    }

    /// Lets an ended scope keep its lane for a while. Returns a scope that should be collected and released in return.
    pub fn linger(&mut self, scope: ScopeId) -> Option<ScopeId> {
        self.lingering.retain(|other| *other != scope);
        self.lingering.extend(self.of_scope.contains_key(&scope).then_some(scope));
        (self.lingering.len() > LINGERING).then(|| self.lingering.pop_front()).flatten()
    }

    /// Every lane, with the scope that any hits left in it belong to.
    pub fn all(&self) -> Vec<(ScopeId, Lane)> {
        let assigned = self.of_scope.iter().map(|(scope, lane)| (*scope, *lane));
        assigned.chain(self.free.iter().map(|lane| (ScopeId::SHARED, *lane))).collect()
    }
}
