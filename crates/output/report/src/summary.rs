//! The few numbers that head a report, in the terminal, in Markdown and in HTML.

use firsthand_analysis::{Counts, Reach, TestCounts};

use crate::check::Check;
use crate::report::Report;
use crate::text::{count, number, percent};

#[derive(Debug)]
pub struct Summary {
    /// `412 tests ran 88% of 3,100 lines`.
    pub headline: String,
    /// What `counts` counts: lines, or without line numbers methods.
    pub unit: &'static str,
    pub counts: Counts,
    /// The classes that are worth a row.
    pub reaches: Vec<Reach>,
    /// Those that are known.
    pub scores: Vec<NamedScore>,
}

#[derive(Debug)]
pub struct NamedScore {
    /// `branch coverage`.
    pub name: &'static str,
    /// `26%`.
    pub percent: String,
}

impl Summary {
    pub fn of(report: &Report<'_>) -> Self {
        let totals = &report.analysis.totals;
        let has_lines = totals.lines.total() > 0;
        let counts = if has_lines { totals.lines } else { totals.methods };
        let unit = if has_lines { "line" } else { "method" };
        let is_always_shown = |reach| reach == Reach::Missed || (report.knows_callers() && reach <= Reach::Internal);
        let reaches = Reach::ALL.into_iter().filter(|reach| is_always_shown(*reach) || counts[*reach] > 0).collect();
        Self { headline: headline(report, counts, unit), unit, counts, reaches, scores: scores(report) }
    }
}

fn scores(report: &Report<'_>) -> Vec<NamedScore> {
    let totals = &report.analysis.totals;
    let score = |name, ratio| Some(NamedScore { name, percent: percent(ratio)? });
    let mut scores = Vec::from_iter(score("branch coverage", totals.branches.coverage()));
    if report.knows_callers() {
        scores.extend(score("direct API coverage", totals.api_lines.direct_share()));
        scores.extend(score("direct ratio", totals.lines.direct_ratio()));
    }
    scores
}

impl Report<'_> {
    /// What to say in place of an empty list of findings. A rule may fail for code that is no finding, and may be
    /// judged in a later step of the build, so this gives the all-clear only if no such code is left.
    pub fn without_findings(&self, check: Option<&Check<'_>>) -> String {
        let totals = &self.analysis.totals;
        let gaps = [
            Gap { items: totals.lines[Reach::Missed], unit: "line", problem: "never ran" },
            Gap { items: totals.branches[Reach::Missed], unit: "branch", problem: "never ran" },
            Gap { items: totals.methods[Reach::Missed], unit: "method", problem: "never ran" },
            Gap { items: totals.lines[Reach::Indirect], unit: "public line", problem: "ran only through other code" },
        ];
        if let Some(gap) = gaps.iter().find(|gap| gap.items > 0) {
            return format!("No method stands out, but {} {}.", count(gap.items, gap.unit), gap.problem);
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
    problem: &'static str,
}

/// ` (1 failed, 2 flaky)`, or nothing.
fn failed_and_flaky(tests: TestCounts) -> String {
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
    let Some(share) = percent(counts.coverage()) else {
        return "no method has changed".to_owned();
    };
    let mut code = count(counts.total(), unit);
    if report.analysis.narrowed {
        code += " in changed code";
    }
    let test_counts = report.analysis.traces.test_counts;
    let tests = count(test_counts.count, "test") + &failed_and_flaky(test_counts);
    let line = if !report.knows_callers() {
        format!("JaCoCo saw {share} of {code} run")
    } else if counts[Reach::Unattributed] == 0 {
        format!("{tests} ran {share} of {code}")
    } else {
        format!("{tests} and JaCoCo's data cover {share} of {code}")
    };
    if report.is_complete() { line } else { format!("{line}, but the data is incomplete") }
}
