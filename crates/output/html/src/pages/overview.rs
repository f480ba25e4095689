//! What every view needs to know of the site, and the first view.

use firsthand_analysis::Reach;
use firsthand_gates::{self as gates, Outcome};
use firsthand_mutants::Score;
use firsthand_report::{Check, Severity, Summary, meaning};
use serde_json::{Value, json};

use super::code::{self, Totals};
use super::{findings, methods, siblings};
use crate::context::{Context, TESTS_PER_PART};

const FINDINGS_SHOWN: usize = 5;
const FIXES_SHOWN: usize = 20;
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
        "modules": context.files_by_module.len(),
        "handlers": methods::handler_ids(context).count(),
        "mutated": context.site.mutants.is_some(),
        "survivors": context.site.mutants.map_or(0, |results| Score::of(&results.mutants).survived),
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
    let files = context.all_files();
    json!({
        "headline": summary.headline,
        "unit": summary.unit,
        "counts": code::counts(summary.counts),
        "totals": Totals::of(context, &files),
        "notices": Vec::from_iter(shown),
        "moreNotices": notices.len().saturating_sub(NOTICES_SHOWN),
        "check": context.site.check.map(|check| rules(context, check)),
        "indirectMethods": methods::indirect_ids(context).count(),
        "siblingCandidates": siblings::candidate_count(context),
        "findings": findings::best(context, FINDINGS_SHOWN),
        "packages": code::package_rows(context),
        "modules": code::module_rows(context),
        "files": if files.len() <= MAX_MAPPED_FILES { code::file_rows(context, &files) } else { Vec::new() },
    })
}

fn rules(context: &Context<'_>, check: &Check<'_>) -> Value {
    let mut rules = Vec::new();
    for outcome in check.in_order().into_iter().rev() {
        rules.push(json!({
            "rule": outcome.rule.to_string(),
            "passed": outcome.passed(),
            "message": check.summary(outcome),
            "fixes": fixes(context, check, outcome),
            "ratio": least_ratio(outcome),
        }));
    }
    json!({ "passed": check.passed(), "headline": check.headline(), "rules": rules })
}

/// The methods whose tests would help a rule to pass, for its worst violations first.
fn fixes(context: &Context<'_>, check: &Check<'_>, outcome: &Outcome<'_>) -> Vec<Value> {
    let mut shown = Vec::new();
    for fix in outcome.violations.iter().flat_map(|violation| &violation.fixes).take(FIXES_SHOWN) {
        let advice = check.advice(fix.method).unwrap_or_default();
        shown.push(json!({ "method": context.method(fix.method), "advice": context.phrase(&advice) }));
    }
    shown
}

/// For a rule that asks just for a least ratio of the whole project, and that no baseline has let off.
fn least_ratio(outcome: &Outcome<'_>) -> Option<Value> {
    let rule = outcome.rule;
    if rule.value != gates::Value::CoveredRatio || rule.maximum.is_some() || outcome.forgiven > 0 {
        return None;
    }
    let tally = outcome.tally?;
    let judged = json!({ "part": tally.covered, "whole": tally.total() });
    Some(json!({ "counter": rule.counter.name(), "minimum": rule.minimum?.to_string(), "judged": judged }))
}
