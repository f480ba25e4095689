//! What a test is called, and what its comment says.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use firsthand_sequences::Assertion;
use firsthand_testwriter::syntax::{capitalised, simple_name, words};

use super::scenario::Scenario;

/// What stands for a constructor in a name.
pub const CONSTRUCTOR: &str = "constructor";
const MAX_METHODS_IN_NAME: usize = 3;
const MAX_LINE_RANGES: usize = 6;

/// `absReturnsFractionOrThrowsArithmetic` for one method, and `plusDaysAndWeeks` for several.
pub fn test_name(scenarios: &[Scenario]) -> String {
    let mut methods: Vec<String> = scenarios.iter().map(method_name).collect();
    methods.dedup();
    match &methods[..] {
        [method] => format!("{method}{}", behaviours(scenarios)),
        _ => joined_method_names(&methods),
    }
}

/// The method that a scenario is about, as part of an identifier.
pub fn method_name(scenario: &Scenario) -> String {
    let member = &scenario.focal_call().call.member;
    let name: String = member.name.chars().filter(char::is_ascii_alphanumeric).collect();
    if member.is_creation() || !name.starts_with(char::is_alphabetic) { CONSTRUCTOR.to_owned() } else { name }
}

/// What a scenario shows of its method.
#[derive(PartialEq)]
struct Behaviour {
    verb: &'static str,
    object: String,
}

/// The first two that differ.
fn behaviours(scenarios: &[Scenario]) -> String {
    let first = behaviour(&scenarios[0]);
    let mut phrase = format!("{}{}", first.verb, first.object);
    if let Some(second) = scenarios.iter().map(behaviour).find(|other| *other != first) {
        let verb = if second.verb == first.verb { "" } else { second.verb };
        phrase += &format!("Or{verb}{}", second.object);
    }
    phrase
}

fn behaviour(scenario: &Scenario) -> Behaviour {
    let says = |verb, object: &str| Behaviour { verb, object: object.to_owned() };
    let call = scenario.focal_call();
    match scenario.focal_assertion() {
        Some(Assertion::Throws(class))
            if call.passes_null() && (class.contains("Null") || class.contains("Argument")) =>
        {
            says("Rejects", "Null")
        }
        Some(Assertion::Throws(class)) => says("Throws", simple_name(class).trim_end_matches("Exception")),
        Some(Assertion::Observed(value)) if value.class.is_none() => says("Returns", "Null"),
        Some(Assertion::Observed(value)) if value.truth() == Some(true) => says("Returns", "True"),
        Some(Assertion::Observed(value)) if value.truth() == Some(false) => says("Returns", "False"),
        Some(Assertion::Observed(value)) if value.number().is_some() => says("Returns", "Number"),
        _ if call.result_type().is_void() || call.call.member.is_creation() => match observed_property(scenario) {
            Some(property) => says("Sets", &property),
            None => says("Accepts", "Input"),
        },
        _ => {
            let noun = last_word(simple_name(&call.result_type().erased()));
            says("Returns", &noun.replace("[]", "s").replace("String", "Text"))
        }
    }
}

/// What its first observer shows.
fn observed_property(scenario: &Scenario) -> Option<String> {
    let observer = scenario.sequence.get(scenario.focus + 1)?;
    Some(match observer.call.member.name.as_str() {
        "toString" | "deepToString" => "Contents".to_owned(),
        name => last_word(name),
    })
}

fn last_word(identifier: &str) -> String {
    words(identifier).last().map(|word| capitalised(word)).unwrap_or_default()
}

fn joined_method_names(methods: &[String]) -> String {
    // `plusDaysAndWeeks` says as much as `plusDaysAndPlusWeeks`.
    let verbs: BTreeSet<String> = methods.iter().filter_map(|method| words(method).into_iter().next()).collect();
    let shared_verb = verbs.first().filter(|verb| verbs.len() == 1 && !methods.contains(verb));
    let shared_length = shared_verb.map_or(0, String::len);
    let mut name = methods[0].clone();
    for method in methods.iter().take(MAX_METHODS_IN_NAME).skip(1) {
        name += &format!("And{}", capitalised(&method[shared_length..]));
    }
    if methods.len() > MAX_METHODS_IN_NAME {
        name += "AndMore";
    }
    name
}

/// What the test adds to the project's tests, and to those before it.
pub fn comment(lines: &BTreeSet<u32>, direct_calls: usize, kills: usize) -> String {
    let plural = |count: usize| if count == 1 { "" } else { "s" };
    let mut gains = Vec::new();
    if !lines.is_empty() {
        gains.push(format!("covers more of line{} {}", plural(lines.len()), line_ranges(lines)));
    } else if direct_calls > 0 {
        gains.push(format!("calls {direct_calls} more method{} directly", plural(direct_calls)));
    }
    if kills > 0 {
        gains.push(format!("kills {kills} more mutant{}", plural(kills)));
    }
    if gains.is_empty() {
        gains.push("covers another branch".to_owned());
    }
    format!("{}.", capitalised(&gains.join(" and ")))
}

/// Such as `501-502, 517`.
fn line_ranges(lines: &BTreeSet<u32>) -> String {
    let mut ranges: Vec<RangeInclusive<u32>> = Vec::new();
    for &line in lines {
        match ranges.last_mut() {
            Some(range) if range.end() + 1 == line => *range = *range.start()..=line,
            _ => ranges.push(line..=line),
        }
    }
    let mut shown = Vec::new();
    for range in ranges.iter().take(MAX_LINE_RANGES) {
        let is_single = range.start() == range.end();
        shown.push(if is_single { range.start().to_string() } else { format!("{}-{}", range.start(), range.end()) });
    }
    if ranges.len() > MAX_LINE_RANGES {
        shown.push("...".to_owned());
    }
    shown.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn methods_with_one_verb_name_it_once() {
        let joined = |methods: &str| joined_method_names(&methods.split(' ').map(str::to_owned).collect::<Vec<_>>());
        assert_eq!(joined("plusDays plusWeeks"), "plusDaysAndWeeks");
        assert_eq!(joined("plus plusWeeks"), "plusAndPlusWeeks");
        assert_eq!(joined("add clear get put"), "addAndClearAndGetAndMore");
    }

    #[test]
    fn a_comment_says_what_its_test_adds() {
        assert_eq!(comment(&[3, 4, 5, 9].into(), 1, 1), "Covers more of lines 3-5, 9 and kills 1 more mutant.");
        assert_eq!(comment(&[].into(), 2, 0), "Calls 2 more methods directly.");
        assert_eq!(comment(&[].into(), 0, 0), "Covers another branch.");
    }
}
