//! The simpler forms of a sequence, which minimization tries in turn.

use firsthand_sequences::Value;
use firsthand_testwriter::syntax::STRING;

use crate::factory::{number_literal, string_literal};
use crate::sequence::{self, Sequence, Statement, cost};

/// Each has one change and costs less. The simplest comes first.
pub fn simplifications(original: &[Statement]) -> Vec<Sequence> {
    let mut all = Vec::new();
    for position in 0..original.len() {
        all.extend(without_statement(original, position));
        all.extend(with_earlier_object(original, position));
    }
    for (position, statement) in original.iter().enumerate() {
        for (index, argument) in statement.call.arguments.iter().enumerate() {
            for value in simpler_values(argument) {
                let mut changed = original.to_vec();
                changed[position].call.arguments[index] = value;
                all.push(changed);
            }
        }
    }
    let original_cost = cost(original);
    all.retain(|simpler| !simpler.is_empty() && cost(simpler) < original_cost);
    all.sort_by_cached_key(|simpler| cost(simpler));
    all
}

/// Both without and with what only that statement has used.
fn without_statement(original: &[Statement], removed: usize) -> Vec<Sequence> {
    let rest = sequence::remove(original, removed);
    let is_needed =
        sequence::slice(&rest, |position| position + 1 == rest.len() || rest[position].receiver().is_some());
    let needed = sequence::retain(&rest, &is_needed);
    if needed.len() < rest.len() { vec![needed, rest] } else { vec![needed] }
}

/// With an earlier object of its type in the place of a statement's result.
fn with_earlier_object(original: &[Statement], replaced: usize) -> Option<Sequence> {
    let ty = original[replaced].result_type();
    let earlier = original[..replaced].iter().rposition(|other| other.result_type() == ty && other.gives_object())?;
    let mut changed = original.to_vec();
    sequence::redirect(&mut changed, replaced, earlier);
    Some(sequence::remove(&changed, replaced))
}

fn simpler_values(value: &Value) -> Vec<Value> {
    match value {
        Value::Literal(class, text) if class == STRING => simpler_texts(text),
        Value::Literal(class, text) => simpler_numbers(class, text),
        Value::Array(element_type, elements) => simpler_arrays(element_type, elements),
        _ => Vec::new(),
    }
}

fn simpler_texts(text: &str) -> Vec<Value> {
    if text.len() <= 2 {
        return Vec::new();
    }
    let middle = text.chars().count() / 2;
    let first_half: String = text.chars().take(middle).collect();
    let second_half: String = text.chars().skip(middle).collect();
    ["a", &first_half, &second_half].map(string_literal).into()
}

fn simpler_numbers(class: &str, text: &str) -> Vec<Value> {
    let Ok(number) = text.parse::<f64>() else { return Vec::new() };
    let short_length = if text.contains('.') { 4 } else { 2 };
    if text.len() <= short_length {
        return Vec::new();
    }
    let power_of_ten = number.signum() * 10f64.powf(number.abs().log10().floor());
    [1.0, 2.0, -1.0, number.round(), power_of_ten].map(|simpler| number_literal(class, simpler)).into()
}

/// With one element simpler, or left out.
fn simpler_arrays(element_type: &str, elements: &[Value]) -> Vec<Value> {
    let mut arrays = Vec::new();
    for (index, element) in elements.iter().enumerate() {
        for simpler in simpler_values(element) {
            let mut changed = elements.to_vec();
            changed[index] = simpler;
            arrays.push(Value::Array(element_type.to_owned(), changed));
        }
        let mut shorter = elements.to_vec();
        shorter.remove(index);
        arrays.push(Value::Array(element_type.to_owned(), shorter));
    }
    arrays
}
