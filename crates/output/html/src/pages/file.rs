//! A source file with its lines and methods.

use firsthand_analysis::{MethodId, Reach, Routes};
use firsthand_report::{Keyword, member};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::code::{Totals, counts};
use super::findings::Finding;
use crate::Source;
use crate::context::{Context, Link};

/// An indirect method's routes are worked out from about this many of its traces.
const TRACES_SAMPLED: usize = 48;
const ROUTES_SHOWN: usize = 3;

#[derive(Serialize)]
pub(super) struct File<'a> {
    package: &'a str,
    totals: Totals,
    source: Source,
    /// The number, the class, the position of its method, and of its branches how many ran, are missed, and there are.
    lines: Vec<[u32; 6]>,
    methods: Vec<Method<'a>>,
    mutants: Vec<serde_json::Value>,
    /// Whether any of its classes has state machines.
    states: bool,
}

#[derive(Serialize)]
struct Method<'a> {
    owner: &'a str,
    name: String,
    line: Option<u32>,
    reach: usize,
    lines: [u32; 6],
    branches: [u32; 6],
    excuse: Option<&'static str>,
    finding: Option<Finding<'a>>,
    /// The supertype, for a sibling candidate.
    family: Option<&'a str>,
    through: Vec<Link<'a>>,
}

pub(super) fn page<'a>(context: &'a Context<'_>, routes: &Routes<'_>, at: usize) -> File<'a> {
    let (analysis, file, ids) = (context.analysis, &context.analysis.files[at], &context.methods[at]);
    // Of the methods that share a line, it belongs to the one that gave it its class, and to a lambda last.
    let mut owners = FxHashMap::default();
    for (position, method) in (0..).zip(ids.iter().map(|id| &analysis[*id])) {
        for line in &method.lines {
            let claim = (method.reach_of(line), method.is_lambda(), position);
            owners.entry(line.number).and_modify(|best| *best = claim.min(*best)).or_insert(claim);
        }
    }
    let lines = file.lines.iter().map(|line| {
        let (branches, owner) = (line.branches, owners[&line.number].2);
        [line.number, line.reach as u32, owner, branches.ran(), branches[Reach::Missed], branches.total()]
    });

    let findings: FxHashMap<_, _> = context.findings[at].iter().map(|it| (it.methods[0], *it)).collect();
    let methods = ids.iter().map(|&id| Method {
        owner: &analysis.classes[id.class].source_name,
        name: member(analysis, id),
        line: analysis[id].line(),
        reach: analysis[id].reach() as usize,
        lines: counts(analysis[id].line_counts()),
        branches: counts(analysis[id].branch_counts()),
        excuse: analysis[id].excuse.map(Keyword::keyword),
        finding: findings.get(&id).map(|finding| Finding::alone(context, finding)),
        family: analysis.sibling(id).map(|sibling| &*analysis.families[sibling.family].supertype),
        through: through(context, routes, id),
    });

    let mut source = context.site.sources.of_file(at);
    if let (Some(text), Some(last)) = (&source.text, file.lines.last())
        && text.lines().count() < last.number as usize
    {
        let note = "The classes have more lines than this file, so it is not what was compiled. Run the tests again.";
        source.note = Some(note.to_owned());
    }
    let (package, totals) = (context.package_of(at), Totals::of(&file.totals));
    let mutants = super::mutants::of_file(context, ids, source.text.as_deref());
    let states = super::states::in_file(context, at).next().is_some();
    File { mutants, states, package, totals, source, lines: lines.collect(), methods: methods.collect() }
}

/// Only what a chain of calls bears out.
fn through<'a>(context: &'a Context<'_>, routes: &Routes<'_>, id: MethodId) -> Vec<Link<'a>> {
    let method = &context.analysis[id];
    if method.reach() != Reach::Indirect {
        return Vec::new();
    }
    let sample = method.visits.iter().step_by(method.visits.len() / TRACES_SAMPLED + 1).map(|visit| visit.trace());
    let found = routes.to(id, &Vec::from_iter(sample)).into_iter().filter(|route| route.via.is_some());
    found.take(ROUTES_SHOWN).map(|route| context.method(route.from)).collect()
}
