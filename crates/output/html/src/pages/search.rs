//! The names that the search box knows. They are loaded when it opens.

use std::collections::BTreeMap;

use firsthand_report::TestClass;
use firsthand_rundata::ScopeKind;
use serde::Serialize;

use super::arrays::serialize_as_array;
use super::methods::{Handler, handlers};
use crate::context::Context;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Index<'a> {
    packages: Vec<&'a str>,
    files: Vec<File<'a>>,
    handlers: Vec<Handler<'a>>,
    test_sources: Vec<&'a str>,
    suites: Vec<Suite<'a>>,
}

struct File<'a> {
    path: &'a str,
    methods: Vec<Method>,
}
serialize_as_array!(File<'_>: path, methods);

struct Method {
    name: String,
    line: Option<u32>,
}
serialize_as_array!(Method: name, line);

struct Suite<'a> {
    name: &'a str,
    /// One test for each of its methods.
    tests: Vec<Test<'a>>,
}
serialize_as_array!(Suite<'_>: name, tests);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Test<'a> {
    label: &'a str,
    part: usize,
}
serialize_as_array!(Test<'_>: label, part);

pub(super) fn index<'a>(context: &'a Context<'_>) -> Index<'a> {
    Index {
        files: context.files().map(|(file, path)| File { path, methods: methods(context, file) }).collect(),
        packages: context.files_by_package.keys().copied().filter(|name| !name.is_empty()).collect(),
        handlers: handlers(context),
        test_sources: context.test_sources.iter().map(|source| &*source.path).collect(),
        suites: context.index.classes.iter().map(|class| suite(context, class)).collect(),
    }
}

fn methods(context: &Context<'_>, file: usize) -> Vec<Method> {
    let analysis = context.analysis;
    let named = context.methods[file].iter().filter(|id| !analysis[**id].is_lambda());
    named.map(|id| Method { name: analysis.source_name(*id), line: analysis[*id].line() }).collect()
}

fn suite<'a>(context: &'a Context<'_>, class: &TestClass<'a>) -> Suite<'a> {
    let mut first_by_method = BTreeMap::new();
    for number in class.tests.clone() {
        let test = &context.index.tests[number];
        if test.scope.kind != ScopeKind::Test {
            continue;
        }
        let entry = Test { label: &test.label, part: context.part_of(number) };
        let method = if test.scope.method.is_empty() { &*test.label } else { &*test.scope.method };
        let first = first_by_method.entry(method).or_insert(entry);
        *first = entry.min(*first);
    }
    Suite { name: class.name, tests: first_by_method.into_values().collect() }
}
