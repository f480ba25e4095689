//! The `tests` object: what the frameworks ran.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use firsthand_analysis::Recording;
use firsthand_rundata::{Framework, Outcome, Scope, ScopeKind};
use serde::Serialize;

use super::Object;
use crate::{Keyword, Report};

pub(super) fn write(report: &Report<'_>, per_test: bool, mut object: Object<'_, impl Write>) -> io::Result<()> {
    let traces = &report.analysis.traces;
    let counts = traces.test_counts;
    object.field("count", &counts.count)?;
    object.field("failed", &counts.failed)?;
    object.field("aborted", &counts.aborted)?;
    object.field("unfinished", &counts.unfinished)?;
    object.field("skipped", &counts.skipped)?;

    let (details, nothing) = (per_test.then(|| details(report)), Detail::default());
    for (key, kind) in [("list", ScopeKind::Test), ("fixtures", ScopeKind::Fixture), ("shared", ScopeKind::Shared)] {
        // Containers that ran no application code are of no interest.
        let listed = traces.scopes().filter(|(_, scope, trace)| {
            scope.kind == kind && (kind == ScopeKind::Test || trace.is_some() || scope.outcome == Outcome::Failed)
        });
        object.list(key, &listed.collect::<Vec<_>>(), |&(recording, scope, trace)| {
            Test::new(recording, scope, details.as_ref().map(|details| trace.map_or(&nothing, |at| &details[at])))
        })?;
    }
    object.close()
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
    framework: Option<&'static str>,
    run: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<&'a BTreeMap<&'a str, BTreeSet<u32>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    direct: Option<&'a [String]>,
}

impl<'a> Test<'a> {
    fn new(recording: &'a Recording, scope: &'a Scope, detail: Option<&'a Detail<'a>>) -> Self {
        Self {
            class: &scope.class,
            method: &scope.method,
            name: &scope.name,
            outcome: scope.outcome.keyword(),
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
