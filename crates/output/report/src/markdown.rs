//! `--markdown`: a pull-request comment or a job summary, in GitHub's dialect.

use std::cmp::Reverse;
use std::io::{self, Write};

use firsthand_analysis::{Finding, MethodId, Package, Ratio, Reach};
use firsthand_gates::{Element, Outcome};

use crate::check::{self, Check};
use crate::text::{count, number, percent, plural, printable, uri_path};
use crate::{Phrase, Report, Severity, Summary, Wording, meaning};

#[derive(Debug, Clone, Copy)]
pub struct Markdown<'a> {
    pub report: Report<'a>,
    pub check: Option<&'a Check<'a>>,
    /// The address below which the repository's files can be read, ending in `/`.
    pub link_base: Option<&'a str>,
}

/// Lets a script find the comment that it posted before.
const MARKER: &str = "<!-- firsthand -->";
/// GitHub takes a comment of 65,536 characters. The lists share these bytes, and all else is short.
const NOTICE_BYTES: usize = 3_000;
const RULE_BYTES: usize = 12_000;
const FINDING_BYTES: usize = 30_000;
const PACKAGE_BYTES: usize = 10_000;
/// In characters. A longer name is cut.
const MAX_NAME: usize = 200;
const FINDINGS_UNFOLDED: usize = 10;
const VIOLATIONS_SHOWN: usize = 5;
const BAR_WIDTH: u64 = 20;

impl Markdown<'_> {
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let summary = Summary::of(&self.report);
        let mut sections = vec![format!("{MARKER}\n### Firsthand: {}\n", summary.headline), self.notices()];
        sections.extend(self.check.map(|check| self.rules(check)));
        if summary.counts.total() > 0 {
            sections.extend([totals(&summary), self.findings(), self.packages(&summary)]);
        }
        sections.retain(|section| !section.is_empty());
        out.write_all(sections.join("\n").as_bytes())
    }

    fn notices(&self) -> String {
        let mut notices: Vec<_> = self.report.notices.iter().collect();
        notices.sort_by_key(|notice| notice.severity);
        let rows = notices.iter().map(|notice| {
            let level = if notice.severity == Severity::Note { "Note" } else { "**Warning**" };
            format!("> - {level}: {}\n", quoted(&notice.message))
        });
        fit(rows, NOTICE_BYTES, |more| format!("> - and {}\n", count(more, "more notice"))).concat()
    }

    fn rules(&self, check: &Check<'_>) -> String {
        let rules = check.in_order().into_iter().rev().map(|outcome| self.rule(check, outcome));
        let rules = fit(rules, RULE_BYTES, |more| format!("- and {}\n", count(more, "more rule")));
        format!("#### {}\n\n{}", crate::text::capitalized(&check.headline()), rules.concat())
    }

    fn rule(&self, check: &Check<'_>, outcome: &Outcome<'_>) -> String {
        let (rule, verdict) = (outcome.rule, if outcome.passed() { "✅ passed" } else { "❌ **failed**" });
        let mut text = format!("- {verdict} {}: {}\n", code(&rule.to_string()), quoted(&check.summary(outcome)));
        for violation in outcome.violations.iter().take(VIOLATIONS_SHOWN) {
            if rule.element != Element::Bundle {
                text += &format!("  - {}: {}\n", code(&violation.name), check::describe(rule, violation));
                continue;
            }
            for fix in violation.fixes.iter().take(VIOLATIONS_SHOWN) {
                let advice = check.advice(fix.method).map(|it| format!(": {}", phrase(&it))).unwrap_or_default();
                text += &format!("  - {}{advice}\n", self.method(fix.method));
            }
        }
        text
    }

    fn findings(&self) -> String {
        let findings = &self.report.analysis.findings;
        if findings.is_empty() {
            return format!("{}\n", self.report.without_findings(self.check));
        }
        let rows = findings.iter().enumerate().map(|(at, finding)| self.finding(at + 1, finding));
        let rows =
            fit(rows, FINDING_BYTES, |more| format!("\nThe HTML and JSON reports have {} more.\n", number(more)));
        let (first, rest) = rows.split_at(rows.len().min(FINDINGS_UNFOLDED));
        let list = format!("#### Worth a test ({})\n\n{}", number(findings.len()), first.concat());
        if rest.is_empty() { list } else { format!("{list}\n{}", folded("More findings", &rest.concat())) }
    }

    fn finding(&self, rank: usize, finding: &Finding) -> String {
        let Wording { problem, advice, others, .. } = Wording::of(self.report.analysis, finding);
        let details: String = advice.iter().chain(&others).map(|it| format!("<br>{}", phrase(it))).collect();
        format!("{rank}. {}: {}{details}\n", self.method(finding.methods[0]), phrase(&problem))
    }

    fn method(&self, id: MethodId) -> String {
        let analysis = self.report.analysis;
        let (name, path) = (code(&analysis.source_name(id)), &self.report.paths[analysis.file_of(id)]);
        let line = |mark: &str| analysis[id].line().map(|line| format!("{mark}{line}")).unwrap_or_default();
        match self.link_base {
            Some(base) => format!("[{name}](<{base}{}{}>)", uri_path(path), line("#L")),
            None => format!("**{name}** in {}", code(&format!("{path}{}", line(":")))),
        }
    }

    fn packages(&self, summary: &Summary) -> String {
        let mut packages: Vec<_> =
            self.report.analysis.packages.iter().filter(|it| it.totals.lines.total() > 0).collect();
        if packages.len() < 2 {
            return String::new();
        }
        packages.sort_by_key(|it| Reverse(it.totals.lines[Reach::Missed] + it.totals.lines[Reach::Indirect]));
        let row = |package: &&Package| {
            let name = if package.name.is_empty() { "(default)".to_owned() } else { code(&package.name) };
            let counts: String = summary.reaches.iter().map(|it| number(package.totals.lines[*it]) + " | ").collect();
            // In a table, a bar ends the cell even inside code.
            format!("| {} | {counts}{} |\n", name.replace('|', r"\|"), number(package.totals.lines.total()))
        };
        let rows = fit(packages.iter().map(row), PACKAGE_BYTES, |more| format!("| and {} more |\n", number(more)));
        let headings: String = summary.reaches.iter().map(|reach| format!("{} | ", reach.name())).collect();
        let rule = "--:|".repeat(summary.reaches.len() + 1);
        folded(
            "Lines by package, largest gap first",
            &format!("| package | {headings}all |\n|---|{rule}\n{}", rows.concat()),
        )
    }
}

