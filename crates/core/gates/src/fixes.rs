//! The methods whose tests would mend a broken rule fastest.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use firsthand_analysis::{Analysis, MethodId};

use crate::Counter;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fix {
    pub method: MethodId,
    /// The most items, such as lines or branches, that tests of it would cover. Those of the private methods and lambdas
    /// that it uses and that never ran count too; a helper of several methods counts for the first fix only.
    pub gain: u32,
}

/// Takes the greatest gains until they make up the shortfall. Excused methods come last, as nobody wants to test them.
///
/// `methods` are grouped by class. `open_items_of` gives how many of a method's items the counter finds uncovered.
pub(crate) fn fastest(
    analysis: &Analysis<'_>,
    counter: Counter,
    methods: &[MethodId],
    open_items_of: &dyn Fn(MethodId) -> u32,
    shortfall: u32,
) -> Vec<Fix> {
    let mut open_items: BTreeMap<_, _> = methods.iter().map(|id| (*id, open_items_of(*id))).collect();
    open_items.retain(|_, count| *count > 0);
    let mut candidates = candidates(analysis, methods, &open_items);
    candidates.sort_by_cached_key(|candidate| {
        let id = candidate.method;
        let method = &analysis[id];
        let gain = candidate.reached.iter().filter_map(|id| open_items.get(id)).sum::<u32>();
        let has_template = analysis.sibling(id).is_some();
        (method.excuse.is_some(), Reverse(gain), !method.accessible, !has_template, Reverse(method.lines.len()), id)
    });

    let mut fixes = Vec::new();
    let mut left = shortfall;
    let mut entered = HashSet::new();
    for Candidate { method, reached } in candidates {
        let mut gain = reached.iter().filter_map(|id| open_items.remove(id)).sum::<u32>();
        if counter == Counter::Class {
            // Any one method covers its class.
            gain = u32::from(gain > 0 && entered.insert(method.class));
        }
        if gain > 0 {
            fixes.push(Fix { method, gain });
            left = left.saturating_sub(gain);
        }
        if left == 0 {
            break;
        }
    }
    fixes
}

struct Candidate {
    method: MethodId,
    /// The method, and its helpers that never ran.
    reached: Vec<MethodId>,
}

/// The methods that have open items, or helpers that never ran.
fn candidates(analysis: &Analysis<'_>, methods: &[MethodId], open_items: &BTreeMap<MethodId, u32>) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for class in methods.chunk_by(|one, next| one.class == next.class) {
        let helpers = if class.len() > 1 { analysis.classes[class[0].class].unrun_helpers() } else { Vec::new() };
        for &id in class {
            let own_helpers = helpers.get(id.method).map_or(&[][..], Vec::as_slice);
            if open_items.contains_key(&id) || !own_helpers.is_empty() {
                let reached = own_helpers.iter().map(|&method| MethodId { method, ..id }).chain([id]).collect();
                candidates.push(Candidate { method: id, reached });
            }
        }
    }
    candidates
}
