//! Finds all that has a name just as some output prints it: a finding, a rule's message, a baseline or `why` itself.

use std::collections::BTreeSet;

use firsthand_analysis::{Analysis, DirectCalls, MethodId, outermost};
use firsthand_gates::{Element, LastingName, jacoco_name, kotlin_name, lasting_name};
use rayon::prelude::*;

use super::answer::CallSite;
use super::subject::{Subject, ambiguous};
use crate::test_index::TestIndex;
use crate::text::printable;

/// A name without its class may stand for this many methods, before the user is asked which.
const MAX_NAMESAKES: usize = 5;

/// Empty if it is not the name of any code.
pub(super) fn find_code(analysis: &Analysis<'_>, query: &str) -> Result<Vec<Subject>, String> {
    let is_query = |name: &str| printable(name) == query;
    let methods: Vec<_> = analysis.methods().collect();
    let is_named = |id: &&MethodId| names_of(analysis, **id).iter().any(|name| is_query(name));
    let mut found: BTreeSet<_> = methods.par_iter().filter(is_named).map(|id| Subject::Method(*id)).collect();

    for (position, class) in analysis.classes.iter().enumerate().filter(|(_, class)| class.is_reported()) {
        let in_rule = jacoco_name(analysis, Element::Class, MethodId { class: position, method: 0 });
        let names = [class.source_name.clone(), analysis.qualified_name(position), in_rule];
        // A lambda's class goes by the name of the method around it.
        let names = if class.is_lambda() { &names[1..] } else { &names[..] };
        if names.iter().any(|name| is_query(name)) {
            found.insert(Subject::Class(position));
        }
    }
    let is_package = |name: &str| is_query(if name.is_empty() { "default" } else { name });
    found.extend(analysis.packages.iter().position(|package| is_package(&package.name)).map(Subject::Package));
    // The summary cuts the start off a long name.
    let is_module = |name: &str| is_query(name) || query.strip_prefix("...").is_some_and(|end| name.ends_with(end));
    found.extend(analysis.modules.iter().position(|module| is_module(&module.name)).map(Subject::Module));

    let members: Vec<_> = methods.par_iter().filter(|id| is_query(&analysis.member_name(**id))).collect();
    if members.len() <= MAX_NAMESAKES {
        found.extend(members.into_iter().map(|id| Subject::Method(*id)));
    } else if found.is_empty() {
        let names: BTreeSet<_> = members.into_iter().map(|id| analysis.source_name(*id)).collect();
        return Err(ambiguous(query, names.iter().map(String::as_str)));
    }
    Ok(found.into_iter().collect())
}

fn names_of(analysis: &Analysis<'_>, id: MethodId) -> Vec<String> {
    let method = &analysis[id];
    let in_baseline = [Some(lasting_name(&analysis.classes[id.class], method)), kotlin_name(analysis, id)];
    let mut names = vec![analysis.source_name(id), jacoco_name(analysis, Element::Method, id)];
    names.extend(in_baseline.into_iter().flatten().map(|LastingName { class, method }| format!("{class}#{method}")));
    names.extend(method.handler.iter().flat_map(|handler| handler.routes.clone()));
    names
}

/// The tests that make a call from a place such as `CartTest:18`.
pub(super) fn find_call_site(analysis: &Analysis<'_>, index: &TestIndex<'_>, query: &str) -> Option<Subject> {
    let calls = DirectCalls::new(analysis);
    let calls_from_there = |trace: &usize| {
        let mut sites = calls.of(*trace).into_iter().filter_map(|call| call.site);
        sites.any(|site| site_name(&CallSite { class: &site.caller.class, line: site.line }) == query)
    };
    let traces: Vec<_> = (0..analysis.traces.all.len()).into_par_iter().filter(calls_from_there).collect();
    let numbers: Vec<_> = index.with_traces(traces).into_iter().flatten().collect();
    (!numbers.is_empty()).then(|| Subject::Tests { name: query.to_owned(), numbers })
}

/// `CartTest:18`, or for the top-level code of a Kotlin file `Helpers.kt:18`.
pub(super) fn site_name(site: &CallSite<'_>) -> String {
    let class = outermost(site.class.rsplit('/').next().unwrap_or(site.class));
    let name = class.strip_suffix("Kt").map_or_else(|| class.to_owned(), |file| format!("{file}.kt"));
    match site.line {
        Some(line) => format!("{name}:{line}"),
        None => name,
    }
}
