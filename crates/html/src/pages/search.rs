//! The names that the search box knows. They are loaded when it opens.

use std::collections::BTreeMap;

use firsthand_rundata::ScopeKind;
use serde::Serialize;

use crate::context::Context;

#[derive(Serialize)]
pub(super) struct Index<'a> {
    /// A path, and the name and line of each method.
    files: Vec<(&'a str, Vec<(String, Option<u32>)>)>,
    /// A test class, and the label of one test for each of its methods.
    suites: Vec<(&'a str, Vec<&'a str>)>,
}

pub(super) fn index<'a>(context: &'a Context<'_>) -> Index<'a> {
    let (analysis, roster) = (context.analysis, &context.roster);
    let files = context.files().map(|(file, path)| {
        let named = context.methods[file].iter().filter(|id| !analysis[**id].is_lambda());
        (path, named.map(|id| (analysis.source_name(*id), analysis[*id].line())).collect())
    });
    let suites = roster.classes.iter().map(|(class, numbers)| {
        let mut labels = BTreeMap::<&str, &str>::new();
        for test in roster.tests[numbers.clone()].iter().filter(|test| test.scope.kind == ScopeKind::Test) {
            let method = if test.scope.method.is_empty() { &test.label } else { &test.scope.method };
            labels.entry(method).and_modify(|first| *first = (*first).min(&test.label)).or_insert(&test.label);
        }
        (*class, labels.into_values().collect())
    });
    Index { files: files.collect(), suites: suites.collect() }
}
