//! Joins the records that a run file has of each scope. A run may have hundreds of thousands.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::container::Stop;
use crate::{Scope, ScopeId, ScopeKind};

/// Joining the sets of scopes that have several may yield this many probes in all.
const MAX_JOINED_PROBES: usize = 1 << 26;

pub(crate) struct ScopeRecords {
    /// As in a `Run`, but in the file's order and with no sets yet.
    scopes: Vec<(Scope, Option<usize>)>,
    positions: FxHashMap<ScopeId, usize>,
    hits: Vec<Hits>,
    uses: Vec<Uses>,
}

struct Hits {
    scope: ScopeId,
    set: usize,
}

struct Uses {
    scope: ScopeId,
    dependencies: Vec<u32>,
}

pub(crate) struct Joined {
    pub scopes: Vec<(Scope, Option<usize>)>,
    pub uses: BTreeMap<ScopeId, Vec<u32>>,
    pub end: Result<(), Stop>,
}

impl ScopeRecords {
    pub fn new() -> Self {
        let mut records =
            Self { scopes: Vec::new(), positions: FxHashMap::default(), hits: Vec::new(), uses: Vec::new() };
        records.add(Scope::unnamed(ScopeId::ROOT, ScopeKind::Fixture));
        records.add(Scope::unnamed(ScopeId::SHARED, ScopeKind::Shared));
        records
    }

    /// It replaces an earlier record of the same scope.
    pub fn add(&mut self, scope: Scope) {
        match self.positions.entry(scope.id) {
            Entry::Occupied(position) => self.scopes[*position.get()] = (scope, None),
            Entry::Vacant(position) => {
                position.insert(self.scopes.len());
                self.scopes.push((scope, None));
            }
        }
    }

    pub fn add_hits(&mut self, scope: ScopeId, set: usize) {
        self.hits.push(Hits { scope, set });
    }

    pub fn add_uses(&mut self, scope: ScopeId, dependencies: Vec<u32>) {
        self.uses.push(Uses { scope, dependencies });
    }

    /// Gives each scope one set, and adds to `hit_sets` for that. The hits and uses of a scope whose own record never
    /// came go to the shared one.
    pub fn join(mut self, hit_sets: &mut Vec<Vec<u32>>) -> Joined {
        let owners = self.hits.iter_mut().map(|hits| &mut hits.scope);
        for owner in owners.chain(self.uses.iter_mut().map(|uses| &mut uses.scope)) {
            if !self.positions.contains_key(owner) {
                *owner = ScopeId::SHARED;
            }
        }
        let end = self.assign_sets(hit_sets);
        self.scopes.sort_by_cached_key(|(scope, _)| scope.id);
        Joined { scopes: self.scopes, uses: by_scope(self.uses), end }
    }

    fn assign_sets(&mut self, hit_sets: &mut Vec<Vec<u32>>) -> Result<(), Stop> {
        self.hits.sort_by_key(|hits| hits.scope);
        // If joining passes its limit, a scope is left with the last of its sets.
        for hits in &self.hits {
            let (_, own_set) = &mut self.scopes[self.positions[&hits.scope]];
            *own_set = Some(hits.set);
        }
        let mut joined = HashMap::new();
        let mut budget = MAX_JOINED_PROBES;
        let of_scopes = self.hits.chunk_by(|left, right| left.scope == right.scope);
        for of_scope in of_scopes.filter(|of_scope| of_scope.len() > 1) {
            let mut sets: Vec<usize> = of_scope.iter().map(|hits| hits.set).collect();
            sets.sort_unstable();
            sets.dedup();
            if !joined.contains_key(&sets) {
                let probes = sets.iter().map(|set| hit_sets[*set].len()).sum();
                budget = budget.checked_sub(probes).ok_or(Stop::Damaged)?;
                joined.insert(sets.clone(), hit_sets.len());
                hit_sets.push(union_of(&sets, hit_sets));
            }
            let (_, own_set) = &mut self.scopes[self.positions[&of_scope[0].scope]];
            *own_set = Some(joined[&sets]);
        }
        Ok(())
    }
}

fn by_scope(mut all: Vec<Uses>) -> BTreeMap<ScopeId, Vec<u32>> {
    all.sort_by_key(|uses| uses.scope);
    all.dedup_by(|later, first| {
        let is_same_scope = later.scope == first.scope;
        if is_same_scope {
            first.dependencies.append(&mut later.dependencies);
        }
        is_same_scope
    });
    all.par_iter_mut().for_each(|uses| {
        uses.dependencies.sort_unstable();
        uses.dependencies.dedup();
    });
    all.into_iter().map(|uses| (uses.scope, uses.dependencies)).collect()
}

fn union_of(sets: &[usize], hit_sets: &[Vec<u32>]) -> Vec<u32> {
    let mut probes: Vec<u32> = sets.iter().flat_map(|set| &hit_sets[*set]).copied().collect();
    probes.sort_unstable();
    probes.dedup();
    probes.shrink_to_fit();
    probes
}
