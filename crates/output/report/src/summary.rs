//! The few numbers that head a report, in the terminal, in Markdown and in HTML.

use firsthand_analysis::{Counts, Ratio, Reach, TestCounts};

use crate::text::{count, number, percent};
use crate::{Check, Report};

#[derive(Debug)]
pub struct Summary {
    /// `412 tests ran 88% of 3,100 lines`.
    pub headline: String,
    /// What `counts` counts: lines, or without line numbers methods.
    pub unit: &'static str,
    pub counts: Counts,
    /// The classes that are worth a row.
    pub reaches: Vec<Reach>,
    /// Direct API coverage and the direct ratio, if both are known.
    pub scores: Option<(String, String)>,
}

impl Summary {
    pub fn of(report: &Report<'_>) -> Self {
        let totals = &report.analysis.totals;
        let (counts, unit) = if totals.lines.total() > 0 { (totals.lines, "line") } else { (totals.methods, "method") };
        let always = |reach| reach == Reach::Missed || (report.knows_callers() && reach <= Reach::Internal);
        let scores = percent(totals.api_lines.direct_share()).zip(percent(totals.lines.direct_ratio()));
        Self {
            headline: headline(report, counts, unit),
            unit,
            counts,
            reaches: Reach::ALL.into_iter().filter(|reach| always(*reach) || counts[*reach] > 0).collect(),
            scores: scores.filter(|_| report.knows_callers()),
        }
    }
}

impl Report<'_> {
    /// What to say in place of an empty list of findings. A rule may fail for code that is no finding, and may be
    /// judged in a later step of the build, so this gives the all-clear only if no such code is left.
    pub fn without_findings(&self, check: Option<&Check<'_>>) -> String {
        let totals = &self.analysis.totals;
        let gaps = [
            Gap { items: totals.lines[Reach::Missed], unit: "line", fate: "never ran" },
            Gap { items: totals.branches[Reach::Missed], unit: "branch", fate: "never ran" },
            Gap { items: totals.methods[Reach::Missed], unit: "method", fate: "never ran" },
            Gap { items: totals.lines[Reach::Indirect], unit: "public line", fate: "ran only through other code" },
        ];
        if let Some(gap) = gaps.iter().find(|gap| gap.items > 0) {
            return format!("No method stands out, but {} {}.", count(gap.items, gap.unit), gap.fate);
        }
        let unknown = totals.methods[Reach::Unknown] + totals.lines[Reach::Unknown] + totals.branches[Reach::Unknown];
        if !self.is_complete() || unknown > 0 {
            return "No method stands out, as far as the data goes.".to_owned();
        }
        if check.is_some_and(|check| !check.passed()) {
            return "No method stands out, but a rule failed.".to_owned();
        }
        "Found nothing that is worth another test.".to_owned()
    }
}

struct Gap {
    items: u32,
    unit: &'static str,
    fate: &'static str,
}

/// ` (1 failed, 2 flaky)`, or nothing.
fn troubles(tests: TestCounts) -> String {
    let mut parts = Vec::new();
    if tests.failed > 0 {
        parts.push(format!("{} failed", number(tests.failed)));
    }
    if tests.flaky > 0 {
        parts.push(format!("{} flaky", number(tests.flaky)));
    }
    if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
}

fn headline(report: &Report<'_>, counts: Counts, unit: &str) -> String {
    let Some(share) = percent(Ratio { part: counts.ran(), whole: counts.total() }) else {
        return "no method has changed".to_owned();
    };
    let (tests, all) = (report.analysis.traces.test_counts, count(counts.total(), unit));
    let all = if report.analysis.narrowed { format!("{all} in changed code") } else { all };
    let troubles = troubles(tests);
    let line = match (report.knows_callers(), counts[Reach::Unattributed]) {
        (false, _) => format!("JaCoCo saw {share} of {all} run"),
        (true, 0) => format!("{}{troubles} ran {share} of {all}", count(tests.count, "test")),
        (true, _) => format!("{}{troubles} and JaCoCo's data cover {share} of {all}", count(tests.count, "test")),
    };
    if report.is_complete() { line } else { format!("{line}, but the data is incomplete") }
}
