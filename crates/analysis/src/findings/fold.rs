//! Folds repeats into one row, and puts the rows in order.

use std::cmp::Ordering;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::{Analysis, Finding, FindingKind, Shape};

/// What the methods of a finding have in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    /// They are accessors, builder setters and field-only constructors, anywhere.
    Accessors,
    /// They have the same name and descriptor, in different classes.
    Method,
    /// They are in one class.
    Class,
}

pub(super) fn rank(analysis: &Analysis<'_>, mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by(order);
    let lead = |finding: &Finding| (finding.methods[0].class, &analysis[finding.methods[0]]);
    // Siblings fold with the other methods that never ran, so that one class takes one row.
    let tier = |finding: &Finding| finding.kind.max(FindingKind::NeverRan);

    let findings = fold(findings, Fold::Accessors, 1, |finding| {
        matches!(lead(finding).1.shape(), Shape::Accessor | Shape::BuilderSetter | Shape::FieldConstructor)
            .then_some(())
    });
    let findings = fold(findings, Fold::Class, 2, |finding| {
        (analysis.classes[lead(finding).0].totals.methods.ran() == 0).then(|| lead(finding).0)
    });
    let findings = fold(findings, Fold::Method, 3, |finding| {
        let method = lead(finding).1;
        (method.name() != "<init>").then(|| (finding.kind, method.name(), method.descriptor()))
    });
    let findings = fold(findings, Fold::Class, 3, |finding| Some((tier(finding), lead(finding).0)));
    let mut findings =
        fold(findings, Fold::Class, 2, |finding| Some((tier(finding), lead(finding).0, lead(finding).1.name())));
    findings.sort_by(order);
    findings
}

fn order(a: &Finding, b: &Finding) -> Ordering {
    let place = |finding: &Finding| (finding.kind, finding.fold == Some(Fold::Accessors));
    place(a).cmp(&place(b)).then(b.score.total_cmp(&a.score)).then(a.methods[0].cmp(&b.methods[0]))
}

/// Merges the unfolded findings with the same key into the first of them, if there are at least `least`.
fn fold<K: Hash + Eq>(
    findings: Vec<Finding>,
    fold: Fold,
    least: usize,
    key: impl Fn(&Finding) -> Option<K>,
) -> Vec<Finding> {
    let key = |finding: &Finding| key(finding).filter(|_| finding.fold.is_none());
    let mut groups = FxHashMap::<K, (usize, Option<usize>)>::default();
    findings.iter().filter_map(key).for_each(|key| groups.entry(key).or_default().0 += 1);
    let mut rows: Vec<Finding> = Vec::new();
    for finding in findings {
        match key(&finding).and_then(|key| groups.get_mut(&key)).filter(|(count, _)| *count >= least) {
            Some((_, Some(row))) => rows[*row].methods.extend(finding.methods),
            Some((_, row)) => {
                *row = Some(rows.len());
                rows.push(Finding { fold: Some(fold), ..finding });
            }
            None => rows.push(finding),
        }
    }
    rows
}
