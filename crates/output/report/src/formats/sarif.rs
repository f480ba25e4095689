//! `--sarif`: the findings as SARIF 2.1.0, in the subset that GitHub's code scanning and Sonar read.

use std::collections::HashMap;
use std::io::{self, Write};

use firsthand_analysis::{Finding, FindingKind};
use firsthand_gates::lasting_name;
use serde_json::{Value, json};

use super::input::FormatInput;
use crate::keywords::Keyword;
use crate::notices::Severity;
use crate::report::Report;
use crate::text::{number, printable, uri_path};
use crate::wording::Wording;

/// GitHub shows no more of one upload.
const MAX_RESULTS: usize = 5000;

/// One result for each method of a finding, so that an alert does not depend on what is folded with it.
pub(super) fn write(input: &FormatInput<'_>, out: &mut dyn Write) -> io::Result<()> {
    let report = &input.report;
    let mut occurrences = HashMap::new();
    let findings = report.analysis.each_finding().take(MAX_RESULTS);
    let results: Vec<_> = findings.map(|finding| result(report, finding, &mut occurrences)).collect();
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
                "toolExecutionNotifications": notifications(report),
            }],
            "results": results,
        }],
    });
    serde_json::to_writer_pretty(&mut *out, &log)?;
    out.write_all(b"\n")
}

/// What SARIF calls a rule is a kind of finding.
struct Rule {
    kind: FindingKind,
    level: &'static str,
    title: &'static str,
    /// What to do.
    help: &'static str,
}

const RULES: [Rule; 5] = [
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

fn notifications(report: &Report<'_>) -> Vec<Value> {
    let mut notifications = Vec::new();
    for notice in report.notices {
        let level = if notice.severity == Severity::Note { "note" } else { "warning" };
        let message = message(&notice.message);
        notifications.push(json!({ "level": level, "message": message, "descriptor": { "id": notice.kind } }));
    }
    let left_out = report.analysis.each_finding().count().saturating_sub(MAX_RESULTS);
    if left_out > 0 {
        let text = format!("the {} lowest ranked results are left out; the JSON report has all", number(left_out));
        notifications.push(json!({ "level": "note", "message": message(&text) }));
    }
    notifications
}

/// `occurrences` counts the results of each fingerprint's hash, which the lambdas of one method share.
fn result(report: &Report<'_>, finding: &Finding, occurrences: &mut HashMap<u64, u32>) -> Value {
    let analysis = report.analysis;
    let id = finding.methods[0];
    let class = &analysis.classes[id.class];
    let method = &analysis[id];
    let wording = Wording::of(analysis, finding);
    let advice = wording.advice.map(|advice| format!("; {advice}")).unwrap_or_default();
    let rule_index = RULES.iter().position(|rule| rule.kind == finding.kind).expect("every kind has a rule");
    // Neither lines nor a compiler's numbers go into it, so it outlives edits elsewhere in the file.
    let key = lasting_name(class, method);
    let hash = xxhash_rust::xxh3::xxh3_64(format!("{}#{}", key.class, key.method).as_bytes());
    let occurrence = occurrences.entry(hash).or_default();
    *occurrence += 1;
    json!({
        "ruleId": finding.kind.keyword(),
        "ruleIndex": rule_index,
        "level": if finding.deprecated { "note" } else { RULES[rule_index].level },
        "message": message(&format!("{}: {}{advice}.", wording.subject, wording.problem)),
        "locations": [{
            "physicalLocation": {
                "artifactLocation": artifact(report.path_of(id)),
                "region": { "startLine": method.line().unwrap_or(1).max(1) },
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
