//! How much a test of one method is worth: the logic that it would run for the first time, weighed by how likely that
//! logic is to matter and how easy the test is to write.

use firsthand_classfile::access;

use super::gap::Gap;
use crate::{Analysis, FindingKind, MethodId, Via};

/// What a line, and a branch of little interest, count next to any other branch.
const LINE: f64 = 0.3;
const MINOR_BRANCH: f64 = 0.1;

pub(super) fn of(analysis: &Analysis<'_>, id: MethodId, kind: FindingKind, gap: Gap, needs_new_subclass: bool) -> f64 {
    let class = &analysis.classes[id.class];
    let method = &analysis[id];
    let ran = method.reach().ran();
    // A branch that leads to no untested line is mostly the `else` of a defensive check.
    let major = if ran { gap.decisions().min(gap.lines) } else { gap.decisions() };
    let size = match kind {
        FindingKind::OnlyInPassing => f64::from(method.branch_counts().total()) + LINE * method.lines.len() as f64,
        _ => f64::from(major) + MINOR_BRANCH * f64::from(gap.branches - major) + LINE * f64::from(gap.lines),
    };
    let factors = [
        (ran, 0.7),
        (matches!(method.name(), "toString" | "hashCode"), 0.4),
        (matches!(method.name(), "equals" | "<init>"), 0.7),
        // A fault in a change of state shows later and elsewhere, where it is hard to trace.
        (!ran && method.body.changes_state, 1.3),
        (!ran && method.body.loops, 1.15),
        // The tests cannot build such an object yet.
        (class.totals.methods.ran() == 0, 0.7),
        (needs_new_subclass, 0.4),
    ];
    let score = (1.0 + size).log2() * reach(analysis, id) * template(analysis, id);
    factors.into_iter().filter(|(holds, _)| *holds).fold(score, |score, (_, factor)| score * factor)
}

/// How readily users, and so tests, get at the method.
fn reach(analysis: &Analysis<'_>, id: MethodId) -> f64 {
    let method = &analysis[id];
    match method.declaration.is_virtual() && method.declaration.is(access::PUBLIC) {
        _ if method.accessible => 1.0,
        // An iterator or a view, handed out as its interface.
        true => 0.65,
        false => 0.4,
    }
}

/// A test to copy makes the new one cheap. Classes with one superclass are more alike than those with one interface.
fn template(analysis: &Analysis<'_>, id: MethodId) -> f64 {
    let Some(sibling) = analysis.sibling(id) else { return 1.0 };
    let closeness = if analysis.families[sibling.family].via == Via::Superclass { 1.0 } else { 0.6 };
    let help = match sibling.tests.first() {
        Some(test) if test.direct && test.dedicated => 0.8,
        Some(test) if !test.direct => 0.1,
        _ => 0.4,
    };
    1.0 + closeness * help
}
