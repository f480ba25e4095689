//! The report that a build prints: one screen, ending in something to do.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use firsthand_analysis::{Finding, Reach};

use crate::check::Check;
use crate::keywords::meaning;
use crate::module_table::ModuleTable;
use crate::notices::{Notice, Severity};
use crate::report::Report;
use crate::style::{BOLD, DIM, PLACE, place_in, write_notes};
use crate::summary::{NamedScore, Summary};
use crate::text::{number, printable};
use crate::wording::{ChangedLines, Wording, line_ranges};

/// What a summary must fit.
const SCREEN_LINES: usize = 20;
const DEFAULT_TOP: usize = 5;
/// An empty line, and the heading itself.
const FINDINGS_HEADING_LINES: usize = 2;
/// What the table of modules leaves for the findings.
const MIN_FINDINGS_LINES: usize = FINDINGS_HEADING_LINES + 4;
const BAR_WIDTH: u64 = 12;
const WARNINGS_PER_KIND: usize = 3;
const WARNING: Style = AnsiColor::Yellow.on_default().bold();

/// Always writes colours; give it a stream that strips them where they are not wanted.
#[derive(Debug, Clone, Copy)]
pub struct Terminal<'a> {
    /// How many findings and fixes to show; by default, as many of the first five as fit the screen.
    pub top: Option<usize>,
    pub unicode: bool,
    /// The JSON report, if one is written.
    pub json: Option<&'a str>,
    /// The first page of the HTML report, if one is written.
    pub html: Option<&'a str>,
}

/// What `check` prints. A build plugin logs the two parts apart.
#[derive(Debug, Default)]
pub struct CheckOutput {
    pub report: Vec<u8>,
    pub verdict: Vec<u8>,
}

impl Terminal<'_> {
    pub fn write(&self, report: &Report<'_>, out: &mut impl Write) -> io::Result<()> {
        self.write_in(SCREEN_LINES, report, None, out)
    }

    /// What came of the rules, with no report above it.
    pub fn verdict(&self, check: &Check<'_>) -> io::Result<CheckOutput> {
        let mut output = CheckOutput::default();
        check.write(self.top.unwrap_or(DEFAULT_TOP), &mut output.verdict)?;
        write_changed_lines(&check.report, &mut output.verdict)?;
        if let Some(page) = self.html {
            writeln!(output.verdict, "  The report is in {page}")?;
        }
        Ok(output)
    }

    /// The report and the verdict share one screen. The report gives up its findings before the verdict its fixes.
    pub fn report_and_verdict(&self, check: &Check<'_>) -> io::Result<CheckOutput> {
        if let Some(top) = self.top {
            return self.report_above(check, top);
        }
        let without_findings = Self { top: Some(0), ..*self };
        for fixes in (1..=DEFAULT_TOP).rev() {
            for terminal in [self, &without_findings] {
                let output = terminal.report_above(check, fixes)?;
                if lines_in(&output.report) + lines_in(&output.verdict) <= SCREEN_LINES {
                    return Ok(output);
                }
            }
        }
        without_findings.report_above(check, 1)
    }

    fn report_above(&self, check: &Check<'_>, fixes: usize) -> io::Result<CheckOutput> {
        let mut output = CheckOutput::default();
        check.write_without_notes(fixes, &mut output.verdict)?;
        let room = SCREEN_LINES.saturating_sub(lines_in(&output.verdict));
        self.write_in(room, &check.report, Some(check), &mut output.report)?;
        Ok(output)
    }

    /// `room` is in lines.
    fn write_in(
        &self,
        room: usize,
        report: &Report<'_>,
        check: Option<&Check<'_>>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let summary = Summary::of(report);
        let mut head = Vec::new();
        self.write_summary(&summary, &mut head)?;
        let mut notes = Vec::new();
        write_notes(report, &mut notes)?;
        let taken = lines_in(&head) + lines_in(&notes) + MIN_FINDINGS_LINES;
        self.write_modules(report, room.saturating_sub(taken), &mut head)?;
        head.extend(notes);
        write_changed_lines(report, &mut head)?;
        out.write_all(&head)?;
        if summary.counts.total() == 0 {
            return Ok(());
        }
        if report.analysis.findings.is_empty() {
            let link = self.html.map(|page| format!(" The report is in {}", printable(page))).unwrap_or_default();
            return writeln!(out, "\n{}{link}", report.without_findings(check));
        }
        self.write_findings(report, room.saturating_sub(lines_in(&head)), out)
    }

    fn write_summary(&self, summary: &Summary, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{BOLD}Firsthand: {}{BOLD:#}", summary.headline)?;
        if summary.counts.total() == 0 {
            return Ok(());
        }
        self.write_bars(summary, out)?;
        let in_words = |NamedScore { name, percent }: &NamedScore| format!("{name} {BOLD}{percent}{BOLD:#}");
        let scores: Vec<_> = summary.scores.iter().map(in_words).collect();
        if !scores.is_empty() {
            writeln!(out, "  {}", scores.join(", "))?;
        }
        Ok(())
    }

    /// As many as fit the `room` below a heading, or as `top` asks for.
    fn write_modules(&self, report: &Report<'_>, room: usize, out: &mut impl Write) -> io::Result<()> {
        let max_rows = room.saturating_sub(1).max(self.top.unwrap_or(0));
        let Some(mut table) = ModuleTable::of(report).filter(|_| max_rows > 1) else { return Ok(()) };
        table.shorten(max_rows);
        table.write(out)
    }

    fn write_bars(&self, Summary { counts, reaches, .. }: &Summary, out: &mut impl Write) -> io::Result<()> {
        let largest = reaches.iter().map(|reach| counts[*reach]).max().unwrap_or(0);
        let name_width = reaches.iter().map(|reach| reach.name().len()).max().unwrap_or(0);
        let count_width = number(largest).len();
        let block = if self.unicode { "█" } else { "#" };
        for &reach in reaches {
            let length = (u64::from(counts[reach]) * BAR_WIDTH).div_ceil(largest.max(1).into()) as usize;
            let colour = colour_of(reach).on_default();
            let padding = " ".repeat(BAR_WIDTH as usize - length);
            write!(out, "  {:name_width$}  {:>count_width$}", reach.name(), number(counts[reach]))?;
            write!(out, "  {colour}{}{colour:#}{padding}", block.repeat(length))?;
            writeln!(out, "  {DIM}{}{DIM:#}", meaning(reach))?;
        }
        Ok(())
    }

    fn write_findings(&self, report: &Report<'_>, room: usize, out: &mut impl Write) -> io::Result<()> {
        let findings = &report.analysis.findings;
        let mut list = Vec::new();
        let mut shown = 0;
        for finding in findings.iter().take(self.top.unwrap_or(DEFAULT_TOP)) {
            let mut entry = Vec::new();
            write_finding(report, finding, &mut entry)?;
            let fits = FINDINGS_HEADING_LINES + lines_in(&list) + lines_in(&entry) <= room;
            let is_ranked_down = finding.minor.is_some() && finding.changed_lines().is_empty();
            if self.top.is_none() && shown > 0 && (!fits || is_ranked_down) {
                break;
            }
            list.extend(entry);
            shown += 1;
        }
        writeln!(out, "\n{BOLD}Worth a test{BOLD:#} ({})", self.extent(shown, findings.len()))?;
        out.write_all(&list)
    }

    /// `5 of 61; all in target/firsthand/index.html`.
    fn extent(&self, shown: usize, findings: usize) -> String {
        let all = number(findings);
        if shown == findings {
            return match self.html {
                Some(page) => format!("{all}; the report is in {}", printable(page)),
                None => all,
            };
        }
        match self.html.or(self.json) {
            Some(file) => format!("{shown} of {all}; all in {}", printable(file)),
            None => format!("{shown} of {all}; --top N shows more"),
        }
    }
}

