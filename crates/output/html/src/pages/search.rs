//! The names that the search box knows. They are loaded when it opens.

use std::collections::BTreeMap;

use firsthand_rundata::ScopeKind;
use serde::Serialize;

use crate::context::Context;

#[derive(Serialize)]
pub(super) struct Index<'a> {
    /// A path, and its methods.
    files: Vec<(&'a str, Vec<Method>)>,
    /// A test class, and the label and part of one test for each of its methods.
    suites: Vec<(&'a str, Vec<(&'a str, usize)>)>,
}

/// The name and the line.
type Method = (String, Option<u32>);

pub(super) fn index<'a>(context: &'a Context<'_>) -> Index<'a> {
    let (analysis, roster) = (context.analysis, &context.roster);
    let files = context.files().map(|(file, path)| {
        let named = context.methods[file].iter().filter(|id| !analysis[**id].is_lambda());
        (path, named.map(|id| (analysis.source_name(*id), analysis[*id].line())).collect())
    });
    let suites = roster.classes.iter().map(|(class, numbers)| {
        let mut labels = BTreeMap::new();
        for (number, test) in numbers.clone().map(|number| (number, &roster.tests[number])) {
            let (method, entry) = (&*test.scope.method, (&*test.label, context.part_of(number)));
            if test.scope.kind == ScopeKind::Test {
                let known = labels.entry(if method.is_empty() { entry.0 } else { method }).or_insert(entry);
                *known = entry.min(*known);
            }
        }
        (*class, labels.into_values().collect())
    });
    Index { files: files.collect(), suites: suites.collect() }
}
