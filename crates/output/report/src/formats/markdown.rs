//! `--markdown`: a pull-request comment or a job summary, in GitHub's dialect.

use std::cmp::Reverse;
use std::io::{self, Write};

use firsthand_analysis::{Finding, MethodId, Package, Ratio, Reach};
use firsthand_gates::{Element, Outcome};

use super::input::FormatInput;
use crate::check::{Check, describe_violation};
use crate::keywords::meaning;
use crate::module_table::{ModuleRow, ModuleTable};
use crate::notices::Severity;
use crate::phrase::Phrase;
use crate::report::Report;
use crate::summary::{NamedScore, Summary};
use crate::text::{capitalized, count, number, percent, plural, printable, uri_path};
use crate::wording::{ChangedLines, Wording, line_ranges};

/// Lets a script find the comment that it posted before.
const MARKER: &str = "<!-- firsthand -->";
/// GitHub takes a comment of 65,536 characters. The lists share these bytes, and all else is short.
const NOTICE_BYTES: usize = 3_000;
const RULE_BYTES: usize = 12_000;
const FINDING_BYTES: usize = 30_000;
/// Of those of the findings.
const CHANGED_LINE_BYTES: usize = 24_000;
const MODULE_BYTES: usize = 8_000;
const PACKAGE_BYTES: usize = 8_000;
/// In characters. A longer name is cut.
const MAX_NAME: usize = 200;
const FINDINGS_UNFOLDED: usize = 10;
const MODULES_UNFOLDED: usize = 10;
const VIOLATIONS_SHOWN: usize = 5;
const BAR_WIDTH: u64 = 20;

pub(super) fn write(input: &FormatInput<'_>, out: &mut dyn Write) -> io::Result<()> {
    let summary = Summary::of(&input.report);
    let mut sections = vec![format!("{MARKER}\n### Firsthand: {}\n", summary.headline), notices(&input.report)];
    if let Some(check) = input.check {
        sections.push(rules(input, check));
    }
    if summary.counts.total() > 0 {
        sections.extend([totals(&summary), modules(&input.report), findings(input), packages(&input.report, &summary)]);
    }
    sections.retain(|section| !section.is_empty());
    out.write_all(sections.join("\n").as_bytes())
}

fn notices(report: &Report<'_>) -> String {
    let mut notices: Vec<_> = report.notices.iter().collect();
    notices.sort_by_key(|notice| notice.severity);
    let rows = notices.iter().map(|notice| {
        let level = if notice.severity == Severity::Note { "Note" } else { "**Warning**" };
        format!("> - {level}: {}\n", quote_names(&notice.message))
    });
    fit(rows, NOTICE_BYTES, |more| format!("> - and {}\n", count(more, "more notice"))).concat()
}

fn rules(input: &FormatInput<'_>, check: &Check<'_>) -> String {
    let rows = check.in_order().into_iter().rev().map(|outcome| rule(input, check, outcome));
    let rows = fit(rows, RULE_BYTES, |more| format!("- and {}\n", count(more, "more rule")));
    format!("#### {}\n\n{}", capitalized(&check.headline()), rows.concat())
}

fn rule(input: &FormatInput<'_>, check: &Check<'_>, outcome: &Outcome<'_>) -> String {
    let rule = outcome.rule;
    let verdict = if outcome.passed() { "✅ passed" } else { "❌ **failed**" };
    let mut text = format!("- {verdict} {}: {}\n", code(&rule.to_string()), quote_names(&check.summary(outcome)));
    for violation in outcome.violations.iter().take(VIOLATIONS_SHOWN) {
        if rule.element != Element::Bundle {
            text += &format!("  - {}: {}\n", code(&violation.source_name), describe_violation(rule, violation));
            continue;
        }
        for fix in violation.fixes.iter().take(VIOLATIONS_SHOWN) {
            let name = method(input, fix.method);
            text += &match check.advice(fix.method) {
                Some(advice) => format!("  - {name}: {}\n", phrase(&advice)),
                None => format!("  - {name}\n"),
            };
        }
    }
    text
}

