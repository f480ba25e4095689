//! Groups the records by tool and budget: each group is a row of a table, or a box of a plot.

use std::time::Duration;

use statrs::statistics::Statistics;

use crate::record::Record;
use crate::results::Results;
use crate::stats::median;

/// The best tool comes first.
pub fn run_groups<'r>(results: &'r Results<'_>) -> Vec<RunGroup<'r>> {
    let mut all = Vec::new();
    for ranked in results.ranking.best_first() {
        let tool = ranked.name.as_str();
        let tool_position = results.config.tools.iter().position(|other| other.name == tool).unwrap_or(0);
        for &budget in &results.config.budgets {
            let belongs = |record: &&Record| {
                record.run.tool == tool && u128::from(record.run.budget_millis) == budget.as_millis()
            };
            all.push(RunGroup {
                tool,
                tool_position,
                budget,
                records: results.records.iter().filter(belongs).collect(),
            });
        }
    }
    all
}

/// The runs of one tool with one budget.
pub struct RunGroup<'r> {
    pub tool: &'r str,
    /// In the configuration.
    pub tool_position: usize,
    budget: Duration,
    pub records: Vec<&'r Record>,
}

/// A ratio from 0 to 1 that each run has.
pub struct Metric {
    pub name: &'static str,
    pub of: fn(&Record) -> f64,
}

pub const METRICS: [Metric; 3] = [
    Metric { name: "lines", of: Record::line_coverage },
    Metric { name: "branches", of: Record::branch_coverage },
    Metric { name: "mutants", of: Record::mutation_score },
];

impl RunGroup<'_> {
    pub fn label(&self) -> String {
        format!("{} {}", self.tool, self.budget_label())
    }

    pub fn budget_label(&self) -> String {
        format!("{}s", self.budget.as_secs_f64())
    }

    /// For each subject, the median of its repetitions.
    pub fn by_subject(&self, metric: &Metric) -> Vec<f64> {
        let subjects = self.records.chunk_by(|first, second| first.run.subject == second.run.subject);
        subjects.filter_map(|repetitions| median(repetitions.iter().copied().map(metric.of))).collect()
    }

    pub fn mean_score_on(&self, subject: &str) -> f64 {
        let repetitions = self.records.iter().filter(|record| record.run.subject == subject);
        repetitions.map(|record| record.score()).mean()
    }

    pub fn median(&self, value: impl Fn(&Record) -> f64) -> Option<f64> {
        median(self.records.iter().copied().map(value))
    }

    pub fn sum(&self, value: impl Fn(&Record) -> u32) -> u32 {
        self.records.iter().copied().map(value).sum()
    }

    pub fn count(&self, counts: impl Fn(&Record) -> bool) -> usize {
        self.records.iter().filter(|record| counts(record)).count()
    }
}
