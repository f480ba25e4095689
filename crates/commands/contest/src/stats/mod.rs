//! Friedman's test on ranks, and Conover's test of each pair after it.

use serde::Serialize;
use statrs::function::beta::beta_reg;
use statrs::function::gamma::gamma_ur;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Friedman {
    /// Corrected for ties.
    pub statistic: f64,
    pub degrees_of_freedom: usize,
    pub p: f64,
}

/// Two generators, by their positions.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pair {
    pub one: usize,
    pub other: usize,
    pub p: f64,
    /// Adjusted by Holm's method for the number of pairs.
    pub p_holm: f64,
}

/// The ranks of the generators within each block.
#[derive(Debug)]
pub struct Ranks(Vec<Vec<f64>>);

/// Means of the same scores can differ by so much, when they are added in another order.
const TIE: f64 = 1e-12;

pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    Some((values.get(values.len() / 2)? + values[(values.len() - 1) / 2]) / 2.0)
}

impl Ranks {
    /// The highest score of a block has rank 1, and equal ones share the mean of their ranks.
    pub fn of(blocks: &[Vec<f64>]) -> Self {
        let rank = |block: &[f64], own: f64| {
            let above = |margin: f64| block.iter().filter(|it| **it > own + margin).count() as f64;
            (above(TIE) + 1.0 + above(-TIE)) / 2.0
        };
        Self(blocks.iter().map(|block| block.iter().map(|own| rank(block, *own)).collect()).collect())
    }

    /// The numbers of blocks and of generators.
    fn size(&self) -> (f64, f64) {
        (self.0.len() as f64, self.0.first().map_or(0, Vec::len) as f64)
    }

    fn sums(&self) -> Vec<f64> {
        (0..self.size().1 as usize).map(|at| self.0.iter().map(|block| block[at]).sum()).collect()
    }

    pub fn means(&self) -> Vec<f64> {
        self.sums().iter().map(|sum| sum / self.size().0).collect()
    }

    /// Of all ranks, around the middle one.
    fn variance(&self) -> f64 {
        let (_, k) = self.size();
        self.0.iter().flatten().map(|rank| (rank - (k + 1.0) / 2.0).powi(2)).sum::<f64>() / (k - 1.0)
    }

    /// `None` without two blocks and two generators, or if all are tied everywhere.
    pub fn friedman(&self) -> Option<Friedman> {
        let (n, k) = self.size();
        let variance = Some(self.variance()).filter(|it| n >= 2.0 && k >= 2.0 && *it > 0.0)?;
        let statistic = self.sums().iter().map(|sum| (sum - n * (k + 1.0) / 2.0).powi(2)).sum::<f64>() / variance;
        let p = if statistic > 0.0 { gamma_ur((k - 1.0) / 2.0, statistic / 2.0) } else { 1.0 };
        Some(Friedman { statistic, degrees_of_freedom: k as usize - 1, p })
    }

    pub fn conover(&self) -> Vec<Pair> {
        let Some(Friedman { statistic, .. }) = self.friedman() else { return Vec::new() };
        let ((n, k), sums) = (self.size(), self.sums());
        let freedom = (n - 1.0) * (k - 1.0);
        // It is 0 where all blocks agree, and any difference is then beyond doubt.
        let error = 2.0 * self.variance() * (n * (k - 1.0) - statistic).max(0.0) / freedom;
        let pair = |(one, other): (usize, usize)| {
            let square = (sums[one] - sums[other]).powi(2);
            let p = if square > 0.0 { beta_reg(freedom / 2.0, 0.5, freedom / (freedom + square / error)) } else { 1.0 };
            Pair { one, other, p, p_holm: p }
        };
        let mut pairs = Vec::from_iter(
            (0..sums.len()).flat_map(|one| (one + 1..sums.len()).map(move |other| (one, other))).map(pair),
        );
        let (mut order, mut highest) = (Vec::from_iter(0..pairs.len()), 0f64);
        order.sort_by(|one, other| pairs[*one].p.total_cmp(&pairs[*other].p));
        for (passed, at) in order.into_iter().enumerate() {
            highest = highest.max(pairs[at].p * (pairs.len() - passed) as f64);
            pairs[at].p_holm = highest.min(1.0);
        }
        pairs
    }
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
        /// SciPy wants three generators.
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
            let (friedman, pairs) = (ranks.friedman().unwrap(), ranks.conover());
            assert_near(&ranks.means(), &case.mean_ranks);
            case.friedman.iter().for_each(|theirs| assert_near(&[friedman.statistic, friedman.p], theirs));
            assert_near(&Vec::from_iter(pairs.iter().map(|it| it.p)), &case.conover);
            assert_near(&Vec::from_iter(pairs.iter().map(|it| it.p_holm)), &case.holm);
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
