//! Ranks the tools by the records of all runs.

use std::collections::BTreeMap;

use statrs::statistics::Statistics;

use crate::record::Record;
use crate::stats::{Friedman, PairwiseTest, Ranks};

/// Of people's rankings in the overall rank.
const UNDERSTANDABILITY_WEIGHT: f64 = 0.1;

#[derive(Debug)]
pub struct Ranking {
    /// In the order of the configuration.
    pub tools: Vec<RankedTool>,
    /// A block is a subject with a budget. Tools are ranked within each.
    pub block_count: usize,
    pub friedman: Option<Friedman>,
    pub conover: Vec<PairwiseTest>,
}

#[derive(Debug)]
pub struct RankedTool {
    pub name: String,
    /// Its mean scores in all blocks, added up.
    pub score: f64,
    pub coverage_rank: f64,
    /// Only people can give it.
    pub understandability_rank: Option<f64>,
}

impl Ranking {
    /// Each tool has records in every block. `understandability` is in the order of the tools.
    pub fn of(names: &[&str], records: &[Record], understandability: Option<&[f64]>) -> Self {
        let blocks = mean_scores_by_block(names, records);
        let ranks = Ranks::of(&blocks);
        let mut tools = Vec::new();
        for (position, coverage_rank) in ranks.means().into_iter().enumerate() {
            tools.push(RankedTool {
                name: names[position].to_owned(),
                score: blocks.iter().map(|scores| scores[position]).sum(),
                coverage_rank,
                understandability_rank: understandability.map(|ranks| ranks[position]),
            });
        }
        Self { tools, block_count: blocks.len(), friedman: ranks.friedman(), conover: ranks.conover() }
    }

    pub fn best_first(&self) -> Vec<&RankedTool> {
        let mut tools: Vec<_> = self.tools.iter().collect();
        tools.sort_by(|first, second| {
            let by_rank = first.overall_rank().total_cmp(&second.overall_rank());
            by_rank.then(second.score.total_cmp(&first.score))
        });
        tools
    }
}

impl RankedTool {
    pub fn overall_rank(&self) -> f64 {
        match self.understandability_rank {
            Some(rank) => (1.0 - UNDERSTANDABILITY_WEIGHT) * self.coverage_rank + UNDERSTANDABILITY_WEIGHT * rank,
            None => self.coverage_rank,
        }
    }
}

/// For each block, each tool's mean over the repetitions.
fn mean_scores_by_block(tools: &[&str], records: &[Record]) -> Vec<Vec<f64>> {
    let mut blocks = BTreeMap::<_, Vec<&Record>>::new();
    for record in records {
        blocks.entry((&record.run.subject, record.run.budget_millis)).or_default().push(record);
    }
    let mean_score = |block: &[&Record], tool: &str| {
        let of_tool = block.iter().filter(|record| record.run.tool == tool);
        of_tool.map(|record| record.score()).mean()
    };
    blocks.values().map(|block| tools.iter().map(|tool| mean_score(block, tool)).collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Run;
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
        let tool = |(name, coverage_rank, people): (&str, f64, f64)| RankedTool {
            name: name.to_owned(),
            score: 0.0,
            coverage_rank,
            understandability_rank: Some(people),
        };
        let ranking = Ranking { tools: rows.map(tool).into(), block_count: 0, friedman: None, conover: Vec::new() };
        let overall =
            Vec::from_iter(ranking.best_first().iter().map(|tool| format!("{} {:.2}", tool.name, tool.overall_rank())));
        assert_eq!(
            overall,
            ["EvoSuite 1.83", "Utbot-concolic 2.56", "Utbot-fuzzer 3.68", "Kex-concolic 3.92", "Kex-symbolic 4.89"]
        );
    }

    #[test]
    fn a_score_sums_the_means_of_the_repetitions_over_classes_and_budgets() {
        // Each of these scores 1.65 if it has tests.
        let run = |(tool, subject, budget_millis, tests): (&str, &str, u64, u32)| Record {
            run: Run { tool: tool.to_owned(), subject: subject.to_owned(), budget_millis, ..sample().run },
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
        let ranking = Ranking::of(&["a", "b"], &runs.map(run), None);
        let rows = Vec::from_iter(
            ranking
                .best_first()
                .iter()
                .map(|tool| format!("{} {:.3} {:.3}", tool.name, tool.score, tool.overall_rank())),
        );
        assert_eq!((ranking.block_count, rows), (3, vec!["b 4.950 1.167".to_owned(), "a 2.475 1.833".to_owned()]));
    }
}
