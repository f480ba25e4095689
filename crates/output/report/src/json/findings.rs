//! Findings and sibling candidates.

use firsthand_analysis::{self as model, Excuse, FindingKind, Fold, Minor, Promise, Via};
use schemars::JsonSchema;
use serde::Serialize;

use super::shared::{CallSite, MethodName, Word};
use crate::report::Report;
use crate::wording::{Wording, describe_gap};

#[derive(Serialize, JsonSchema)]
pub(super) struct Finding<'a> {
    kind: Word<FindingKind>,
    /// From the project's root; by its package if the source was not found.
    path: &'a str,
    line: Option<u32>,
    subject: String,
    problem: String,
    advice: Option<String>,
    missed_lines: u32,
    missed_branches: u32,
    fold: Option<Word<Fold>>,
    methods: Vec<MethodName<'a>>,
    /// Why it is ranked down.
    minor: Option<Word<Minor>>,
    /// Whether nothing calls the first method.
    uncalled: bool,
    /// What the first method lacks, worst first.
    gaps: Vec<Gap>,
    /// The branches that never ran in the first method, its lambdas and its helpers. Each is in one finding only.
    branches: Vec<MissedBranches>,
    /// A finding for each of the other methods.
    folded: Vec<Finding<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Gap {
    line: Option<u32>,
    problem: String,
    /// The lines that never ran for want of it.
    lines: Vec<u32>,
    /// Those of them that changed, with --changed-since.
    changed_lines: Vec<u32>,
}

#[derive(Serialize, JsonSchema)]
struct MissedBranches {
    line: Option<u32>,
    missed: u32,
}

impl Gap {
    fn new(gap: &model::Gap) -> Self {
        let is_changed = |line: &u32| gap.changed_lines.iter().any(|range| range.contains(line));
        Self {
            line: gap.line,
            problem: describe_gap(gap).to_string(),
            lines: gap.lines.clone(),
            changed_lines: gap.lines.iter().copied().filter(is_changed).collect(),
        }
    }
}

impl<'a> Finding<'a> {
    pub fn new(report: &Report<'a>, finding: &model::Finding) -> Self {
        let analysis = report.analysis;
        let first = finding.methods[0];
        let Wording { subject, problem, advice, .. } = Wording::of(analysis, finding);
        Self {
            kind: Word(finding.kind),
            path: report.path_of(first),
            line: analysis[first].line(),
            subject,
            problem: problem.to_string(),
            advice: advice.map(|advice| advice.to_string()),
            missed_lines: finding.missed_lines,
            missed_branches: finding.missed_branches,
            fold: finding.fold.map(Word),
            methods: MethodName::list(analysis, &finding.methods),
            minor: finding.minor.map(Word),
            uncalled: finding.is_uncalled,
            gaps: finding.gaps.iter().map(Gap::new).collect(),
            branches: finding
                .branches
                .iter()
                .map(|missed| MissedBranches { line: missed.line, missed: missed.count })
                .collect(),
            folded: finding.rest.iter().map(|other| Self::new(report, other)).collect(),
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Sibling<'a> {
    #[serde(flatten)]
    method: MethodName<'a>,
    /// From the project's root; by its package if the source was not found.
    path: &'a str,
    line: Option<u32>,
    kind: SiblingKind,
    via: Word<Via>,
    supertype: &'a str,
    /// The classes of its twins.
    tested_in: Vec<&'a str>,
    promising: Option<Word<Promise>>,
    tests_to_adapt: Vec<TestToAdapt<'a>>,
    excuse: Option<Word<Excuse>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum SiblingKind {
    Complete,
    Partial,
}

#[derive(Serialize, JsonSchema)]
struct TestToAdapt<'a> {
    class: &'a str,
    method: &'a str,
    name: &'a str,
    twin: &'a str,
    direct: bool,
    call_site: Option<CallSite>,
}

impl<'a> Sibling<'a> {
    pub fn new(report: &Report<'a>, sibling: &'a model::Sibling) -> Self {
        let analysis = report.analysis;
        let id = sibling.method;
        let family = &analysis.families[sibling.family];
        let tests = sibling.tests.iter().map(|test| {
            let scope = analysis.traces.scope(test.scope);
            TestToAdapt {
                class: &scope.class,
                method: &scope.method,
                name: &scope.name,
                twin: &analysis.classes[test.twin.class].name,
                direct: test.direct,
                call_site: test.call_site.clone().map(|site| CallSite { class: site.class.into(), line: site.line }),
            }
        });
        Self {
            method: MethodName::new(analysis, id),
            path: report.path_of(id),
            line: analysis[id].line(),
            kind: if family.complete { SiblingKind::Complete } else { SiblingKind::Partial },
            via: Word(family.via),
            supertype: &family.supertype,
            tested_in: family.twins.iter().map(|twin| &*analysis.classes[twin.class].name).collect(),
            promising: family.promise.map(Word),
            tests_to_adapt: tests.collect(),
            excuse: analysis[id].excuse.map(Word),
        }
    }
}
