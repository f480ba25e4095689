//! The names that the user may have meant by one that does not exist.

use std::collections::BTreeSet;

use rayon::prelude::*;

const NEAR_MATCHES: usize = 5;
const MIN_SIMILARITY: f64 = 0.6;
/// What the last part of a name counts for alone: a method may be in another class than asked.
const LAST_PART_WEIGHT: f64 = 0.7;
/// Nothing is near a longer name, and comparing it would be slow.
const MAX_LENGTH: usize = 300;

#[derive(Debug)]
pub(super) struct Candidate<'n> {
    pub spelling: &'n str,
    pub shown: &'n str,
}

struct Match<'n> {
    score: f64,
    shown: &'n str,
}

/// What to show for the few nearest candidates, best first. `separator` divides a name into parts.
pub(super) fn near_matches<'n>(wanted: &str, separator: char, candidates: &[Candidate<'n>]) -> Vec<&'n str> {
    let wanted = wanted.to_lowercase();
    let mut matches: Vec<_> = candidates
        .par_iter()
        .filter_map(|Candidate { spelling, shown }| Some(Match { score: score(&wanted, spelling, separator)?, shown }))
        .collect();
    matches.sort_by(|left, right| right.score.total_cmp(&left.score).then(left.shown.cmp(right.shown)));
    let mut seen = BTreeSet::new();
    matches.into_iter().map(|near| near.shown).filter(|shown| seen.insert(*shown)).take(NEAR_MATCHES).collect()
}

/// `None` if the two are not alike. Only their last parts decide that, or a long package that both share would.
fn score(wanted: &str, spelling: &str, separator: char) -> Option<f64> {
    if wanted.len().max(spelling.len()) > MAX_LENGTH {
        return None;
    }
    let similarity_of_last =
        |parts| similarity(&last_parts(wanted, parts, separator), &last_parts(spelling, parts, separator));
    let wanted_parts = without_parameters(wanted).split(separator).count();
    let of_last_part = similarity_of_last(1);
    let of_last_two = similarity_of_last(wanted_parts.min(2));
    if of_last_two.max(of_last_part * LAST_PART_WEIGHT) < MIN_SIMILARITY {
        return None;
    }
    Some(of_last_part + of_last_two + similarity_of_last(wanted_parts))
}

/// From 0 to 1. The start of a name is always similar enough to it.
fn similarity(wanted: &str, name: &str) -> f64 {
    let similarity = strsim::normalized_damerau_levenshtein(wanted, name);
    let is_start = wanted.len() > 2 && name.starts_with(without_parameters(wanted));
    if is_start { similarity.max(MIN_SIMILARITY) } else { similarity }
}

/// In lower case, and with the parameters.
fn last_parts(name: &str, parts: usize, separator: char) -> String {
    let separator_before = without_parameters(name).rmatch_indices(separator).nth(parts - 1);
    let start = separator_before.map_or(0, |(position, _)| position + 1);
    name[start..].to_lowercase()
}

fn without_parameters(name: &str) -> &str {
    name.split('(').next().unwrap_or(name)
}
