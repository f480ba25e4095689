//! The words for what a rule measures.

use firsthand_analysis::Ratio;
use firsthand_gates::{Counter, Element, Rule, Side, Tally, Value, Violation};

use crate::text::{count, number, plural};

/// `line coverage is 72.4% (42 of 58 lines), below the minimum of 80%`.
pub(crate) fn describe_violation(rule: &Rule, violation: &Violation) -> String {
    let side = if violation.side == Side::Minimum { "below the minimum" } else { "above the maximum" };
    format!("{}, {side} of {}", describe_tally(rule, violation.tally), violation.bound)
}

/// `line coverage is 72.4% (42 of 58 lines)`.
pub(super) fn describe_tally(rule: &Rule, tally: Tally) -> String {
    let subject = subject(rule);
    let unit = unit(rule.counter);
    let Ratio { part, whole } = rule.value.of(tally);
    match rule.shown(tally) {
        None => format!("there is no {unit} to count"),
        Some(share) if rule.value.is_ratio() => {
            format!("{subject} is {share} ({} of {})", number(part), count(whole, unit))
        }
        Some(_) => format!("the {subject} is {}", number(part)),
    }
}

/// The error for a rule whose globs select nothing. `bundle` is the project's name.
pub fn why_unmatched(rule: &Rule, bundle: &str) -> String {
    let hint = match rule.element {
        Element::Bundle => format!("they must match the project's name, {bundle}; for classes, add element=CLASS"),
        _ => "correct them, or remove the rule".to_owned(),
    };
    format!("the globs of the rule {rule} select nothing; {hint}")
}

/// `line coverage`, `number of missed branches`.
pub(super) fn subject(rule: &Rule) -> String {
    let units = plural(unit(rule.counter));
    let Adjectives { covered, missed, all } = adjectives(rule.counter);
    match (rule.counter, rule.value) {
        (Counter::IndirectMethods, _) => "number of indirect methods".to_owned(),
        (Counter::SiblingCandidates, _) => "number of sibling candidates".to_owned(),
        (Counter::DirectRatio, Value::CoveredRatio) => "direct ratio".to_owned(),
        (Counter::DirectApiCoverage, Value::CoveredRatio) => "direct API coverage".to_owned(),
        (Counter::MutationScore, Value::CoveredRatio) => "mutation score".to_owned(),
        (counter, Value::CoveredRatio) => format!("{} coverage", counter.name().to_lowercase()),
        (_, Value::MissedRatio) => format!("share of {missed} {units}"),
        (_, Value::CoveredCount) => format!("number of {covered} {units}"),
        (_, Value::MissedCount) => format!("number of {missed} {units}"),
        (_, Value::TotalCount) => format!("number of {all} {units}"),
    }
}

/// What a counter's units are called.
struct Adjectives {
    covered: &'static str,
    missed: &'static str,
    all: &'static str,
}

fn adjectives(counter: Counter) -> Adjectives {
    match counter {
        Counter::DirectRatio => Adjectives { covered: "direct", missed: "indirect", all: "direct and indirect" },
        Counter::DirectApiCoverage => {
            Adjectives { covered: "direct API", missed: "not directly tested API", all: "API" }
        }
        Counter::MutationScore => Adjectives { covered: "detected", missed: "undetected", all: "all" },
        _ => Adjectives { covered: "covered", missed: "missed", all: "all" },
    }
}

pub(super) fn unit(counter: Counter) -> &'static str {
    match counter {
        Counter::Instruction => "instruction",
        Counter::Line | Counter::DirectRatio | Counter::DirectApiCoverage => "line",
        Counter::Branch => "branch",
        Counter::Complexity => "complexity point",
        Counter::Method | Counter::IndirectMethods | Counter::SiblingCandidates => "method",
        Counter::Class => "class",
        Counter::MutationScore => "mutant",
    }
}

pub(super) fn element_noun(element: Element) -> &'static str {
    match element {
        Element::Bundle => "project",
        Element::Package => "package",
        Element::SourceFile => "source file",
        Element::Class => "class",
        Element::Method => "method",
    }
}
