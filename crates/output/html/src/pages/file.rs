//! A source file with its lines and methods.

use firsthand_analysis::{FindingKind, MethodId, Reach, Routes};
use firsthand_report::{Keyword, describe_gap, member};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::arrays::serialize_as_array;
use super::code::{Totals, counts};
use super::findings::Finding;
use super::methods::cause_in_words;
use super::mutants::{self, Mutant};
use super::states;
use crate::context::{Context, Link};
use crate::site::Source;

/// An indirect method's routes are worked out from about this many of its traces.
const TRACES_SAMPLED: usize = 48;
const ROUTES_SHOWN: usize = 3;

#[derive(Serialize)]
pub(super) struct File<'a> {
    package: &'a str,
    module: Option<&'a str>,
    totals: Totals,
    source: Source,
    lines: Vec<Line>,
    methods: Vec<Method<'a>>,
    gaps: Vec<Gap<'a>>,
    mutants: Vec<Mutant>,
    /// Whether any of its classes has state machines.
    states: bool,
}

struct Line {
    number: u32,
    reach: usize,
    /// The position in the file's methods.
    method: usize,
    branches_ran: u32,
    branches_missed: u32,
    branches: u32,
}
serialize_as_array!(Line: number, reach, method, branches_ran, branches_missed, branches);

/// What a method lacks, besides the worst gap, which its finding tells.
#[derive(Serialize)]
struct Gap<'a> {
    line: u32,
    words: Vec<Link<'a>>,
}

#[derive(Serialize)]
struct Method<'a> {
    owner: &'a str,
    name: String,
    route: Option<&'a str>,
    line: Option<u32>,
    reach: usize,
    lines: [u32; 6],
    branches: [u32; 6],
    excuse: Option<&'static str>,
    /// How tests reach it, if it is indirect.
    cause: Vec<Link<'a>>,
    findings: Vec<Finding<'a>>,
    /// The supertype, for a sibling candidate.
    family: Option<&'a str>,
    through: Vec<Link<'a>>,
}

pub(super) fn page<'a>(context: &'a Context<'_>, routes: &Routes<'_>, file: usize) -> File<'a> {
    let source = source(context, file);
    File {
        package: context.package_of(file),
        module: context.module_of(file),
        totals: Totals::of(context, &[file]),
        gaps: gaps(context, file),
        lines: lines(context, file),
        methods: methods(context, routes, file),
        mutants: mutants::of_file(context, &context.methods[file], source.text.as_deref()),
        states: states::has_any(context, file),
        source,
    }
}

fn source(context: &Context<'_>, file: usize) -> Source {
    let mut source = context.site.sources.of_file(file);
    if let Some(text) = &source.text
        && let Some(last) = context.analysis.files[file].lines.last()
        && text.lines().count() < last.number as usize
    {
        let note = "The classes have more lines than this file, so it is not what was compiled. Run the tests again.";
        source.note = Some(note.to_owned());
    }
    source
}

/// Of the methods that share a line, the least one owns it: the one that gave it its class, and a lambda last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct LineOwner {
    reach: Reach,
    is_lambda: bool,
    position: usize,
}

fn lines(context: &Context<'_>, file: usize) -> Vec<Line> {
    let mut owners = FxHashMap::default();
    for (position, id) in context.methods[file].iter().enumerate() {
        let method = &context.analysis[*id];
        for line in &method.lines {
            let candidate = LineOwner { reach: method.reach_of(line), is_lambda: method.is_lambda(), position };
            let owner = owners.entry(line.number).or_insert(candidate);
            *owner = candidate.min(*owner);
        }
    }
    let lines = context.analysis.files[file].lines.iter().map(|line| Line {
        number: line.number,
        reach: line.reach as usize,
        method: owners[&line.number].position,
        branches_ran: line.branches.ran(),
        branches_missed: line.branches[Reach::Missed],
        branches: line.branches.total(),
    });
    lines.collect()
}

fn gaps<'a>(context: &'a Context<'_>, file: usize) -> Vec<Gap<'a>> {
    let mut gaps = Vec::new();
    for finding in context.findings[file].iter().filter(|finding| finding.kind != FindingKind::Survivor) {
        for gap in finding.gaps.iter().skip(1) {
            gaps.extend(gap.line.map(|line| Gap { line, words: context.phrase(&describe_gap(gap)) }));
        }
    }
    gaps
}

fn methods<'a>(context: &'a Context<'_>, routes: &Routes<'_>, file: usize) -> Vec<Method<'a>> {
    let analysis = context.analysis;
    let mut findings = FxHashMap::<_, Vec<_>>::default();
    for finding in &context.findings[file] {
        findings.entry(finding.methods[0]).or_default().push(Finding::alone(context, finding));
    }
    let methods = context.methods[file].iter().map(|&id| Method {
        owner: &analysis.classes[id.class].source_name,
        name: member(analysis, id),
        line: analysis[id].line(),
        reach: analysis[id].reach() as usize,
        lines: counts(analysis[id].line_counts()),
        branches: counts(analysis[id].branch_counts()),
        excuse: analysis[id].excuse.map(Keyword::keyword),
        route: analysis[id].route(),
        cause: cause_in_words(context, id),
        findings: findings.remove(&id).unwrap_or_default(),
        family: analysis.sibling(id).map(|sibling| &*analysis.families[sibling.family].supertype),
        through: through(context, routes, id),
    });
    methods.collect()
}

/// The methods through which tests reach an indirect one, where a chain of calls bears that out.
fn through<'a>(context: &'a Context<'_>, routes: &Routes<'_>, id: MethodId) -> Vec<Link<'a>> {
    let method = &context.analysis[id];
    if method.reach() != Reach::Indirect {
        return Vec::new();
    }
    let sample = method.visits.iter().step_by(method.visits.len() / TRACES_SAMPLED + 1).map(|visit| visit.trace());
    let found = routes.to(id, &Vec::from_iter(sample)).into_iter().filter(|route| route.via.is_some());
    found.take(ROUTES_SHOWN).map(|route| context.method(route.from)).collect()
}
