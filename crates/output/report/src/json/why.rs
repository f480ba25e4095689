//! `why --json`.

use std::io::{self, Write};

use firsthand_analysis::{self as model, CauseKind, Reach, Through, binary_name};
use firsthand_rundata::{Outcome, ScopeKind};
use schemars::{JsonSchema, Schema};
use serde::Serialize;

use super::shared::{CallSite, Counts, MethodName, Notice, VERSION, Word};
use super::stream::{List, write_document};
use crate::schema::schema_of;
use crate::why::{CodeAnswer, CodeKind, TestAnswer, Why, WithoutCodeAnswer, traces_that_reach};
use crate::wording::describe_gap;

/// `paths` take the place of those that the answer has for the terminal.
pub fn write_why_json(why: &Why<'_>, paths: &[String], out: &mut impl Write) -> io::Result<()> {
    let document = Document {
        schema: VERSION,
        complete: why.report.is_complete(),
        notices: Notice::list(why.report.notices),
        code: List::new(&why.code, |answer| Code::new(why, paths, answer)),
        without_code: List::new(&why.without_code, |answer| WithoutCode::new(why, paths, answer)),
        tests: List::new(&why.tests, |answer| Tests::new(why, answer)),
    };
    write_document(&document, out)
}

pub fn why_json_schema() -> Schema {
    schema_of::<Document<'_>>()
}

/// Keys may be added without a change of `schema`.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "firsthand why --json")]
struct Document<'a> {
    #[schemars(extend("const" = VERSION))]
    schema: u32,
    /// False if tests or classes may be missing from the data.
    complete: bool,
    notices: List<'a, Notice<'a>>,
    /// If code was asked about: one entry for each thing of that name, such as an overload.
    code: List<'a, Code<'a>>,
    /// If an interface or one of its methods was asked about.
    without_code: List<'a, WithoutCode<'a>>,
    /// If tests were asked about: one entry.
    tests: List<'a, Tests<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Code<'a> {
    kind: CodeKind,
    name: &'a str,
    /// From the project's root; by its package if the source was not found. Null for a package, a module and an
    /// interface without code.
    path: Option<&'a str>,
    /// For a handler.
    routes: &'a [String],
    line: Option<u32>,
    methods: Vec<MethodName<'a>>,
    /// For a method or a line.
    reach: Option<Word<Reach>>,
    /// For an indirect method or line, as in the report.
    cause: Option<Word<CauseKind>>,
    through: Option<Word<Through>>,
    lines: Counts,
    branches: Counts,
    /// Those that call one of the methods themselves.
    direct_tests: Vec<Test<'a>>,
    /// Those that reach it only through other code.
    other_tests: Vec<Test<'a>>,
    /// For what is not direct; the likeliest first.
    reached_through: Vec<Route<'a>>,
    /// The branches and lines that never ran, in methods that did.
    never_ran: Vec<Gap<'a>>,
    /// The mutants that no test notices, if `mutate` has run.
    survivors: Vec<Gap<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Gap<'a> {
    path: &'a str,
    line: Option<u32>,
    problem: String,
}

/// A method that an interface only declares, or inherits from a library.
#[derive(Serialize, JsonSchema)]
struct WithoutCode<'a> {
    class: &'a str,
    name: &'a str,
    descriptor: &'a str,
    source_name: &'a str,
    /// The library's interfaces that it comes through; empty if the application declares it.
    inherited_through: Vec<&'a str>,
    implementations: Vec<MethodName<'a>>,
    callers: Vec<Caller<'a>>,
    /// Those whose own method calls it or stubs it.
    calling_tests: Vec<Test<'a>>,
    /// The others that run the line of a caller.
    reaching_tests: Vec<Test<'a>>,
    /// Whether all of those tests are known to mock the interface.
    only_mocked: bool,
}

#[derive(Serialize, JsonSchema)]
struct Caller<'a> {
    method: MethodName<'a>,
    path: &'a str,
    line: Option<u32>,
    tests: usize,
}

