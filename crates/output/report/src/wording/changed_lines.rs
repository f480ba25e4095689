//! The changed lines that never ran, file by file. However short a list of findings is cut, this one is whole.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use firsthand_analysis::Analysis;

use crate::text::number;

#[derive(Debug, Default)]
pub(crate) struct ChangedLines {
    /// By position in the analysis's files. The ranges ascend.
    pub by_file: BTreeMap<usize, Vec<RangeInclusive<u32>>>,
    count: usize,
}

impl ChangedLines {
    /// `None` if there are none.
    pub fn of(analysis: &Analysis<'_>) -> Option<Self> {
        let mut changed = Self::default();
        for gap in analysis.each_finding().flat_map(|finding| &finding.gaps) {
            for range in &gap.changed_lines {
                changed.by_file.entry(analysis.file_of(gap.method)).or_default().push(range.clone());
                changed.count += gap.lines.iter().filter(|line| range.contains(line)).count();
            }
        }
        for ranges in changed.by_file.values_mut() {
            ranges.sort_by_key(|range| *range.start());
        }
        (changed.count > 0).then_some(changed)
    }

    pub fn heading(&self) -> String {
        format!("Changed lines that never ran ({})", number(self.count))
    }
}

/// `12-14, 18`.
pub(crate) fn line_ranges(ranges: &[RangeInclusive<u32>]) -> String {
    let in_words = |range: &RangeInclusive<u32>| match range.start() == range.end() {
        true => range.start().to_string(),
        false => format!("{}-{}", range.start(), range.end()),
    };
    ranges.iter().map(in_words).collect::<Vec<_>>().join(", ")
}
