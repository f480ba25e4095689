//! The report that a build prints: one screen, ending in something to do.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use firsthand_analysis::{Counts, Finding, MethodId, Ratio, Reach};

use crate::text::{count, number, percent, printable};
use crate::wording::Wording;
use crate::{Notice, Report, Severity};

/// Always writes colours; give it a stream that strips them where they are not wanted.
#[derive(Debug, Clone, Copy)]
pub struct Terminal<'a> {
    /// How many findings to show.
    pub top: usize,
    pub unicode: bool,
    /// The file that has all findings, if one is written.
    pub all_in: Option<&'a str>,
}

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const PLACE: Style = AnsiColor::Cyan.on_default();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const BAR_WIDTH: u64 = 12;
const WARNINGS_PER_KIND: usize = 3;

impl Terminal<'_> {
    pub fn write(&self, report: &Report<'_>, out: &mut impl Write) -> io::Result<()> {
        let totals = &report.analysis.totals;
        if totals.methods.total() == 0 {
            writeln!(out, "{BOLD}Firsthand: no method has changed{BOLD:#}")?;
            return write_notes(report, out);
        }
        // Without line numbers, methods are all that there is to count.
        let (counts, unit) = if totals.lines.total() > 0 { (totals.lines, "line") } else { (totals.methods, "method") };
        writeln!(out, "{BOLD}Firsthand: {}{BOLD:#}", headline(report, counts, unit))?;
        self.write_bars(counts, report.knows_callers(), out)?;
        let scores = (percent(totals.api_lines.direct_share()), percent(totals.lines.direct_ratio()));
        if let (true, (Some(api), Some(ratio))) = (report.knows_callers(), scores) {
            writeln!(out, "  direct API coverage {BOLD}{api}{BOLD:#}, direct ratio {BOLD}{ratio}{BOLD:#}")?;
        }
        write_notes(report, out)?;
        self.write_findings(report, out)
    }

    fn write_bars(&self, counts: Counts, knows_callers: bool, out: &mut impl Write) -> io::Result<()> {
        let always = |reach| reach == Reach::Missed || (knows_callers && reach <= Reach::Internal);
        let rows: Vec<_> = Reach::ALL.into_iter().filter(|reach| always(*reach) || counts[*reach] > 0).collect();
        let most = rows.iter().map(|reach| counts[*reach]).max().unwrap_or(0);
        let name_width = rows.iter().map(|reach| reach.name().len()).max().unwrap_or(0);
        let count_width = number(most).len();
        for reach in rows {
            let (colour, meaning) = match reach {
                Reach::Direct => (AnsiColor::Green, "a test calls the method itself"),
                Reach::Indirect => (AnsiColor::Yellow, "public, but reached only through other code"),
                Reach::Internal => (AnsiColor::Blue, "not public, reached through other code"),
                Reach::Unattributed => (AnsiColor::Cyan, "seen only by JaCoCo, which knows no callers"),
                Reach::Unknown => (AnsiColor::Magenta, "may have run; the warnings say why"),
                Reach::Missed => (AnsiColor::Red, "never ran"),
            };
            let length = (u64::from(counts[reach]) * BAR_WIDTH).div_ceil(most.max(1).into()) as usize;
            let (bar, colour) = (if self.unicode { "█" } else { "#" }.repeat(length), colour.on_default());
            let (name, value, gap) = (reach.name(), number(counts[reach]), " ".repeat(BAR_WIDTH as usize - length));
            write!(out, "  {name:name_width$}  {value:>count_width$}  {colour}{bar}{colour:#}{gap}")?;
            writeln!(out, "  {DIM}{meaning}{DIM:#}")?;
        }
        Ok(())
    }

    fn write_findings(&self, report: &Report<'_>, out: &mut impl Write) -> io::Result<()> {
        let findings = &report.analysis.findings;
        let shown = &findings[..findings.len().min(self.top)];
        if findings.is_empty() {
            let sure = report.is_complete() && report.analysis.totals.methods[Reach::Unknown] == 0;
            let limit = if sure { "" } else { ", as far as the data goes" };
            return writeln!(out, "\nFound nothing that is worth another test{limit}.");
        }
        let extent = match self.all_in {
            _ if shown.len() == findings.len() => number(shown.len()),
            Some(file) => format!("{} of {}; all in {}", shown.len(), number(findings.len()), printable(file)),
            None => format!("{} of {}; --top N shows more", shown.len(), number(findings.len())),
        };
        writeln!(out, "\n{BOLD}Worth a test{BOLD:#} ({extent})")?;
        shown.iter().try_for_each(|finding| write_finding(report, finding, out))
    }
}

pub(crate) fn write_notes(report: &Report<'_>, out: &mut impl Write) -> io::Result<()> {
    let mut notes = report.notices.iter().filter(|notice| notice.severity == Severity::Note);
    notes.try_for_each(|note| writeln!(out, "  {DIM}note: {}{DIM:#}", printable(&note.message)))
}

/// `src/main/java/shop/Cart.java:18`.
pub(crate) fn place(report: &Report<'_>, id: MethodId) -> String {
    let line = report.analysis[id].line().map(|line| format!(":{line}")).unwrap_or_default();
    format!("{}{line}", printable(&report.paths[report.analysis.file_of(id)]))
}

fn headline(report: &Report<'_>, counts: Counts, unit: &str) -> String {
    let share = percent(Ratio { part: counts.ran(), whole: counts.total() }).unwrap_or_else(|| "0%".to_owned());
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

fn write_finding(report: &Report<'_>, finding: &Finding, out: &mut impl Write) -> io::Result<()> {
    let (id, wording) = (finding.methods[0], Wording::of(report.analysis, finding));
    let place = place(report, id);
    let (subject, problem) = (printable(&wording.subject), printable(&wording.problem));
    writeln!(out, "  {PLACE}{place}{PLACE:#}  {BOLD}{subject}{BOLD:#}  {problem}")?;
    wording.advice.iter().try_for_each(|advice| writeln!(out, "    {}", printable(advice)))?;
    wording.others.iter().try_for_each(|others| writeln!(out, "    {DIM}{}{DIM:#}", printable(others)))
}

/// The worst first, and only a few of each kind.
pub fn write_warnings(notices: &[Notice], out: &mut impl Write) -> io::Result<()> {
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    for notice in notices.iter().filter(|notice| notice.severity != Severity::Note) {
        by_kind.entry((notice.severity, notice.kind)).or_default().push(printable(&notice.message));
    }
    for mut messages in by_kind.into_values() {
        if messages.len() > WARNINGS_PER_KIND + 1 {
            let more = number(messages.len() - WARNINGS_PER_KIND);
            messages.truncate(WARNINGS_PER_KIND);
            messages.push(format!("and {more} more like these, under `notices` in the JSON report").into());
        }
        messages.iter().try_for_each(|message| writeln!(out, "firsthand: {WARNING}warning:{WARNING:#} {message}"))?;
    }
    Ok(())
}
