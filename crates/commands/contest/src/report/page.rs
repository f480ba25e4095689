//! The page that `bench --html` writes.

use firsthand_report::{Block, Plot, Series};

use super::groups::{METRICS, Metric, run_groups};
use super::tables;
use crate::results::Results;

pub fn page(results: &Results<'_>) -> Vec<Block> {
    let mut blocks = vec![
        Block::Text(tables::size_in_words(results) + "."),
        Block::Table(tables::ranking(results)),
        Block::Text(tables::friedman_in_words(results) + "."),
    ];
    if let Some(table) = tables::conover(results) {
        blocks.push(Block::Table(table));
    }
    blocks.extend([
        Block::Heading("Coverage".to_owned()),
        Block::Text("Each class counts with the median of its repetitions.".to_owned()),
        Block::Plots(METRICS.iter().map(|metric| plot(results, metric)).collect()),
        Block::Table(tables::coverage(results)),
        Block::Heading("Size of the tests".to_owned()),
        Block::Table(tables::test_sizes(results)),
        Block::Heading("Mean score by class, of 7".to_owned()),
        Block::Table(tables::scores_by_subject(results)),
    ]);
    blocks
}

/// The boxes of one tool have one colour.
fn plot(results: &Results<'_>, metric: &Metric) -> Plot {
    let mut boxes = Vec::new();
    for group in run_groups(results) {
        boxes.push(Series { label: group.label(), colour: group.tool_position, values: group.by_subject(metric) });
    }
    Plot { title: metric.name.to_owned(), boxes }
}
