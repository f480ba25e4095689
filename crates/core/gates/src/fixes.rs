//! The methods whose tests would mend a broken rule fastest.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use firsthand_analysis::{Analysis, MethodId};

use crate::Counter;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fix {
    pub method: MethodId,
    /// The most items that tests of it would cover, with those of the private helpers that only wait for it.
    pub gain: u32,
}

/// Takes the greatest gains until they make up the shortfall. Excused methods come last, as nobody wants to test them.
pub(crate) fn fastest(
    analysis: &Analysis<'_>,
    counter: Counter,
    methods: &[MethodId],
    gain: &dyn Fn(MethodId) -> u32,
    shortfall: u32,
) -> Vec<Fix> {
    let mut open: BTreeMap<_, _> = methods.iter().map(|id| (*id, gain(*id))).filter(|(_, gain)| *gain > 0).collect();
    let mut candidates = candidates(analysis, methods, &open);
    candidates.sort_by_cached_key(|candidate| {
        let id = candidate.method;
        let method = &analysis[id];
        let gain = candidate.reached.iter().filter_map(|id| open.get(id)).sum::<u32>();
        let has_template = analysis.sibling(id).is_some();
        (method.excuse.is_some(), Reverse(gain), !method.accessible, !has_template, Reverse(method.lines.len()), id)
    });

    let mut fixes = Vec::new();
    let mut left = shortfall;
    let mut entered = HashSet::new();
    for Candidate { method, reached } in candidates {
        let mut gain = reached.iter().filter_map(|id| open.remove(id)).sum::<u32>();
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
    /// The method, and the helpers that only wait for it.
    reached: Vec<MethodId>,
}

/// The methods that have `open` items, or helpers that wait for them.
fn candidates(analysis: &Analysis<'_>, methods: &[MethodId], open: &BTreeMap<MethodId, u32>) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for class in methods.chunk_by(|a, b| a.class == b.class) {
        let helpers = if class.len() > 1 { analysis.classes[class[0].class].waiting_helpers() } else { Vec::new() };
        for &id in class {
            let own_helpers = helpers.get(id.method).map_or(&[][..], Vec::as_slice);
            if open.contains_key(&id) || !own_helpers.is_empty() {
                let reached = own_helpers.iter().map(|&method| MethodId { method, ..id }).chain([id]).collect();
                candidates.push(Candidate { method: id, reached });
            }
        }
    }
    candidates
}