fn colour_of(reach: Reach) -> AnsiColor {
    match reach {
        Reach::Direct => AnsiColor::Green,
        Reach::Indirect => AnsiColor::Yellow,
        Reach::Internal => AnsiColor::Blue,
        Reach::Unattributed => AnsiColor::Cyan,
        Reach::Unknown => AnsiColor::Magenta,
        Reach::Missed => AnsiColor::Red,
    }
}

fn lines_in(text: &[u8]) -> usize {
    text.split_inclusive(|byte| *byte == b'\n').count()
}

fn write_changed_lines(report: &Report<'_>, out: &mut impl Write) -> io::Result<()> {
    let Some(changed) = ChangedLines::of(report.analysis) else { return Ok(()) };
    writeln!(out, "\n{BOLD}{}{BOLD:#}", changed.heading())?;
    for (file, ranges) in &changed.by_file {
        writeln!(out, "  {PLACE}{}:{}{PLACE:#}", printable(&report.paths[*file]), line_ranges(ranges))?;
    }
    Ok(())
}

fn write_finding(report: &Report<'_>, finding: &Finding, out: &mut impl Write) -> io::Result<()> {
    let Wording { subject, problem, advice, more, others } = Wording::of(report.analysis, finding);
    write!(out, "  {PLACE}{}{PLACE:#}", place_in(report, finding.methods[0], finding.line()))?;
    writeln!(out, "  {BOLD}{}{BOLD:#}  {}", printable(&subject), printable(&problem.to_string()))?;
    if let Some(advice) = advice {
        writeln!(out, "    {}", printable(&advice.to_string()))?;
    }
    let rest: Vec<_> = [more, others].iter().flatten().map(ToString::to_string).collect();
    if !rest.is_empty() {
        writeln!(out, "    {DIM}{}{DIM:#}", printable(&rest.join("; ")))?;
    }
    Ok(())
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
        for message in messages {
            writeln!(out, "firsthand: {WARNING}warning:{WARNING:#} {message}")?;
        }
    }
    Ok(())
}
