//! Folds repeats into one row, and puts the rows in order.

use std::cmp::Ordering;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::likeness::Likeness;
use crate::{Analysis, Finding, FindingKind, Fold, Missing, names};

/// What is left of a row's score for each better row in its file, so that no file fills the first screen.
const PER_BETTER_ROW: f64 = 0.85;
/// Of the methods of one class that ran, this many keep a row of their own.
const OWN_ROWS: usize = 3;

/// The bands of the list, in their order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Band {
    ChangedLines,
    ChangedCondition,
    HarmfulSurvivor,
    Logic,
    OnlyInPassing,
    Small,
    Minor,
}

pub(super) fn rank(analysis: &Analysis<'_>, mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by(order);
    // Nothing in a change is folded away.
    let others = findings.split_off(findings.partition_point(|finding| band(finding) < Band::Logic));
    findings.extend(fold_repeats(analysis, others));

    let mut rows_of_file = vec![0; analysis.files.len()];
    let mut rows = Vec::with_capacity(findings.len());
    for finding in findings {
        let better_rows = &mut rows_of_file[analysis.file_of(finding.methods[0])];
        rows.push(Row { score: finding.score() * PER_BETTER_ROW.powi(*better_rows), finding });
        *better_rows += 1;
    }
    rows.sort_by(|a, b| band(&a.finding).cmp(&band(&b.finding)).then(b.score.total_cmp(&a.score)));
    rows.into_iter().map(|row| row.finding).collect()
}

struct Row {
    finding: Finding,
    score: f64,
}

/// Undoes [`rank`], but for the order.
pub(super) fn unfold(rows: Vec<Finding>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for mut row in rows {
        findings.append(&mut row.rest);
        row.methods.truncate(1);
        findings.push(Finding { fold: None, ..row });
    }
    findings
}

fn fold_repeats(analysis: &Analysis<'_>, mut findings: Vec<Finding>) -> Vec<Finding> {
    let class = |finding: &Finding| finding.methods[0].class;
    let name = |finding: &Finding| analysis[finding.methods[0]].name();
    let signature = |finding: &Finding| (name(finding) != "<init>").then(|| analysis[finding.methods[0]].signature());
    let ran = |finding: &Finding| analysis[finding.methods[0]].reach().ran();
    let is_logic = |finding: &Finding| band(finding) == Band::Logic;
    let is_survivor = |finding: &Finding| finding.kind == FindingKind::Survivor;

    let untouched_class = |finding: &Finding| Some(class(finding)).filter(|class| !analysis.classes[*class].has_run());
    // One test to adapt serves the whole family. Other namesakes with logic each need a test of their own.
    let family = |finding: &Finding| Some(analysis.sibling(finding.methods[0]).filter(|_| is_logic(finding))?.family);
    let method_of_object = |finding: &Finding| {
        let signature =
            signature(finding).filter(|signature| ["toString", "hashCode", "equals"].contains(&signature.name))?;
        Some((finding.kind, signature))
    };
    let same_gap_in_class = |finding: &Finding| Some((class(finding), Likeness::of_only_gap(analysis, finding)?));
    let same_gap_in_namesake = |finding: &Finding| Some((name(finding), Likeness::of_only_gap(analysis, finding)?));
    let copy_in_file = |finding: &Finding| {
        let likeness = Likeness::of_copy(finding).filter(|_| is_logic(finding) && name(finding) != "<init>")?;
        Some((analysis.file_of(finding.methods[0]), names::demangled(name(finding)), likeness))
    };
    let lesser_of_class = |finding: &Finding| {
        (!ran(finding) || !is_logic(finding)).then_some((class(finding), ran(finding), is_survivor(finding)))
    };
    let lesser_namesake = |finding: &Finding| Some((finding.kind, signature(finding).filter(|_| !is_logic(finding))?));

    findings = fold(findings, Fold::UntouchedClass, 2, untouched_class);
    findings = fold(findings, Fold::Method, 2, family);
    findings = fold(findings, Fold::Method, 3, method_of_object);
    findings = fold(findings, Fold::SameGap, 2, same_gap_in_class);
    findings = fold(findings, Fold::SameGap, 2, same_gap_in_namesake);
    findings = fold(findings, Fold::SameGap, 2, copy_in_file);
    findings = fold(findings, Fold::Class, 2, lesser_of_class);
    findings = fold(findings, Fold::Method, 3, lesser_namesake);

    let mut rows_of_class = vec![0; analysis.classes.len()];
    let mut further = Vec::new();
    for finding in findings.iter().filter(|finding| is_logic(finding) && ran(finding) && !is_survivor(finding)) {
        rows_of_class[class(finding)] += 1;
        further.extend((rows_of_class[class(finding)] > OWN_ROWS).then_some(finding.methods[0]));
    }
    further.sort_unstable();
    let further_of_class = |finding: &Finding| {
        (!is_survivor(finding) && further.binary_search(&finding.methods[0]).is_ok()).then_some(class(finding))
    };
    fold(findings, Fold::Class, 2, further_of_class)
}

fn band(finding: &Finding) -> Band {
    let worst = finding.gaps.first();
    match finding.kind {
        _ if worst.is_some_and(|gap| !gap.changed_lines.is_empty()) => Band::ChangedLines,
        _ if finding.minor.is_some() => Band::Minor,
        FindingKind::OnlyInPassing => Band::OnlyInPassing,
        FindingKind::SmallNeverRan => Band::Small,
        _ if worst.is_some_and(|gap| gap.is_changed) => Band::ChangedCondition,
        _ => match worst.map(|gap| &gap.missing) {
            Some(Missing::Survivor(change)) if change.is_harmful => Band::HarmfulSurvivor,
            _ => Band::Logic,
        },
    }
}

fn order(a: &Finding, b: &Finding) -> Ordering {
    let place = |finding: &Finding| (finding.methods[0], finding.kind == FindingKind::Survivor);
    band(a).cmp(&band(b)).then_with(|| b.score().total_cmp(&a.score())).then(place(a).cmp(&place(b)))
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
    if groups.values().all(|group| group.size < least) {
        return findings;
    }
    let mut rows: Vec<Finding> = Vec::with_capacity(findings.len());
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
