//! Whether what a method lacks makes a finding, and of which kind.

use firsthand_classfile::access;

use super::gaps::MethodGaps;
use super::helpers::is_helper;
use super::related::Relations;
use crate::{Analysis, FindingKind, Method, Reach, Shape};

/// A method without a decision has logic from this many lines on.
const MIN_STRAIGHT_LINES: u32 = 4;

pub(super) fn of(analysis: &Analysis<'_>, relations: &Relations<'_>, gaps: &MethodGaps) -> Option<FindingKind> {
    let method = &analysis[gaps.method];
    if method.reach() == Reach::Missed {
        return of_unrun_method(analysis, gaps);
    }
    let should_be_called = method.reach() == Reach::Indirect && method.excuse.is_none() && method.callback.is_none();
    if should_be_called && !gaps.branches.is_empty() {
        return Some(FindingKind::IndirectGap);
    }
    if !gaps.gaps.is_empty() {
        return Some(FindingKind::MissedBranch);
    }
    let has_logic = method.body.computes || method.branch_counts().total() as usize > 2 * method.body.null_guards.len();
    let is_known = method.line_counts()[Reach::Unknown] == 0;
    (should_be_called && has_logic && is_known && relations.only_in_passing(gaps.method))
        .then_some(FindingKind::OnlyInPassing)
}

fn of_unrun_method(analysis: &Analysis<'_>, gaps: &MethodGaps) -> Option<FindingKind> {
    let id = gaps.method;
    let method = &analysis[id];
    let untested = gaps.untested;
    // Each null check takes two lines, and is no logic.
    let is_long =
        untested.lines.saturating_sub(untested.guards) >= MIN_STRAIGHT_LINES && !method.name().starts_with('<');
    let has_logic = match method.shape() {
        _ if method.fills_in_defaults() => untested.decisions() > 0,
        Shape::Accessor | Shape::FieldConstructor | Shape::BuilderSetter | Shape::Refusal => untested.decisions() > 0,
        _ => untested.decisions() > 0 || method.body.catches || method.body.computes || is_long,
    };
    // A handler that only passes the request on is still all that tests its route.
    if has_logic || (method.handler.is_some() && method.shape() != Shape::Accessor) {
        return Some(if analysis.sibling(id).is_some() { FindingKind::UntestedSibling } else { FindingKind::NeverRan });
    }
    let must_be_listed = !gaps.branches.is_empty() || gaps.gaps.iter().any(|gap| !gap.changed_lines.is_empty());
    let is_trivial = is_scaffolding(method) || method.excuse.is_some() || analysis.classes[id.class].is_lambda();
    (must_be_listed || !is_trivial).then_some(FindingKind::SmallNeverRan)
}

/// Among the methods without logic, those that no one writes a test for.
fn is_scaffolding(method: &Method) -> bool {
    match method.name() {
        _ if matches!(method.shape(), Shape::Accessor | Shape::FieldConstructor | Shape::BuilderSetter) => true,
        "<clinit>" => true,
        "main" => method.declaration.is(access::STATIC),
        "<init>" => !method.accessible,
        _ => is_helper(method),
    }
}
