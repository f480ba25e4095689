//! What one suite covers and kills, and no other does. Reports call it "alone".

use std::collections::BTreeMap;
use std::iter::Sum;

use firsthand_analysis::{Reach, Recording, Totals};
use schemars::JsonSchema;
use serde::Serialize;

use crate::evaluator::{Evaluator, top_level_class};
use crate::measure::SuiteResult;

/// By class. The suites are borrowed mutably because an analysis needs their recordings in one slice, and those are too
/// large to copy; each gets its own back.
pub fn unique_to(
    evaluator: &Evaluator<'_>,
    suite: &mut SuiteResult,
    mut others: Vec<&mut SuiteResult>,
) -> BTreeMap<String, Unique> {
    let own_count = suite.recordings.len();
    let other_counts: Vec<usize> = others.iter().map(|other| other.recordings.len()).collect();
    for other in &mut others {
        suite.recordings.append(&mut other.recordings);
    }
    let mut classes = coverage_added(evaluator, &suite.recordings, &suite.recordings[own_count..]);
    for (other, count) in others.iter_mut().zip(other_counts) {
        other.recordings = suite.recordings.drain(own_count..own_count + count).collect();
    }

    for mutant in suite.kills.keys() {
        if !others.iter().any(|other| other.kills.contains_key(mutant)) {
            classes.entry(mutant.top_level_class.clone()).or_default().mutants += 1;
        }
    }
    classes
}

/// What no other suite has.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Unique {
    pub lines: u32,
    pub branches: u32,
    pub direct: u32,
    pub mutants: u32,
}

/// By class, what `all` the recordings cover beyond `some` of them.
fn coverage_added(evaluator: &Evaluator<'_>, all: &[Recording], some: &[Recording]) -> BTreeMap<String, Unique> {
    let of_all = evaluator.analyse(all);
    let of_some = evaluator.analyse(some);
    let mut classes = BTreeMap::new();
    for (position, (file_of_all, file_of_some)) in of_all.files.iter().zip(&of_some.files).enumerate() {
        let added = Unique::covered_in(&file_of_all.totals).minus(Unique::covered_in(&file_of_some.totals));
        classes.insert(top_level_class(&of_all, position), added);
    }
    classes
}

impl Unique {
    fn covered_in(totals: &Totals) -> Self {
        Self {
            lines: totals.lines.ran(),
            branches: totals.branches.ran(),
            direct: totals.api_lines[Reach::Direct],
            mutants: 0,
        }
    }

    /// No count goes below zero.
    pub fn minus(self, other: Self) -> Self {
        Self {
            lines: self.lines.saturating_sub(other.lines),
            branches: self.branches.saturating_sub(other.branches),
            direct: self.direct.saturating_sub(other.direct),
            mutants: self.mutants.saturating_sub(other.mutants),
        }
    }
}

impl Sum for Unique {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut sum = Self::default();
        for part in parts {
            sum.lines += part.lines;
            sum.branches += part.branches;
            sum.direct += part.direct;
            sum.mutants += part.mutants;
        }
        sum
    }
}
