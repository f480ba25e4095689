//! Simpler forms of a sequence.

use firsthand_sequences::Value;
use firsthand_testwriter::syntax::STRING;

use crate::build::{number, text};
use crate::sequence::{Step, cost, needed, only, without};

/// Each has one change, and the simplest comes first.
pub fn simpler(steps: &[Step]) -> Vec<Vec<Step>> {
    let mut all = Vec::new();
    for dropped in 0..steps.len() {
        let rest = without(steps, dropped);
        // What only the dropped step has used can go with it.
        let is_wanted = |at: usize| at + 1 == rest.len() || rest[at].receiver().is_some();
        all.push(only(&rest, &needed(&rest, is_wanted)));
        all.extend((all[all.len() - 1].len() < rest.len()).then_some(rest));
        all.extend(bypassed(steps, dropped));
    }
    for (at, step) in steps.iter().enumerate() {
        for (position, argument) in step.call.arguments.iter().enumerate() {
            all.extend(plainer(argument).into_iter().map(|value| {
                let mut changed = steps.to_vec();
                changed[at].call.arguments[position] = value;
                changed
            }));
        }
    }
    let own = cost(steps);
    all.retain(|it| !it.is_empty() && cost(it) < own);
    all.sort_by_cached_key(|it| cost(it));
    all
}

/// With an earlier object of its type in the place of a step's result.
fn bypassed(steps: &[Step], at: usize) -> Option<Vec<Step>> {
    let earlier = (0..at).rfind(|it| steps[*it].ty() == steps[at].ty() && steps[*it].is_object())?;
    let mut changed = steps.to_vec();
    changed.iter_mut().skip(at + 1).for_each(|step| step.renumber(|it| if it == at { earlier } else { it }));
    Some(without(&changed, at))
}

fn plainer(value: &Value) -> Vec<Value> {
    match value {
        Value::Literal(class, old) if class == STRING => {
            let letters = Vec::from_iter(old.chars());
            let halves = [&letters[..letters.len() / 2], &letters[letters.len() / 2..]].map(String::from_iter);
            if old.len() > 2 { ["a", &halves[0], &halves[1]].map(text).into() } else { Vec::new() }
        }
        Value::Literal(class, old) => match old.parse::<f64>() {
            Ok(value) if old.len() > 4 || (old.len() > 2 && !old.contains('.')) => {
                let round = value.signum() * 10f64.powf(value.abs().log10().floor());
                [1.0, 2.0, -1.0, value.round(), round].map(|it| number(class, it)).into()
            }
            _ => Vec::new(),
        },
        Value::Array(element, values) => {
            let with = |at: usize, new: Option<Value>| {
                Value::Array(element.clone(), [&values[..at], new.as_slice(), &values[at + 1..]].concat())
            };
            let changes =
                |at: usize| plainer(&values[at]).into_iter().map(Some).chain([None]).map(move |it| with(at, it));
            (0..values.len()).flat_map(changes).collect()
        }
        _ => Vec::new(),
    }
}
