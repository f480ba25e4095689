//! `--sarif`: the findings as SARIF 2.1.0, in the subset that GitHub's code scanning and Sonar read.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::RangeInclusive;

use firsthand_analysis::{Analysis, Finding, FindingKind, Gap};
use firsthand_gates::lasting_name;
use serde_json::{Value, json};

use super::input::FormatInput;
use crate::keywords::Keyword;
use crate::notices::Severity;
use crate::report::Report;
use crate::text::{number, printable, uri_path};
use crate::wording::{Wording, advice_on_gap, line_ranges, problem};

/// GitHub shows no more of one upload.
const MAX_RESULTS: usize = 5000;

/// One result for each gap, so that an alert is on its own line and does not depend on what is folded with it.
pub(super) fn write(input: &FormatInput<'_>, out: &mut dyn Write) -> io::Result<()> {
    let report = &input.report;
    let mut occurrences = HashMap::new();
    let alerts = alerts(report.analysis);
    let results: Vec<_> =
        alerts.iter().take(MAX_RESULTS).map(|alert| result(report, alert, &mut occurrences)).collect();
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "Firsthand",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": RULES.map(Rule::into_json),
            } },
            "invocations": [{
                "executionSuccessful": true,
                "toolExecutionNotifications": notifications(report, alerts.len() - results.len()),
            }],
            "results": results,
        }],
    });
    serde_json::to_writer_pretty(&mut *out, &log)?;
    out.write_all(b"\n")
}

struct Alert<'a> {
    finding: &'a Finding,
    gap: Option<&'a Gap>,
    /// A service shows an alert in a pull request only if it is on changed lines. So each range of those has its own.
    changed_lines: Option<&'a RangeInclusive<u32>>,
}

/// Those on changed lines come first.
fn alerts<'a>(analysis: &'a Analysis<'_>) -> Vec<Alert<'a>> {
    let mut alerts = Vec::new();
    for finding in analysis.each_finding() {
        alerts.extend(finding.gaps.is_empty().then_some(Alert { finding, gap: None, changed_lines: None }));
        for gap in &finding.gaps {
            let on = |changed_lines| Alert { finding, gap: Some(gap), changed_lines };
            alerts.extend(gap.changed_lines.iter().map(Some).map(on));
            alerts.extend(gap.changed_lines.is_empty().then(|| on(None)));
        }
    }
    alerts.sort_by_key(|alert| alert.changed_lines.is_none());
    alerts
}

/// What SARIF calls a rule is a kind of finding.
struct Rule {
    kind: FindingKind,
    level: &'static str,
    title: &'static str,
    /// What to do.
    help: &'static str,
}

const RULES: [Rule; 7] = [
    Rule {
        kind: FindingKind::UntestedSibling,
        level: "warning",
        title: "A method never ran, while the same method of a sibling class did",
        help: "Copy the test of the sibling that the message names, and give it an instance of this class.",
    },
    Rule {
        kind: FindingKind::NeverRan,
        level: "warning",
        title: "A method with logic never ran",
        help: "Add a test that calls the method, or delete it if nothing uses it.",
    },
    Rule {
        kind: FindingKind::IndirectGap,
        level: "warning",
        title: "No test calls a public method, and some of its branches never ran",
        help: "Add a test that calls the method itself, with the arguments that its callers never give it.",
    },
    Rule {
        kind: FindingKind::OnlyInPassing,
        level: "note",
        title: "Only the tests of other classes reach a public method",
        help: "Add a test that calls the method itself. The tests that pass through it are about something else.",
    },
    Rule {
        kind: FindingKind::SmallNeverRan,
        level: "note",
        title: "A small method never ran",
        help: "Add a test that calls the method, or delete it if nothing uses it.",
    },
    Rule {
        kind: FindingKind::MissedBranch,
        level: "warning",
        title: "A branch never ran",
        help: "Start from the test that the message names, and give it the input that takes this branch.",
    },
    Rule {
        kind: FindingKind::Survivor,
        level: "warning",
        title: "No test fails when this code is changed",
        help: "Tests run this line. Make one of them check what it does.",
    },
];

