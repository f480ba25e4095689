//! What a test is called, and what its comment says.

use std::collections::BTreeSet;

use firsthand_sequences::Assertion;
use firsthand_testwriter::syntax::{capitalised, simple_name, words};

use super::choose::Check;

const MAX_METHODS: usize = 3;
const MAX_LINES: usize = 6;

/// The method that a check is about.
pub fn topic(check: &Check) -> String {
    let member = &check.steps[check.focus].call.member;
    let plain = String::from_iter(member.name.chars().filter(char::is_ascii_alphanumeric));
    if member.name.starts_with('<') || !plain.starts_with(char::is_alphabetic) {
        "constructor".to_owned()
    } else {
        plain
    }
}

/// What it shows of that method: a verb, and its object.
fn claim(check: &Check) -> (&'static str, String) {
    let (step, last_word) =
        (&check.steps[check.focus], |name: &str| words(name).pop().map(|it| capitalised(&it)).unwrap_or_default());
    let observer = (check.focus + 1..check.steps.len()).next().map(|at| &check.steps[at]);
    let property = observer.map(|it| match &*it.call.member.name {
        "toString" | "deepToString" => "Contents".to_owned(),
        name => last_word(name),
    });
    match (&check.assertion[check.focus], property) {
        (Some(Assertion::Throws(class)), _)
            if step.passes_null() && (class.contains("Null") || class.contains("Argument")) =>
        {
            ("Rejects", "Null".to_owned())
        }
        (Some(Assertion::Throws(class)), _) => ("Throws", simple_name(class).trim_end_matches("Exception").to_owned()),
        (Some(Assertion::Observed(value)), _) if value.class.is_none() => ("Returns", "Null".to_owned()),
        (Some(Assertion::Observed(value)), _) if value.truth().is_some() => {
            ("Returns", capitalised(value.plain().unwrap_or_default()))
        }
        (Some(Assertion::Observed(value)), _) if value.number().is_some() => ("Returns", "Number".to_owned()),
        (_, Some(property)) if step.ty().is_void() || step.call.member.name.starts_with('<') => ("Sets", property),
        _ if step.ty().is_void() || step.call.member.name.starts_with('<') => ("Accepts", "Input".to_owned()),
        _ => ("Returns", last_word(simple_name(&step.ty().erased())).replace("[]", "s").replace("String", "Text")),
    }
}

pub fn name(checks: &[Check]) -> String {
    let mut topics = Vec::from_iter(checks.iter().map(topic));
    topics.dedup();
    if let [only] = &topics[..] {
        let mut claims = Vec::new();
        checks.iter().map(claim).for_each(|claim| claims.extend((!claims.contains(&claim)).then_some(claim)));
        let phrase = |(at, (verb, object)): (usize, &(&str, String))| match at {
            0 => format!("{verb}{object}"),
            _ if claims[at - 1].0 == *verb => format!("Or{object}"),
            _ => format!("Or{verb}{object}"),
        };
        return only.clone() + &String::from_iter(claims.iter().enumerate().take(2).map(phrase));
    }
    let verbs = BTreeSet::from_iter(topics.iter().filter_map(|it| words(it).into_iter().next()));
    // `plusDaysAndWeeks` says as much as `plusDaysAndPlusWeeks`.
    let shared = verbs.first().filter(|verb| verbs.len() == 1 && !topics.contains(verb)).map_or("", String::as_str);
    let later = topics[1..].iter().take(MAX_METHODS - 1).map(|it| format!("And{}", capitalised(&it[shared.len()..])));
    topics[0].clone() + &String::from_iter(later) + if topics.len() > MAX_METHODS { "AndMore" } else { "" }
}

/// What the test adds to the project's tests, and to those before it.
pub fn comment(lines: &BTreeSet<u32>, calls: usize, kills: usize) -> String {
    let mut runs: Vec<(u32, u32)> = Vec::new();
    for line in lines {
        match runs.last_mut() {
            Some(run) if run.1 + 1 == *line => run.1 = *line,
            _ => runs.push((*line, *line)),
        }
    }
    let shown = runs
        .iter()
        .take(MAX_LINES)
        .map(|(from, to)| if from == to { from.to_string() } else { format!("{from}-{to}") });
    let shown = Vec::from_iter(shown.chain((runs.len() > MAX_LINES).then(|| "...".to_owned()))).join(", ");
    let plural = |count: usize| if count == 1 { "" } else { "s" };
    let parts = [
        (!lines.is_empty()).then(|| format!("covers more of line{} {shown}", plural(lines.len()))),
        (lines.is_empty() && calls > 0).then(|| format!("calls {calls} more method{} directly", plural(calls))),
        (kills > 0).then(|| format!("kills {kills} more mutant{}", plural(kills))),
    ];
    let parts = Vec::from_iter(parts.into_iter().flatten());
    capitalised(&if parts.is_empty() { "covers another branch".to_owned() } else { parts.join(" and ") }) + "."
}
