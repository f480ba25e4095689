//! `firsthand why`: the tests that cover some code, or the code that some tests call.

mod lookup;
mod terminal;

use std::collections::{BTreeMap, BTreeSet};

use firsthand_analysis::{ClassBytes, Counts, DirectCalls, MethodId, Reach, Route, Routes, Visit};

use self::lookup::Subject;
use crate::{Report, Roster};

#[derive(Debug)]
pub struct Why<'a> {
    pub(crate) report: Report<'a>,
    pub(crate) roster: Roster<'a>,
    pub(crate) code: Vec<CodeAnswer>,
    pub(crate) tests: Vec<TestAnswer<'a>>,
}

#[derive(Debug)]
pub(crate) struct CodeAnswer {
    /// `method`, `class`, `file` or `line`.
    pub kind: &'static str,
    pub name: String,
    pub file: usize,
    pub line: Option<u32>,
    pub methods: Vec<MethodId>,
    /// For a method or a line.
    pub reach: Option<Reach>,
    pub lines: Counts,
    pub branches: Counts,
    /// Numbers in the roster, by name: the tests that call one of the methods themselves, and the others.
    pub direct: Vec<usize>,
    pub others: Vec<usize>,
    /// For a method or a line that is not direct, each with the number of its tests.
    pub routes: Vec<(Route, usize)>,
}

#[derive(Debug)]
pub(crate) struct TestAnswer<'a> {
    pub name: String,
    pub tests: Vec<usize>,
    /// Those of the tests' own methods first, and then those of setup and helpers.
    pub calls: Vec<(MethodId, BTreeSet<CallSite<'a>>)>,
    /// The methods that the tests entered without calling them.
    pub reached: Vec<MethodId>,
}

/// The internal name of a test class, and a line.
type CallSite<'a> = (&'a str, Option<u16>);

impl<'a> Why<'a> {
    /// Needs an analysis that was made with `per_test`, of these `classes`. The error says what to ask instead.
    pub fn ask(report: Report<'a>, classes: &[ClassBytes], query: &str) -> Result<Self, String> {
        let roster = Roster::new(&report.analysis.traces);
        let subjects = lookup::find(&report, &roster, query)?;
        let mut why = Self { report, roster, code: Vec::new(), tests: Vec::new() };
        let calls = DirectCalls::new(report.analysis);
        let routes = Routes::new(report.analysis, &calls, classes);
        for subject in subjects {
            match subject {
                Subject::Tests(name, tests) => why.tests.push(why.about_tests(name, tests, &calls)),
                code => why.code.extend(why.about_code(&code, &routes)),
            }
        }
        Ok(why)
    }

    fn about_code(&self, subject: &Subject, routes: &Routes<'_>) -> Option<CodeAnswer> {
        let mut answer = self.describe(subject)?;
        let analysis = self.report.analysis;
        let on_line = |lines: &[(u32, u32)]| match subject {
            Subject::Line(_, number) => lines.iter().any(|(_, line)| line == number),
            _ => true,
        };
        let visits = |id: &MethodId| -> Vec<Visit> {
            analysis[*id].passes().filter(|(_, lines)| on_line(lines)).map(|(visit, _)| visit).collect()
        };
        let all: Vec<_> = answer.methods.iter().flat_map(visits).collect();
        let direct: BTreeSet<_> = all.iter().filter(|visit| visit.is_direct()).map(|visit| visit.trace()).collect();
        answer.others = self.by_name(all.iter().map(|visit| visit.trace()).filter(|trace| !direct.contains(trace)));
        answer.direct = self.by_name(direct);
        if matches!(answer.reach, Some(Reach::Indirect | Reach::Internal)) {
            let entered = answer.methods.iter().map(|id| (*id, visits(id))).find(|(_, visits)| !visits.is_empty());
            if let Some((goal, visits)) = entered {
                let found = routes.to(goal, &Vec::from_iter(visits.into_iter().map(Visit::trace)));
                let tests =
                    |route: &Route| self.roster.with_traces(route.traces.iter().copied()).into_iter().flatten().count();
                answer.routes =
                    found.into_iter().map(|route| (tests(&route), route)).map(|(n, route)| (route, n)).collect();
            }
        }
        Some(answer)
    }

