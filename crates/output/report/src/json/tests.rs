//! The `tests` object: what the frameworks ran.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use firsthand_analysis::{Attempt, Recording};
use firsthand_rundata::{Framework, Outcome, Scope, ScopeKind};
use serde::Serialize;

use super::Object;
use crate::{Keyword, Report};

pub(super) fn write(report: &Report<'_>, per_test: bool, mut object: Object<'_, impl Write>) -> io::Result<()> {
    let traces = &report.analysis.traces;
    let counts = traces.test_counts;
    object.field("count", &counts.count)?;
    object.field("failed", &counts.failed)?;
    object.field("flaky", &counts.flaky)?;
    object.field("aborted", &counts.aborted)?;
    object.field("unfinished", &counts.unfinished)?;
    object.field("skipped", &counts.skipped)?;

    let (details, nothing) = (per_test.then(|| details(report)), Detail::default());
    for key in ["list", "earlier_attempts", "fixtures", "shared"] {
        let attempts = traces.places().map(|place| traces.attempt(place));
        let listed = traces
            .scopes()
            .zip(attempts)
            .filter(|((_, scope, trace), attempt)| list_of(scope, *attempt, trace.is_some()) == Some(key));
        object.list(key, &listed.collect::<Vec<_>>(), |&((recording, scope, trace), attempt)| {
            let detail = details.as_ref().map(|details| trace.map_or(&nothing, |at| &details[at]));
            Test::new(recording, scope, attempt, detail)
        })?;
    }
    object.close()
}

fn list_of(scope: &Scope, attempt: Attempt, ran_application: bool) -> Option<&'static str> {
    match scope.kind {
        ScopeKind::Test if attempt == Attempt::Superseded => Some("earlier_attempts"),
        ScopeKind::Test => Some("list"),
        // Containers that ran no application code are of no interest.
        _ if !ran_application && scope.outcome != Outcome::Failed => None,
        ScopeKind::Fixture => Some("fixtures"),
        ScopeKind::Shared => Some("shared"),
    }
}

#[derive(Default, Clone)]
struct Detail<'a> {
    lines: BTreeMap<&'a str, BTreeSet<u32>>,
    direct: Vec<String>,
}

/// For each trace.
fn details<'a>(report: &Report<'a>) -> Vec<Detail<'a>> {
    let analysis = report.analysis;
    let mut details = vec![Detail::default(); analysis.traces.all.len()];
    for id in analysis.methods() {
        let (class, method) = (&analysis.classes[id.class], &analysis[id]);
        for &(trace, line) in &method.lines_by_trace {
            details[trace as usize].lines.entry(&report.paths[class.file]).or_default().insert(line);
        }
        for visit in method.visits.iter().filter(|visit| visit.is_direct()) {
            details[visit.trace()].direct.push(format!("{}.{}{}", class.name, method.name(), method.descriptor()));
        }
    }
    details.iter_mut().for_each(|detail| detail.direct.sort_unstable());
    details
}

#[derive(Serialize)]
struct Test<'a> {
    class: &'a str,
    method: &'a str,
    name: &'a str,
    outcome: &'static str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    flaky: bool,
    framework: Option<&'static str>,
    run: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<&'a BTreeMap<&'a str, BTreeSet<u32>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    direct: Option<&'a [String]>,
}

impl<'a> Test<'a> {
    fn new(recording: &'a Recording, scope: &'a Scope, attempt: Attempt, detail: Option<&'a Detail<'a>>) -> Self {
        Self {
            class: &scope.class,
            method: &scope.method,
            name: &scope.name,
            outcome: scope.outcome.keyword(),
            flaky: attempt == Attempt::Flaky,
            framework: match scope.framework {
                Framework::None => None,
                Framework::JUnit3 => Some("junit3"),
                Framework::JUnit4 => Some("junit4"),
                Framework::JUnitPlatform => Some("junit_platform"),
                Framework::TestNg => Some("testng"),
            },
            run: &recording.name,
            lines: detail.map(|detail| &detail.lines),
            direct: detail.map(|detail| &*detail.direct),
        }
    }
}
