//! The page that `compare --html` writes.

use firsthand_report::{Block, Cell, Plot, Series, Table};

use super::problems::{self, Problem};
use super::tables;
use crate::comparison::Comparison;
use crate::metrics::{Counter, Metrics};

const LEGEND: &str = "Only sound tests count. Direct is the share of public methods' lines that a test covers by calling \
    the method itself. The score per test is in points of the mutation score. Alone means that no other suite has it.";

pub fn page(comparison: &Comparison) -> Vec<Block> {
    let mut blocks = vec![Block::Table(tables::overall(comparison)), Block::Text(LEGEND.to_owned())];
    if let Some(sentence) = tables::kept_in_words(comparison) {
        blocks.push(Block::Text(sentence));
    }
    blocks.push(Block::Plots(vec![
        plot(comparison, "lines", |metrics| metrics.lines),
        plot(comparison, "branches", |metrics| metrics.branches),
        plot(comparison, "direct", |metrics| metrics.direct),
        plot(comparison, "mutation score", |metrics| metrics.mutants),
    ]));
    blocks.push(Block::Heading("By class".to_owned()));
    blocks.push(Block::Table(tables::by_class(comparison)));
    blocks.extend(problem_list("Left out", ["suite", "test or file", "why"], problems::left_out(comparison)));
    let refusals = problems::refusals(comparison);
    blocks.extend(problem_list("Refused by the guard", ["suite", "test or mutants", "tried to"], refusals));
    blocks
}

/// A box for each suite, of the ratios of its classes.
fn plot(comparison: &Comparison, title: &str, counter: fn(&Metrics) -> Counter) -> Plot {
    let mut boxes = Vec::new();
    for (colour, suite) in comparison.suites.iter().enumerate() {
        let values = suite.result.classes.values().filter_map(|metrics| counter(metrics).ratio()).collect();
        boxes.push(Series { label: suite.name.clone(), colour, values });
    }
    Plot { title: format!("{title}, by class"), boxes }
}

fn problem_list(heading: &str, columns: [&str; 3], problems: Vec<Problem>) -> Vec<Block> {
    if problems.is_empty() {
        return Vec::new();
    }
    let row = |problem: Problem| vec![Cell::from(problem.suite), problem.subject.into(), problem.reason.into()];
    vec![Block::Heading(heading.to_owned()), Block::Table(Table::new(columns, problems.into_iter().map(row)))]
}
