//! What a bug in one gap would cost: the amount of code, weighed by what that code does and by what leads to it.

use firsthand_conditions::{Comparison, Relation, Value};

use super::helpers::Untested;
use crate::model::Cost;
use crate::unrun::{PartEntry, UnrunCode, UnrunPart};
use crate::{Effects, Minor};

/// Of a branch that only skips code, and of one whose code shares its line with code that ran.
const SKIPS: f64 = 0.5;
const WITHIN_LINE: f64 = 0.7;

/// Of a look-up that finds nothing, where that is no answer to the user but only a clearer exception.
const NOT_FOUND: f64 = 0.7;
/// Of a case that is listed only to be refused, or that follows the last test of a type.
const UNSUPPORTED: f64 = 0.55;
/// Of a branch that only says that there is no result.
const GIVES_UP: f64 = 0.65;

/// The JVM or the machine throws these, and no input does.
#[rustfmt::skip]
const UNPROVOKABLE: &[&str] = &[
    "InterruptedException", "NoSuchAlgorithmException", "UnsupportedEncodingException", "CloneNotSupportedException",
    "ClassNotFoundException", "NoSuchMethodException", "NoSuchFieldException", "IllegalAccessException",
    "InstantiationException", "ReflectiveOperationException", "SecurityException", "ParserConfigurationException",
    "TransformerConfigurationException", "NoSuchPaddingException", "UnknownHostException", "CancellationException",
];
/// It takes a broken collaborator to throw these.
#[rustfmt::skip]
const FAILURES: &[&str] = &[
    "Exception", "Throwable", "RuntimeException", "IOException", "SQLException", "JsonProcessingException",
    "InvocationTargetException", "ExecutionException", "GeneralSecurityException", "MessagingException",
];

/// As in `isWindows()` or `IS_OS_LINUX`. Tests on one machine cannot take both ways.
const PLATFORMS: [&str; 6] = ["windows", "linux", "mac", "macos", "unix", "android"];

/// For a method that never ran, with its helpers.
pub(super) fn of_method(untested: Untested) -> Cost {
    let effects = untested.effects;
    let works = Effects::PUBLISHES | Effects::COMPUTES | Effects::MONEY | Effects::REJECTS | Effects::THROWS_OWN;
    let size = untested.lines.saturating_sub(untested.guards) + untested.decisions() / 2;
    let weight = match untested.decisions() {
        // It only hands values on, however many.
        0 if !effects.intersects(works) => 0.6 * amount(size.min(4)),
        // One call does the work, and a line wraps its result.
        0 if size <= 2 && !effects.contains(Effects::COMPUTES) => 0.6,
        _ => 1.15 * amount(size),
    };
    Cost { weight: weight * effects.stakes(), minor: effects.only_logs().then_some(Minor::Logging) }
}

/// For a lambda that never ran in a method that did, such as that of `orElseThrow`.
pub(super) fn of_lambda(untested: Untested) -> Cost {
    let effects = untested.effects;
    let is_message = untested.decisions() == 0 && !effects.intersects(!(Effects::RETURNS_VALUE | Effects::CALLS));
    let size = if effects.intersects(Effects::THROWS) { 1 } else { untested.lines } + untested.decisions() / 2;
    let is_jdk_exception = size == 1 && effects.intersects(Effects::THROWS_FOR_INPUT | Effects::THROWS_OTHER);
    let entry = match (is_message, is_jdk_exception) {
        (true, _) => SKIPS,
        (false, true) => NOT_FOUND,
        (false, false) => 1.0,
    };
    Cost {
        weight: amount(size) * effects.stakes() * entry,
        minor: minor_by_effects(effects - Effects::RETURNS_VALUE, untested.decisions()),
    }
}

/// For lines or branches of which nothing else is known.
pub(super) fn of_lines(lines: usize) -> Cost {
    Cost::of(if lines == 0 { SKIPS } else { WITHIN_LINE * amount(lines as u32) })
}

