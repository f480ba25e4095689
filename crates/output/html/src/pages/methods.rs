//! Methods from all files: the handlers, and the indirect ones.

use firsthand_analysis::{MethodId, Reach};
use firsthand_report::{Keyword, how_reached};
use serde::Serialize;

use super::code::counts;
use crate::context::{Context, Link};

#[derive(Serialize)]
pub(super) struct Handler<'a> {
    /// Just its name, where the class files have no route.
    routes: Vec<String>,
    method: Link<'a>,
    reach: usize,
    lines: [u32; 6],
    branches: [u32; 6],
}

#[derive(Serialize)]
pub(super) struct IndirectMethod<'a> {
    method: Link<'a>,
    /// The finest that is known.
    cause: &'static str,
    how: Vec<Link<'a>>,
    lines: [u32; 6],
}

pub(super) fn handler_ids<'a>(context: &Context<'a>) -> impl Iterator<Item = MethodId> + 'a {
    let analysis = context.analysis;
    analysis.methods().filter(|id| analysis[*id].handler.is_some())
}

pub(super) fn handlers<'a>(context: &'a Context<'_>) -> Vec<Handler<'a>> {
    let handler = |id: MethodId| {
        let method = &context.analysis[id];
        let mut routes: Vec<_> = method.handler.iter().flat_map(|handler| handler.routes.clone()).collect();
        if routes.is_empty() {
            routes.push(context.analysis.source_name(id));
        }
        Handler {
            routes,
            method: context.method(id),
            reach: method.reach() as usize,
            lines: counts(method.line_counts()),
            branches: counts(method.branch_counts()),
        }
    };
    handler_ids(context).map(handler).collect()
}

/// As rules count them, without the excused ones.
pub(super) fn indirect_ids<'a>(context: &Context<'a>) -> impl Iterator<Item = MethodId> + 'a {
    let analysis = context.analysis;
    analysis.methods().filter(|id| analysis[*id].reach() == Reach::Indirect && analysis[*id].excuse.is_none())
}

pub(super) fn indirect<'a>(context: &'a Context<'_>) -> Vec<IndirectMethod<'a>> {
    let row = |id: MethodId| {
        let method = &context.analysis[id];
        let cause = method.cause.as_ref().map(|cause| cause.through.map_or(cause.kind.keyword(), Keyword::keyword));
        IndirectMethod {
            method: context.method(id),
            cause: cause.unwrap_or("other"),
            how: cause_in_words(context, id),
            lines: counts(method.line_counts()),
        }
    };
    indirect_ids(context).map(row).collect()
}

/// Empty unless the method is indirect.
pub(super) fn cause_in_words<'a>(context: &'a Context<'_>, id: MethodId) -> Vec<Link<'a>> {
    if context.analysis[id].reach() != Reach::Indirect {
        return Vec::new();
    }
    context.phrase(&how_reached(context.analysis, id).unwrap_or_default())
}
