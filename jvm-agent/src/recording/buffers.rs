//! Which scope each probe buffer belongs to, once there is a buffer per scope.

use std::collections::VecDeque;

use firsthand_rundata::ScopeId;
use rustc_hash::FxHashMap;

use crate::vm::ProbeBuffer;

/// How many buffers of ended scopes are kept for the threads that may still write to them.
const MAX_RETAINED: usize = 32;

#[derive(Debug, Default)]
pub struct Buffers {
    of_scope: FxHashMap<ScopeId, ProbeBuffer>,
    /// Ended scopes that keep their buffer, the one asked for longest ago first.
    retained: VecDeque<ScopeId>,
    free: Vec<ProbeBuffer>,
}

impl Buffers {
    pub fn get(&self, scope: ScopeId) -> Option<ProbeBuffer> {
        self.of_scope.get(&scope).copied()
    }

    /// The scope's buffer; it gets a free one if it has none.
    pub fn assign(&mut self, scope: ScopeId) -> Option<ProbeBuffer> {
        if let Some(buffer) = self.get(scope) {
            return Some(buffer);
        }
        let buffer = self.free.pop()?;
        self.of_scope.insert(scope, buffer);
        Some(buffer)
    }

    pub fn add(&mut self, buffer: ProbeBuffer) {
        self.free.push(buffer);
    }

    pub fn release(&mut self, scope: ScopeId) {
        if let Some(buffer) = self.of_scope.remove(&scope) {
            self.free.push(buffer);
        }
    }

    /// Lets an ended scope keep its buffer for a while. Returns a scope to collect and release in its place.
    pub fn retain(&mut self, scope: ScopeId) -> Option<ScopeId> {
        self.retained.retain(|other| *other != scope);
        if self.of_scope.contains_key(&scope) {
            self.retained.push_back(scope);
        }
        if self.retained.len() > MAX_RETAINED { self.retained.pop_front() } else { None }
    }

    /// Every buffer, with the scope that any hits left in it belong to.
    pub fn all(&self) -> Vec<(ScopeId, ProbeBuffer)> {
        let assigned = self.of_scope.iter().map(|(scope, buffer)| (*scope, *buffer));
        let free = self.free.iter().map(|buffer| (ScopeId::SHARED, *buffer));
        assigned.chain(free).collect()
    }
}
