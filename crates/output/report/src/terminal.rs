//! The report that a build prints: one screen, ending in something to do.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use firsthand_analysis::{Finding, MethodId, Reach};

use crate::text::{number, printable};
use crate::{Check, Notice, Report, Severity, Summary, Wording, meaning};

/// Always writes colours; give it a stream that strips them where they are not wanted.
#[derive(Debug, Clone, Copy)]
pub struct Terminal<'a> {
    /// How many findings to show; by default, as many of the first five as fit the screen.
    pub top: Option<usize>,
    /// How many lines of the screen something else needs.
    pub reserved: usize,
    pub unicode: bool,
    /// The JSON report, if one is written.
    pub json: Option<&'a str>,
    /// The first page of the HTML report, if one is written.
    pub html: Option<&'a str>,
    /// What came of the rules, if they were judged in the same step.
    pub check: Option<&'a Check<'a>>,
}

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const PLACE: Style = AnsiColor::Cyan.on_default();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const BAR_WIDTH: u64 = 12;
const WARNINGS_PER_KIND: usize = 3;
const DEFAULT_TOP: usize = 5;
/// What a summary must fit.
pub const SCREEN_LINES: usize = 20;

impl Terminal<'_> {
    pub fn write(&self, report: &Report<'_>, out: &mut impl Write) -> io::Result<()> {
        let (summary, mut head) = (Summary::of(report), Vec::new());
        writeln!(head, "{BOLD}Firsthand: {}{BOLD:#}", summary.headline)?;
        if summary.counts.total() == 0 {
            return out.write_all(&head).and_then(|()| write_notes(report, out));
        }
        self.write_bars(&summary, &mut head)?;
        if let Some((api, ratio)) = &summary.scores {
            writeln!(head, "  direct API coverage {BOLD}{api}{BOLD:#}, direct ratio {BOLD}{ratio}{BOLD:#}")?;
        }
        write_notes(report, &mut head)?;
        out.write_all(&head)?;
        self.write_findings(report, SCREEN_LINES.saturating_sub(self.reserved + lines_in(&head)), out)
    }

    fn write_bars(&self, Summary { counts, reaches, .. }: &Summary, out: &mut impl Write) -> io::Result<()> {
        let most = reaches.iter().map(|reach| counts[*reach]).max().unwrap_or(0);
        let name_width = reaches.iter().map(|reach| reach.name().len()).max().unwrap_or(0);
        let count_width = number(most).len();
        for &reach in reaches {
            let colour = match reach {
                Reach::Direct => AnsiColor::Green,
                Reach::Indirect => AnsiColor::Yellow,
                Reach::Internal => AnsiColor::Blue,
                Reach::Unattributed => AnsiColor::Cyan,
                Reach::Unknown => AnsiColor::Magenta,
                Reach::Missed => AnsiColor::Red,
            };
            let length = (u64::from(counts[reach]) * BAR_WIDTH).div_ceil(most.max(1).into()) as usize;
            let (bar, colour) = (if self.unicode { "█" } else { "#" }.repeat(length), colour.on_default());
            let (name, value, gap) = (reach.name(), number(counts[reach]), " ".repeat(BAR_WIDTH as usize - length));
            write!(out, "  {name:name_width$}  {value:>count_width$}  {colour}{bar}{colour:#}{gap}")?;
            writeln!(out, "  {DIM}{}{DIM:#}", meaning(reach))?;
        }
        Ok(())
    }

    fn write_findings(&self, report: &Report<'_>, room: usize, out: &mut impl Write) -> io::Result<()> {
        let findings = &report.analysis.findings;
        if findings.is_empty() {
            let more = self.html.map(|page| format!(" The report is in {}", printable(page))).unwrap_or_default();
            return writeln!(out, "\n{}{more}", report.without_findings(self.check));
        }
        let (mut list, mut shown) = (Vec::new(), 0);
        for finding in findings.iter().take(self.top.unwrap_or(DEFAULT_TOP)) {
            let before = list.len();
            write_finding(report, finding, &mut list)?;
            // The list's heading takes two lines.
            if self.top.is_none() && shown > 0 && lines_in(&list) + 2 > room {
                list.truncate(before);
                break;
            }
            shown += 1;
        }
        let all = number(findings.len());
        let extent = match (shown == findings.len(), self.html, self.html.or(self.json)) {
            (true, Some(page), _) => format!("{all}; the report is in {}", printable(page)),
            (true, None, _) => all,
            (false, _, Some(file)) => format!("{shown} of {all}; all in {}", printable(file)),
            (false, _, None) => format!("{shown} of {all}; --top N shows more"),
        };
        writeln!(out, "\n{BOLD}Worth a test{BOLD:#} ({extent})")?;
        out.write_all(&list)
    }
}

pub fn lines_in(text: &[u8]) -> usize {
    text.split_inclusive(|byte| *byte == b'\n').count()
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

fn write_finding(report: &Report<'_>, finding: &Finding, out: &mut impl Write) -> io::Result<()> {
    let Wording { subject, problem, advice, others } = Wording::of(report.analysis, finding);
    let (place, problem) = (place(report, finding.methods[0]), problem.to_string());
    writeln!(out, "  {PLACE}{place}{PLACE:#}  {BOLD}{}{BOLD:#}  {}", printable(&subject), printable(&problem))?;
    advice.iter().try_for_each(|advice| writeln!(out, "    {}", printable(&advice.to_string())))?;
    others.iter().try_for_each(|others| writeln!(out, "    {DIM}{}{DIM:#}", printable(&others.to_string())))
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
