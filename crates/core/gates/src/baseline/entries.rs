//! Makes a baseline of an analysis, and holds a later one against it.

use std::collections::{BTreeMap, HashMap, HashSet};

use firsthand_analysis::{Analysis, MethodId};

use super::gap::Gap;
use super::lasting_name::{LastingName, kotlin_name, lasting_name, unnumbered};
use crate::Counter;

#[derive(Debug, Clone, Default)]
pub struct Baseline {
    pub(super) gaps: BTreeMap<LastingName, Gap>,
    /// Whether any entry has a name of Kotlin's source. Version 1 of the file has only binary names.
    pub(super) has_kotlin_names: bool,
    /// For the binary name of Kotlin code, the entry that has its gap now.
    pub(super) renamed: HashMap<LastingName, LastingName>,
}

/// For each method, by how much the gap under its key exceeds the baseline.
#[derive(Debug)]
pub(crate) struct NewGaps(HashMap<MethodId, Gap>);

/// A method with a gap.
struct Entry {
    method: MethodId,
    binary_name: LastingName,
    /// The same, unless the method is Kotlin's.
    name: LastingName,
    gap: Gap,
}

impl Baseline {
    /// The gaps of all methods, changed or not.
    pub fn of(analysis: &Analysis<'_>) -> Self {
        let mut baseline = Self::default();
        for entry in entries(analysis) {
            baseline.add(&entry);
        }
        baseline
    }

    /// Takes out what has been closed or deleted, and never adds a gap. Classes that the analysis left out keep their
    /// entries. Kotlin code gets its own names, unless it has a gap that is new.
    pub fn pruned(&self, analysis: &Analysis<'_>) -> Self {
        let mut pruned = Self { has_kotlin_names: self.has_kotlin_names, ..Self::default() };
        let left_out = left_out_classes(analysis);
        let entries = entries(analysis);
        let by_key = self.group(&entries);
        for (key, old) in &self.gaps {
            let sharers = by_key.get(key).map_or(&[][..], Vec::as_slice);
            let now = sum(sharers);
            let kept = if sharers.is_empty() && left_out.contains(&key.class) { *old } else { old.zip(now, u32::min) };
            if kept == now {
                sharers.iter().for_each(|entry| pruned.add(entry));
            } else if kept != Gap::default() {
                pruned.add_gap(key, kept);
            }
        }
        pruned
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.gaps.len()
    }

    pub fn is_empty(&self) -> bool {
        self.gaps.is_empty()
    }

    /// How many of its entries a later baseline lacks, under any name.
    pub fn closed_in(&self, later: &Self) -> usize {
        self.gaps.keys().filter(|key| !later.gaps.contains_key(key) && !later.renamed.contains_key(key)).count()
    }

    pub(crate) fn new_gaps(&self, analysis: &Analysis<'_>) -> NewGaps {
        let entries = entries(analysis);
        let mut new_gaps = HashMap::new();
        for (key, sharers) in self.group(&entries) {
            let excess = sum(&sharers).zip(self.gaps.get(key).copied().unwrap_or_default(), u32::saturating_sub);
            new_gaps.extend(sharers.iter().map(|entry| (entry.method, excess)));
        }
        NewGaps(new_gaps)
    }

    /// By the key under which this baseline has them, or would have.
    fn group<'e>(&self, entries: &'e [Entry]) -> HashMap<&'e LastingName, Vec<&'e Entry>> {
        let names: HashSet<_> = entries.iter().map(|entry| &entry.name).collect();
        let mut by_key = HashMap::<_, Vec<_>>::new();
        for entry in entries {
            // After a merge or a pruning, a file may have both kinds of name.
            let has_binary_name = self.gaps.contains_key(&entry.binary_name) && !names.contains(&entry.binary_name);
            let key = if has_binary_name || !self.has_kotlin_names { &entry.binary_name } else { &entry.name };
            by_key.entry(key).or_default().push(entry);
        }
        by_key
    }

    fn add(&mut self, entry: &Entry) {
        self.add_gap(&entry.name, entry.gap);
        if entry.name != entry.binary_name {
            self.has_kotlin_names = true;
            self.renamed.insert(entry.binary_name.clone(), entry.name.clone());
        }
    }

    fn add_gap(&mut self, key: &LastingName, gap: Gap) {
        let sum = self.gaps.entry(key.clone()).or_default();
        *sum = sum.zip(gap, u32::saturating_add);
    }
}

impl PartialEq for Baseline {
    fn eq(&self, other: &Self) -> bool {
        self.gaps == other.gaps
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

fn entries(analysis: &Analysis<'_>) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (position, class) in analysis.classes.iter().enumerate().filter(|(_, class)| class.is_reported()) {
        let gaps = class.methods.iter().map(Gap::of).enumerate().filter(|(_, gap)| *gap != Gap::default());
        for (method, gap) in gaps {
            let id = MethodId { class: position, method };
            let binary_name = lasting_name(class, &class.methods[method]);
            let name = kotlin_name(analysis, id).unwrap_or_else(|| binary_name.clone());
            entries.push(Entry { method: id, binary_name, name, gap });
        }
    }
    entries
}

fn sum(entries: &[&Entry]) -> Gap {
    entries.iter().fold(Gap::default(), |sum, entry| sum.zip(entry.gap, u32::saturating_add))
}

/// By each name that an entry may have for them.
fn left_out_classes(analysis: &Analysis<'_>) -> HashSet<String> {
    let excluded = analysis.classes.iter().enumerate().filter(|(_, class)| class.excluded);
    excluded.flat_map(|(position, class)| [unnumbered(&class.name), analysis.qualified_name(position)]).collect()
}
