//! Sibling candidates (Liang and Lam): methods that never ran, while the same method of a sibling class did.
//!
//! If `CreditCard.refund` is tested and `GiftCard.refund` is not, the first one's test is a template for the second.

mod adapt;
mod grid;
mod groups;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::adapt::Templates;
pub use self::grid::Grid;
use self::groups::{Declarer, groups};
use crate::hierarchy::Hierarchy;
use crate::{Class, Family, MethodId, Reach, Sibling, Traces};

pub(crate) fn find(classes: &[Class], hierarchy: &Hierarchy, traces: &Traces<'_>) -> (Vec<Family>, Vec<Sibling>) {
    let mut found = families(classes, hierarchy);
    let siblings = found.par_iter_mut().enumerate().flat_map_iter(|(position, found)| {
        let templates = Templates::new(&found.family.twins, classes, traces);
        found.family.promise = templates.promise;
        found.candidates.iter().map(move |&method| {
            let tests = templates.for_class(&classes[method.class]);
            Sibling { method, family: position, tests }
        })
    });
    let mut siblings: Vec<_> = siblings.collect();
    siblings.sort_unstable_by_key(|sibling| sibling.method);
    (found.into_iter().map(|found| found.family).collect(), siblings)
}

struct FamilyWithCandidates {
    family: Family,
    candidates: Vec<MethodId>,
}

/// A method is a candidate only in the first family that has a twin for it.
fn families(classes: &[Class], hierarchy: &Hierarchy) -> Vec<FamilyWithCandidates> {
    let mut families = Vec::new();
    let mut claimed = FxHashSet::default();
    for group in groups(classes, hierarchy) {
        for declarers in group.shared_methods(classes, hierarchy) {
            let counted = declarers.iter().filter_map(Declarer::method_id);
            let twins: Vec<_> = counted.clone().filter(|id| id.of(classes).reach().ran()).collect();
            let is_candidate = |id: &MethodId| {
                id.of(classes).reach() == Reach::Missed && !claimed.contains(id) && !classes[id.class].excluded
            };
            let candidates: Vec<_> = counted.filter(is_candidate).collect();
            if twins.is_empty() || candidates.is_empty() {
                continue;
            }
            claimed.extend(candidates.iter().copied());
            let complete = declarers.len() == group.members.len();
            let family = Family { supertype: group.supertype.into(), via: group.via, complete, twins, promise: None };
            families.push(FamilyWithCandidates { family, candidates });
        }
    }
    families
}
