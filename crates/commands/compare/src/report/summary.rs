//! What `compare` prints.

use std::io::{self, Write};
use std::path::Path;

use firsthand_report::{OptionSpelling, Sections, count};

use super::problems::{self, Problem};
use super::tables;
use crate::comparison::Comparison;

const MAX_REASON_LENGTH: usize = 140;

/// Each list is cut to `top` entries. `full_report` is a file that has them all.
pub fn write_summary(
    comparison: &Comparison,
    top: usize,
    full_report: Option<&Path>,
    spelling: &OptionSpelling,
    out: &mut dyn Write,
) -> io::Result<()> {
    let class_count = tables::classes(comparison).len();
    let heading = format!("Firsthand: {} on {}", count(comparison.suites.len(), "suite"), count(class_count, "class"));
    let mut sections = Sections::new(heading, top, full_report);
    sections.add_table("Overall", &tables::overall(comparison));
    sections.add_table("By class, where they differ most", &tables::narrow_by_class(comparison, top));
    sections.add_more(class_count);
    sections.add("Left out", problems::left_out(comparison).iter().map(left_out_entry).collect());
    sections.add("Refused by the guard", problems::refusals(comparison).iter().map(refusal_entry).collect());

    let mut last_lines = Vec::new();
    if let Some(sentence) = tables::kept_in_words(comparison) {
        last_lines.push(sentence);
    } else if comparison.suites.len() > 1 {
        let keep = spelling.option_with("keep", "NAME");
        last_lines.push(format!("{keep} writes the few tests of one suite that add to the others."));
    }
    sections.end(last_lines, out)
}

fn left_out_entry(Problem { suite, subject, reason }: &Problem) -> Vec<String> {
    let reason: String = reason.chars().take(MAX_REASON_LENGTH).collect();
    vec![format!("{suite}: {subject}  {reason}")]
}

fn refusal_entry(Problem { suite, subject, reason }: &Problem) -> Vec<String> {
    vec![format!("{suite}: {subject} tried to {reason}")]
}
