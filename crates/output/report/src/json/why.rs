//! `why --json`.

use std::io::{self, Write};

use firsthand_analysis::{CauseKind, Reach, Through, binary_name};
use firsthand_rundata::{Outcome, ScopeKind};
use schemars::{JsonSchema, Schema};
use serde::Serialize;

use super::shared::{CallSite, Counts, MethodName, Notice, VERSION, Word};
use super::stream::{List, write_document};
use crate::schema::schema_of;
use crate::why::{CodeAnswer, CodeKind, TestAnswer, Why};

/// `paths` take the place of those that the answer has for the terminal.
pub fn write_why_json(why: &Why<'_>, paths: &[String], out: &mut impl Write) -> io::Result<()> {
    let document = Document {
        schema: VERSION,
        complete: why.report.is_complete(),
        notices: Notice::list(why.report.notices),
        code: List::new(&why.code, |answer| Code::new(why, paths, answer)),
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
    /// If code was asked about: one entry, or one for each overload.
    code: List<'a, Code<'a>>,
    /// If tests were asked about: one entry.
    tests: List<'a, Tests<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Code<'a> {
    kind: CodeKind,
    name: &'a str,
    /// From the project's root; by its package if the source was not found.
    path: &'a str,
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
        Self {
            kind: answer.kind,
            name: &answer.name,
            path: &paths[answer.file],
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
