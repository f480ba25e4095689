//! The gaps that a project had when it adopted its rules.
//!
//! A baseline holds plain counts for every method, excused or not, and never findings. Each count can only fall when a
//! test is added, and none depends on the ranking or the excuses, which a later release may change.

mod file;

use std::collections::{BTreeMap, HashMap, HashSet};

use firsthand_analysis::{Analysis, Class, Method, MethodId, Reach, parameters};

pub use self::file::BaselineError;
use crate::Counter;

/// By class, then by method.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Baseline(BTreeMap<Key, Gap>);

type Key = (String, String);

/// What tests have yet to do for the methods that share a key.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Gap {
    never_ran: u32,
    /// Methods that never ran, and accessible ones that no test called.
    uncalled: u32,
    missed_lines: u32,
    /// Missed lines, and those of accessible methods that are not direct.
    open_lines: u32,
    missed_branches: u32,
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
        Self(gaps)
    }

    /// Takes out what has been closed or deleted, and never adds. Classes that the analysis left out keep their entries.
    pub fn pruned(&self, analysis: &Analysis<'_>) -> Self {
        let now = Self::of(analysis);
        let excluded = analysis.classes.iter().filter(|class| class.excluded);
        let left_out: HashSet<_> = excluded.map(|class| unnumbered(&class.name)).collect();
        let kept = self.0.iter().filter_map(|(key, old)| match now.0.get(key) {
            Some(gap) => Some((key.clone(), old.zip(*gap, u32::min))),
            None => left_out.contains(&key.0).then(|| (key.clone(), *old)),
        });
        Self(kept.filter(|(_, gap)| *gap != Gap::default()).collect())
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn new_gaps(&self, analysis: &Analysis<'_>) -> NewGaps {
        let now = Self::of(analysis);
        let excess = |key: &Key| now.0[key].zip(self.0.get(key).copied().unwrap_or_default(), u32::saturating_sub);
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

impl Gap {
    /// What is unknown may turn out to be missed.
    fn of(method: &Method) -> Self {
        let (lines, branches) = (method.line_counts(), method.branch_counts());
        let (never_ran, missed_lines) = (!method.reach().ran(), lines.total() - lines.ran());
        Self {
            never_ran: never_ran.into(),
            uncalled: (never_ran || (method.accessible && !method.called_directly())).into(),
            missed_lines,
            open_lines: if method.accessible { lines.total() - lines[Reach::Direct] } else { missed_lines },
            missed_branches: branches.total() - branches.ran(),
        }
    }

    fn zip(self, other: Self, with: fn(u32, u32) -> u32) -> Self {
        Self {
            never_ran: with(self.never_ran, other.never_ran),
            uncalled: with(self.uncalled, other.uncalled),
            missed_lines: with(self.missed_lines, other.missed_lines),
            open_lines: with(self.open_lines, other.open_lines),
            missed_branches: with(self.missed_branches, other.missed_branches),
        }
    }
}

fn each_gap<'a>(analysis: &'a Analysis<'_>) -> impl Iterator<Item = (MethodId, Key, Gap)> + 'a {
    analysis.classes.iter().enumerate().filter(|(_, class)| class.is_reported()).flat_map(|(at, class)| {
        let gaps = class.methods.iter().map(Gap::of).enumerate().filter(|(_, gap)| *gap != Gap::default());
        gaps.map(move |(method, gap)| {
            (MethodId { class: at, method }, lasting_name(class, &class.methods[method]), gap)
        })
    })
}

/// A class and a method by names that outlive edits. Part of the file format. Compilers number lambdas and anonymous classes in source order and pass them what they
/// capture, so neither the numbers nor those parameters are in the key.
pub fn lasting_name(class: &Class, method: &Method) -> (String, String) {
    let (class_name, name) = (unnumbered(&class.name), unnumbered(method.name()));
    let captures = method.is_lambda() || (name == "<init>" && class_name != class.name);
    let parameters = if captures { "...".to_owned() } else { parameters(method.descriptor(), false) };
    (file::storable(&class_name), file::storable(&format!("{name}({parameters})")))
}

/// Drops the digits after each `$`, and those of Kotlin's `$lambda-1` and Groovy's `_closure1`.
fn unnumbered(name: &str) -> String {
    let mut plain = String::with_capacity(name.len());
    for c in name.chars() {
        if !(c.is_ascii_digit() && ["$", "$lambda-", "_closure"].iter().any(|mark| plain.ends_with(mark))) {
            plain.push(c);
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_compilers_numbers_are_dropped() {
        let names = ["a.V2$12$Base64", "a.B$1Local", "lambda$add$10", "sum$lambda-3", "B$_run_closure2", "sha256"];
        let plain = ["a.V2$$Base64", "a.B$Local", "lambda$add$", "sum$lambda-", "B$_run_closure", "sha256"];
        assert_eq!(names.map(unnumbered), plain);
    }
}
