//! Folds repeats into one row, and puts the rows in order.

use std::cmp::Ordering;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::{Analysis, Finding, FindingKind, Fold};

pub(super) fn rank(analysis: &Analysis<'_>, mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by(order);
    let class = |finding: &Finding| finding.methods[0].class;
    let signature = |finding: &Finding| {
        let method = &analysis[finding.methods[0]];
        (method.name() != "<init>").then(|| method.signature())
    };
    let ran = |finding: &Finding| analysis[finding.methods[0]].reach().ran();

    let untouched_class =
        |finding: &Finding| Some(class(finding)).filter(|class| analysis.classes[*class].totals.methods.ran() == 0);
    // One test to adapt serves the whole family. Other namesakes with logic each need a test of their own.
    let family = |finding: &Finding| Some(analysis.sibling(finding.methods[0]).filter(|_| tier(finding) == 0)?.family);
    let method_of_object = |finding: &Finding| {
        let signature = signature(finding)?;
        ["toString", "hashCode", "equals"].contains(&signature.name).then(|| (ran(finding), signature))
    };
    let minor_namesake = |finding: &Finding| Some((finding.kind, signature(finding).filter(|_| tier(finding) > 0)?));

    findings = fold(findings, Fold::UntouchedClass, 2, untouched_class);
    findings = fold(findings, Fold::Method, 2, family);
    findings = fold(findings, Fold::Method, 3, method_of_object);
    findings = fold(findings, Fold::Class, 2, |finding| Some((ran(finding), class(finding))));
    findings = fold(findings, Fold::Method, 3, minor_namesake);
    findings.sort_by(order);
    findings
}

/// Logic that never ran comes first, wherever it is, unless it is on its way out.
fn tier(finding: &Finding) -> u8 {
    match finding.kind {
        _ if finding.deprecated => 3,
        FindingKind::UntestedSibling | FindingKind::NeverRan | FindingKind::IndirectGap => 0,
        FindingKind::OnlyInPassing => 1,
        FindingKind::SmallNeverRan => 2,
    }
}

fn order(a: &Finding, b: &Finding) -> Ordering {
    tier(a).cmp(&tier(b)).then(b.score.total_cmp(&a.score)).then(a.methods[0].cmp(&b.methods[0]))
}

/// Merges the unfolded findings with the same key into the first of them, if there are at least `least`.
fn fold<K: Hash + Eq>(
    findings: Vec<Finding>,
    fold: Fold,
    least: usize,
    key: impl Fn(&Finding) -> Option<K>,
) -> Vec<Finding> {
    let key = |finding: &Finding| key(finding).filter(|_| finding.fold.is_none());
    let mut groups = FxHashMap::<K, Group>::default();
    for key in findings.iter().filter_map(key) {
        groups.entry(key).or_default().size += 1;
    }
    let mut rows: Vec<Finding> = Vec::new();
    for finding in findings {
        let Some(group) = key(&finding).and_then(|key| groups.get_mut(&key)).filter(|group| group.size >= least) else {
            rows.push(finding);
            continue;
        };
        if let Some(row) = group.row {
            rows[row].methods.extend(&finding.methods);
            rows[row].rest.push(finding);
        } else {
            group.row = Some(rows.len());
            rows.push(Finding { fold: Some(fold), ..finding });
        }
    }
    rows
}

/// The findings with one key.
#[derive(Default)]
struct Group {
    size: usize,
    /// Where the first of them went.
    row: Option<usize>,
}
