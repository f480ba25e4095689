//! What `bench` prints.

use std::io::{self, Write};

use firsthand_project::paths::shown;
use firsthand_report::Sections;

use super::tables;
use crate::results::Results;

pub fn write_summary(results: &Results<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut sections = Sections::new(format!("Firsthand: {}", tables::size_in_words(results)), 0, None);
    sections.add_table("Ranking", &tables::ranking(results));
    sections.add_table("Coverage, the median of the classes", &tables::coverage(results));
    sections.add_table("Size of the tests", &tables::test_sizes(results));

    let mut last_lines = Vec::new();
    let significance = tables::friedman_in_words(results);
    match tables::conover(results) {
        Some(table) => sections.add_table(&significance, &table),
        None => last_lines.push(significance + "."),
    }
    last_lines.push(format!("The tests and the log of each run are in {}.", shown(&results.out)));
    sections.end(last_lines, out)
}
