//! The lines that changed in a source file.

use std::ops::{Range, RangeInclusive};

use crate::SourceFile;

/// What changed in one source file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Change {
    #[default]
    None,
    /// The lines that are new. An empty range stands for lines that were removed just before its start.
    Lines(Vec<Range<u32>>),
    Whole,
}

/// Two lines further apart than this are not shown as one range, although no code lies between them.
const MAX_LINES_WITHOUT_CODE: u32 = 5;

impl Change {
    pub(crate) fn has_line(&self, line: u32) -> bool {
        match self {
            Self::None => false,
            Self::Lines(ranges) => ranges.iter().any(|range| range.contains(&line)),
            Self::Whole => true,
        }
    }

    /// Those of some ascending lines that changed. A range goes on over changed lines without code.
    pub(crate) fn ranges_among(&self, lines: &[u32], file: &SourceFile) -> Vec<RangeInclusive<u32>> {
        let changed: Vec<_> = lines.iter().copied().filter(|line| self.has_line(*line)).collect();
        let are_neighbours = |first: &u32, next: &u32| {
            next - first <= MAX_LINES_WITHOUT_CODE
                && (first + 1..*next).all(|between| self.has_line(between) && file.line(between).is_none())
        };
        changed.chunk_by(are_neighbours).map(|range| range[0]..=range[range.len() - 1]).collect()
    }
}
