//! Survivors as the findings show them.

use std::collections::BTreeSet;

use firsthand_analysis::{Analysis, SurvivingChange, Survivor};
use firsthand_mutants::Results;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::change::Change;

/// The most harmful first. `read` gives the text of one of the analysis's files.
pub fn survivors_in_words(
    results: &Results,
    analysis: &Analysis<'_>,
    read: &(dyn Fn(usize) -> Option<String> + Sync),
) -> Vec<Survivor> {
    let ranked = results.survivors_by_harm(analysis);
    let mutant_at = |position: usize| &results.mutants[position].mutant;
    let files: BTreeSet<_> =
        ranked.iter().map(|survivor| analysis.file_of(mutant_at(survivor.position).method)).collect();
    let texts: Vec<_> = files.into_par_iter().filter_map(|file| Some((file, read(file)?))).collect();
    let lines: FxHashMap<_, Vec<_>> = texts.iter().map(|(file, text)| (*file, text.lines().collect())).collect();

    let mut survivors = Vec::new();
    for survivor in ranked {
        let mutant = mutant_at(survivor.position);
        let line = mutant.mutation.line;
        let text =
            line.and_then(|line| lines.get(&analysis.file_of(mutant.method))?.get((line as usize).checked_sub(1)?));
        let change = Change::in_source_words(analysis, &mutant.mutation, text.copied());
        let change =
            SurvivingChange { edit: change.quotes(), description: change.words, is_harmful: survivor.harm.is_severe() };
        survivors.push(Survivor { method: mutant.method, line, change, weight: survivor.weight });
    }
    survivors
}