/// `untested` is the part with its helpers.
pub(super) fn of_part(code: &UnrunCode, part: &UnrunPart, untested: Untested) -> Cost {
    let effects = untested.effects;
    let only_throws = effects.intersects(Effects::THROWS) && untested.branches == 0;
    let size = match untested.lines {
        0 if part.effects.is_empty() => SKIPS,
        0 => WITHIN_LINE,
        // A long message is no more logic than a short one.
        _ if only_throws => 1.0,
        lines => amount(lines + untested.branches / 2),
    };
    let entry = match &part.entry {
        PartEntry::Jump { jump, is_jump } => of_condition(&code.jumps[*jump].comparison, *is_jump, untested),
        PartEntry::Case { case, cases } if cases[*case].is_default => of_default(untested),
        PartEntry::Catch { class } => of_catch(class, untested),
        PartEntry::Case { .. } if only_throws && !effects.contains(Effects::REJECTS) => Cost::of(UNSUPPORTED),
        PartEntry::Case { .. } | PartEntry::Other => Cost::of(1.0),
    };
    let minor = entry.minor.or(minor_by_effects(effects, untested.branches));
    let entry = if part.only_returns_null { entry.weight.min(GIVES_UP) } else { entry.weight };
    Cost { weight: size * effects.stakes() * entry, minor }
}

/// 1 for one line or branch, and 2 for about six.
fn amount(size: u32) -> f64 {
    1.0 + f64::from(size.max(1)).log2() / 2.5
}

fn minor_by_effects(effects: Effects, branches: u32) -> Option<Minor> {
    if effects.contains(Effects::UNREACHABLE) && branches == 0 {
        return Some(Minor::Defensive);
    }
    effects.only_logs().then_some(Minor::Logging)
}

fn of_condition(comparison: &Comparison, is_jump: bool, untested: Untested) -> Cost {
    let name = match &comparison.left {
        Value::Call(name) | Value::Field(name) => name.to_ascii_lowercase().replace('_', ""),
        _ => String::new(),
    };
    if is_log_level(&name) {
        return Cost { weight: 0.1, minor: Some(Minor::Logging) };
    }
    if PLATFORMS.contains(&name.trim_start_matches("is").trim_start_matches("os")) {
        return Cost::of(0.3);
    }
    let effects = untested.effects;
    let is_of_no_known_type =
        matches!(comparison.left, Value::InstanceOf(_)) && is_jump == (comparison.relation == Relation::Equal);
    if is_of_no_known_type && untested.branches == 0 {
        return Cost::of(UNSUPPORTED);
    }
    let is_answer = effects.intersects(Effects::REJECTS | Effects::THROWS_OWN | Effects::PUBLISHES);
    if is_answer || untested.branches > 0 {
        return Cost::of(1.0);
    }
    let is_end_of_loop = name == "hasnext" && is_jump == (comparison.relation == Relation::Equal);
    if is_end_of_loop && untested.lines <= 1 {
        // A search that always found something.
        return Cost::of(GIVES_UP);
    }
    let is_found_value = matches!(comparison.left, Value::Local(_) | Value::Call(_));
    let is_argument = matches!(comparison.left, Value::Parameter(_));
    Cost::of(match comparison.is_null_check() {
        true if is_found_value && effects.contains(Effects::THROWS_FOR_INPUT) => NOT_FOUND,
        true if effects.intersects(Effects::THROWS) => 0.45,
        true if untested.lines > 1 => 0.85,
        true => 0.6,
        false if is_argument && effects.contains(Effects::THROWS_FOR_INPUT) => 0.7,
        false if effects.contains(Effects::THROWS_OTHER) => 0.8,
        false => 1.0,
    })
}

/// `name` is that of a method or field, in lower case.
fn is_log_level(name: &str) -> bool {
    let level = name.trim_start_matches("is").trim_end_matches("enabled");
    let is_asked_of_logger = name.ends_with("enabled") && ["info", "warn", "error"].contains(&level);
    is_asked_of_logger || ["loggable", "trace", "debug", "verbose"].contains(&level)
}

/// A default that is absent or only throws is mostly there for values that do not exist.
fn of_default(untested: Untested) -> Cost {
    let effects = untested.effects;
    if untested.lines == 0 || (effects.contains(Effects::THROWS_OTHER) && untested.branches == 0) {
        return Cost::DEFENSIVE;
    }
    Cost::of(if effects.intersects(Effects::THROWS) { 0.5 } else { 0.9 })
}

fn of_catch(class: &str, untested: Untested) -> Cost {
    let effects = untested.effects;
    if UNPROVOKABLE.contains(&class) || class.ends_with("Error") {
        return Cost::DEFENSIVE;
    }
    let recovers =
        effects.intersects(Effects::PUBLISHES | Effects::REJECTS | Effects::MUTATES) || untested.branches > 0;
    Cost::of(match FAILURES.contains(&class) {
        true if recovers => 0.6,
        true => 0.35,
        false if recovers || !effects.intersects(Effects::THROWS) => 0.9,
        // It only translates the exception.
        false => 0.75,
    })
}
