//! `--csv`: one row for each method, as RFC 4180 has it.

use std::collections::HashMap;
use std::io::{self, Write};

use firsthand_analysis::{Counts, Reach};

use crate::text::printable;
use crate::{Keyword, Report, Wording, test_name};

pub fn write_csv(report: &Report<'_>, out: &mut impl Write) -> io::Result<()> {
    let analysis = report.analysis;
    let ranked = analysis.findings.iter().zip(1_u32..);
    let ranked = ranked.flat_map(|(row, rank)| [row].into_iter().chain(&row.rest).map(move |it| (it, rank)));
    let findings: HashMap<_, _> = ranked.map(|(finding, rank)| (finding.methods[0], (finding, rank))).collect();

    let columns = |unit: &str| Reach::ALL.map(|reach| format!("{unit}_{}", reach.name())).join(",");
    write!(out, "path,line,package,class,method,descriptor,accessible,reach,cause,excuse,")?;
    write!(out, "lines,{},branches,{},", columns("lines"), columns("branches"))?;
    write!(out, "finding,rank,problem,test_to_adapt\r\n")?;
    for id in analysis.methods() {
        let (class, method, finding) = (&analysis.classes[id.class], &analysis[id], findings.get(&id));
        let cause = method.cause.as_ref().filter(|_| !method.called_directly());
        let template = analysis.sibling(id).and_then(|sibling| sibling.tests.first());
        let cells = [
            text(&report.paths[class.file]),
            method.line().map(|line| line.to_string()).unwrap_or_default(),
            text(class.package()),
            text(&class.name),
            text(method.name()),
            text(method.descriptor()),
            method.accessible.to_string(),
            method.reach().name().to_owned(),
            cause.map_or("", |cause| cause.kind.keyword()).to_owned(),
            method.excuse.map_or("", Keyword::keyword).to_owned(),
            numbers(method.line_counts()),
            numbers(method.branch_counts()),
            finding.map_or("", |(finding, _)| finding.kind.keyword()).to_owned(),
            finding.map(|(_, rank)| rank.to_string()).unwrap_or_default(),
            finding.map(|(it, _)| text(&Wording::of(analysis, it).problem.to_string())).unwrap_or_default(),
            template.map(|test| text(&test_name(analysis, test.scope))).unwrap_or_default(),
        ];
        write!(out, "{}\r\n", cells.join(","))?;
    }
    Ok(())
}

fn numbers(counts: Counts) -> String {
    format!("{},{}", counts.total(), Reach::ALL.map(|reach| counts[reach].to_string()).join(","))
}

/// A spreadsheet runs a cell that starts like a formula, quoted or not; an apostrophe makes it text. Semicolons are
/// quoted because some locales split at them.
pub(crate) fn text(value: &str) -> String {
    let value = printable(value);
    let guard = if value.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    match value.contains([',', ';', '"']) {
        true => format!("\"{guard}{}\"", value.replace('"', "\"\"")),
        false => format!("{guard}{value}"),
    }
}

#[cfg(test)]
mod tests {
    use super::text;

    #[test]
    fn no_cell_is_a_formula_or_breaks_its_row() {
        let cells = ["=1+1", " -2", "@a,\"b\"", "a;=1", "a\n=1", "a|b"].map(text);
        assert_eq!(cells, ["'=1+1", "' -2", "\"'@a,\"\"b\"\"\"", "\"a;=1\"", r"a\n=1", "a|b"]);
    }
}
