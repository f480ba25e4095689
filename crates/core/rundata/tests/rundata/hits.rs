//! Which scope gets which hits.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_rundata::{Ending, HitSet, MAX_PROBES, Outcome, Record, Run, Scope, ScopeId, ScopeKind};

use crate::run_of;

fn test(id: u32) -> Scope {
    Scope::unnamed(ScopeId(id), ScopeKind::Test)
}

fn hits_of(run: &Run, id: ScopeId) -> &[u32] {
    run.scopes[run.position(id).unwrap()].1.map_or(&[], |set| &run.hit_sets[set])
}

/// Large enough to fill several blocks. Scopes come in any order, and some never do.
#[test]
fn hits_of_a_scope_add_up_and_those_without_one_are_shared() {
    let mut random = fastrand::Rng::with_seed(1);
    let set = |_| Vec::from_iter(BTreeSet::from_iter((0..random.u32(..200)).map(|_| random.u32(..MAX_PROBES))));
    let sets = Vec::from_iter((0..3000).map(set));
    let mut records: Vec<_> = (2..900).map(|id| Record::Scope(test(id))).collect();
    let mut expected = BTreeMap::<ScopeId, BTreeSet<u32>>::new();
    for _ in 0..2000 {
        let scope = ScopeId(random.u32(..1000));
        let set = random.u32(..3000);
        records.push(Record::Hits { scope, set });
        expected.entry(if scope.0 < 900 { scope } else { ScopeId::SHARED }).or_default().extend(&sets[set as usize]);
    }
    random.shuffle(&mut records);
    let run = run_of(&Vec::from_iter(sets.iter().map(|set| Record::HitSet(HitSet::new(set))).chain(records)));
    assert_eq!((run.ending, run.scopes.len(), run.position(ScopeId(900))), (Ending::Complete, 900, None));
    for id in (0..900).map(ScopeId) {
        assert_eq!(hits_of(&run, id), Vec::from_iter(expected.remove(&id).unwrap_or_default()), "{id:?}");
    }
}

#[test]
fn scopes_with_the_same_several_sets_share_their_union() {
    let sets = [&[1, 5], &[2, 5]].map(|set| Record::HitSet(HitSet::new(set)));
    let hits = [(2, 0), (3, 1), (2, 1), (3, 0), (3, 0)].map(|(scope, set)| Record::Hits { scope: ScopeId(scope), set });
    let run = run_of(&[&sets[..], &hits, &[Record::Scope(test(2)), Record::Scope(test(3))]].concat());
    assert_eq!((run.scopes[2].1, hits_of(&run, ScopeId(2))), (run.scopes[3].1, &[1, 2, 5][..]));
}

#[test]
fn later_record_of_a_scope_wins() {
    let started = Scope { outcome: Outcome::Unfinished, ..test(2) };
    let run = run_of(&[Record::Scope(started), Record::Scope(test(2))]);
    assert_eq!(run.scopes[2..], [(test(2), None)]);
}
