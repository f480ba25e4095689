//! The lists in the answers of `firsthand why`, and the parts of their rows.

use std::io::{self, Write};

use firsthand_analysis::MethodId;
use firsthand_rundata::{Outcome, ScopeKind};

use super::answer::Why;
use crate::keywords::Keyword;
use crate::style::{BOLD, PLACE};
use crate::text::{number, printable};

impl Why<'_> {
    /// `src/main/java/shop/Cart.java:18`.
    pub(super) fn place_in(&self, file: usize, line: Option<u32>) -> String {
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        format!("{PLACE}{}{line}{PLACE:#}", printable(&self.report.paths[file]))
    }

    pub(super) fn method_name(&self, method: MethodId) -> String {
        printable(&self.report.analysis.source_name(method)).into_owned()
    }

    /// In bold, and for a handler with its route.
    pub(super) fn name_and_route(&self, method: MethodId) -> String {
        let route = self.report.analysis[method].route().map(|route| format!("  {}", printable(route)));
        format!("{BOLD}{}{BOLD:#}{}", self.method_name(method), route.unwrap_or_default())
    }

    pub(super) fn test_row(&self, number: usize) -> String {
        let test = &self.index.tests[number];
        let name = printable(&test.full_name()).into_owned();
        if test.scope.kind == ScopeKind::Test && test.scope.outcome != Outcome::Passed {
            return format!("{name} ({})", test.scope.outcome.keyword());
        }
        name
    }
}

/// Nothing if there are no rows.
pub(super) fn write_list(
    title: &str,
    rows: impl ExactSizeIterator<Item = String>,
    top: usize,
    out: &mut impl Write,
) -> io::Result<()> {
    match rows.len() {
        0 => return Ok(()),
        all if all > top => writeln!(out, "\n{BOLD}{title}{BOLD:#} ({top} of {}; --top N shows more)", number(all))?,
        all => writeln!(out, "\n{BOLD}{title}{BOLD:#} ({})", number(all))?,
    }
    for row in rows.take(top) {
        writeln!(out, "  {row}")?;
    }
    Ok(())
}
