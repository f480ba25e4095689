//! Mutants, in the overview and in the source view.

use firsthand_analysis::MethodId;
use firsthand_mutants::{Judged, Verdict};
use firsthand_report::{COMPARED, Change, Mutations, fate};
use serde_json::{Value, json};

use crate::context::Context;

const PSEUDO_TESTED_SHOWN: usize = 500;

pub(super) fn summary(context: &Context<'_>) -> Option<Value> {
    let (analysis, results) = (context.analysis, context.site.mutants?);
    let mutations = Mutations { report: context.site.report, results, sources: &[] };
    let scores = COMPARED.map(|reach| (reach as usize, mutations.score_of(reach).ratio()));
    let pseudo_tested = results.pseudo_tested().into_iter().take(PSEUDO_TESTED_SHOWN);
    let mut survivors = std::collections::BTreeMap::<_, usize>::new();
    for judged in results.mutants.iter().filter(|it| matches!(it.verdict, Some(Verdict::Survived { .. }))) {
        *survivors.entry(&context.paths[analysis.file_of(judged.mutant.method)]).or_default() += 1;
    }
    Some(json!({
        "headline": mutations.headline(),
        "verdicts": mutations.verdicts(),
        "scores": scores.map(|(reach, ratio)| (reach, ratio.part, ratio.whole)),
        "comparison": mutations.comparison(),
        "pseudoTested": Vec::from_iter(pseudo_tested.map(|(method, survived)| (context.method(method), survived))),
        "survivors": Vec::from_iter(survivors),
    }))
}

/// Those of these methods that have a verdict, by line.
pub(super) fn of_file(context: &Context<'_>, methods: &[MethodId], source: Option<&str>) -> Vec<Value> {
    let Some(all) = context.site.mutants.map(|results| &results.mutants) else { return Vec::new() };
    let lines: Vec<_> = source.unwrap_or_default().lines().collect();
    let of_method = |id: &MethodId| {
        all[all.partition_point(|it| it.mutant.method < *id)..]
            .iter()
            .take_while(|it| it.mutant.method == *id)
            .collect::<Vec<_>>()
    };
    let mut own: Vec<_> = methods.iter().flat_map(of_method).collect();
    own.sort_by_key(|it| it.mutant.mutation.line);
    let row = |Judged { mutant, verdict }: &Judged| {
        let (mutation, verdict) = (&mutant.mutation, verdict.as_ref()?);
        let line = mutation.line.and_then(|line| lines.get((line as usize).checked_sub(1)?).copied());
        let change = Change::new(mutation, line);
        let edit = line.zip(change.edit).map(|(line, (span, new))| {
            [line[..span.start].trim_start(), &line[span.clone()], &new, line[span.end..].trim_end()].map(str::to_owned)
        });
        Some(json!({
            "line": mutation.line, "verdict": json!(verdict)["verdict"], "fate": fate(verdict),
            "words": change.words, "edit": edit,
        }))
    };
    own.into_iter().filter_map(row).collect()
}
