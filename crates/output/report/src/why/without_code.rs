//! What `firsthand why` says of an interface's methods that have no code.

use std::io::{self, Write};

use firsthand_analysis::{Analysis, Caller, MethodWithoutCode};
use firsthand_rundata::ScopeKind;

use super::answer::{Why, WithoutCodeAnswer};
use super::lists::write_list;
use crate::phrase::some_of;
use crate::style::{BOLD, DIM, PLACE, place};
use crate::test_index::TestIndex;
use crate::text::{count, printable};

const SUPERTYPES_SHOWN: usize = 3;

impl WithoutCodeAnswer {
    pub(super) fn new(analysis: &Analysis<'_>, index: &TestIndex<'_>, method: MethodWithoutCode) -> Self {
        let calls_it = |number: &usize| {
            let test = index.tests[*number].scope;
            let mut callers = method.test_callers.iter();
            callers.any(|caller| caller.class == test.class && caller.method == test.method)
        };
        let mut calling_tests: Vec<_> = (0..index.tests.len()).filter(calls_it).collect();
        index.sort_by_name(&mut calling_tests);
        let traces = method.callers.iter().flat_map(|caller| traces_that_reach(analysis, *caller));
        let mut reaching_tests = index.by_name(traces);
        reaching_tests.retain(|test| !calling_tests.contains(test));
        Self { method, calling_tests, reaching_tests }
    }

    pub(crate) fn is_mocked_in(&self, why: &Why<'_>, test: usize) -> bool {
        self.method.mocked_in.contains(why.index.tests[test].scope.class.as_str())
    }

    /// Whether there are tests that get to it, and all of them have a mock in its place.
    pub(crate) fn is_only_mocked(&self, why: &Why<'_>) -> bool {
        let mut tests = self.calling_tests.iter().chain(&self.reaching_tests).peekable();
        let is_only_mocked_by_test_code =
            self.method.test_callers.iter().all(|caller| self.method.mocked_in.contains(&caller.class));
        tests.peek().is_some() && tests.all(|test| self.is_mocked_in(why, *test)) && is_only_mocked_by_test_code
    }
}

/// Those that ran the line of the call.
pub(crate) fn traces_that_reach(analysis: &Analysis<'_>, Caller { method, line }: Caller) -> Vec<usize> {
    let passes = analysis[method].passes();
    let reaching = passes.filter(|(_, lines)| line.is_none_or(|line| lines.iter().any(|ran| ran.line == line)));
    reaching.map(|(visit, _)| visit.trace()).collect()
}

impl Why<'_> {
    pub(super) fn write_without_code(
        &self,
        answer: &WithoutCodeAnswer,
        top: usize,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let method = &answer.method;
        writeln!(out, "{BOLD}{}{BOLD:#}", printable(&method.source_name))?;
        writeln!(out, "  {BOLD}no code{BOLD:#}: {}", printable(&origin(method)))?;
        writeln!(out, "  {}", self.how_tested(answer))?;

        let analysis = self.report.analysis;
        let implementations = method.implementations.iter().map(|id| {
            let place = place(&self.report, *id);
            format!(
                "{PLACE}{place}{PLACE:#}  {BOLD}{}{BOLD:#}  {}",
                self.method_name(*id),
                analysis[*id].reach().name()
            )
        });
        write_list("Implemented by", implementations, top, out)?;
        write_list("Called by", method.callers.iter().map(|caller| self.caller_row(*caller)), top, out)?;
        let row = |test: &usize| {
            let mock = if answer.is_mocked_in(self, *test) { "  with a mock" } else { "" };
            format!("{}{DIM}{mock}{DIM:#}", self.test_row(*test))
        };
        write_list("Tests that call or stub it", answer.calling_tests.iter().map(row), top, out)?;
        write_list("Tests that reach those calls", answer.reaching_tests.iter().map(row), top, out)
    }

    /// One row for each method of an interface.
    pub(super) fn write_methods_without_code(&self, top: usize, out: &mut impl Write) -> io::Result<()> {
        let row = |answer: &WithoutCodeAnswer| {
            format!("{BOLD}{}{BOLD:#}  {}", printable(&answer.method.source_name), self.how_tested(answer))
        };
        write_list("Methods without code", self.without_code.iter().map(row), top, out)
    }

    fn how_tested(&self, answer: &WithoutCodeAnswer) -> String {
        let all = answer.calling_tests.iter().chain(&answer.reaching_tests);
        let tests: Vec<_> = all.clone().filter(|test| self.index.tests[**test].scope.kind == ScopeKind::Test).collect();
        let mocking = tests.iter().filter(|test| answer.is_mocked_in(self, ***test)).count();
        let reached = format!(
            "reached by {}",
            if tests.is_empty() { "setup code".to_owned() } else { count(tests.len(), "test") }
        );
        match (all.count(), mocking) {
            (0, _) if !answer.method.test_callers.is_empty() => "named only in the tests' setup or helpers".to_owned(),
            (0, _) if answer.method.callers.is_empty() => "nothing calls it through this interface".to_owned(),
            (0, _) => "no test reaches a call of it".to_owned(),
            _ if answer.is_only_mocked(self) => format!("{reached}, but only through a mock"),
            (_, 0) => reached,
            (_, mocking) => format!("{reached}, {mocking} of them with a mock"),
        }
    }

    fn caller_row(&self, caller: Caller) -> String {
        let place = self.place_in(self.report.analysis.file_of(caller.method), caller.line);
        let tests = match self.index.by_name(traces_that_reach(self.report.analysis, caller)).len() {
            0 => "never ran".to_owned(),
            tests => format!("in {}", count(tests, "test")),
        };
        format!("{place}  {}  {tests}", self.name_and_route(caller.method))
    }
}

fn origin(method: &MethodWithoutCode) -> String {
    let supertypes = method.inherited_through.iter().map(|name| name.without_package().replace('$', "."));
    match (method.inherited_through.is_empty(), method.implementations.is_empty()) {
        (false, _) => format!("it is inherited from a library, through {}", some_of(supertypes, SUPERTYPES_SHOWN)),
        (true, true) => "no class of the application implements it, so a framework, a lambda or a mock must".to_owned(),
        (true, false) => "the interface only declares it".to_owned(),
    }
}