    /// All but the tests.
    fn describe(&self, subject: &Subject) -> Option<CodeAnswer> {
        let analysis = self.report.analysis;
        let in_file = |file| analysis.methods_by_file().swap_remove(file);
        let answer = |kind, name: &str, file, methods, lines, branches| CodeAnswer {
            kind,
            name: name.to_owned(),
            file,
            line: None,
            methods,
            reach: None,
            lines,
            branches,
            direct: Vec::new(),
            others: Vec::new(),
            routes: Vec::new(),
        };
        Some(match *subject {
            Subject::Method(id) => {
                let (method, name, file) = (&analysis[id], analysis.source_name(id), analysis.file_of(id));
                let answer = answer("method", &name, file, vec![id], method.line_counts(), method.branch_counts());
                CodeAnswer { line: method.line(), reach: Some(method.reach()), ..answer }
            }
            Subject::Class(at) => {
                let class = &analysis.classes[at];
                let methods = in_file(class.file).into_iter().filter(|id| id.class == at).collect();
                answer("class", &class.name, class.file, methods, class.totals.lines, class.totals.branches)
            }
            Subject::File(at) => {
                let file = &analysis.files[at];
                answer("file", &file.name, at, in_file(at), file.totals.lines, file.totals.branches)
            }
            Subject::Line(file, number) => {
                let line = analysis.files[file].lines.iter().find(|line| line.number == number)?;
                let mut methods = in_file(file);
                methods.retain(|id| analysis[*id].lines.iter().any(|line| line.number == number));
                methods.sort_by_key(|id| analysis[*id].is_lambda());
                let (name, mut lines) = (analysis.source_name(*methods.first()?), Counts::default());
                lines[line.reach] = 1;
                let answer = answer("line", &name, file, methods, lines, line.branches);
                CodeAnswer { line: Some(number), reach: Some(line.reach), ..answer }
            }
            Subject::Tests(..) => return None,
        })
    }

    fn about_tests(&self, name: String, tests: Vec<usize>, direct: &DirectCalls<'a>) -> TestAnswer<'a> {
        let analysis = self.report.analysis;
        let traces: BTreeSet<_> = tests.iter().filter_map(|test| self.roster.tests[*test].trace).collect();
        let mut calls = BTreeMap::<_, BTreeSet<_>>::new();
        let methods: BTreeSet<_> = tests.iter().map(|test| &self.roster.tests[*test].scope.method).collect();
        let mut in_body = BTreeSet::new();
        for call in traces.iter().flat_map(|trace| direct.of(*trace)) {
            in_body.extend(call.site.filter(|site| methods.contains(&site.caller.name)).map(|_| call.method));
            calls.entry(call.method).or_default().extend(call.site.map(|site| (&*site.caller.class, site.line)));
        }
        let entered = |id: &MethodId| traces.iter().any(|trace| analysis[*id].visit_by(*trace).is_some());
        let reached = analysis.methods().filter(|id| !calls.contains_key(id)).filter(entered).collect();
        let mut calls: Vec<_> = calls.into_iter().collect();
        calls.sort_by_key(|(method, sites)| (!in_body.contains(method), sites.first().copied()));
        TestAnswer { name, tests, calls, reached }
    }

    fn by_name(&self, traces: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut tests: Vec<_> = self.roster.with_traces(traces).into_iter().flatten().collect();
        tests.sort_by_key(|number| {
            let test = &self.roster.tests[*number];
            (test.scope.kind != firsthand_rundata::ScopeKind::Test, &test.scope.class, &test.label)
        });
        tests
    }
}
