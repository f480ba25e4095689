//! States told apart by values: an observer's result, or a field.

use firsthand_report::count;
use firsthand_sequences::{Digest, Outcome};
use firsthand_testwriter::syntax::simple_name;

use super::{Column, Dimension};
use crate::Fact;
use crate::space::Space;

/// A value's words after its name, such as `= 3`, and a hash where words do not tell it from others.
type Reading = (String, i64);

pub fn observer(space: &Space<'_>, slot: usize) -> Dimension {
    let call = &space.calls[space.menu[slot]];
    let name = if call.receiver.is_some() { call.to_string() } else { call.member.name.clone() };
    let outcomes: Vec<_> = space.readings(slot).map(|it| Some(&space.outcomes.items[it?])).collect();
    let column = |read: fn(&Digest) -> Reading| {
        let of = |outcome: &Outcome| {
            if let Outcome::Returned(value) = outcome { read(value) } else { (outcome.to_string(), 0) }
        };
        named(&name, outcomes.iter().map(|it| it.map(of)))
    };
    let is_flag = outcomes.iter().flatten().all(|it| matches!(it, Outcome::Returned(value) if is_flag(value)));
    Dimension { exact: column(exact), coarse: (!is_flag).then(|| column(bucket)), is_flag }
}

/// By the paper's structural abstraction, what a field refers to counts by its shape, unless values are kept.
pub fn field(space: &Space<'_>, at: usize, keeps_values: bool) -> Dimension {
    let values = || space.states.iter().map(|state| state.snapshot.fields.get(at).map(|field| &field.1));
    let column =
        |read: fn(&Digest) -> Reading| named(&space.states[0].snapshot.fields[at].0, values().map(|it| it.map(read)));
    let is_flag = values().flatten().all(is_flag);
    Dimension {
        exact: column(if keeps_values { exact } else { shape }),
        coarse: (!is_flag).then(|| column(bucket)),
        is_flag,
    }
}

fn is_flag(value: &Digest) -> bool {
    value.truth().is_some() || value.is_constant()
}

fn exact(value: &Digest) -> Reading {
    match (&value.class, &value.text) {
        (Some(_), None) => (shape(value).0, value.id),
        _ => (format!("= {value}"), 0),
    }
}

fn shape(value: &Digest) -> Reading {
    let Some(class) = value.class.as_deref().filter(|_| value.plain().is_none()) else { return exact(value) };
    let class = class.rsplit('.').next().unwrap_or(class);
    let words = match value.size {
        Some(size) => format!("holds {size}"),
        None if value.objects > 1 => format!("= {class}, {}", count(value.objects as usize, "object")),
        None => format!("= {class}"),
    };
    (words, value.shape)
}

fn bucket(value: &Digest) -> Reading {
    let words = match (value.number(), value.size, value.class.as_deref()) {
        (Some(number), ..) if number < 0.0 => "< 0".to_owned(),
        (Some(number), ..) if number > 1.0 => "> 1".to_owned(),
        (Some(number), ..) if number.fract() != 0.0 => "is between 0 and 1".to_owned(),
        (Some(number), ..) => format!("= {}", number.abs()),
        (_, Some(size @ 0..=1), _) => format!("holds {size}"),
        (_, Some(_), _) => "holds several".to_owned(),
        (.., Some(class)) if value.objects > 0 && !class.starts_with("java.") => format!("= {}", simple_name_of(class)),
        (.., Some(_)) if !is_flag(value) => "≠ null".to_owned(),
        _ => return exact(value),
    };
    (words, 0)
}

/// An anonymous class keeps the name of the one around it.
fn simple_name_of(class: &str) -> &str {
    let simple = simple_name(class);
    if simple.starts_with(|it: char| it.is_ascii_digit()) { class.rsplit('.').next().unwrap_or(class) } else { simple }
}

fn named(name: &str, readings: impl Iterator<Item = Option<Reading>>) -> Column {
    Column::new(readings, |all| {
        let mut namesakes = rustc_hash::FxHashMap::<&str, (usize, usize)>::default();
        all.iter().for_each(|(words, _)| namesakes.entry(words).or_default().0 += 1);
        let fact = |(words, _): &Reading| {
            let (total, seen) = namesakes.get_mut(&**words).expect("all have been counted");
            *seen += 1;
            let words = if *total > 1 { format!("{words} (form {seen})") } else { words.clone() };
            let text = match &*words {
                "= true" => name.to_owned(),
                "= false" => format!("!{name}"),
                _ => format!("{name} {words}"),
            };
            vec![Fact { name: name.to_owned(), value: words.trim_start_matches("= ").to_owned(), text }]
        };
        all.iter().map(fact).collect()
    })
}
