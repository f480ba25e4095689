//! Families of siblings, as grids of classes by methods.

use firsthand_analysis::{Grid, MethodId};
use firsthand_report::{Keyword, member};
use serde_json::{Value, json};

use crate::context::Context;

pub(super) fn families(context: &Context<'_>) -> Vec<Value> {
    let row = |grid: &Grid<'_>| {
        let cells = || grid.methods.iter().flatten().copied();
        let holes: Vec<_> = cells().filter_map(|id| context.analysis.sibling(id)).collect();
        json!({
            "supertype": grid.supertype,
            "via": grid.via.keyword(),
            "classes": grid.classes.len(),
            "methods": grid.methods.len(),
            "holes": holes.len(),
            "adaptable": holes.iter().filter(|hole| hole.tests.first().is_some_and(|test| test.direct)).count(),
        })
    };
    context.grids.iter().map(row).collect()
}

pub(super) fn family(context: &Context<'_>, grid: &Grid<'_>) -> Value {
    let analysis = context.analysis;
    let cell = |id: &MethodId| {
        let hole = analysis.sibling(*id).map(|sibling| {
            let tests = sibling.tests.iter();
            Vec::from_iter(tests.map(
                |it| json!({ "test": context.test(it.scope), "twin": context.method(it.twin), "direct": it.direct }),
            ))
        });
        let class = grid.classes.partition_point(|class| *class < id.class);
        json!({ "class": class, "method": context.method(*id), "reach": analysis[*id].reach() as usize, "hole": hole })
    };
    let row = |ids: &Vec<MethodId>| json!({ "name": member(analysis, ids[0]), "cells": Vec::from_iter(ids.iter().map(cell)) });
    json!({
        "via": grid.via.keyword(),
        "classes": Vec::from_iter(grid.classes.iter().map(|class| &analysis.classes[*class].source_name)),
        "methods": Vec::from_iter(grid.methods.iter().map(row)),
    })
}
