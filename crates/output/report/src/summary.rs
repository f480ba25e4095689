//! The few numbers that head a report, in the terminal, in Markdown and in HTML.

use firsthand_analysis::{Counts, Ratio, Reach};

use crate::Report;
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
    /// What to say in place of an empty list of findings.
    pub fn all_clear(&self) -> &'static str {
        match self.is_complete() && self.analysis.totals.methods[Reach::Unknown] == 0 {
            true => "Found nothing that is worth another test.",
            false => "Found nothing that is worth another test, as far as the data goes.",
        }
    }
}

fn headline(report: &Report<'_>, counts: Counts, unit: &str) -> String {
    let Some(share) = percent(Ratio { part: counts.ran(), whole: counts.total() }) else {
        return "no method has changed".to_owned();
    };
    let (tests, all) = (report.analysis.traces.test_counts, count(counts.total(), unit));
    let all = if report.analysis.narrowed { format!("{all} in changed code") } else { all };
    let failed = if tests.failed > 0 { format!(" ({} failed)", number(tests.failed)) } else { String::new() };
    let line = match (report.knows_callers(), counts[Reach::Unattributed]) {
        (false, _) => format!("JaCoCo saw {share} of {all} run"),
        (true, 0) => format!("{}{failed} ran {share} of {all}", count(tests.count, "test")),
        (true, _) => format!("{}{failed} and JaCoCo's data cover {share} of {all}", count(tests.count, "test")),
    };
    if report.is_complete() { line } else { format!("{line}, but the data is incomplete") }
}
