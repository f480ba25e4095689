//! The numbers of modules, packages, classes, methods and files.

use firsthand_analysis::{
    self as model, Callback, CauseKind, ExclusionReason, Excuse, MethodId, Reach, Through, Trigger,
};
use schemars::JsonSchema;
use serde::Serialize;

use super::shared::{Counts, MethodName, Word};
use crate::report::Report;

#[derive(Serialize, JsonSchema)]
pub(super) struct Totals {
    lines: Counts,
    branches: Counts,
    methods: Counts,
    api_lines: Counts,
    api_branches: Counts,
    /// The lines that ran among all.
    #[schemars(range(min = 0, max = 1))]
    line_coverage: Option<f64>,
    /// The branches that ran among all.
    #[schemars(range(min = 0, max = 1))]
    branch_coverage: Option<f64>,
    /// Direct lines among the direct and indirect ones.
    #[schemars(range(min = 0, max = 1))]
    direct_ratio: Option<f64>,
    /// Direct lines among those of accessible methods that are not excused.
    #[schemars(range(min = 0, max = 1))]
    direct_api_coverage: Option<f64>,
    distribution: Distribution,
    excused_methods: u32,
    silenced_methods: u32,
    shared_only_lines: u32,
}

#[derive(Serialize, JsonSchema)]
struct Distribution {
    direct: u32,
    partly_indirect: u32,
    indirect: u32,
}

