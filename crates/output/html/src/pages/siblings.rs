//! Families of siblings, as grids of classes by methods. The report calls a sibling candidate a hole.

use firsthand_analysis::{Grid, MethodId, Sibling};
use firsthand_report::{Keyword, member};
use serde_json::{Value, json};

use crate::context::Context;

pub(super) fn families(context: &Context<'_>) -> Vec<Value> {
    context.grids.iter().map(|grid| family_row(context, grid)).collect()
}

fn family_row(context: &Context<'_>, grid: &Grid<'_>) -> Value {
    let holes: Vec<_> = grid.methods.iter().flatten().filter_map(|id| context.analysis.sibling(*id)).collect();
    json!({
        "supertype": grid.supertype,
        "via": grid.via.keyword(),
        "classes": grid.classes.len(),
        "methods": grid.methods.len(),
        "holes": holes.len(),
        "adaptable": holes.iter().filter(|hole| hole.tests.first().is_some_and(|test| test.direct)).count(),
    })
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
    json!({
        "class": grid.classes.partition_point(|class| *class < id.class),
        "method": context.method(id),
        "reach": context.analysis[id].reach() as usize,
        "hole": context.analysis.sibling(id).map(|sibling| tests_to_adapt(context, sibling)),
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