fn totals(summary: &Summary) -> String {
    let counts = summary.counts;
    let mut table = format!("| | {} | share | | |\n|---|--:|--:|---|---|\n", plural(summary.unit));
    for &reach in &summary.reaches {
        let share = percent(Ratio { part: counts[reach], whole: counts.total() }).unwrap_or_default();
        let bar_length = (u64::from(counts[reach]) * BAR_WIDTH).div_ceil(counts.total().into());
        let bar = "█".repeat(bar_length as usize);
        table +=
            &format!("| **{}** | {} | {share} | {bar} | {} |\n", reach.name(), number(counts[reach]), meaning(reach));
    }
    let scores: Vec<_> =
        summary.scores.iter().map(|NamedScore { name, percent }| format!("{name} **{percent}**")).collect();
    if !scores.is_empty() {
        table += &format!("\n{}.\n", capitalized(&scores.join(", ")));
    }
    table
}

fn modules(report: &Report<'_>) -> String {
    let Some(modules) = ModuleTable::of(report) else { return String::new() };
    let row = |row: &ModuleRow| format!("| {} | {} |\n", code_in_table(&row.name), modules.figures(row).join(" | "));
    let rows = fit(modules.rows.iter().map(row), MODULE_BYTES, |more| format!("| and {} more |\n", number(more)));
    let alignments = "--:|".repeat(modules.headings.len());
    let table = format!("| module | {} |\n|---|{alignments}\n{}", modules.headings.join(" | "), rows.concat());
    if modules.rows.len() <= MODULES_UNFOLDED {
        return table;
    }
    folded(&format!("{}, most missed lines first", count(modules.rows.len(), "module")), &table)
}

fn findings(input: &FormatInput<'_>) -> String {
    let findings = &input.report.analysis.findings;
    if findings.is_empty() {
        return format!("{}\n", input.report.without_findings(input.check));
    }
    let rows = findings.iter().enumerate().map(|(position, finding)| finding_row(input, position + 1, finding));
    let changed = changed_lines(input);
    let rows = fit(rows, FINDING_BYTES - changed.len(), |more| {
        format!("\nThe HTML and JSON reports have {} more.\n", number(more))
    });
    let (first, rest) = rows.split_at(rows.len().min(FINDINGS_UNFOLDED));
    let list = format!("{changed}#### Worth a test ({})\n\n{}", number(findings.len()), first.concat());
    if rest.is_empty() { list } else { format!("{list}\n{}", folded("More findings", &rest.concat())) }
}

fn changed_lines(input: &FormatInput<'_>) -> String {
    let Some(changed) = ChangedLines::of(input.report.analysis) else { return String::new() };
    let rows = changed.by_file.iter().map(|(file, ranges)| {
        let path = &input.report.paths[*file];
        let name = link(input, &code(path), path, Some(*ranges[0].start())).unwrap_or_else(|| code(path));
        format!("- {name}: {}\n", line_ranges(ranges))
    });
    let rows = fit(rows, CHANGED_LINE_BYTES, |more| format!("- and {}, in the log\n", count(more, "more file")));
    format!("#### {}\n\n{}\n", changed.heading(), rows.concat())
}

fn finding_row(input: &FormatInput<'_>, rank: usize, finding: &Finding) -> String {
    let Wording { subject, problem, advice, more, others } = Wording::of(input.report.analysis, finding);
    let mut row =
        format!("{rank}. {}: {}", place(input, &subject, finding.methods[0], finding.line()), phrase(&problem));
    for detail in [advice, more, others].iter().flatten() {
        row += &format!("<br>{}", phrase(detail));
    }
    row + "\n"
}

fn method(input: &FormatInput<'_>, id: MethodId) -> String {
    place(input, &input.report.analysis.source_name(id), id, None)
}

/// A name with a link to a line of a method, by default its first, or else with the path.
fn place(input: &FormatInput<'_>, name: &str, id: MethodId, line: Option<u32>) -> String {
    let name = code(name);
    let path = input.report.path_of(id);
    let line = line.or(input.report.analysis[id].line());
    let path_and_line = || line.map_or(path.to_owned(), |line| format!("{path}:{line}"));
    link(input, &name, path, line).unwrap_or_else(|| format!("**{name}** in {}", code(&path_and_line())))
}

