//! Makes a baseline of an analysis, and holds a later one against it.

use std::collections::{BTreeMap, HashMap, HashSet};

use firsthand_analysis::{Analysis, MethodId};

use super::gap::Gap;
use super::lasting_name::{LastingName, lasting_name, unnumbered};
use crate::Counter;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Baseline {
    pub(super) gaps: BTreeMap<LastingName, Gap>,
}

/// For each method, by how much the gap under its key exceeds the baseline.
#[derive(Debug)]
pub(crate) struct NewGaps(HashMap<MethodId, Gap>);

impl Baseline {
    /// The gaps of all methods, changed or not.
    pub fn of(analysis: &Analysis<'_>) -> Self {
        let mut gaps = BTreeMap::<_, Gap>::new();
        for (_, key, gap) in each_gap(analysis) {
            let sum = gaps.entry(key).or_default();
            *sum = sum.zip(gap, u32::saturating_add);
        }
        Self { gaps }
    }

    /// Takes out what has been closed or deleted, and never adds. Classes that the analysis left out keep their entries.
    pub fn pruned(&self, analysis: &Analysis<'_>) -> Self {
        let now = Self::of(analysis);
        let excluded = analysis.classes.iter().filter(|class| class.excluded);
        let left_out: HashSet<_> = excluded.map(|class| unnumbered(&class.name)).collect();
        let kept = self.gaps.iter().filter_map(|(key, old)| match now.gaps.get(key) {
            Some(gap) => Some((key.clone(), old.zip(*gap, u32::min))),
            None => left_out.contains(&key.class).then(|| (key.clone(), *old)),
        });
        Self { gaps: kept.filter(|(_, gap)| *gap != Gap::default()).collect() }
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.gaps.len()
    }

    pub fn is_empty(&self) -> bool {
        self.gaps.is_empty()
    }

    pub(crate) fn new_gaps(&self, analysis: &Analysis<'_>) -> NewGaps {
        let now = Self::of(analysis);
        let excess =
            |key: &LastingName| now.gaps[key].zip(self.gaps.get(key).copied().unwrap_or_default(), u32::saturating_sub);
        NewGaps(each_gap(analysis).map(|(id, key, _)| (id, excess(&key))).collect())
    }
}

impl NewGaps {
    /// The most of a method's items that can be new.
    pub fn of(&self, id: MethodId, counter: Counter) -> u32 {
        let gap = self.0.get(&id).copied().unwrap_or_default();
        match counter {
            Counter::Line => gap.missed_lines,
            Counter::Branch => gap.missed_branches,
            // These differ from compiler to compiler, so lines and branches stand in for them.
            Counter::Instruction | Counter::Complexity
                if gap.missed_lines + gap.missed_branches + gap.never_ran > 0 =>
            {
                u32::MAX
            }
            Counter::Instruction | Counter::Complexity => 0,
            Counter::Method | Counter::Class | Counter::SiblingCandidates => gap.never_ran,
            Counter::DirectRatio | Counter::DirectApiCoverage => gap.open_lines,
            Counter::IndirectMethods => gap.uncalled,
            // A baseline holds no mutants, and so forgives none.
            Counter::MutationScore => u32::MAX,
        }
    }
}

fn each_gap<'a>(analysis: &'a Analysis<'_>) -> impl Iterator<Item = (MethodId, LastingName, Gap)> + 'a {
    analysis.classes.iter().enumerate().filter(|(_, class)| class.is_reported()).flat_map(|(at, class)| {
        let gaps = class.methods.iter().map(Gap::of).enumerate().filter(|(_, gap)| *gap != Gap::default());
        gaps.map(move |(method, gap)| {
            (MethodId { class: at, method }, lasting_name(class, &class.methods[method]), gap)
        })
    })
}
