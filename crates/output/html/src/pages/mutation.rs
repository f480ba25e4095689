//! The mutation score of the project, and of its modules, packages and classes.

use firsthand_analysis::Ratio;
use firsthand_mutants::{MutationResult, Results};
use firsthand_report::{COMPARED, Mutations};
use serde_json::{Value, json};

use super::code;
use crate::context::Context;
use crate::mutant_counts::MutantCounts;

pub(super) fn page(context: &Context<'_>, results: &Results) -> Value {
    let mutations = Mutations { report: context.site.report, results, sources: &[] };
    let by_reach =
        COMPARED.map(|reach| json!({ "reach": reach as usize, "score": share(mutations.score_of(reach).ratio()) }));
    let classes = results.mutants.chunk_by(|a, b| a.mutant.method.class == b.mutant.method.class);
    let mut pseudo_tested = Vec::new();
    for found in results.pseudo_tested() {
        pseudo_tested.push(json!({ "method": context.method(found.method), "survived": found.survived }));
    }
    json!({
        "mutants": MutantCounts::of(&results.mutants),
        "verdicts": mutations.verdicts(),
        "byReach": by_reach,
        "comparison": mutations.comparison(),
        "modules": code::module_rows(context),
        "packages": code::package_rows(context),
        "classes": Vec::from_iter(classes.map(|mutants| class_row(context, mutants))),
        "pseudoTested": pseudo_tested,
    })
}

fn share(ratio: Ratio) -> Value {
    json!({ "part": ratio.part, "whole": ratio.whole })
}

/// `mutants` are those of one class.
fn class_row(context: &Context<'_>, mutants: &[MutationResult]) -> Value {
    let class = &context.analysis.classes[mutants[0].mutant.method.class];
    json!({
        "name": class.source_name,
        "file": context.path_of(class.file),
        "package": class.package(),
        "module": context.module_of(class.file),
        "mutants": MutantCounts::of(mutants),
    })
}
