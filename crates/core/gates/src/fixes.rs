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
    let mut candidates = Vec::new();
    for class in methods.chunk_by(|a, b| a.class == b.class) {
        let helpers = if class.len() > 1 { analysis.classes[class[0].class].waiting_helpers() } else { Vec::new() };
        for &id in
            class.iter().filter(|id| open.contains_key(id) || helpers.get(id.method).is_some_and(|it| !it.is_empty()))
        {
            let own = helpers.get(id.method).into_iter().flatten().map(|&method| MethodId { method, ..id });
            candidates.push((id, own.chain([id]).collect::<Vec<_>>()));
        }
    }
    candidates.sort_by_cached_key(|(id, reached)| {
        let (method, gain) = (&analysis[*id], reached.iter().filter_map(|id| open.get(id)).sum::<u32>());
        let has_template = analysis.sibling(*id).is_some();
        (method.excuse.is_some(), Reverse(gain), !method.accessible, !has_template, Reverse(method.lines.len()), *id)
    });

    let (mut fixes, mut left, mut entered) = (Vec::new(), shortfall, HashSet::new());
    for (method, reached) in candidates {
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
