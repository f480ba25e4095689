//! From the records of all runs to a ranking.

use std::collections::{BTreeMap, BTreeSet};

use crate::stats::Ranks;
use crate::{Friedman, Pair, Record};

/// Of people's rankings in the overall rank.
const UNDERSTANDABILITY_WEIGHT: f64 = 0.1;

#[derive(Debug)]
pub struct Standings {
    /// In the order of the configuration.
    pub generators: Vec<Standing>,
    /// The pairs of a class and a budget, within which generators are ranked.
    pub blocks: usize,
    pub friedman: Option<Friedman>,
    pub pairs: Vec<Pair>,
}

#[derive(Debug)]
pub struct Standing {
    pub name: String,
    /// Its mean scores in all blocks, added up.
    pub score: f64,
    pub coverage_rank: f64,
    /// Only people can give it.
    pub understandability_rank: Option<f64>,
}

impl Standing {
    pub fn overall_rank(&self) -> f64 {
        let weigh = |rank: f64| (1.0 - UNDERSTANDABILITY_WEIGHT) * self.coverage_rank + UNDERSTANDABILITY_WEIGHT * rank;
        self.understandability_rank.map_or(self.coverage_rank, weigh)
    }
}

impl Standings {
    /// Each generator has records in every block. `understandability` is in their order.
    pub fn of(generators: &[&str], records: &[Record], understandability: Option<&[f64]>) -> Self {
        let mut scores = BTreeMap::<_, Vec<f64>>::new();
        for record in records {
            scores
                .entry((&record.round.class, record.round.budget_millis, &*record.round.generator))
                .or_default()
                .push(record.score());
        }
        let means = |(class, budget)| {
            let of = |name: &&str| {
                scores.get(&(class, budget, *name)).map_or(0.0, |all| all.iter().sum::<f64>() / all.len() as f64)
            };
            Vec::from_iter(generators.iter().map(of))
        };
        let blocks = Vec::from_iter(BTreeSet::from_iter(scores.keys().map(|it| (it.0, it.1))).into_iter().map(means));
        let ranks = Ranks::of(&blocks);
        let standing = |(at, (name, coverage_rank)): (usize, (&&str, f64))| Standing {
            name: (*name).to_owned(),
            score: blocks.iter().map(|block| block[at]).sum(),
            coverage_rank,
            understandability_rank: understandability.map(|all| all[at]),
        };
        let generators = generators.iter().zip(ranks.means()).enumerate().map(standing).collect();
        Self { generators, blocks: blocks.len(), friedman: ranks.friedman(), pairs: ranks.conover() }
    }

    /// The best first.
    pub fn ranked(&self) -> Vec<&Standing> {
        let mut all = Vec::from_iter(&self.generators);
        all.sort_by(|one, other| {
            one.overall_rank().total_cmp(&other.overall_rank()).then(other.score.total_cmp(&one.score))
        });
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Round;
    use crate::record::tests::sample;

    #[test]
    fn table_4_of_the_paper_follows_from_its_two_rank_columns() {
        let rows = [
            ("EvoSuite", 1.79, 2.23),
            ("Utbot-concolic", 2.61, 2.13),
            ("Utbot-fuzzer", 3.76, 3.00),
            ("Kex-symbolic", 4.995, 3.95),
            ("Kex-concolic", 3.95, 3.69),
        ];
        let standing = |(name, coverage_rank, people): (&str, f64, f64)| Standing {
            name: name.to_owned(),
            score: 0.0,
            coverage_rank,
            understandability_rank: Some(people),
        };
        let standings =
            Standings { generators: rows.map(standing).into(), blocks: 0, friedman: None, pairs: Vec::new() };
        let overall =
            Vec::from_iter(standings.ranked().iter().map(|it| format!("{} {:.2}", it.name, it.overall_rank())));
        assert_eq!(
            overall,
            ["EvoSuite 1.83", "Utbot-concolic 2.56", "Utbot-fuzzer 3.68", "Kex-concolic 3.92", "Kex-symbolic 4.89"]
        );
    }

    #[test]
    fn a_score_sums_the_means_of_the_repetitions_over_classes_and_budgets() {
        // Each of these scores 1.65 if it has tests.
        let run = |(generator, class, budget_millis, tests): (&str, &str, u64, u32)| Record {
            round: Round { generator: generator.to_owned(), class: class.to_owned(), budget_millis, ..sample().round },
            seconds: budget_millis as f64 / 750.0,
            tests,
            ..sample()
        };
        let runs = [
            ("a", "X", 30, 10),
            ("a", "X", 30, 0),
            ("b", "X", 30, 10),
            ("a", "X", 60, 10),
            ("b", "X", 60, 10),
            ("a", "Y", 30, 0),
            ("b", "Y", 30, 10),
        ];
        let standings = Standings::of(&["a", "b"], &runs.map(run), None);
        let rows = Vec::from_iter(
            standings.ranked().iter().map(|it| format!("{} {:.3} {:.3}", it.name, it.score, it.overall_rank())),
        );
        assert_eq!((standings.blocks, rows), (3, vec!["b 4.950 1.167".to_owned(), "a 2.475 1.833".to_owned()]));
    }
}
