//! The colours and the small pieces that all terminal output shares.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use firsthand_analysis::MethodId;

use crate::notices::Severity;
use crate::report::Report;
use crate::text::printable;

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const PLACE: Style = AnsiColor::Cyan.on_default();

/// `src/main/java/shop/Cart.java:18`.
pub(crate) fn place(report: &Report<'_>, method: MethodId) -> String {
    place_in(report, method, None)
}

/// A line of a method, by default its first.
pub(crate) fn place_in(report: &Report<'_>, method: MethodId, line: Option<u32>) -> String {
    let path = printable(report.path_of(method));
    match line.or(report.analysis[method].line()) {
        Some(line) => format!("{path}:{line}"),
        None => path.into_owned(),
    }
}

pub(crate) fn write_notes(report: &Report<'_>, out: &mut impl Write) -> io::Result<()> {
    for note in report.notices.iter().filter(|notice| notice.severity == Severity::Note) {
        writeln!(out, "  {DIM}note: {}{DIM:#}", printable(&note.message))?;
    }
    Ok(())
}
