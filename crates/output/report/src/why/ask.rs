//! Works out the answers of `firsthand why`.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_analysis::{
    Analysis, Counts, DirectCalls, Gap, MethodId, Missing, Reach, Routes, Totals, Visit, WithoutCode,
};

use super::answer::{CallSite, CalledMethod, CodeAnswer, CodeKind, TestAnswer, Why, WithoutCodeAnswer};
use super::lookup::Lookup;
use super::subject::Subject;
use crate::report::Report;
use crate::test_index::TestIndex;

impl<'a> Why<'a> {
    /// Needs an analysis that was made with `per_test`. The error says what to ask instead.
    pub fn ask(report: Report<'a>, without_code: &WithoutCode<'_>, query: &str) -> Result<Self, String> {
        let analysis = report.analysis;
        let index = TestIndex::new(&analysis.traces);
        let subjects = Lookup { report: &report, index: &index, without_code }.find(query)?;
        let calls = DirectCalls::new(analysis);
        let routes = Routes::new(analysis, &calls);
        let mut why = Self { report, index, code: Vec::new(), without_code: Vec::new(), tests: Vec::new() };
        for subject in subjects {
            match subject {
                Subject::Method(id) => why.code.push(about_method(analysis, id)),
                Subject::WithoutCode(method) => {
                    why.without_code.push(WithoutCodeAnswer::new(analysis, &why.index, *method))
                }
                Subject::Class(class) => {
                    why.code.push(about_class(analysis, class));
                    let methods =
                        if analysis.classes[class].is_interface() { without_code.of(class) } else { Vec::new() };
                    why.without_code
                        .extend(methods.into_iter().map(|method| WithoutCodeAnswer::new(analysis, &why.index, method)));
                }
                Subject::Package(position) => {
                    let package = &analysis.packages[position];
                    let methods = analysis.methods().filter(|id| analysis.classes[id.class].package() == package.name);
                    let name = if package.name.is_empty() { "default" } else { &package.name };
                    why.code.push(about_all(CodeKind::Package, name, methods.collect(), package.totals));
                }
                Subject::Module(position) => {
                    let module = &analysis.modules[position];
                    let methods = analysis
                        .methods()
                        .filter(|id| module.roots.contains(&analysis.files[analysis.file_of(*id)].root));
                    why.code.push(about_all(CodeKind::Module, &module.name, methods.collect(), module.totals));
                }
                Subject::File(file) => why.code.push(about_file(analysis, file)),
                Subject::Line { file, number } => why.code.extend(about_line(analysis, file, number)),
                Subject::Tests { name, numbers } => {
                    why.tests.push(about_tests(analysis, &why.index, &calls, name, numbers));
                }
            }
        }
        for answer in &mut why.code {
            add_tests(answer, analysis, &why.index);
            add_routes(answer, analysis, &routes);
            add_gaps(answer, analysis);
        }
        Ok(why)
    }
}

fn about_method(analysis: &Analysis<'_>, id: MethodId) -> CodeAnswer {
    let method = &analysis[id];
    CodeAnswer {
        kind: CodeKind::Method,
        name: analysis.source_name(id),
        file: Some(analysis.file_of(id)),
        line: method.line(),
        methods: vec![id],
        reach: Some(method.reach()),
        lines: method.line_counts(),
        branches: method.branch_counts(),
        ..CodeAnswer::default()
    }
}

fn about_class(analysis: &Analysis<'_>, position: usize) -> CodeAnswer {
    let class = &analysis.classes[position];
    let file = class.is_reported().then_some(class.file);
    let methods = file.into_iter().flat_map(|file| methods_in(analysis, file)).filter(|id| id.class == position);
    CodeAnswer {
        file,
        ..about_all(CodeKind::Class, &analysis.qualified_name(position), methods.collect(), class.totals)
    }
}

fn about_file(analysis: &Analysis<'_>, position: usize) -> CodeAnswer {
    let file = &analysis.files[position];
    CodeAnswer {
        file: Some(position),
        ..about_all(CodeKind::File, &file.name, methods_in(analysis, position), file.totals)
    }
}

fn about_all(kind: CodeKind, name: &str, methods: Vec<MethodId>, Totals { lines, branches, .. }: Totals) -> CodeAnswer {
    CodeAnswer { kind, name: name.to_owned(), methods, lines, branches, ..CodeAnswer::default() }
}

