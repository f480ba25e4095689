//! How much a test of one method is worth, next to others of the same kind of finding.

use crate::{Analysis, Finding, Reach};

pub(super) fn of(analysis: &Analysis<'_>, finding: &Finding) -> f64 {
    let id = finding.methods[0];
    let (class, method) = (&analysis.classes[id.class], &analysis[id]);
    let size = (2.0 + f64::from(finding.missed_branches) + f64::from(finding.missed_lines) / 2.0).log2();
    let factors = [
        (!method.accessible, 0.5),
        (method.deprecated || class.outline.deprecated, 0.3),
        (matches!(method.name(), "toString" | "hashCode"), 0.3),
        (method.body.throws, 1.3),
        (method.body.writes || method.body.loops, 1.2),
        (class.totals.methods[Reach::Direct] == 0, 0.7),
    ];
    factors.into_iter().filter(|(holds, _)| *holds).fold(size, |score, (_, factor)| score * factor)
}
