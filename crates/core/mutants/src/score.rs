//! Counts of verdicts, and what they say about direct and indirect code.

use firsthand_analysis::{Analysis, MethodId, Ratio, Reach};

use crate::{Judged, Mutant, Results, Verdict};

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
    pub fn of<'j>(mutants: impl IntoIterator<Item = &'j Judged>) -> Self {
        let mut score = Self::default();
        for judged in mutants {
            *match judged.verdict {
                Some(Verdict::Killed { .. }) => &mut score.killed,
                Some(Verdict::TimedOut { .. }) => &mut score.timed_out,
                Some(Verdict::Survived { .. }) => &mut score.survived,
                Some(Verdict::NoCoverage) => &mut score.no_coverage,
                Some(Verdict::Error { .. }) => &mut score.errors,
                Some(Verdict::Refused { .. }) => &mut score.refused,
                Some(Verdict::Unjudged { .. }) => &mut score.unjudged,
                None => &mut score.pending,
            } += 1;
        }
        score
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

impl Mutant {
    /// The class of its line.
    pub fn reach(&self, analysis: &Analysis<'_>) -> Reach {
        let method = &analysis[self.method];
        let line = method.lines.iter().find(|line| Some(line.number) == self.mutation.line);
        line.map_or(method.reach(), |line| method.reach_of(line))
    }
}

impl Results {
    pub fn by_method(&self) -> impl Iterator<Item = (MethodId, &[Judged])> {
        let methods = self.mutants.chunk_by(|one, other| one.mutant.method == other.mutant.method);
        methods.map(|all| (all[0].mutant.method, all))
    }

    /// The score of the mutants on lines of one class. Those that no test reaches say nothing of how it is tested.
    pub fn score_of(&self, reach: Reach, analysis: &Analysis<'_>) -> Score {
        let reached = self.mutants.iter().filter(|it| it.verdict != Some(Verdict::NoCoverage));
        Score::of(reached.filter(|it| it.mutant.reach(analysis) == reach))
    }

    /// The methods that tests run although none of their mutants dies, with how many survive; the most first.
    pub fn pseudo_tested(&self) -> Vec<(MethodId, u32)> {
        let scores = self.by_method().map(|(method, all)| (method, Score::of(all)));
        let unharmed = scores.filter(|(_, score)| {
            score.survived > 0 && score.survived + score.no_coverage == score.judged() + score.pending
        });
        let mut methods: Vec<_> = unharmed.map(|(method, score)| (method, score.survived)).collect();
        methods.sort_by_key(|(_, survived)| std::cmp::Reverse(*survived));
        methods
    }
}

/// The one-sided binomial test: how likely at least so many kills in direct code would be, if its mutants died at the
/// rate of those in indirect code. `None` without mutants on both sides.
pub fn p_value(direct: Ratio, indirect: Ratio) -> Option<f64> {
    let (rate, all) = (indirect.value().filter(|_| direct.whole > 0)?, f64::from(direct.whole));
    if direct.part == 0 || rate == 1.0 {
        return Some(1.0);
    }
    // The terms are kept as logarithms, since the first ones are far too small for a float.
    let (mut term, mut sum) = (all * (1.0 - rate).ln(), 0.0);
    for kills in 1..=direct.whole {
        term += ((all - f64::from(kills - 1)) / f64::from(kills) * rate / (1.0 - rate)).ln();
        sum += if kills >= direct.part { term.exp() } else { 0.0 };
    }
    Some(sum.min(1.0))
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
