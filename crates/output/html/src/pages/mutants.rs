//! Mutants, in the overview and in the source view.

use std::collections::BTreeMap;

use firsthand_analysis::MethodId;
use firsthand_mutants::{MutationResult, Verdict};
use firsthand_report::{COMPARED, Change, Mutations, Replacement, fate};
use serde_json::{Value, json};

use crate::context::Context;

const PSEUDO_TESTED_SHOWN: usize = 500;

pub(super) fn summary(context: &Context<'_>) -> Option<Value> {
    let results = context.site.mutants?;
    let mutations = Mutations { report: context.site.report, results, sources: &[] };
    let scores = COMPARED.map(|reach| (reach as usize, mutations.score_of(reach).ratio()));
    let pseudo_tested = results.pseudo_tested().into_iter().take(PSEUDO_TESTED_SHOWN);
    let mut survivors = BTreeMap::<_, usize>::new();
    for MutationResult { mutant, verdict } in &results.mutants {
        if matches!(verdict, Some(Verdict::Survived { .. })) {
            *survivors.entry(&context.paths[context.analysis.file_of(mutant.method)]).or_default() += 1;
        }
    }
    Some(json!({
        "headline": mutations.headline(),
        "verdicts": mutations.verdicts(),
        "scores": scores.map(|(reach, ratio)| (reach, ratio.part, ratio.whole)),
        "comparison": mutations.comparison(),
        "pseudoTested": Vec::from_iter(pseudo_tested.map(|found| (context.method(found.method), found.survived))),
        "survivors": Vec::from_iter(survivors),
    }))
}

/// Those of these methods that have a verdict, by line.
pub(super) fn of_file(context: &Context<'_>, methods: &[MethodId], source: Option<&str>) -> Vec<Value> {
    let Some(results) = context.site.mutants else { return Vec::new() };
    let mut in_file = Vec::new();
    for &method in methods {
        let start = results.mutants.partition_point(|judged| judged.mutant.method < method);
        in_file.extend(results.mutants[start..].iter().take_while(|judged| judged.mutant.method == method));
    }
    in_file.sort_by_key(|judged| judged.mutant.mutation.line);
    let source_lines: Vec<_> = source.unwrap_or_default().lines().collect();
    in_file.into_iter().filter_map(|judged| row(judged, &source_lines)).collect()
}

fn row(judged: &MutationResult, source_lines: &[&str]) -> Option<Value> {
    let verdict = judged.verdict.as_ref()?;
    let mutation = &judged.mutant.mutation;
    let line = mutation.line.and_then(|number| source_lines.get((number as usize).checked_sub(1)?).copied());
    let change = Change::new(mutation, line);
    let mut edit = Value::Null;
    if let Some(line) = line
        && let Some(Replacement { span, text: added }) = change.replacement
    {
        let before = line[..span.start].trim_start();
        let after = line[span.end..].trim_end();
        edit = json!([before, line[span], added, after]);
    }
    Some(json!({
        "line": mutation.line,
        "verdict": json!(verdict)["verdict"],
        "fate": fate(verdict),
        "words": change.words,
        "edit": edit,
    }))
}
