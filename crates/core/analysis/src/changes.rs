//! Limits an analysis to the methods that changed.

use std::ops::{Range, RangeInclusive};

use crate::hierarchy::Hierarchy;
use crate::{Analysis, Line, Method, SourceFile, findings, totals};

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

impl Analysis<'_> {
    /// Keeps the methods with a change between their first line and their last. There is one change for each of
    /// [`Analysis::files`]. The other methods still serve as twins and causes, but are in no total and no list.
    pub fn narrow(&mut self, changes: &[Change]) {
        let mut method_starts = vec![Vec::new(); self.files.len()];
        for id in self.methods().filter(|id| !is_initializer(&self[*id])) {
            method_starts[self.file_of(id)].extend(self[id].first_line());
        }
        for class in self.classes.iter_mut().filter(|class| class.is_reported()) {
            for method in &mut class.methods {
                method.reported = match &changes[class.file] {
                    Change::None => false,
                    Change::Lines(ranges) => is_touched(method, ranges, &method_starts[class.file]),
                    Change::Whole => true,
                };
            }
        }
        // Findings speak of whole classes, so they come before the totals shrink.
        self.findings = findings::find(self, &Hierarchy::new(&self.classes), changes);
        self.siblings.retain(|sibling| sibling.method.of(&self.classes).reported);
        let sums = totals::add_up(&mut self.classes);
        self.files = sums.files;
        self.packages = sums.packages;
        self.totals = sums.totals;
        self.narrowed = true;
    }
}

fn is_initializer(method: &Method) -> bool {
    method.name().starts_with('<')
}

/// `others` are the lines where the file's plain methods start. An initializer takes its lines from all over the class,
/// and does not own the methods that lie between them.
fn is_touched(method: &Method, ranges: &[Range<u32>], others: &[u32]) -> bool {
    let within = |first: u32, last: u32| ranges.iter().any(|range| range.start <= last && range.end > first);
    let (Some(first), Some(last)) = (method.lines.first(), method.lines.last()) else { return true };
    if !is_initializer(method) {
        return within(first.number, last.number);
    }
    let is_touched_between = |neighbours: &[Line]| {
        let between = neighbours[0].number..neighbours[1].number;
        within(between.start, between.end) && !others.iter().any(|other| between.contains(other))
    };
    method.lines.iter().any(|line| within(line.number, line.number)) || method.lines.windows(2).any(is_touched_between)
}
