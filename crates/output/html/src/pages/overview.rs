//! What every view needs to know of the site, and the first view.

use firsthand_analysis::Reach;
use firsthand_report::{Check, Severity, Summary, meaning};
use serde_json::{Value, json};

use super::code::{self, Totals};
use super::{findings, mutants};
use crate::context::{Context, TESTS_PER_PART};

const FINDINGS_SHOWN: usize = 6;
const NOTICES_SHOWN: usize = 200;
/// With more, the treemap's files would be too small to point at.
const MAX_MAPPED_FILES: usize = 600;

pub(super) fn site(context: &Context<'_>) -> Value {
    let analysis = context.analysis;
    let shown = Summary::of(&context.site.report).reaches;
    let reach =
        |reach: Reach| json!({ "name": reach.name(), "meaning": meaning(reach), "shown": shown.contains(&reach) });
    json!({
        "name": context.site.name,
        "version": env!("CARGO_PKG_VERSION"),
        "recorded": analysis.traces.recordings.iter().map(|recording| recording.run.started_unix_millis).max(),
        "complete": context.site.report.is_complete(),
        "narrowed": analysis.narrowed,
        "knowsCallers": context.site.report.knows_callers(),
        "reaches": Reach::ALL.map(reach),
        "findings": analysis.findings.len(),
        "testsPerPart": TESTS_PER_PART,
        "allClear": context.site.report.without_findings(context.site.check),
    })
}

pub(super) fn overview(context: &Context<'_>) -> Value {
    let summary = Summary::of(&context.site.report);
    let mut notices: Vec<_> = context.site.report.notices.iter().collect();
    notices.sort_by_key(|notice| notice.severity);
    let shown = notices
        .iter()
        .take(NOTICES_SHOWN)
        .map(|notice| json!({ "warns": notice.severity != Severity::Note, "message": notice.message }));
    let mapped = context.files().count() <= MAX_MAPPED_FILES;
    json!({
        "headline": summary.headline,
        "unit": summary.unit,
        "counts": code::counts(summary.counts),
        "totals": Totals::of(&context.analysis.totals),
        "notices": Vec::from_iter(shown),
        "moreNotices": notices.len().saturating_sub(NOTICES_SHOWN),
        "check": context.site.check.map(rules),
        "mutation": mutants::summary(context),
        "findings": findings::best(context, FINDINGS_SHOWN),
        "packages": code::package_rows(context),
        "files": if mapped { code::file_rows(context, None) } else { Vec::new() },
    })
}

fn rules(check: &Check<'_>) -> Value {
    let mut rules = Vec::new();
    for outcome in check.in_order().into_iter().rev() {
        let rule = outcome.rule.to_string();
        rules.push(json!({ "rule": rule, "passed": outcome.passed(), "message": check.summary(outcome) }));
    }
    json!({ "passed": check.passed(), "headline": check.headline(), "rules": rules })
}
