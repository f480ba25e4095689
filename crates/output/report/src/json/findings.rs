//! Findings and sibling candidates.

use firsthand_analysis::{self as model, Fold, Promise};
use serde::Serialize;

use super::code::MethodName;
use crate::{Keyword, Report, Wording};

#[derive(Serialize)]
pub(super) struct Finding<'a> {
    kind: &'static str,
    path: &'a str,
    line: Option<u32>,
    subject: String,
    problem: String,
    advice: Option<String>,
    missed_lines: u32,
    missed_branches: u32,
    fold: Option<&'static str>,
    methods: Vec<MethodName<'a>>,
}

impl<'a> Finding<'a> {
    pub fn new(report: &Report<'a>, finding: &model::Finding) -> Self {
        let (analysis, first) = (report.analysis, finding.methods[0]);
        let Wording { subject, problem, advice, .. } = Wording::of(analysis, finding);
        Self {
            kind: finding.kind.keyword(),
            path: &report.paths[analysis.file_of(first)],
            line: analysis[first].line(),
            subject,
            problem: problem.to_string(),
            advice: advice.map(|advice| advice.to_string()),
            missed_lines: finding.missed_lines,
            missed_branches: finding.missed_branches,
            fold: finding.fold.map(|fold| match fold {
                Fold::Method => "method",
                Fold::Class => "class",
                Fold::UntouchedClass => "untouched_class",
            }),
            methods: finding.methods.iter().map(|id| MethodName::new(analysis, *id)).collect(),
        }
    }
}

#[derive(Serialize)]
pub(super) struct Sibling<'a> {
    #[serde(flatten)]
    method: MethodName<'a>,
    path: &'a str,
    line: Option<u32>,
    kind: &'static str,
    via: &'static str,
    supertype: &'a str,
    tested_in: Vec<&'a str>,
    promising: Option<&'static str>,
    tests_to_adapt: Vec<TestToAdapt<'a>>,
    excuse: Option<&'static str>,
}

#[derive(Serialize)]
struct TestToAdapt<'a> {
    class: &'a str,
    method: &'a str,
    name: &'a str,
    twin: &'a str,
    direct: bool,
    call_site: Option<CallSite<'a>>,
}

#[derive(Serialize)]
struct CallSite<'a> {
    class: &'a str,
    line: Option<u16>,
}

impl<'a> Sibling<'a> {
    pub fn new(report: &Report<'a>, sibling: &'a model::Sibling) -> Self {
        let (analysis, id) = (report.analysis, sibling.method);
        let family = &analysis.families[sibling.family];
        let tests = sibling.tests.iter().map(|test| {
            let scope = analysis.traces.scope(test.scope);
            TestToAdapt {
                class: &scope.class,
                method: &scope.method,
                name: &scope.name,
                twin: &analysis.classes[test.twin.class].name,
                direct: test.direct,
                call_site: test.call_site.as_ref().map(|(class, line)| CallSite { class, line: *line }),
            }
        });
        Self {
            method: MethodName::new(analysis, id),
            path: &report.paths[analysis.file_of(id)],
            line: analysis[id].line(),
            kind: if family.complete { "complete" } else { "partial" },
            via: family.via.keyword(),
            supertype: &family.supertype,
            tested_in: family.twins.iter().map(|twin| &*analysis.classes[twin.class].name).collect(),
            promising: family.promise.map(|promise| match promise {
                Promise::OwnTestClass => "own_test_class",
                Promise::ThroughSupertype => "through_supertype",
            }),
            tests_to_adapt: tests.collect(),
            excuse: analysis[id].excuse.map(Keyword::keyword),
        }
    }
}
