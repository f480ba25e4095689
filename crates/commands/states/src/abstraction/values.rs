//! Observer abstraction and state slicing: states are told apart by an observer's result, or by a field.

use firsthand_report::count;
use firsthand_sequences::{Digest, Outcome};
use firsthand_testwriter::syntax::simple_name;
use rustc_hash::FxHashMap;

use super::function::{Dimension, Partition};
use crate::concrete::{ConcreteMachine, ConcreteState};
use crate::interner::Interner;
use crate::model::Fact;

pub fn of_observer(concrete: &ConcreteMachine<'_>, slot: usize) -> Dimension {
    let call = concrete.call_in(slot);
    let name = if call.receiver.is_some() { call.to_string() } else { call.member.name.clone() };
    let outcome_in = |state: usize| Some(&concrete.outcomes.values[concrete.outcome_in(state, slot)?]);
    let outcomes: Vec<Option<&Outcome>> = (0..concrete.states.len()).map(outcome_in).collect();
    let partition_by = |abstracted: fn(&Digest) -> AbstractValue| {
        let value_of = |outcome: &Outcome| match outcome {
            Outcome::Returned(result) => abstracted(result),
            _ => AbstractValue::in_words(outcome.to_string()),
        };
        partition(&name, outcomes.iter().map(|outcome| outcome.map(value_of)))
    };
    let is_flag =
        outcomes.iter().flatten().all(|outcome| matches!(outcome, Outcome::Returned(result) if is_flag(result)));
    Dimension { exact: partition_by(exact), bucketed: (!is_flag).then(|| partition_by(bucket)), is_flag }
}

/// By the paper's structural abstraction, what a field refers to counts by its structure, unless values are kept.
pub fn of_field(concrete: &ConcreteMachine<'_>, field: usize, keeps_values: bool) -> Dimension {
    let (name, _) = &concrete.states[0].snapshot.fields[field];
    let values: Vec<Option<&Digest>> = concrete.states.iter().map(|state| field_value(state, field)).collect();
    let partition_by =
        |abstracted: fn(&Digest) -> AbstractValue| partition(name, values.iter().map(|value| value.map(abstracted)));
    let is_flag = values.iter().flatten().all(|value| is_flag(value));
    Dimension {
        exact: partition_by(if keeps_values { exact } else { structure }),
        bucketed: (!is_flag).then(|| partition_by(bucket)),
        is_flag,
    }
}

fn field_value(state: &ConcreteState, field: usize) -> Option<&Digest> {
    let (_, value) = state.snapshot.fields.get(field)?;
    Some(value)
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct AbstractValue {
    /// What follows its name, such as `= 3`.
    words: String,
    /// Where words do not tell it from others.
    hash: i64,
}

impl AbstractValue {
    fn in_words(words: String) -> Self {
        Self { words, hash: 0 }
    }
}

fn is_flag(value: &Digest) -> bool {
    value.truth().is_some() || value.is_constant()
}

fn exact(value: &Digest) -> AbstractValue {
    if value.class.is_some() && value.text.is_none() {
        AbstractValue { hash: value.id, ..structure(value) }
    } else {
        AbstractValue::in_words(format!("= {value}"))
    }
}

fn structure(value: &Digest) -> AbstractValue {
    let class = match &value.class {
        Some(class) if value.plain().is_none() => without_package(class),
        _ => return exact(value),
    };
    let words = match value.size {
        Some(size) => format!("holds {size}"),
        None if value.objects > 1 => format!("= {class}, {}", count(value.objects as usize, "object")),
        None => format!("= {class}"),
    };
    AbstractValue { words, hash: value.shape }
}

fn bucket(value: &Digest) -> AbstractValue {
    if let Some(number) = value.number() {
        return AbstractValue::in_words(number_bucket(number));
    }
    if let Some(size) = value.size {
        return AbstractValue::in_words(if size <= 1 { format!("holds {size}") } else { "holds several".to_owned() });
    }
    match &value.class {
        Some(class) if value.objects > 0 && !class.starts_with("java.") => {
            AbstractValue::in_words(format!("= {}", short_class_name(class)))
        }
        Some(_) if !is_flag(value) => AbstractValue::in_words("≠ null".to_owned()),
        _ => exact(value),
    }
}

fn number_bucket(number: f64) -> String {
    if number < 0.0 {
        "< 0".to_owned()
    } else if number > 1.0 {
        "> 1".to_owned()
    } else if number.fract() != 0.0 {
        "is between 0 and 1".to_owned()
    } else {
        // -0.0 is 0.
        format!("= {}", number.abs())
    }
}

/// An anonymous class keeps the name of the one around it.
fn short_class_name(class: &str) -> &str {
    let simple = simple_name(class);
    if simple.starts_with(|letter: char| letter.is_ascii_digit()) { without_package(class) } else { simple }
}

fn without_package(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

/// Takes the value in each concrete state. Different values with the same words are numbered.
fn partition(name: &str, values: impl Iterator<Item = Option<AbstractValue>>) -> Partition {
    let mut distinct = Interner::default();
    let value_of_state = values.map(|value| Some(distinct.intern(value?))).collect();

    let mut totals = FxHashMap::<&str, usize>::default();
    for value in &distinct.values {
        *totals.entry(&value.words).or_default() += 1;
    }
    let mut seen = FxHashMap::<&str, usize>::default();
    let mut facts = Vec::new();
    for AbstractValue { words, .. } in &distinct.values {
        let form = seen.entry(words).or_default();
        *form += 1;
        let words = if totals[words.as_str()] > 1 { format!("{words} (form {form})") } else { words.clone() };
        facts.push(vec![fact(name, &words)]);
    }
    Partition { value_of_state, values: facts }
}

fn fact(name: &str, words: &str) -> Fact {
    let text = match words {
        "= true" => name.to_owned(),
        "= false" => format!("!{name}"),
        _ => format!("{name} {words}"),
    };
    Fact { name: name.to_owned(), value: words.trim_start_matches("= ").to_owned(), text }
}
