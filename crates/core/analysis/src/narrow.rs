//! Limits an analysis to the methods that changed.

use std::ops::Range;

use crate::hierarchy::Hierarchy;
use crate::{Analysis, Change, Line, Method, findings, totals};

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
