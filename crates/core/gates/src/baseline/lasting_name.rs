//! The key of an entry of a baseline, which is part of the file format.

use firsthand_analysis::{Analysis, Class, KotlinName, Method, MethodId, parameters};

/// A class and a method by names that outlive edits.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LastingName {
    pub class: String,
    /// With its parameters: `add(Item, int)`.
    pub method: String,
}

/// Compilers number lambdas and anonymous classes in source order and pass them what they capture,
/// so neither the numbers nor those parameters are in the key.
pub fn lasting_name(class: &Class, method: &Method) -> LastingName {
    let class_name = unnumbered(&class.name);
    let name = unnumbered(method.name());
    let captures = method.is_lambda() || (name == "<init>" && class_name != class.name);
    let parameters = if captures { "...".to_owned() } else { parameters(method.descriptor(), false) };
    LastingName { class: storable(&class_name), method: storable(&format!("{name}({parameters})")) }
}

/// The name of Kotlin code in version 2 of the file. It has neither numbers nor captured values.
pub fn kotlin_name(analysis: &Analysis<'_>, id: MethodId) -> Option<LastingName> {
    let KotlinName { class, member } = analysis.kotlin_name(id)?;
    Some(LastingName { class: storable(&class), method: evenly_spaced(&storable(&member)) })
}

/// Undoes what an editor may do to the spaces of a list of parameters.
pub(super) fn evenly_spaced(method: &str) -> String {
    let after_commas = method.split(',').map(str::trim).collect::<Vec<_>>().join(", ");
    match after_commas.strip_suffix(')').and_then(|rest| rest.split_once('(')) {
        Some((name, parameters)) if !parameters.contains(')') => format!("{}({})", name.trim(), parameters.trim()),
        _ => after_commas,
    }
}

/// The JVM allows names that would break a line of the file, or turn it into a comment.
fn storable(name: &str) -> String {
    name.trim().replace(|c: char| c.is_control() || matches!(c, '#' | '\u{fffd}'), "?")
}

/// Drops the digits after each `$`, and those of Kotlin's `$lambda-1` and Groovy's `_closure1`.
pub(super) fn unnumbered(name: &str) -> String {
    let mut plain = String::with_capacity(name.len());
    for c in name.chars() {
        if !(c.is_ascii_digit() && ["$", "$lambda-", "_closure"].iter().any(|mark| plain.ends_with(mark))) {
            plain.push(c);
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_compilers_numbers_are_dropped() {
        let names = ["a.V2$12$Base64", "a.B$1Local", "lambda$add$10", "sum$lambda-3", "B$_run_closure2", "sha256"];
        let plain = ["a.V2$$Base64", "a.B$Local", "lambda$add$", "sum$lambda-", "B$_run_closure", "sha256"];
        assert_eq!(names.map(unnumbered), plain);
    }
}
