//! Takes the values of variables, properties and JVM options out of a concrete machine, before anything is shown of it.

use firsthand_project::Secrets;
use firsthand_sequences::{Digest, Outcome, Value};
use firsthand_testwriter::syntax::STRING;

use super::machine::ConcreteMachine;

/// The replays have had the real values, so masked ones still tell states apart.
pub fn mask_secrets(machine: &mut ConcreteMachine<'_>, secrets: &Secrets) {
    for call in &mut machine.calls {
        call.edit(&mut |value| mask_argument(value, secrets));
    }
    for (position, outcome) in machine.outcomes.values.iter_mut().enumerate() {
        if let Outcome::Returned(result) = outcome
            && mask_digest(result, secrets)
        {
            machine.masked_outcomes.insert(position);
        }
    }
    for (_, field) in machine.states.iter_mut().flat_map(|state| &mut state.snapshot.fields) {
        mask_digest(field, secrets);
    }
}

/// A masked text stands in for the real one in a new test, whose proof shows whether that will do. A number or an array
/// has no such stand-in.
fn mask_argument(value: &mut Value, secrets: &Secrets) {
    match value {
        Value::Literal(class, text) if class == STRING => *text = secrets.mask(text),
        Value::Literal(class, text) if secrets.occur_in(text) => *value = Value::Opaque(class.clone()),
        Value::Array(element, values) => {
            let texts = values.iter().filter_map(|value| match value {
                Value::Literal(_, text) => Some(text.as_str()),
                _ => None,
            });
            if spell_secret(element, texts, secrets) {
                *value = Value::Opaque(format!("{element}[]"));
            }
        }
        _ => {}
    }
}

/// Says whether it held a secret.
fn mask_digest(digest: &mut Digest, secrets: &Secrets) -> bool {
    let Some(class) = &digest.class else { return false };
    let Some(text) = &digest.text else { return false };
    let listed = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or_default();
    if spell_secret(class.trim_end_matches("[]"), listed.split(", "), secrets) {
        digest.text = None;
        return true;
    }
    let holds_secret = secrets.occur_in(text);
    if holds_secret {
        digest.text = Some(secrets.mask(text));
    }
    holds_secret
}

/// Whether these elements of an array of characters or bytes are a secret's, as a password often is kept.
fn spell_secret<'t>(element_type: &str, elements: impl Iterator<Item = &'t str>, secrets: &Secrets) -> bool {
    match element_type {
        "char" => secrets.occur_in(&elements.collect::<String>()),
        "byte" => {
            let bytes: Vec<u8> = elements.filter_map(|byte| byte.parse().ok()).map(i8::cast_unsigned).collect();
            secrets.occur_in(&String::from_utf8_lossy(&bytes))
        }
        _ => false,
    }
}
