//! The verdicts of some mutants, as far as a score needs them.

use std::ops::AddAssign;

use firsthand_analysis::Analysis;
use firsthand_mutants::{MutationResult, Results, Score};
use serde::Serialize;

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub(crate) struct MutantCounts {
    detected: u32,
    survived: u32,
    uncovered: u32,
    /// Unjudged or not run, so the score may yet change.
    open: u32,
}

impl MutantCounts {
    pub fn of(mutants: &[MutationResult]) -> Self {
        let score = Score::of(mutants);
        Self {
            detected: score.ratio().part,
            survived: score.survived,
            uncovered: score.no_coverage,
            open: score.unjudged + score.pending,
        }
    }

    /// For each of the analysis's files; `None` for one without mutants.
    pub fn by_file(analysis: &Analysis<'_>, results: Option<&Results>) -> Vec<Option<Self>> {
        let mut files = vec![None; analysis.files.len()];
        for (method, mutants) in results.into_iter().flat_map(Results::by_method) {
            *files[analysis.file_of(method)].get_or_insert_default() += Self::of(mutants);
        }
        files
    }
}

impl AddAssign for MutantCounts {
    fn add_assign(&mut self, other: Self) {
        self.detected += other.detected;
        self.survived += other.survived;
        self.uncovered += other.uncovered;
        self.open += other.open;
    }
}
