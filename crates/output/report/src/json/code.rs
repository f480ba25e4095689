//! The numbers of packages, classes, methods and files.

use firsthand_analysis::{self as model, Analysis, ExclusionReason, MethodId, Reach};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::{Keyword, Report};

pub(super) struct Counts(pub model::Counts);

impl Serialize for Counts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Counts", 1 + Reach::ALL.len())?;
        object.serialize_field("total", &self.0.total())?;
        Reach::ALL.iter().try_for_each(|reach| object.serialize_field(reach.name(), &self.0[*reach]))?;
        object.end()
    }
}

#[derive(Serialize)]
pub(super) struct Totals {
    lines: Counts,
    branches: Counts,
    methods: Counts,
    api_lines: Counts,
    api_branches: Counts,
    direct_ratio: Option<f64>,
    direct_api_coverage: Option<f64>,
    distribution: Distribution,
    excused_methods: u32,
    silenced_methods: u32,
    shared_only_lines: u32,
}

#[derive(Serialize)]
struct Distribution {
    direct: u32,
    partly_indirect: u32,
    indirect: u32,
}

impl Totals {
    pub fn new(report: &Report<'_>, totals: &model::Totals) -> Self {
        let model::Distribution { direct, partly_indirect, indirect } = totals.distribution;
        Self {
            lines: Counts(totals.lines),
            branches: Counts(totals.branches),
            methods: Counts(totals.methods),
            api_lines: Counts(totals.api_lines),
            api_branches: Counts(totals.api_branches),
            direct_ratio: totals.lines.direct_ratio().value(),
            direct_api_coverage: totals.api_lines.direct_share().value().filter(|_| report.knows_callers()),
            distribution: Distribution { direct, partly_indirect, indirect },
            excused_methods: totals.excused_methods,
            silenced_methods: totals.silenced_methods,
            shared_only_lines: totals.shared_only_lines,
        }
    }
}

#[derive(Serialize)]
pub(super) struct Package<'a> {
    name: &'a str,
    totals: Totals,
}

impl<'a> Package<'a> {
    pub fn new(report: &Report<'_>, package: &'a model::Package) -> Self {
        Self { name: &package.name, totals: Totals::new(report, &package.totals) }
    }
}

#[derive(Serialize)]
pub(super) struct Class<'a> {
    name: &'a str,
    source_name: &'a str,
    path: &'a str,
    totals: Totals,
}

impl<'a> Class<'a> {
    pub fn new(report: &Report<'a>, class: &'a model::Class) -> Self {
        let (path, totals) = (&report.paths[class.file], Totals::new(report, &class.totals));
        Self { name: &class.name, source_name: &class.source_name, path, totals }
    }
}

#[derive(Serialize)]
pub(super) struct MethodName<'a> {
    class: &'a str,
    name: &'a str,
    descriptor: &'a str,
}

impl<'a> MethodName<'a> {
    pub fn new(analysis: &'a Analysis<'_>, id: MethodId) -> Self {
        Self {
            class: &analysis.classes[id.class].name,
            name: analysis[id].name(),
            descriptor: analysis[id].descriptor(),
        }
    }
}

#[derive(Serialize)]
pub(super) struct Method<'a> {
    class: &'a str,
    name: &'a str,
    descriptor: &'a str,
    line: Option<u32>,
    accessible: bool,
    reach: &'static str,
    called_directly: bool,
    cause: Option<&'static str>,
    partly_indirect_cause: Option<&'static str>,
    called_instead: Vec<MethodName<'a>>,
    excuse: Option<&'static str>,
    lines: Counts,
    branches: Counts,
    direct_ratio: Option<f64>,
    direct_api_coverage: Option<f64>,
}

impl<'a> Method<'a> {
    pub fn new(report: &Report<'a>, id: MethodId) -> Self {
        let analysis = report.analysis;
        let (method, lines) = (&analysis[id], analysis[id].line_counts());
        let instead = method.cause.iter().flat_map(|cause| &cause.instead);
        let cause = method.cause.as_ref().map(|cause| cause.kind.keyword());
        Self {
            class: &analysis.classes[id.class].name,
            name: method.name(),
            descriptor: method.descriptor(),
            line: method.line(),
            accessible: method.accessible,
            reach: method.reach().name(),
            called_directly: method.called_directly(),
            cause: cause.filter(|_| !method.called_directly()),
            partly_indirect_cause: cause.filter(|_| method.called_directly()),
            called_instead: instead.map(|other| MethodName::new(analysis, *other)).collect(),
            excuse: method.excuse.map(Keyword::keyword),
            lines: Counts(lines),
            branches: Counts(method.branch_counts()),
            direct_ratio: lines.direct_ratio().value(),
            direct_api_coverage: lines.direct_share().value().filter(|_| method.is_api() && report.knows_callers()),
        }
    }
}

#[derive(Serialize)]
pub(super) struct File<'a> {
    path: &'a str,
    lines: LineNumbers<'a>,
    branches: Vec<LineBranches>,
}

#[derive(Serialize)]
struct LineBranches {
    line: u32,
    #[serde(flatten)]
    counts: Counts,
}

impl<'a> File<'a> {
    pub fn new(file: &'a model::SourceFile, path: &'a str) -> Self {
        let branching = file.lines.iter().filter(|line| line.branches.total() > 0);
        let branches = branching.map(|line| LineBranches { line: line.number, counts: Counts(line.branches) });
        Self { path, lines: LineNumbers(&file.lines), branches: branches.collect() }
    }
}

/// The numbers of a file's lines, by their class.
struct LineNumbers<'a>(&'a [model::FileLine]);

impl Serialize for LineNumbers<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let of = |reach| Vec::from_iter(self.0.iter().filter(|line| line.reach == reach).map(|line| line.number));
        serializer.collect_map(Reach::ALL.map(|reach| (reach.name(), of(reach))))
    }
}

#[derive(Serialize)]
pub(super) struct Excluded<'a> {
    class: &'a str,
    file: &'a str,
    reason: &'static str,
    glob: Option<&'a str>,
}

impl<'a> Excluded<'a> {
    pub fn new(exclusion: &'a model::Exclusion) -> Self {
        let (reason, glob) = match &exclusion.reason {
            ExclusionReason::Excluded(glob) => ("excluded", Some(&**glob)),
            ExclusionReason::NotIncluded => ("not_included", None),
            ExclusionReason::Generated => ("generated", None),
            ExclusionReason::OtherCopy => ("other_copy", None),
        };
        Self { class: &exclusion.class, file: &exclusion.file, reason, glob }
    }
}
