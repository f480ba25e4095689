//! Tries templates and constructions for each candidate, until a draft agrees with its twin or none is left.

mod attempts;
mod evaluate;
mod inputs;
mod instances;
mod templates;
mod variants;

use firsthand_worker::Result;

pub use self::attempts::Attempts;
use self::evaluate::evaluate;
pub use self::inputs::SearchInputs;
use self::instances::Instances;
use self::templates::Templates;
use crate::candidates::Candidate;
use crate::outcome::Reason;

/// How many variants of a candidate are tried in each round.
const ROUNDS: [usize; 2] = [16, 50];

/// One result for each candidate.
pub fn search<'c, 'u>(inputs: &SearchInputs<'u>, candidates: &'c [Candidate]) -> Result<Vec<Attempts<'c, 'u>>> {
    let templates = Templates::find(inputs, candidates)?;
    let instances = Instances::find(inputs, candidates, &templates)?;
    let mut attempts = Vec::new();
    let mut untried = Vec::new();
    for candidate in candidates {
        let variants = variants::of(inputs, candidate, &templates, &instances);
        attempts.push(if variants.is_empty() {
            nothing_to_try(candidate, &templates, &instances)
        } else {
            Attempts::new(candidate, Reason::NoInstance)
        });
        untried.push(variants.into_iter());
    }

    for count in ROUNDS {
        let mut round = Vec::new();
        for (position, variants) in untried.iter_mut().enumerate() {
            if attempts[position].wants_more() {
                round.extend(variants.take(count).map(|variant| (position, variant)));
            }
        }
        let sources: Vec<_> = round.iter().map(|(position, variant)| variant.source(&candidates[*position])).collect();
        let results = inputs.harness.run_trials("Trying tests", &sources)?;
        for ((position, variant), result) in round.iter().zip(results) {
            evaluate(&mut attempts[*position], variant, &result, &templates, inputs.harness.supervisor.secrets());
        }
    }
    for of_candidate in &mut attempts {
        of_candidate.rank();
    }
    Ok(attempts)
}

fn nothing_to_try<'c, 'u>(
    candidate: &'c Candidate,
    templates: &Templates<'_>,
    instances: &Instances,
) -> Attempts<'c, 'u> {
    let mut attempts = Attempts::new(candidate, templates.why_none(candidate).unwrap_or(Reason::NoInstance));
    let of_templates = templates.of(candidate).filter_map(|template| template.refused.as_ref());
    for what in of_templates.chain(instances.refused.get(&candidate.class)) {
        attempts.note(Reason::Refused(what.clone()));
    }
    attempts
}
