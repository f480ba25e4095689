//! Counts of verdicts, and what they say about direct and indirect code.

use firsthand_analysis::{Analysis, MethodId, Ratio, Reach};
use statrs::distribution::{Binomial, DiscreteCDF};

use crate::verdict::{MutationResult, Results, Verdict};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Score {
    pub killed: u32,
    pub timed_out: u32,
    pub survived: u32,
    pub no_coverage: u32,
    pub errors: u32,
    pub refused: u32,
    pub unjudged: u32,
    /// Those that have not been run.
    pub pending: u32,
}

impl Score {
    pub fn of<'r>(results: impl IntoIterator<Item = &'r MutationResult>) -> Self {
        let mut score = Self::default();
        for result in results {
            *score.count_of(result.verdict.as_ref()) += 1;
        }
        score
    }

    pub fn count_of(&mut self, verdict: Option<&Verdict>) -> &mut u32 {
        match verdict {
            Some(Verdict::Killed { .. }) => &mut self.killed,
            Some(Verdict::TimedOut { .. }) => &mut self.timed_out,
            Some(Verdict::Survived { .. }) => &mut self.survived,
            Some(Verdict::NoCoverage) => &mut self.no_coverage,
            Some(Verdict::Error { .. }) => &mut self.errors,
            Some(Verdict::Refused { .. }) => &mut self.refused,
            Some(Verdict::Unjudged { .. }) => &mut self.unjudged,
            None => &mut self.pending,
        }
    }

    /// (killed + timed out) ÷ (killed + timed out + survived + no coverage).
    pub fn ratio(self) -> Ratio {
        let part = self.killed + self.timed_out;
        Ratio { part, whole: part + self.survived + self.no_coverage }
    }

    /// How many have a verdict.
    pub fn judged(self) -> u32 {
        self.ratio().whole + self.errors + self.refused + self.unjudged
    }

    /// Whether a gate can go by it.
    pub fn is_complete(self) -> bool {
        self.unjudged + self.pending == 0
    }
}

/// A method that tests run although none of its mutants dies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PseudoTested {
    pub method: MethodId,
    pub survived: u32,
}

impl Results {
    pub fn by_method(&self) -> impl Iterator<Item = (MethodId, &[MutationResult])> {
        let methods = self.mutants.chunk_by(|left, right| left.mutant.method == right.mutant.method);
        methods.map(|results| (results[0].mutant.method, results))
    }

    /// The score of the mutants on lines of one class. Those that no test reaches say nothing of how it is tested.
    pub fn score_of(&self, reach: Reach, analysis: &Analysis<'_>) -> Score {
        let reached = self.mutants.iter().filter(|result| result.verdict != Some(Verdict::NoCoverage));
        Score::of(reached.filter(|result| result.mutant.reach(analysis) == reach))
    }

    /// Those with the most survivors first.
    pub fn pseudo_tested(&self) -> Vec<PseudoTested> {
        let mut methods = Vec::new();
        for (method, results) in self.by_method() {
            let score = Score::of(results);
            if score.survived > 0 && score.survived + score.no_coverage == score.judged() + score.pending {
                methods.push(PseudoTested { method, survived: score.survived });
            }
        }
        methods.sort_by_key(|method| std::cmp::Reverse(method.survived));
        methods
    }
}

/// The one-sided binomial test: how likely at least so many kills in direct code would be, if its mutants died at the
/// rate of those in indirect code. `None` without mutants on both sides.
pub fn p_value(direct: Ratio, indirect: Ratio) -> Option<f64> {
    let rate = indirect.value()?;
    if direct.whole == 0 {
        return None;
    }
    if direct.part == 0 {
        return Some(1.0);
    }
    let kills = Binomial::new(rate, direct.whole.into()).ok()?;
    Some(kills.sf(u64::from(direct.part) - 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn p([indirect, direct, indirect_kills, direct_kills]: [u32; 4]) -> Option<String> {
        let p = p_value(Ratio { part: direct_kills, whole: direct }, Ratio { part: indirect_kills, whole: indirect });
        p.map(|p| format!("{p:.1e}"))
    }

    #[test]
    fn the_test_gives_the_values_of_huo_and_clauses_table_iii() {
        let rows = [[81, 668, 35, 362], [567, 1130, 292, 678], [185, 453, 135, 357], [693, 2111, 465, 1532]];
        assert_eq!(rows.map(|row| p(row).unwrap()), ["7.7e-9", "5.6e-9", "2.5e-3", "3.2e-8"]);
    }

    #[test]
    fn the_extremes_are_probabilities_too() {
        assert_eq!([[4, 4, 4, 4], [4, 4, 2, 0]].map(|row| p(row).unwrap()), ["1.0e0", "1.0e0"]);
        assert_eq!([[4, 4, 0, 1], [4, 2, 2, 2]].map(|row| p(row).unwrap()), ["0.0e0", "2.5e-1"]);
        assert_eq!([[0, 4, 0, 1], [4, 0, 1, 0]].map(p), [None, None]);
    }
}
