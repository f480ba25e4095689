//! The state that the application itself keeps changing under its tests, as it does a pool or a counter.
//!
//! Tests cannot rely on what is there, or the changes that others already leave behind would fail them. So one more change
//! by the same code pollutes nothing.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::sharing::{Group, ObjectWrite};
use super::{BuildKind, State, is_static};
use crate::code::{Facts, Place, WriteKind};
use crate::program::FieldId;
use crate::runs::Owner;

/// Fewer test classes than this may just happen to leave the same thing behind.
const MIN_WRITERS: usize = 3;

pub struct Routine(FxHashSet<FieldId>);

/// Numbers of test classes.
#[derive(Default)]
struct Users {
    readers: usize,
    writers: usize,
    /// Those of the writers whose own objects go through the same code as the shared ones.
    writers_of_either: usize,
}

impl Routine {
    pub fn of(states: &[&State<'_>]) -> Self {
        let mut users = FxHashMap::<FieldId, Users>::default();
        for state in states {
            for (group, left) in state.sharing.groups.iter().zip(left_changed(state)) {
                for field in &group.reads {
                    users.entry(*field).or_default().readers += 1;
                }
                for field in left {
                    let is_of_object = !is_static(state.facts, Place::Field(field));
                    let users = users.entry(field).or_default();
                    users.writers += 1;
                    users.writers_of_either +=
                        usize::from(is_of_object && group.constructs(state.facts.program.owner_of(field)));
                }
            }
        }
        users.retain(|_, users| {
            let is_changed_by_most = users.writers >= MIN_WRITERS && users.writers * 2 > users.readers;
            is_changed_by_most || users.writers_of_either >= MIN_WRITERS
        });
        Self(users.into_keys().collect())
    }

    pub fn has(&self, place: Place) -> bool {
        place.field().is_some_and(|field| self.0.contains(&field))
    }
}

/// For each unit, the shared fields that application code may change for it, and that it does not put back.
fn left_changed(state: &State<'_>) -> Vec<FxHashSet<FieldId>> {
    let facts = state.facts;
    let units = &state.sharing.groups[..state.run.units.len()];
    let mut changed: Vec<_> = units.par_iter().map(|group| changed_for(facts, group)).collect();
    for build in state.builds.iter().filter(|build| build.kind == BuildKind::Restored) {
        if let Owner::Unit(unit) = state.run.work[build.work].owner {
            for field in build.places.iter().filter_map(|place| place.field()) {
                changed[unit].remove(&field);
            }
        }
    }
    changed
}

fn changed_for(facts: &Facts<'_>, group: &Group) -> FxHashSet<FieldId> {
    let mut fields = FxHashSet::default();
    for &method in group.methods.iter().filter(|method| !facts.program.is_test_code(**method)) {
        let changes = facts.writes(method).iter().filter(|write| write.kind == WriteKind::Set);
        let is_shared = |field: &FieldId| {
            is_static(facts, Place::Field(*field)) || group.shares(ObjectWrite { method, field: *field })
        };
        fields.extend(changes.filter_map(|write| write.place.field()).filter(is_shared));
    }
    fields
}
