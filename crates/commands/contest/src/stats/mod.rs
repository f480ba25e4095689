//! Friedman's test on ranks, and Conover's test of each pair after it.
//!
//! `statrs` gives the ranks and the distributions. It has neither of the two statistics nor Holm's correction, so those
//! formulas are here, and the tests hold them against SciPy's and scikit-posthocs' results.

use schemars::JsonSchema;
use serde::Serialize;
use statrs::distribution::{ChiSquared, ContinuousCDF, StudentsT};
use statrs::statistics::{Data, OrderStatistics, RankTieBreaker};

/// Means of the same scores can differ by so much, when they are added in another order.
const ROUNDING_ERROR: f64 = 1e-12;

/// The ranks of the tools within each block.
#[derive(Debug)]
pub struct Ranks {
    blocks: Vec<Vec<f64>>,
    /// For each tool, over all blocks.
    sums: Vec<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub struct Friedman {
    /// Corrected for ties.
    pub statistic: f64,
    pub degrees_of_freedom: usize,
    pub p: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PairwiseTest {
    /// The positions of two tools.
    pub first: usize,
    pub second: usize,
    pub p: f64,
    /// Adjusted by Holm's method for the number of pairs.
    pub p_holm: f64,
}

impl Ranks {
    /// Takes the scores of the tools in each block.
    pub fn of(scores: &[Vec<f64>]) -> Self {
        let blocks: Vec<Vec<f64>> = scores.iter().map(|block| highest_first(block)).collect();
        let tool_count = blocks.first().map_or(0, Vec::len);
        let sums = (0..tool_count).map(|tool| blocks.iter().map(|ranks| ranks[tool]).sum()).collect();
        Self { blocks, sums }
    }

    /// From the exact sums, so that tools with equal sums tie, which a running mean does not promise.
    pub fn means(&self) -> Vec<f64> {
        self.sums.iter().map(|sum| sum / self.block_count()).collect()
    }

    /// `None` without two blocks and two tools, or if all are tied everywhere.
    pub fn friedman(&self) -> Option<Friedman> {
        if self.blocks.len() < 2 || self.sums.len() < 2 || self.variance() == 0.0 {
            return None;
        }
        let expected_sum = self.block_count() * self.middle_rank();
        let statistic = self.sums.iter().map(|sum| (sum - expected_sum).powi(2)).sum::<f64>() / self.variance();
        let degrees_of_freedom = self.sums.len() - 1;
        let p = ChiSquared::new(degrees_of_freedom as f64).ok()?.sf(statistic);
        Some(Friedman { statistic, degrees_of_freedom, p })
    }

    /// For each pair of tools; none where there is no Friedman's test.
    pub fn conover(&self) -> Vec<PairwiseTest> {
        let Some(friedman) = self.friedman() else { return Vec::new() };
        let degrees_of_freedom = (self.block_count() - 1.0) * (self.tool_count() - 1.0);
        let distribution = StudentsT::new(0.0, 1.0, degrees_of_freedom).expect("there are two blocks and two tools");
        // It is 0 where all blocks agree, and any difference is then beyond doubt.
        let disagreement = (self.block_count() * (self.tool_count() - 1.0) - friedman.statistic).max(0.0);
        let standard_error = (2.0 * self.variance() * disagreement / degrees_of_freedom).sqrt();

        let mut pairs = Vec::new();
        for first in 0..self.sums.len() {
            for second in first + 1..self.sums.len() {
                let difference = (self.sums[first] - self.sums[second]).abs();
                let p = if difference > 0.0 { 2.0 * distribution.sf(difference / standard_error) } else { 1.0 };
                pairs.push(PairwiseTest { first, second, p, p_holm: p });
            }
        }
        adjust_by_holm(&mut pairs);
        pairs
    }

    fn block_count(&self) -> f64 {
        self.blocks.len() as f64
    }

    fn tool_count(&self) -> f64 {
        self.sums.len() as f64
    }

    fn middle_rank(&self) -> f64 {
        (self.tool_count() + 1.0) / 2.0
    }

    /// The sample variance of each block's ranks, added up. Ties make it smaller.
    fn variance(&self) -> f64 {
        let squares: f64 = self.blocks.iter().flatten().map(|rank| (rank - self.middle_rank()).powi(2)).sum();
        squares / (self.tool_count() - 1.0)
    }
}

/// The highest score has rank 1, and equal ones share the mean of their ranks.
fn highest_first(scores: &[f64]) -> Vec<f64> {
    let mut negated = Vec::new();
    for score in scores {
        let first_equal = scores.iter().find(|other| (*other - score).abs() <= ROUNDING_ERROR);
        negated.push(-first_equal.unwrap_or(score));
    }
    Data::new(negated).ranks(RankTieBreaker::Average)
}

fn adjust_by_holm(pairs: &mut [PairwiseTest]) {
    let pair_count = pairs.len();
    let mut smallest_first: Vec<&mut PairwiseTest> = pairs.iter_mut().collect();
    smallest_first.sort_by(|first, second| first.p.total_cmp(&second.p));
    let mut highest: f64 = 0.0;
    for (passed, pair) in smallest_first.into_iter().enumerate() {
        highest = highest.max(pair.p * (pair_count - passed) as f64);
        pair.p_holm = highest.min(1.0);
    }
}

/// `None` of no values.
pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let values: Vec<f64> = values.into_iter().collect();
    if values.is_empty() { None } else { Some(Data::new(values).median()) }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    /// `cases.py` wrote them.
    #[derive(Deserialize)]
    struct Case {
        scores: Vec<Vec<f64>>,
        mean_ranks: Vec<f64>,
        /// SciPy wants three tools.
        friedman: Option<[f64; 2]>,
        conover: Vec<f64>,
        holm: Vec<f64>,
    }

    #[track_caller]
    fn assert_near(ours: &[f64], theirs: &[f64]) {
        let is_near = ours.iter().zip(theirs).all(|(ours, theirs)| (ours - theirs).abs() <= 1e-8 * theirs.abs());
        assert!(ours.len() == theirs.len() && is_near, "{ours:?} against {theirs:?}");
    }

    #[test]
    fn the_tests_agree_with_scipy_and_scikit_posthocs() {
        let cases: Vec<Case> = serde_json::from_str(include_str!("cases.json")).unwrap();
        assert_eq!(cases.len(), 12);
        for case in cases {
            let ranks = Ranks::of(&case.scores);
            let friedman = ranks.friedman().unwrap();
            let pairs = ranks.conover();
            assert_near(&ranks.means(), &case.mean_ranks);
            if let Some(theirs) = case.friedman {
                assert_near(&[friedman.statistic, friedman.p], &theirs);
            }
            assert_near(&Vec::from_iter(pairs.iter().map(|pair| pair.p)), &case.conover);
            assert_near(&Vec::from_iter(pairs.iter().map(|pair| pair.p_holm)), &case.holm);
        }
    }

    #[test]
    fn too_little_to_test_gives_no_p_value() {
        for blocks in [vec![], vec![vec![1.0, 2.0]], vec![vec![1.0]; 3], vec![vec![0.3, 0.1 + 0.2]; 3]] {
            assert_eq!((Ranks::of(&blocks).friedman(), Ranks::of(&blocks).conover()), (None, Vec::new()));
        }
        assert_eq!([median([]), median([3.0, 1.0, 8.0]), median([4.0, 1.0])], [None, Some(3.0), Some(2.5)]);
    }
}
