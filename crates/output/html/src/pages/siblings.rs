//! Families of siblings, as grids of classes by methods.

use firsthand_analysis::{Grid, MethodId, Sibling};
use firsthand_report::{Keyword, member};
use serde_json::{Value, json};

use crate::context::Context;

/// As rules count them, without the excused ones.
pub(super) fn candidate_count(context: &Context<'_>) -> usize {
    context.analysis.siblings.iter().filter(|sibling| !is_excused(context, sibling)).count()
}

pub(super) fn families(context: &Context<'_>) -> Vec<Value> {
    context.grids.iter().map(|grid| family_row(context, grid)).collect()
}

fn family_row(context: &Context<'_>, grid: &Grid<'_>) -> Value {
    let all = grid.methods.iter().flatten().filter_map(|id| candidate(context, grid, *id));
    let (excused, candidates): (Vec<_>, Vec<_>) = all.partition(|sibling| is_excused(context, sibling));
    json!({
        "supertype": grid.supertype,
        "via": grid.via.keyword(),
        "classes": grid.classes.len(),
        "candidates": candidates.len(),
        "excused": excused.len(),
        "adaptable": candidates.iter().filter(|sibling| !sibling.tests.is_empty()).count(),
    })
}

/// A method can be in the grids of its superclass and of its interfaces, but is a candidate in only one.
fn candidate<'a>(context: &Context<'a>, grid: &Grid<'_>, id: MethodId) -> Option<&'a Sibling> {
    let analysis = context.analysis;
    analysis.sibling(id).filter(|sibling| *analysis.families[sibling.family].supertype == *grid.supertype)
}

fn is_excused(context: &Context<'_>, sibling: &Sibling) -> bool {
    context.analysis[sibling.method].excuse.is_some()
}

pub(super) fn family(context: &Context<'_>, grid: &Grid<'_>) -> Value {
    let analysis = context.analysis;
    let classes: Vec<_> = grid.classes.iter().map(|class| &analysis.classes[*class].source_name).collect();
    let mut methods = Vec::new();
    for declarations in &grid.methods {
        let cells: Vec<_> = declarations.iter().map(|id| cell(context, grid, *id)).collect();
        methods.push(json!({ "name": member(analysis, declarations[0]), "cells": cells }));
    }
    json!({ "via": grid.via.keyword(), "classes": classes, "methods": methods })
}

fn cell(context: &Context<'_>, grid: &Grid<'_>, id: MethodId) -> Value {
    let candidate = candidate(context, grid, id)
        .map(|sibling| json!({ "excused": is_excused(context, sibling), "tests": tests_to_adapt(context, sibling) }));
    json!({
        "class": grid.classes.partition_point(|class| *class < id.class),
        "method": context.method(id),
        "reach": context.analysis[id].reach() as usize,
        "candidate": candidate,
    })
}

fn tests_to_adapt(context: &Context<'_>, sibling: &Sibling) -> Vec<Value> {
    let mut tests = Vec::new();
    for test in &sibling.tests {
        tests.push(
            json!({ "test": context.test(test.scope), "twin": context.method(test.twin), "direct": test.direct }),
        );
    }
    tests
}
