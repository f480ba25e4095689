//! `--csv`: one row for each method.

use std::collections::HashMap;
use std::io::{self, Write};
use std::iter;

use firsthand_analysis::{Analysis, Counts, Finding, MethodId, Reach};

use super::input::FormatInput;
use crate::csv_writer::{text_cell, write_rows};
use crate::keywords::Keyword;
use crate::report::Report;
use crate::wording::{Wording, test_name};

pub(super) fn write(input: &FormatInput<'_>, out: &mut dyn Write) -> io::Result<()> {
    let report = &input.report;
    let findings = findings_by_method(report.analysis);
    let rows = report.analysis.methods().map(|id| row(report, id, findings.get(&id)));
    write_rows(iter::once(headings()).chain(rows), out)
}

struct RankedFinding<'a> {
    finding: &'a Finding,
    /// From 1. Findings that are folded together share it.
    rank: usize,
}

fn findings_by_method<'a>(analysis: &'a Analysis<'_>) -> HashMap<MethodId, RankedFinding<'a>> {
    let mut findings = HashMap::new();
    for (position, first) in analysis.findings.iter().enumerate() {
        for finding in iter::once(first).chain(&first.rest) {
            // Its survivors are a second finding, and the better one stays.
            findings.entry(finding.methods[0]).or_insert(RankedFinding { finding, rank: position + 1 });
        }
    }
    findings
}

fn headings() -> Vec<String> {
    let of_method =
        ["path", "line", "package", "class", "method", "descriptor", "accessible", "reach", "cause", "excuse"];
    let mut headings = Vec::from(of_method.map(String::from));
    for unit in ["lines", "branches"] {
        headings.push(unit.to_owned());
        headings.extend(Reach::ALL.map(|reach| format!("{unit}_{}", reach.name())));
    }
    headings.extend(["finding", "rank", "problem", "test_to_adapt", "through", "route"].map(String::from));
    headings
}

fn row(report: &Report<'_>, id: MethodId, finding: Option<&RankedFinding<'_>>) -> Vec<String> {
    let analysis = report.analysis;
    let class = &analysis.classes[id.class];
    let method = &analysis[id];
    let cause = method.cause.as_ref().filter(|_| !method.called_directly());
    let mut cells = vec![
        text_cell(report.path_of(id)),
        method.line().map(|line| line.to_string()).unwrap_or_default(),
        text_cell(class.package()),
        text_cell(&class.name),
        text_cell(method.name()),
        text_cell(method.descriptor()),
        method.accessible.to_string(),
        method.reach().name().to_owned(),
        cause.map_or("", |cause| cause.kind.keyword()).to_owned(),
        method.excuse.map_or("", Keyword::keyword).to_owned(),
    ];
    cells.extend(count_cells(method.line_counts()));
    cells.extend(count_cells(method.branch_counts()));
    cells.extend(finding.map(|ranked| finding_cells(analysis, ranked)).unwrap_or_default());
    let test_to_adapt = analysis.sibling(id).and_then(|sibling| sibling.tests.first());
    cells.push(test_to_adapt.map(|test| text_cell(&test_name(analysis, test.scope))).unwrap_or_default());
    cells.push(cause.and_then(|cause| cause.through).map_or("", Keyword::keyword).to_owned());
    cells.push(text_cell(method.route().unwrap_or_default()));
    cells
}

fn count_cells(counts: Counts) -> Vec<String> {
    let mut cells = vec![counts.total().to_string()];
    cells.extend(Reach::ALL.map(|reach| counts[reach].to_string()));
    cells
}

fn finding_cells(analysis: &Analysis<'_>, ranked: &RankedFinding<'_>) -> [String; 3] {
    let problem = Wording::of(analysis, ranked.finding).problem.to_string();
    [ranked.finding.kind.keyword().to_owned(), ranked.rank.to_string(), text_cell(&problem)]
}