impl<'a> WithoutCode<'a> {
    fn new(why: &Why<'a>, paths: &'a [String], answer: &'a WithoutCodeAnswer) -> Self {
        let analysis = why.report.analysis;
        let method = &answer.method;
        let callers = method.callers.iter().map(|caller| Caller {
            method: MethodName::new(analysis, caller.method),
            path: &paths[analysis.file_of(caller.method)],
            line: caller.line,
            tests: why.index.by_name(traces_that_reach(analysis, *caller)).len(),
        });
        Self {
            class: &analysis.classes[method.class].name,
            name: &method.name,
            descriptor: &method.descriptor,
            source_name: &method.source_name,
            inherited_through: method.inherited_through.iter().map(|name| name.as_str()).collect(),
            implementations: MethodName::list(analysis, &method.implementations),
            callers: callers.collect(),
            calling_tests: Test::list(why, &answer.calling_tests),
            reaching_tests: Test::list(why, &answer.reaching_tests),
            only_mocked: answer.is_only_mocked(why),
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct Route<'a> {
    /// What the tests call.
    method: MethodName<'a>,
    /// The methods in between; null if no chain of calls was found.
    via: Option<Vec<MethodName<'a>>>,
    tests: usize,
}

impl<'a> Code<'a> {
    fn new(why: &Why<'a>, paths: &'a [String], answer: &'a CodeAnswer) -> Self {
        let analysis = why.report.analysis;
        let routes = answer.routes.iter().map(|route| Route {
            method: MethodName::new(analysis, route.from),
            via: route.via.as_ref().map(|via| MethodName::list(analysis, via)),
            tests: why.tests_on(route),
        });
        let indirect = answer.methods.first().filter(|_| answer.reach == Some(Reach::Indirect));
        let cause = indirect.and_then(|id| analysis[*id].cause.as_ref());
        let gap = |gap: &model::Gap| Gap {
            path: &paths[analysis.file_of(gap.method)],
            line: gap.line,
            problem: describe_gap(gap).to_string(),
        };
        let handler = answer.reach.and_then(|_| analysis[answer.methods[0]].handler.as_ref());
        Self {
            kind: answer.kind,
            name: &answer.name,
            path: answer.file.map(|file| paths[file].as_str()),
            routes: handler.map_or(&[], |handler| &handler.routes),
            line: answer.line,
            methods: MethodName::list(analysis, &answer.methods),
            reach: answer.reach.map(Word),
            cause: cause.map(|cause| Word(cause.kind)),
            through: cause.and_then(|cause| cause.through).map(Word),
            lines: answer.lines.into(),
            branches: answer.branches.into(),
            direct_tests: Test::list(why, &answer.direct_tests),
            other_tests: Test::list(why, &answer.other_tests),
            reached_through: routes.collect(),
            never_ran: answer.gaps.iter().map(gap).collect(),
            survivors: answer.survivors.iter().map(gap).collect(),
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct Tests<'a> {
    name: &'a str,
    tests: Vec<Test<'a>>,
    calls: Vec<Call<'a>>,
    /// The methods that ran without being called by the tests.
    reaches: Vec<MethodName<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Call<'a> {
    method: MethodName<'a>,
    call_sites: Vec<CallSite>,
}

impl<'a> Tests<'a> {
    fn new(why: &Why<'a>, answer: &'a TestAnswer<'_>) -> Self {
        let analysis = why.report.analysis;
        let mut calls = Vec::new();
        for called in &answer.calls {
            let sites = called.sites.iter().map(|site| CallSite { class: binary_name(site.class), line: site.line });
            calls.push(Call { method: MethodName::new(analysis, called.method), call_sites: sites.collect() });
        }
        Self {
            name: &answer.name,
            tests: Test::list(why, &answer.tests),
            calls,
            reaches: MethodName::list(analysis, &answer.reached),
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct Test<'a> {
    class: &'a str,
    method: &'a str,
    name: &'a str,
    kind: Word<ScopeKind>,
    outcome: Word<Outcome>,
}

impl<'a> Test<'a> {
    fn list(why: &Why<'a>, numbers: &[usize]) -> Vec<Self> {
        let scopes = numbers.iter().map(|number| why.index.tests[*number].scope);
        let tests = scopes.map(|scope| Self {
            class: &scope.class,
            method: &scope.method,
            name: &scope.name,
            kind: Word(scope.kind),
            outcome: Word(scope.outcome),
        });
        tests.collect()
    }
}
