//! `--sarif`: the findings as SARIF 2.1.0, in the subset that GitHub's code scanning and Sonar read.

use std::collections::HashMap;
use std::io::{self, Write};

use firsthand_analysis::{Finding, FindingKind};
use firsthand_gates::lasting_name;
use serde_json::{Value, json};

use crate::text::{number, printable, uri_path};
use crate::{Keyword, Report, Severity, Wording};

/// GitHub shows no more of one upload.
const MAX_RESULTS: usize = 5000;

/// The kind, its level, a title, and what to do.
const RULES: [(FindingKind, &str, &str, &str); 5] = [
    (
        FindingKind::UntestedSibling,
        "warning",
        "A method never ran, while the same method of a sibling class did",
        "Copy the test of the sibling that the message names, and give it an instance of this class.",
    ),
    (
        FindingKind::NeverRan,
        "warning",
        "A method with logic never ran",
        "Add a test that calls the method, or delete it if nothing uses it.",
    ),
    (
        FindingKind::IndirectGap,
        "warning",
        "No test calls a public method, and some of its branches never ran",
        "Add a test that calls the method itself, with the arguments that its callers never give it.",
    ),
    (
        FindingKind::OnlyInPassing,
        "note",
        "Only the tests of other classes reach a public method",
        "Add a test that calls the method itself. The tests that pass through it are about something else.",
    ),
    (
        FindingKind::SmallNeverRan,
        "note",
        "A small method never ran",
        "Add a test that calls the method, or delete it if nothing uses it.",
    ),
];

/// One result for each method of a finding, so that an alert does not depend on what is folded with it.
pub fn write_sarif(report: &Report<'_>, out: &mut impl Write) -> io::Result<()> {
    let analysis = report.analysis;
    let mut namesakes = HashMap::new();
    let results = analysis.each_finding().take(MAX_RESULTS).map(|finding| result(report, finding, &mut namesakes));
    let notices = report.notices.iter().map(|notice| {
        let level = if notice.severity == Severity::Note { "note" } else { "warning" };
        json!({ "level": level, "message": message(&notice.message), "descriptor": { "id": notice.kind } })
    });
    let left_out = analysis.each_finding().count().checked_sub(MAX_RESULTS).filter(|more| *more > 0).map(|more| {
        let text = format!("the {} lowest ranked results are left out; the JSON report has all", number(more));
        json!({ "level": "note", "message": message(&text) })
    });
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "Firsthand",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": RULES.map(rule),
            } },
            "invocations": [{
                "executionSuccessful": true,
                "toolExecutionNotifications": Vec::from_iter(notices.chain(left_out)),
            }],
            "results": Vec::from_iter(results),
        }],
    });
    serde_json::to_writer_pretty(&mut *out, &log)?;
    out.write_all(b"\n")
}

fn rule((kind, level, title, help): (FindingKind, &str, &str, &str)) -> Value {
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

fn result(report: &Report<'_>, finding: &Finding, namesakes: &mut HashMap<u64, u32>) -> Value {
    let (analysis, id) = (report.analysis, finding.methods[0]);
    let (class, method, wording) = (&analysis.classes[id.class], &analysis[id], Wording::of(analysis, finding));
    let rule = RULES.iter().position(|rule| rule.0 == finding.kind).expect("every kind has a rule");
    let advice = wording.advice.map(|advice| format!("; {advice}")).unwrap_or_default();
    // Neither lines nor a compiler's numbers go into it, so it outlives edits elsewhere in the file.
    let (class_key, method_key) = lasting_name(class, method);
    let hash = xxhash_rust::xxh3::xxh3_64(format!("{class_key}#{method_key}").as_bytes());
    let occurrence = namesakes.entry(hash).and_modify(|count| *count += 1).or_insert(1);
    json!({
        "ruleId": finding.kind.keyword(),
        "ruleIndex": rule,
        "level": if finding.deprecated { "note" } else { RULES[rule].1 },
        "message": message(&format!("{}: {}{advice}.", wording.subject, wording.problem)),
        "locations": [{
            "physicalLocation": {
                "artifactLocation": artifact(&report.paths[class.file]),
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
    let text = printable(text).replace('{', "{{").replace('}', "}}");
    let has_link = text.contains("](");
    json!({ "text": if has_link { text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]") } else { text } })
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