impl Rule {
    fn into_json(self) -> Value {
        let Self { kind, level, title, help } = self;
        json!({
            "id": kind.keyword(),
            "name": format!("{kind:?}"),
            "shortDescription": { "text": title },
            "fullDescription": { "text": format!("{title}. {help}") },
            "help": { "text": help },
            "defaultConfiguration": { "level": level },
            "properties": { "tags": ["testing", "maintainability"], "precision": "high" },
        })
    }
}

fn notifications(report: &Report<'_>, left_out: usize) -> Vec<Value> {
    let mut notifications = Vec::new();
    for notice in report.notices {
        let level = if notice.severity == Severity::Note { "note" } else { "warning" };
        let message = message(&notice.message);
        notifications.push(json!({ "level": level, "message": message, "descriptor": { "id": notice.kind } }));
    }
    if left_out > 0 {
        let text = format!("the {} lowest ranked results are left out; the JSON report has all", number(left_out));
        notifications.push(json!({ "level": "note", "message": message(&text) }));
    }
    notifications
}

/// `occurrences` counts the results of each fingerprint's hash, which the gaps of one method share.
fn result(report: &Report<'_>, alert: &Alert<'_>, occurrences: &mut HashMap<u64, u32>) -> Value {
    let Alert { finding, gap, changed_lines } = *alert;
    let analysis = report.analysis;
    let id = finding.methods[0];
    let class = &analysis.classes[id.class];
    let method = &analysis[id];
    let mut text = format!("{}: {}", Wording::subject_of(analysis, id), problem(analysis, finding, gap));
    if let Some(range) = changed_lines {
        let noun = if range.start() == range.end() { "line" } else { "lines" };
        text += &format!(" (changed {noun} {})", line_ranges(std::slice::from_ref(range)));
    }
    if let Some(advice) = advice_on_gap(analysis, finding, gap) {
        text += &format!("; {advice}");
    }
    let region = match changed_lines {
        Some(range) => json!({ "startLine": range.start().max(&1), "endLine": range.end().max(&1) }),
        None => json!({ "startLine": gap.and_then(|gap| gap.line).or(method.line()).unwrap_or(1).max(1) }),
    };
    let rule_index = RULES.iter().position(|rule| rule.kind == finding.kind).expect("every kind has a rule");
    // Neither lines nor a compiler's numbers go into it, so it outlives edits elsewhere in the file.
    let key = lasting_name(class, method);
    let suffix = if finding.kind == FindingKind::Survivor { "#survivor" } else { "" };
    let hash = xxhash_rust::xxh3::xxh3_64(format!("{}#{}{suffix}", key.class, key.method).as_bytes());
    let occurrence = occurrences.entry(hash).or_default();
    *occurrence += 1;
    let level = match changed_lines {
        Some(_) => "warning",
        None if finding.minor.is_some() || gap.is_some_and(Gap::is_minor) => "note",
        None => RULES[rule_index].level,
    };
    json!({
        "ruleId": finding.kind.keyword(),
        "ruleIndex": rule_index,
        "level": level,
        "message": message(&format!("{text}.")),
        "locations": [{
            "physicalLocation": {
                "artifactLocation": artifact(report.path_of(id)),
                "region": region,
            },
            "logicalLocations": [{
                "kind": "function",
                "name": method.name(),
                "fullyQualifiedName": format!("{}.{}{}", class.name, method.name(), method.descriptor()),
            }],
        }],
        "partialFingerprints": { "firsthandMethod/v1": format!("{hash:016x}:{occurrence}") },
    })
}

/// A source outside the repository keeps its absolute path.
fn artifact(path: &str) -> Value {
    match path.split_once(":/") {
        _ if path.starts_with('/') => json!({ "uri": format!("file://{}", uri_path(path)) }),
        Some((drive, rest)) if drive.len() == 1 => json!({ "uri": format!("file:///{drive}:/{}", uri_path(rest)) }),
        _ => json!({ "uri": uri_path(path), "uriBaseId": "%SRCROOT%" }),
    }
}

/// Even plain text has links, as `[text](target)`, and placeholders, as `{0}` (sections 3.11.5 and 3.11.6).
fn message(text: &str) -> Value {
    let mut text = printable(text).replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text = text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    }
    json!({ "text": text })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_are_escaped_only_where_they_could_make_a_link() {
        assert_eq!(message("add(int[])")["text"], "add(int[])");
        assert_eq!(message("see [x](y)")["text"], r"see \[x\](y)");
    }
}
