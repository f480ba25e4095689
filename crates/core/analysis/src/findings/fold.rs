//! Folds repeats into one row, and puts the rows in order.

use std::cmp::Ordering;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::{Analysis, Finding, FindingKind};

/// What the methods of a finding have in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    /// They have the same name and descriptor, in different classes.
    Method,
    /// They are in one class.
    Class,
    /// They are in one class, of which nothing ran.
    UntouchedClass,
}

pub(super) fn rank(analysis: &Analysis<'_>, mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by(order);
    let class = |finding: &Finding| finding.methods[0].class;
    let signature = |finding: &Finding| {
        let method = &analysis[finding.methods[0]];
        (method.name() != "<init>").then(|| (method.name(), method.descriptor()))
    };
    let ran = |finding: &Finding| analysis[finding.methods[0]].reach().ran();

    let untouched = |it: &Finding| Some(class(it)).filter(|class| analysis.classes[*class].totals.methods.ran() == 0);
    let findings = fold(findings, Fold::UntouchedClass, 2, untouched);
    // One test to adapt serves the whole family. Other namesakes with logic each need a test of their own.
    let family = |it: &Finding| Some(analysis.sibling(it.methods[0]).filter(|_| band(it) == 0)?.family);
    let findings = fold(findings, Fold::Method, 2, family);
    let routine = |it: &Finding| signature(it).filter(|(name, _)| ["toString", "hashCode", "equals"].contains(name));
    let findings = fold(findings, Fold::Method, 3, |it| Some((ran(it), routine(it)?)));
    let findings = fold(findings, Fold::Class, 2, |it| Some((ran(it), class(it))));
    let mut findings = fold(findings, Fold::Method, 3, |it| Some((it.kind, signature(it).filter(|_| band(it) > 0)?)));
    findings.sort_by(order);
    findings
}

/// Logic that never ran comes first, wherever it is, unless it is on its way out.
fn band(finding: &Finding) -> u8 {
    match finding.kind {
        _ if finding.deprecated => 3,
        FindingKind::UntestedSibling | FindingKind::NeverRan | FindingKind::IndirectGap => 0,
        FindingKind::OnlyInPassing => 1,
        FindingKind::SmallNeverRan => 2,
    }
}

fn order(a: &Finding, b: &Finding) -> Ordering {
    band(a).cmp(&band(b)).then(b.score.total_cmp(&a.score)).then(a.methods[0].cmp(&b.methods[0]))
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
            Some((_, Some(row))) => {
                rows[*row].methods.extend(&finding.methods);
                rows[*row].rest.push(finding);
            }
            Some((_, row)) => {
                *row = Some(rows.len());
                rows.push(Finding { fold: Some(fold), ..finding });
            }
            None => rows.push(finding),
        }
    }
    rows
}