fn totals(summary: &Summary) -> String {
    let Summary { counts, .. } = *summary;
    let mut table = format!("| | {} | share | | |\n|---|--:|--:|---|---|\n", plural(summary.unit));
    for &reach in &summary.reaches {
        let share = percent(Ratio { part: counts[reach], whole: counts.total() }).unwrap_or_default();
        let bar = "█".repeat((u64::from(counts[reach]) * BAR_WIDTH).div_ceil(counts.total().into()) as usize);
        table +=
            &format!("| **{}** | {} | {share} | {bar} | {} |\n", reach.name(), number(counts[reach]), meaning(reach));
    }
    match &summary.scores {
        Some((api, ratio)) => format!("{table}\nDirect API coverage **{api}**, direct ratio **{ratio}**.\n"),
        None => table,
    }
}

/// As many rows as fit, and then one that says how many did not.
fn fit(rows: impl ExactSizeIterator<Item = String>, mut bytes: usize, more: impl Fn(usize) -> String) -> Vec<String> {
    let all = rows.len();
    let mut fitting: Vec<_> =
        rows.take_while(|row| bytes.checked_sub(row.len()).map(|left| bytes = left).is_some()).collect();
    if fitting.len() < all {
        fitting.push(more(all - fitting.len()));
    }
    fitting
}

fn folded(title: &str, content: &str) -> String {
    format!("<details><summary>{title}</summary>\n\n{content}\n</details>\n")
}

fn phrase(phrase: &Phrase) -> String {
    phrase.parts().map(|(text, named)| if named.is_some() { code(text) } else { text.to_owned() }).collect()
}

/// A sentence with the user's names somewhere in it: each word that is not plain becomes code.
fn quoted(sentence: &str) -> String {
    let word = |word: &str| {
        let core = word.trim_end_matches([',', ';', ':', ')']).trim_start_matches('(');
        let numeric = core.chars().all(|c| c.is_ascii_digit() || ".,%".contains(c));
        let plain = core.chars().all(|c| c.is_alphanumeric() || "'-".contains(c));
        if numeric || plain { word.to_owned() } else { word.replacen(core, &code(core.trim_matches('`')), 1) }
    };
    sentence.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

/// Only inside code does GitHub leave everything alone: no escape stops it from notifying an `@name`.
fn code(name: &str) -> String {
    let name = printable(name);
    let name = name.char_indices().nth(MAX_NAME).map_or(name.to_string(), |(end, _)| format!("{}…", &name[..end]));
    let fence = "`".repeat(name.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1);
    let space = if fence.len() > 1 || name.is_empty() { " " } else { "" };
    format!("{fence}{space}{name}{space}{fence}")
}
