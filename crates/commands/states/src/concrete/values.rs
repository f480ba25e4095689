//! Compares the results of calls, and weighs their arguments.

use firsthand_sequences::{Call, Outcome, Value};
use firsthand_testwriter::syntax::simple_name;

/// Whether a copy gave what a test got, as far as that is known.
pub fn outcomes_agree(of_test: &Outcome, of_copy: &Outcome) -> bool {
    match (of_test, of_copy) {
        (Outcome::Returned(first), Outcome::Returned(second)) => {
            first.class == second.class && first.plain() == second.plain()
        }
        _ => of_test == of_copy,
    }
}

/// An outcome without its particulars.
pub fn outcome_kind(outcome: &Outcome) -> &str {
    match outcome {
        Outcome::Returned(value) if value.truth().is_some() || value.is_constant() => value.plain().unwrap_or_default(),
        Outcome::Returned(value) if value.class.is_none() => "null",
        Outcome::Returned(value) if value.number() == Some(0.0) => "0",
        Outcome::Threw(class) => class,
        _ => "",
    }
}

/// How much its arguments distract a reader: by their number, by an odd type, or by an order that hashes give.
pub fn argument_cost(call: &Call) -> usize {
    call.arguments.iter().flat_map(Value::all).map(value_cost).sum()
}

fn value_cost(value: &Value) -> usize {
    let is_usual_type = |class: &str| ["String", "Integer", "Boolean"].contains(&simple_name(class));
    match value {
        Value::Literal(class, text) if !text.is_empty() && is_usual_type(class) => 1,
        Value::Built(calls) if calls[0].member.owner.starts_with("java.util.Hash") => 3,
        Value::Null | Value::Literal(..) | Value::Result(_) => 2,
        _ => 1,
    }
}