fn about_line(analysis: &Analysis<'_>, file: usize, number: u32) -> Option<CodeAnswer> {
    let line = analysis.files[file].lines.iter().find(|line| line.number == number)?;
    let mut methods = methods_in(analysis, file);
    methods.retain(|id| analysis[*id].lines.iter().any(|line| line.number == number));
    methods.sort_by_key(|id| analysis[*id].is_lambda());
    let mut lines = Counts::default();
    lines[line.reach] = 1;
    Some(CodeAnswer {
        kind: CodeKind::Line,
        name: analysis.source_name(*methods.first()?),
        file: Some(file),
        line: Some(number),
        methods,
        reach: Some(line.reach),
        lines,
        branches: line.branches,
        ..CodeAnswer::default()
    })
}

fn methods_in(analysis: &Analysis<'_>, file: usize) -> Vec<MethodId> {
    analysis.methods_by_file().swap_remove(file)
}

fn add_tests(answer: &mut CodeAnswer, analysis: &Analysis<'_>, index: &TestIndex<'_>) {
    let visits: Vec<_> = answer.methods.iter().flat_map(|id| visits_of(answer, analysis, *id)).collect();
    let direct: BTreeSet<_> = visits.iter().filter(|visit| visit.is_direct()).map(|visit| visit.trace()).collect();
    let others = visits.iter().map(|visit| visit.trace()).filter(|trace| !direct.contains(trace));
    answer.other_tests = index.by_name(others);
    answer.direct_tests = index.by_name(direct);
}

/// A method's gaps include those of its lambdas, as its finding does.
fn add_gaps(answer: &mut CodeAnswer, analysis: &Analysis<'_>) {
    let methods: BTreeSet<_> = answer.methods.iter().collect();
    let is_at_line = |gap: &Gap| gap.line == answer.line || gap.lines.iter().any(|line| Some(*line) == answer.line);
    let mut gaps = Vec::new();
    for finding in analysis.each_finding() {
        let is_asked = |gap: &&Gap| methods.contains(&finding.methods[0]) || methods.contains(&gap.method);
        let is_told = |gap: &&Gap| gap.missing != Missing::Method && (answer.kind != CodeKind::Line || is_at_line(gap));
        gaps.extend(finding.gaps.iter().filter(is_asked).filter(is_told).cloned());
    }
    gaps.sort_by_key(|gap| (analysis.file_of(gap.method), gap.line));
    (answer.survivors, answer.gaps) = gaps.into_iter().partition(|gap| matches!(gap.missing, Missing::Survivor(_)));
}

/// The routes lead to the first of the answer's methods that was entered.
fn add_routes(answer: &mut CodeAnswer, analysis: &Analysis<'_>, routes: &Routes<'_>) {
    if !matches!(answer.reach, Some(Reach::Indirect | Reach::Internal)) {
        return;
    }
    for &method in &answer.methods {
        let traces: Vec<_> = visits_of(answer, analysis, method).into_iter().map(Visit::trace).collect();
        if !traces.is_empty() {
            answer.routes = routes.to(method, &traces);
            return;
        }
    }
}

/// If the answer is about a line, only the visits that ran it.
fn visits_of(answer: &CodeAnswer, analysis: &Analysis<'_>, method: MethodId) -> Vec<Visit> {
    let mut visits = Vec::new();
    for (visit, lines) in analysis[method].passes() {
        if answer.kind != CodeKind::Line || lines.iter().any(|ran| Some(ran.line) == answer.line) {
            visits.push(visit);
        }
    }
    visits
}

fn about_tests<'a>(
    analysis: &Analysis<'_>,
    index: &TestIndex<'_>,
    direct_calls: &DirectCalls<'a>,
    name: String,
    tests: Vec<usize>,
) -> TestAnswer<'a> {
    let traces: BTreeSet<_> = tests.iter().filter_map(|test| index.tests[*test].trace).collect();
    let test_methods: BTreeSet<_> = tests.iter().map(|test| &index.tests[*test].scope.method).collect();
    let mut sites_by_method = BTreeMap::<_, BTreeSet<_>>::new();
    let mut called_by_test_methods = BTreeSet::new();
    for call in traces.iter().flat_map(|trace| direct_calls.of(*trace)) {
        let sites = sites_by_method.entry(call.method).or_default();
        let Some(site) = call.site else { continue };
        sites.insert(CallSite { class: &site.caller.class, line: site.line });
        if test_methods.contains(&site.caller.name) {
            called_by_test_methods.insert(call.method);
        }
    }
    let is_entered = |id: &MethodId| traces.iter().any(|trace| analysis[*id].visit_by(*trace).is_some());
    let reached = analysis.methods().filter(|id| !sites_by_method.contains_key(id) && is_entered(id)).collect();
    let mut calls: Vec<_> = sites_by_method.into_iter().map(|(method, sites)| CalledMethod { method, sites }).collect();
    calls.sort_by_key(|called| (!called_by_test_methods.contains(&called.method), called.sites.first().copied()));
    TestAnswer { name, tests, calls, reached }
}