impl Totals {
    pub fn new(report: &Report<'_>, totals: &model::Totals) -> Self {
        let model::Distribution { direct, partly_indirect, indirect } = totals.distribution;
        Self {
            lines: totals.lines.into(),
            branches: totals.branches.into(),
            methods: totals.methods.into(),
            api_lines: totals.api_lines.into(),
            api_branches: totals.api_branches.into(),
            line_coverage: totals.lines.coverage().value(),
            branch_coverage: totals.branches.coverage().value(),
            direct_ratio: totals.lines.direct_ratio().value(),
            direct_api_coverage: if report.knows_callers() { totals.api_lines.direct_share().value() } else { None },
            distribution: Distribution { direct, partly_indirect, indirect },
            excused_methods: totals.excused_methods,
            silenced_methods: totals.silenced_methods,
            shared_only_lines: totals.shared_only_lines,
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Module<'a> {
    /// Its folder, from the project's root. That root itself is `.`.
    name: &'a str,
    totals: Totals,
}

impl<'a> Module<'a> {
    pub fn new(report: &Report<'_>, module: &'a model::Module) -> Self {
        Self { name: &module.name, totals: Totals::new(report, &module.totals) }
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Package<'a> {
    name: &'a str,
    totals: Totals,
}

impl<'a> Package<'a> {
    pub fn new(report: &Report<'_>, package: &'a model::Package) -> Self {
        Self { name: &package.name, totals: Totals::new(report, &package.totals) }
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Class<'a> {
    name: &'a str,
    source_name: &'a str,
    /// The name of one of `modules`.
    module: Option<&'a str>,
    /// From the project's root; by its package if the source was not found.
    path: &'a str,
    totals: Totals,
}

impl<'a> Class<'a> {
    pub fn new(report: &Report<'a>, class: &'a model::Class) -> Self {
        Self {
            name: &class.name,
            source_name: &class.source_name,
            module: report.analysis.module_of(class.file).map(|module| report.analysis.modules[module].name.as_str()),
            path: &report.paths[class.file],
            totals: Totals::new(report, &class.totals),
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Method<'a> {
    #[serde(flatten)]
    name: MethodName<'a>,
    line: Option<u32>,
    accessible: bool,
    /// What a framework calls it for, if it is a handler.
    handler: Option<Word<Trigger>>,
    /// The first of `routes`.
    route: Option<&'a str>,
    /// Such as `POST /owners/{id}`, `event OrderPlaced` or `queue orders`.
    routes: &'a [String],
    /// What calls it, if no test should.
    callback: Option<Word<Callback>>,
    /// The class of its entry.
    reach: Word<Reach>,
    called_directly: bool,
    cause: Option<Word<CauseKind>>,
    partly_indirect_cause: Option<Word<CauseKind>>,
    called_instead: Vec<MethodName<'a>>,
    /// What lies behind the cause `other`.
    through: Option<Word<Through>>,
    /// For the cause `other`: the delegate or template method, or else the method that tests call.
    through_method: Option<MethodName<'a>>,
    excuse: Option<Word<Excuse>>,
    lines: Counts,
    branches: Counts,
    #[schemars(range(min = 0, max = 1))]
    direct_ratio: Option<f64>,
    #[schemars(range(min = 0, max = 1))]
    direct_api_coverage: Option<f64>,
}

impl<'a> Method<'a> {
    pub fn new(report: &Report<'a>, id: MethodId) -> Self {
        let analysis = report.analysis;
        let method = &analysis[id];
        let lines = method.line_counts();
        let called_directly = method.called_directly();
        let cause = method.cause.as_ref();
        let cause_kind = cause.map(|cause| Word(cause.kind));
        let has_api_coverage = method.is_api() && report.knows_callers();
        Self {
            name: MethodName::new(analysis, id),
            line: method.line(),
            accessible: method.accessible,
            handler: method.handler.as_ref().map(|handler| Word(handler.trigger)),
            route: method.route(),
            routes: method.handler.as_ref().map_or(&[], |handler| &handler.routes),
            callback: method.callback.map(Word),
            reach: Word(method.reach()),
            called_directly,
            cause: if called_directly { None } else { cause_kind },
            partly_indirect_cause: if called_directly { cause_kind } else { None },
            called_instead: cause.map(|cause| MethodName::list(analysis, &cause.instead)).unwrap_or_default(),
            through: cause.and_then(|cause| cause.through).map(Word),
            through_method: cause.and_then(|cause| cause.caller).map(|caller| MethodName::new(analysis, caller)),
            excuse: method.excuse.map(Word),
            lines: lines.into(),
            branches: method.branch_counts().into(),
            direct_ratio: lines.direct_ratio().value(),
            direct_api_coverage: if has_api_coverage { lines.direct_share().value() } else { None },
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct File<'a> {
    /// From the project's root; by its package if the source was not found.
    path: &'a str,
    lines: LineNumbers,
    branches: Vec<LineBranches>,
}

/// The numbers of the lines in each class.
#[derive(Serialize, JsonSchema)]
struct LineNumbers {
    direct: Vec<u32>,
    indirect: Vec<u32>,
    internal: Vec<u32>,
    unattributed: Vec<u32>,
    unknown: Vec<u32>,
    missed: Vec<u32>,
}

#[derive(Serialize, JsonSchema)]
struct LineBranches {
    line: u32,
    #[serde(flatten)]
    counts: Counts,
}

impl<'a> File<'a> {
    pub fn new(file: &model::SourceFile, path: &'a str) -> Self {
        let numbers = |reach| file.lines.iter().filter(|line| line.reach == reach).map(|line| line.number).collect();
        let lines = LineNumbers {
            direct: numbers(Reach::Direct),
            indirect: numbers(Reach::Indirect),
            internal: numbers(Reach::Internal),
            unattributed: numbers(Reach::Unattributed),
            unknown: numbers(Reach::Unknown),
            missed: numbers(Reach::Missed),
        };
        let branching = file.lines.iter().filter(|line| line.branches.total() > 0);
        let branches = branching.map(|line| LineBranches { line: line.number, counts: line.branches.into() });
        Self { path, lines, branches: branches.collect() }
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Excluded<'a> {
    class: &'a str,
    file: &'a str,
    reason: Reason,
    glob: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Reason {
    Excluded,
    NotIncluded,
    Generated,
    OtherCopy,
}

impl<'a> Excluded<'a> {
    pub fn new(exclusion: &'a model::Exclusion) -> Self {
        let excluded = |reason, glob| Self { class: &exclusion.class, file: &exclusion.file, reason, glob };
        match &exclusion.reason {
            ExclusionReason::Excluded(glob) => excluded(Reason::Excluded, Some(glob.as_str())),
            ExclusionReason::NotIncluded => excluded(Reason::NotIncluded, None),
            ExclusionReason::Generated => excluded(Reason::Generated, None),
            ExclusionReason::OtherCopy => excluded(Reason::OtherCopy, None),
        }
    }
}
