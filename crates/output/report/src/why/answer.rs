//! What `firsthand why` has found.

use std::collections::BTreeSet;

use firsthand_analysis::{Counts, Gap, MethodId, MethodWithoutCode, Reach, Route};
use schemars::JsonSchema;
use serde::Serialize;

use crate::report::Report;
use crate::test_index::TestIndex;

#[derive(Debug)]
pub struct Why<'a> {
    pub(crate) report: Report<'a>,
    /// The answers name tests by their numbers in it.
    pub(crate) index: TestIndex<'a>,
    pub(crate) code: Vec<CodeAnswer>,
    pub(crate) without_code: Vec<WithoutCodeAnswer>,
    pub(crate) tests: Vec<TestAnswer<'a>>,
}

impl Why<'_> {
    /// How many tests most likely take this route.
    pub(crate) fn tests_on(&self, route: &Route) -> usize {
        self.index.with_traces(route.traces.iter().copied()).iter().map(|numbers| numbers.len()).sum()
    }
}

#[derive(Debug, Default)]
pub(crate) struct CodeAnswer {
    pub kind: CodeKind,
    pub name: String,
    /// `None` for a package, a module and an interface without code.
    pub file: Option<usize>,
    pub line: Option<u32>,
    pub methods: Vec<MethodId>,
    /// For a method or a line.
    pub reach: Option<Reach>,
    pub lines: Counts,
    pub branches: Counts,
    /// Those that call one of the methods themselves. Both lists are in the order of the tests' names.
    pub direct_tests: Vec<usize>,
    pub other_tests: Vec<usize>,
    /// For a method or a line that is not direct.
    pub routes: Vec<Route>,
    /// The branches and lines that never ran, in methods that did; by line.
    pub gaps: Vec<Gap>,
    /// The mutants that no test notices, by line.
    pub survivors: Vec<Gap>,
}

#[derive(Debug)]
pub(crate) struct WithoutCodeAnswer {
    pub method: MethodWithoutCode,
    /// Those whose own method calls it, or stubs it. Both lists are in the order of the tests' names.
    pub calling_tests: Vec<usize>,
    /// The others that run a line of the application that calls it.
    pub reaching_tests: Vec<usize>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CodeKind {
    #[default]
    Method,
    Class,
    File,
    Line,
    Package,
    Module,
}

#[derive(Debug)]
pub(crate) struct TestAnswer<'a> {
    pub name: String,
    pub tests: Vec<usize>,
    /// Those of the tests' own methods first, and then those of setup and helpers.
    pub calls: Vec<CalledMethod<'a>>,
    /// The methods that the tests entered without calling them.
    pub reached: Vec<MethodId>,
}

#[derive(Debug)]
pub(crate) struct CalledMethod<'a> {
    pub method: MethodId,
    pub sites: BTreeSet<CallSite<'a>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CallSite<'a> {
    /// The internal name of a test class.
    pub class: &'a str,
    pub line: Option<u16>,
}