fn link(input: &FormatInput<'_>, text: &str, path: &str, line: Option<u32>) -> Option<String> {
    let fragment = line.map(|line| format!("#L{line}")).unwrap_or_default();
    Some(format!("[{text}](<{}{}{fragment}>)", input.link_base?, uri_path(path)))
}

fn packages(report: &Report<'_>, summary: &Summary) -> String {
    let mut packages: Vec<_> =
        report.analysis.packages.iter().filter(|package| package.totals.lines.total() > 0).collect();
    if packages.len() < 2 {
        return String::new();
    }
    let gap = |package: &Package| package.totals.lines[Reach::Missed] + package.totals.lines[Reach::Indirect];
    packages.sort_by_key(|package| Reverse(gap(package)));
    let rows = packages.iter().map(|package| package_row(package, &summary.reaches));
    let rows = fit(rows, PACKAGE_BYTES, |more| format!("| and {} more |\n", number(more)));
    let headings: String = summary.reaches.iter().map(|reach| format!("{} | ", reach.name())).collect();
    let alignments = "--:|".repeat(summary.reaches.len() + 1);
    let table = format!("| package | {headings}all |\n|---|{alignments}\n{}", rows.concat());
    folded("Lines by package, largest gap first", &table)
}

fn package_row(package: &Package, reaches: &[Reach]) -> String {
    let name = if package.name.is_empty() { "(default)".to_owned() } else { code_in_table(&package.name) };
    let lines = package.totals.lines;
    let counts: String = reaches.iter().map(|reach| number(lines[*reach]) + " | ").collect();
    format!("| {name} | {counts}{} |\n", number(lines.total()))
}

/// In a table, a bar ends the cell even inside code.
fn code_in_table(name: &str) -> String {
    code(name).replace('|', r"\|")
}

/// As many rows as fit, and then one that says how many did not.
fn fit(rows: impl ExactSizeIterator<Item = String>, max_bytes: usize, more: impl Fn(usize) -> String) -> Vec<String> {
    let all = rows.len();
    let mut fitting = Vec::new();
    let mut bytes = 0;
    for row in rows {
        bytes += row.len();
        if bytes > max_bytes {
            fitting.push(more(all - fitting.len()));
            break;
        }
        fitting.push(row);
    }
    fitting
}

fn folded(title: &str, content: &str) -> String {
    format!("<details><summary>{title}</summary>\n\n{content}\n</details>\n")
}

fn phrase(phrase: &Phrase) -> String {
    let parts = phrase.parts().iter();
    parts.map(|part| if part.named.is_some() { code(&part.text) } else { part.text.clone() }).collect()
}

/// For a sentence with the user's names somewhere in it: each word that is not plain becomes code.
fn quote_names(sentence: &str) -> String {
    sentence.split(' ').map(quote_if_name).collect::<Vec<_>>().join(" ")
}

fn quote_if_name(word: &str) -> String {
    let bare = word.trim_end_matches([',', ';', ':', ')']).trim_start_matches('(');
    let is_number = bare.chars().all(|character| character.is_ascii_digit() || ".,%".contains(character));
    let is_plain = bare.chars().all(|character| character.is_alphanumeric() || "'-".contains(character));
    if is_number || is_plain { word.to_owned() } else { word.replacen(bare, &code(bare.trim_matches('`')), 1) }
}

/// Only inside code does GitHub leave everything alone: no escape stops it from notifying an `@name`.
fn code(name: &str) -> String {
    let mut name = printable(name).into_owned();
    if let Some((end, _)) = name.char_indices().nth(MAX_NAME) {
        name.replace_range(end.., "…");
    }
    let most_backticks = name.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(most_backticks + 1);
    let space = if most_backticks > 0 || name.is_empty() { " " } else { "" };
    format!("{fence}{space}{name}{space}{fence}")
}
