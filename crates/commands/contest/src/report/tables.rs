//! The tables and sentences that the summary, the page and the CSV are made of.

use firsthand_report::{Cell, Table, count};

use super::groups::{METRICS, RunGroup, run_groups};
use crate::results::Results;
use crate::stats::median;

/// One row for each run.
pub fn csv_table(results: &Results<'_>) -> Table {
    let mut headings = vec!["generator", "class", "budget", "repetition", "score", "seconds", "stopped"];
    headings.extend(METRICS.iter().map(|metric| metric.name));
    headings.extend(["tests", "broken tests", "files", "uncompilable files", "lines of code"]);
    let mut rows = Vec::new();
    for record in &results.records {
        let mut row = vec![
            Cell::from(&record.run.tool),
            Cell::from(&record.run.subject),
            Cell::Number(Some(record.run.budget_seconds()), 3),
            Cell::count(record.run.repetition),
            Cell::Number(Some(record.score()), 3),
            Cell::Number(Some(record.seconds), 3),
            Cell::from(record.stopped.to_string()),
        ];
        row.extend(METRICS.iter().map(|metric| Cell::Ratio(Some((metric.of)(record)))));
        let counts = [record.tests, record.broken_tests, record.files, record.uncompilable_files, record.lines_of_code];
        row.extend(counts.map(Cell::count));
        rows.push(row);
    }
    Table::new(headings, rows)
}

/// How large the contest was.
pub fn size_in_words(Results { config, subjects, .. }: &Results<'_>) -> String {
    format!(
        "{} on {}, with {} and {}",
        count(config.tools.len(), "generator"),
        count(subjects.len(), "class"),
        count(config.budgets.len(), "budget"),
        count(config.repetitions, "repetition")
    )
}

pub fn ranking(results: &Results<'_>) -> Table {
    let mut rows = Vec::new();
    for tool in results.ranking.best_first() {
        let mut row = vec![Cell::from(&tool.name), two_decimals(tool.score), two_decimals(tool.coverage_rank)];
        if let Some(rank) = tool.understandability_rank {
            row.extend([two_decimals(rank), two_decimals(tool.overall_rank())]);
        }
        rows.push(row);
    }
    if results.config.understandability.is_some() {
        Table::new(["generator", "score", "coverage rank", "understandability rank", "overall rank"], rows)
    } else {
        Table::new(["generator", "score", "mean rank"], rows)
    }
}

pub fn coverage(results: &Results<'_>) -> Table {
    let mut headings = vec!["generator", "budget"];
    headings.extend(METRICS.iter().map(|metric| metric.name));
    headings.extend(["seconds", "stopped"]);
    let mut rows = Vec::new();
    for group in run_groups(results) {
        let mut row = vec![Cell::from(group.tool), Cell::from(group.budget_label())];
        row.extend(METRICS.iter().map(|metric| Cell::Ratio(median(group.by_subject(metric)))));
        row.push(Cell::Number(group.median(|record| record.seconds), 1));
        row.push(Cell::count(group.count(|record| record.stopped)));
        rows.push(row);
    }
    Table::new(headings, rows)
}

pub fn test_sizes(results: &Results<'_>) -> Table {
    let headings = [
        "generator",
        "budget",
        "tests",
        "median",
        "lines a test",
        "broken",
        "uncompilable files",
        "runs without tests",
    ];
    Table::new(headings, run_groups(results).iter().map(test_sizes_row))
}

fn test_sizes_row(group: &RunGroup<'_>) -> Vec<Cell> {
    let with_tests = group.records.iter().filter(|record| record.tests > 0);
    let lines_per_test = with_tests.map(|record| f64::from(record.lines_of_code) / f64::from(record.tests));
    vec![
        Cell::from(group.tool),
        Cell::from(group.budget_label()),
        Cell::count(group.sum(|record| record.tests)),
        Cell::Number(group.median(|record| record.tests.into()), 1),
        Cell::Number(median(lines_per_test), 1),
        Cell::count(group.sum(|record| record.broken_tests)),
        Cell::count(group.sum(|record| record.uncompilable_files)),
        Cell::count(group.count(|record| record.tests == 0)),
    ]
}

pub fn scores_by_subject(results: &Results<'_>) -> Table {
    let all = run_groups(results);
    let mut headings = vec!["class".to_owned()];
    headings.extend(all.iter().map(RunGroup::label));
    let mut rows = Vec::new();
    for subject in &results.subjects {
        let mut row = vec![Cell::from(subject)];
        row.extend(all.iter().map(|group| two_decimals(group.mean_score_on(subject))));
        rows.push(row);
    }
    Table::new(headings, rows)
}

pub fn friedman_in_words(results: &Results<'_>) -> String {
    let Some(friedman) = results.ranking.friedman else {
        return "No test of significance: it needs two generators, two classes or budgets, and a difference".to_owned();
    };
    format!(
        "Friedman's test over {} of class and budget: chi-squared {:.2}, p {}",
        count(results.ranking.block_count, "pair"),
        friedman.statistic,
        p_value(friedman.p)
    )
}

/// `None` where there is no Friedman's test.
pub fn conover(Results { ranking, .. }: &Results<'_>) -> Option<Table> {
    ranking.friedman?;
    let rows = ranking.conover.iter().map(|pair| {
        vec![
            Cell::from(&ranking.tools[pair.first].name),
            Cell::from(&ranking.tools[pair.second].name),
            Cell::from(p_value(pair.p)),
            Cell::from(p_value(pair.p_holm)),
        ]
    });
    Some(Table::new(["Conover's test of", "against", "p", "p by Holm"], rows))
}

fn p_value(p: f64) -> String {
    if p < 0.001 { "< 0.001".to_owned() } else { format!("{p:.3}") }
}

fn two_decimals(value: f64) -> Cell {
    Cell::Number(Some(value), 2)
}
