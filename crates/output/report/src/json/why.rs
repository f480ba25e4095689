//! `why --json`. `schema/why.schema.json` lists the keys.

use std::io::{self, Write};

use firsthand_analysis::{MethodId, binary_name};
use serde_json::{Value, json};

use super::code::{Counts, MethodName};
use super::{JsonNotice, Object, SCHEMA};
use crate::why::{CodeAnswer, TestAnswer};
use crate::{Keyword, Why};

/// `paths` take the place of those that the answer has for the terminal.
pub fn write_why_json(why: &Why<'_>, paths: &[String], out: &mut impl Write) -> io::Result<()> {
    let mut root = Object::open(out)?;
    root.field("schema", &SCHEMA)?;
    root.field("complete", &why.report.is_complete())?;
    root.list("notices", why.report.notices, JsonNotice::new)?;
    root.list("code", &why.code, |answer| code(why, paths, answer))?;
    root.list("tests", &why.tests, |answer| tests(why, answer))?;
    root.close()?;
    out.write_all(b"\n")
}

fn code(why: &Why<'_>, paths: &[String], answer: &CodeAnswer) -> Value {
    let routes = answer.routes.iter().map(|(route, tests)| {
        let via = route.via.as_ref().map(|via| methods(why, via));
        json!({ "method": MethodName::new(why.report.analysis, route.from), "via": via, "tests": tests })
    });
    json!({
        "kind": answer.kind,
        "name": answer.name,
        "path": paths[answer.file],
        "line": answer.line,
        "methods": methods(why, &answer.methods),
        "reach": answer.reach.map(|reach| reach.name()),
        "lines": Counts(answer.lines),
        "branches": Counts(answer.branches),
        "direct_tests": scopes(why, &answer.direct),
        "other_tests": scopes(why, &answer.others),
        "reached_through": Vec::from_iter(routes),
    })
}

fn tests(why: &Why<'_>, answer: &TestAnswer<'_>) -> Value {
    let calls = answer.calls.iter().map(|(id, sites)| {
        let sites = sites.iter().map(|(class, line)| json!({ "class": binary_name(class), "line": line }));
        json!({ "method": MethodName::new(why.report.analysis, *id), "call_sites": Vec::from_iter(sites) })
    });
    json!({
        "name": answer.name,
        "tests": scopes(why, &answer.tests),
        "calls": Vec::from_iter(calls),
        "reaches": methods(why, &answer.reached),
    })
}

fn methods<'a>(why: &Why<'a>, ids: &[MethodId]) -> Vec<MethodName<'a>> {
    ids.iter().map(|id| MethodName::new(why.report.analysis, *id)).collect()
}

fn scopes(why: &Why<'_>, numbers: &[usize]) -> Vec<Value> {
    let scopes = numbers.iter().map(|number| why.roster.tests[*number].scope).map(|scope| {
        let (kind, outcome) = (scope.kind.keyword(), scope.outcome.keyword());
        json!({ "class": scope.class, "method": scope.method, "name": scope.name, "kind": kind, "outcome": outcome })
    });
    scopes.collect()
}
